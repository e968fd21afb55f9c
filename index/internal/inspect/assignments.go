package inspect

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/shape"
)

func (o *onward) assignment(id facts.DefID) {
	d := &o.f.Defs[id]
	if d.Kind == facts.Parameter {
		return
	}
	if d.Type != 0 {
		if o.declared(o.Type(o.source, d.Type)); o.Compiled {
			return
		}
	} else if o.keepsFirstType(o.f, d) {
		o.declared(o.definition(o.source, facts.DefID(d.Of)))
		return
	}
	switch {
	case d.Decl != 0:
		if s := o.source.Symbol(d.Decl); s.Decl().Type == 0 && !s.Decl().Kind.Callable() {
			o.kept(s)
		}
	case d.Kind != facts.Reassigned && d.Of != 0: // the key of an object's member
		o.member(id)
	default:
		o.reads(id, false, map[facts.DefID]bool{})
	}
}

// member follows a value into the object that it is a member of.
func (o *onward) member(def facts.DefID) {
	i := slices.IndexFunc(o.f.Bindings, func(b facts.Binding) bool { return b.Def == def })
	for id := o.id + 1; i >= 0 && int(id) < len(o.f.Exprs); id++ {
		if x := &o.f.Exprs[id]; x.Kind == facts.Object && facts.DeclID(x.A) == o.f.Bindings[i].Scope {
			o.keyed(id, o.f.Name(o.f.Defs[def].Name))
			return
		}
	}
}

// reads adds the names that a definition reaches, but for those behind a test of its type.
func (o *onward) reads(def facts.DefID, uncertain bool, seen map[facts.DefID]bool) {
	if seen[def] {
		return
	}
	seen[def] = true
	for _, read := range o.consumers.Reads[def] {
		if guard := guardOf(o.f, read); guard != byType {
			o.add(shape.Destination{Way: shape.Named, Site: read, Present: guard == byPresence, Uncertain: uncertain})
		}
	}
	for _, merged := range o.consumers.Merges[def] {
		if d := &o.f.Defs[merged]; d.Kind == facts.Merged {
			o.reads(merged, uncertain || o.mayReplace(def, o.f.List(facts.ListID(d.Of))), seen)
		}
	}
}

// mayReplace reports whether one of some definitions comes later than def. Where they
// meet after a loop, a handler or in a closure, it is not known whether def outlives that.
func (o *onward) mayReplace(def facts.DefID, others []int32) bool {
	own := o.f.Stmts[o.f.Defs[def].Stmt]
	return slices.ContainsFunc(others, func(id int32) bool {
		stmt := o.f.Defs[id].Stmt
		for stmt > 0 && o.f.Stmts[stmt].Parent != own.Parent {
			stmt = o.f.Stmts[stmt].Parent
		}
		// The other arms of a condition are no successors.
		return facts.DefID(id) > def && o.f.Defs[id].Kind != facts.Narrowed && o.f.Stmts[stmt].Clause != facts.Alternative && o.f.Stmts[stmt].Clause != facts.Default
	})
}
