package views

import (
	"cmp"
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
}

func (c Class) lineage() []*link.Value {
	if c.Value.Is(link.External) {
		return []*link.Value{c.Value}
	}
	return c.Lineage(c.Value)
}

// Known reports whether the class has a base from the library.
func (c Class) Known() bool {
	return slices.ContainsFunc(c.lineage(), func(base *link.Value) bool {
		_, known := c.Library.Base(base.Origin())
		return known
	})
}

// Open reports whether a base of which nothing is known may give it more.
func (c Class) Open() bool {
	return slices.ContainsFunc(c.lineage(), func(base *link.Value) bool {
		library, name := base.Origin()
		_, known := c.Library.Base(library, name)
		return !known && !base.Is(link.Class) && !base.Has(link.Decorates) && !strings.HasSuffix(name, "Mixin") && !c.Language().Standard(library)
	})
}

// find looks for a member from one place in the lineage on, and returns the place
// after the one that has it. That is zero if none is known to.
func (c Class) find(name string, from int) (member graph.Symbol, next int) {
	for i, base := range c.lineage()[from:] {
		if base.Is(link.Class) {
			if b := c.Read(base.Symbol).Binding(base.Symbol.Index, name); b != nil && b.Def != 0 && b.Decl != 0 {
				return base.Symbol.Source.Symbol(b.Decl), from + i + 1
			}
		} else if defines, _ := c.Library.Base(base.Origin()); strings.Contains(" "+defines+" ", " "+name+" ") {
			return graph.Symbol{}, from + i + 1
		}
	}
	return graph.Symbol{}, 0
}

// Own returns a member, if the workspace declares the one that counts.
func (c Class) Own(name string) graph.Symbol {
	member, _ := c.find(name, 0)
	return member
}

// Has reports whether the class defines or inherits a verb or an action.
func (c Class) Has(name string) bool {
	member, next := c.find(name, 0)
	if member.Exists() && member.Decl().Kind == facts.Field {
		return member.Source.Facts.Exprs[member.Source.Facts.Assigned(member.Index)].Kind != facts.Nothing
	}
	return next != 0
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
		if id := field.Source.Facts.Assigned(field.Index); id != 0 {
			return Expr{field.Source, id}
		}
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
	all := Named(c.Evaluator, c.Attribute(attribute))
	for _, method := range Members(c.Evaluator, c.Value, func(name string) bool { return name == chooser }) {
		f := c.Read(method)
		for id, end := f.ExprsUnder(method.Decl().Stmt); id < end; id++ {
			if kind := f.Exprs[id].Kind; kind == facts.Name || kind == facts.Member {
				all = append(all, Named(c.Evaluator, Expr{method.Source, id})...)
			}
		}
	}
	return all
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

// Run is what one request runs of a class.
type Run struct {
	Class
	// Code has the class, and the members that the workspace overrides.
	Code []graph.Key

	reached   map[step]bool
	inherited []string
}

// step is a member, as it is found from one place in the lineage on.
type step struct {
	name string
	from int
}

// Run follows some members through the library's code and the workspace's.
func (c Class) Run(names ...string) *Run {
	r := &Run{Class: c, reached: map[step]bool{}}
	r.Add(c.Value.Symbol)
	for _, name := range names {
		r.follow(step{name, 0}, nil)
	}
	return r
}

// Reaches reports whether a member is used.
func (r *Run) Reaches(name string) bool { return r.reached[step{name, 0}] }

// Inherited reports whether the library's own version of a member runs.
func (r *Run) Inherited(name string) bool { return slices.Contains(r.inherited, name) }

// Add adds to the code.
func (r *Run) Add(code ...graph.Symbol) {
	for _, s := range code {
		if s.Exists() && !slices.Contains(r.Code, s.Key()) {
			r.Code = append(r.Code, s.Key())
		}
	}
}

// Route returns the run as one that is handled by the first of some members that
// the workspace declares, or else by the class.
func (r *Run) Route(verb string, handlers ...string) Route {
	var handler graph.Key
	for _, name := range handlers {
		handler = cmp.Or(handler, r.Own(name).Key())
	}
	return Route{strings.ToUpper(verb), cmp.Or(handler, r.Value.Symbol.Key()), r.Code}
}

// follow takes the class whose code names the member, or nil for the library.
func (r *Run) follow(s step, user *link.Value) {
	member, next := r.find(s.name, s.from)
	if given := r.given(s.name); given.Source != nil {
		for _, class := range Named(r.Evaluator, given) {
			r.Add(class.Symbol)
		}
		return
	}
	// What a class sees for itself, the graph already links.
	if member.Exists() && (user == nil || s.from > 0 || !r.Member(user, s.name).Decl.Exists()) {
		r.Add(member)
	}
	if r.reached[s] {
		return
	}
	r.reached[s] = true
	if member.Exists() {
		r.followUses(member, next)
	} else if next != 0 || !r.Library.Optional[s.name] {
		r.inherited = append(r.inherited, s.name)
		for name := range strings.FieldsSeq(r.Library.Uses[s.name]) {
			r.follow(step{name, 0}, nil)
		}
	}
}

// followUses follows what a method takes from self and from super().
func (r *Run) followUses(method graph.Symbol, next int) {
	if method.Decl().Kind != facts.Method || len(method.Params()) == 0 {
		return
	}
	f, owner := r.Read(method), r.lineage()[next-1]
	for id, end := f.ExprsUnder(method.Decl().Stmt); id < end; id++ {
		x := &f.Exprs[id]
		if x.Kind != facts.Member || x.Flags&facts.Stored != 0 {
			continue
		}
		switch name, on := f.Name(facts.NameID(x.A)), &f.Exprs[x.B]; {
		case on.Kind == facts.Name && facts.NameID(on.A) == method.Params()[0].Name:
			r.follow(step{name, 0}, owner)
		case on.Kind == facts.Call && f.Name(f.NameOf(x.Operand())) == r.Protocol().Super:
			r.follow(step{name, next}, owner)
		}
	}
}

// AddOverrides adds all that the class declares but for its verbs, for a base that may use any of it.
func (r *Run) AddOverrides() {
	r.Add(Members(r.Evaluator, r.Value, func(name string) bool { return !slices.Contains(verbs, name) })...)
}
