package views

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Library describes the view classes of one framework.
type Library struct {
	// Base returns the verbs and actions that an external class defines, if it is one of them.
	Base func(library, name string) (defines string, known bool)
	// Uses lists the members that the library's own version of each one uses.
	Uses map[string]string
	// Optional has the members that only some of its classes define.
	Optional map[string]bool
}

// Class is a view class, as one route is served by it.
type Class struct {
	*link.Evaluator
	Library *Library
	Value   *link.Value
	// Given returns what replaces an attribute for this route, or none. It may be nil.
	Given func(attribute string) Expr

	*layout
}

// layout is what is worked out once for all the routes of a class.
type layout struct {
	lineage []*link.Value
	// members has the definitions of each name, in the order of the lineage.
	members map[string][]*member
	chosen  map[string][]*link.Value
}

type member struct {
	// Symbol is empty for one of the library's.
	graph.Symbol
	// next is the place in the lineage after the class that has it.
	next int
	uses []use // nil until its code is read
}

// Class returns a view class of the workspace, or an external one.
func (library *Library) Class(e *link.Evaluator, value *link.Value) Class {
	l := &layout{lineage: e.Lineage(value), members: map[string][]*member{}, chosen: map[string][]*link.Value{}}
	if value.Is(link.External) {
		l.lineage = []*link.Value{value}
	}
	for i, base := range l.lineage {
		defines, _ := library.Base(base.Origin())
		for name := range strings.FieldsSeq(defines) {
			l.members[name] = append(l.members[name], &member{next: i + 1})
		}
		if !base.Is(link.Class) {
			continue
		}
		f := e.Read(base.Symbol)
		for _, b := range f.BindingsOf(base.Symbol.Index) {
			if name := f.Name(b.Name); b.Def != 0 && b.Decl != 0 {
				l.members[name] = append(l.members[name], &member{Symbol: base.Symbol.Source.Symbol(b.Decl), next: i + 1})
			}
		}
	}
	return Class{Evaluator: e, Library: library, Value: value, layout: l}
}

// With returns the class with the attributes that the keywords of a call replace.
func (c Class) With(call Expr) Class {
	c.Given = func(name string) Expr { return call.Argument(-1, name) }
	return c
}

// Known reports whether the class has a base from the library.
func (c Class) Known() bool {
	return slices.ContainsFunc(c.lineage, func(base *link.Value) bool {
		_, known := c.Library.Base(base.Origin())
		return known
	})
}

// Open reports whether a base of which nothing is known may give it more.
func (c Class) Open() bool {
	return slices.ContainsFunc(c.lineage, func(base *link.Value) bool {
		library, name := base.Origin()
		_, known := c.Library.Base(library, name)
		return !known && !base.Is(link.Class) && !base.Has(link.Decorates) && !strings.HasSuffix(name, "Mixin") && !c.Language().Standard(library)
	})
}

// absent is the member that nothing is known to define.
var absent = new(member)

// find looks for a member from one place in the lineage on.
func (c Class) find(name string, from int) *member {
	for _, m := range c.members[name] {
		if m.next > from {
			return m
		}
	}
	return absent
}

// Own returns a member, if the workspace declares the one that counts.
func (c Class) Own(name string) graph.Symbol { return c.find(name, 0).Symbol }

// Has reports whether the class defines or inherits a verb or an action.
func (c Class) Has(name string) bool {
	m := c.find(name, 0)
	if m.Exists() && m.Decl().Kind == facts.Field {
		return m.Source.Facts.Exprs[m.Source.Facts.Assigned(m.Index)].Kind != facts.Nothing
	}
	return m != absent
}

func (c Class) given(name string) Expr {
	if c.Given == nil {
		return Expr{}
	}
	return c.Given(name)
}

// Attribute returns what one is set to, or none.
func (c Class) Attribute(name string) Expr {
	if given := c.given(name); given.Source != nil {
		return given
	}
	if field := c.Own(name); field.Exists() && field.Decl().Kind == facts.Field {
		return Assigned(field)
	}
	return Expr{}
}

// Constant returns the value of an attribute, or None.
func (c Class) Constant(p *replay.Program, name string) replay.Value {
	if x := c.Attribute(name); x.Source != nil {
		return p.At(x.Source, x.ID)
	}
	return replay.None
}

// Helpers returns the classes that an attribute names, and those that a method may choose in its place.
func (c Class) Helpers(attribute, chooser string) []*link.Value {
	chosen, known := c.chosen[chooser]
	for _, method := range c.members[chooser] {
		if known || !method.Exists() {
			break
		}
		f := c.Read(method.Symbol)
		for id, end := f.ExprsUnder(method.Decl().Stmt); id < end; id++ {
			if kind := f.Exprs[id].Kind; kind == facts.Name || kind == facts.Member {
				chosen = append(chosen, Named(c.Evaluator, Expr{method.Source, id})...)
			}
		}
		chosen = Distinct(chosen)
		c.chosen[chooser] = chosen
	}
	return append(Named(c.Evaluator, c.Attribute(attribute)), chosen...)
}

var verbs = strings.Fields("get post put patch delete head options trace")

// Verbs returns those that the class has a method for, in lower case.
func (c Class) Verbs() []string {
	return slices.DeleteFunc(slices.Clone(verbs), func(verb string) bool { return !c.Has(verb) })
}

// Allowed returns those of some verbs that http_method_names leaves.
func (c Class) Allowed(p *replay.Program, verbs []string) []string {
	allowed := Verbs(c.Constant(p, "http_method_names"))
	if len(allowed) == 0 || slices.Contains(allowed, "ANY") {
		return verbs
	}
	return slices.DeleteFunc(verbs, func(verb string) bool { return !slices.Contains(allowed, strings.ToUpper(verb)) })
}
