package views

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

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
	r := &Run{Class: c, reached: make(map[step]bool, len(c.Library.Uses))}
	r.Add(c.Value.Symbol)
	for _, name := range names {
		r.follow(use{step: step{name, 0}})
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

// use is a member that some code names. The graph already links those that its class can see.
type use struct {
	step
	linked bool
}

func (r *Run) follow(u use) {
	if given := r.given(u.name); given.Source != nil {
		for _, class := range Named(r.Evaluator, given) {
			r.Add(class.Symbol)
		}
		return
	}
	m := r.find(u.name, u.from)
	if !u.linked {
		r.Add(m.Symbol)
	}
	if r.reached[u.step] {
		return
	}
	r.reached[u.step] = true
	if m.Exists() {
		for _, inner := range r.usesOf(m) {
			r.follow(inner)
		}
	} else if m != absent || !r.Library.Optional[u.name] {
		r.inherited = append(r.inherited, u.name)
		for name := range strings.FieldsSeq(r.Library.Uses[u.name]) {
			r.follow(use{step: step{name, 0}})
		}
	}
}

// usesOf returns what a method takes from self and from super().
func (r *Run) usesOf(method *member) []use {
	if method.uses != nil || method.Decl().Kind != facts.Method || len(method.Params()) == 0 {
		return method.uses
	}
	method.uses = []use{}
	f, self := r.Read(method.Symbol), method.Params()[0].Name
	for id, end := f.ExprsUnder(method.Decl().Stmt); id < end; id++ {
		x := &f.Exprs[id]
		if x.Kind != facts.Member || x.Flags&facts.Stored != 0 {
			continue
		}
		switch name, on := f.Name(facts.NameID(x.A)), &f.Exprs[x.B]; {
		case on.Kind == facts.Name && facts.NameID(on.A) == self:
			linked := r.Own(name).Exists() && r.Member(r.lineage[method.next-1], name).Decl.Exists()
			method.uses = append(method.uses, use{step{name, 0}, linked})
		case on.Kind == facts.Call && f.Name(f.NameOf(x.Operand())) == r.Protocol().Super:
			method.uses = append(method.uses, use{step: step{name, method.next}})
		}
	}
	return method.uses
}

// AddOverrides adds all that the class declares but for its verbs, for a base that may use any of it.
func (r *Run) AddOverrides() {
	r.Add(Members(r.Evaluator, r.Value, func(name string) bool { return !slices.Contains(verbs, name) })...)
}
