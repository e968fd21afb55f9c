package link

import (
	"cmp"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

func (e *Evaluator) name(source *graph.Source, id facts.ExprID) Meaning {
	x := &source.Facts.Exprs[id]
	if x.Def() == 0 {
		return e.unbound(source, source.Facts.Name(facts.NameID(x.A)))
	}
	if m, rebound := e.rebound(source, id); rebound {
		return m
	}
	m := e.def(source, x.Def())
	if f := source.Facts; m.Value.Is(Package) && f.Defs[x.Def()].Kind == facts.Imported {
		// The extractor can only guess the name that such an import binds.
		name := f.Name(facts.NameID(x.A))
		if f.Imports[f.Exprs[f.Defs[x.Def()].Value].A].Unnamed && unitOf(m.Value).name != name {
			return e.inPackage(source, name)
		}
	}
	return m
}

// Defined returns the value that a definition gives its name.
func (e *Evaluator) Defined(source *graph.Source, id facts.DefID) *Value {
	return e.def(source, id).Value
}

// def returns the meaning that a definition gives its name.
func (e *Evaluator) def(source *graph.Source, id facts.DefID) Meaning {
	if id == 0 {
		return Meaning{}
	}
	d := &source.Facts.Defs[id]
	if d.Kind == facts.Declared {
		return Meaning{e.Declared(source.Symbol(d.Decl)), source.Symbol(d.Decl)}
	}
	m := e.memoised(e.memo(source).defs.at(int(id)), source, func() Meaning { return e.define(source, d) })
	if d.Decl != 0 && !m.Decl.Exists() {
		m.Decl = source.Symbol(d.Decl)
	}
	return m
}

func (e *Evaluator) define(source *graph.Source, d *facts.Def) Meaning {
	f := source.Facts
	switch d.Kind {
	case facts.Imported, facts.Alias:
		return e.Resolve(source, d.Value)
	case facts.Parameter:
		if given := e.Eval(source, d.Value); given != nil {
			return Meaning{Value: indirect(given)}
		}
		return Meaning{Value: e.parameter(source.Symbol(f.Stmts[d.Stmt].Owner), int(d.Of))}
	case facts.TypeParam:
		return Meaning{Value: New(Value{Kind: TypeVar, Text: f.Name(d.Name), Of: e.Annotation(source, d.Type)})}
	case facts.Merged:
		return e.merge(source, f.List(facts.ListID(d.Of)))
	case facts.Narrowed:
		m := e.def(source, facts.DefID(d.Of))
		m.Value = e.narrow(m.Value, source, d)
		return m
	case facts.Reassigned:
		if first := e.def(source, facts.DefID(d.Of)).Value; e.language.FixedTypes && first != nil && first.Kind != Nothing && first.Kind != Union {
			return Meaning{Value: indirect(first)}
		}
		if v := e.Eval(source, d.Value); v.Is(Instance) || v.Is(Collection) && v.Of != nil {
			return Meaning{Value: v}
		}
	}
	return Meaning{Value: e.assigned(source, d)}
}

func (e *Evaluator) assigned(source *graph.Source, d *facts.Def) *Value {
	if field := source.Symbol(d.Decl); field.Decl().Kind == facts.Field {
		for _, library := range e.language.Libraries {
			if library.Field != nil {
				if v := library.Field(e, field); v != nil {
					return v
				}
			}
		}
	}
	if d.Type == 0 {
		return e.Eval(source, d.Value)
	}
	declared := e.Annotation(source, d.Type)
	if declared != nil && declared.Kind != Lambda {
		return declared
	}
	// Under an annotation, a function is only one of those that it allows.
	return cmp.Or(indirect(e.Eval(source, d.Value)), declared)
}

func (e *Evaluator) merge(source *graph.Source, defs []int32) (merged Meaning) {
	var room [maxAlternatives]*Value
	values := room[:0]
	var types Meaning
	for _, id := range defs {
		m := e.def(source, facts.DefID(id))
		if m.isOnlyType() {
			types = Meaning{UnionOf(types.Value, m.Value), cmp.Or(types.Decl, m.Decl)}
			continue
		}
		values, merged.Decl = append(values, m.Value), cmp.Or(merged.Decl, m.Decl)
	}
	switch merged.Value = UnionOf(values...); {
	case len(values) == 0:
		return types
	case types.Value != nil && !merged.Value.Is(Class):
		merged.Value = New(Value{Kind: Dual, Args: []*Value{merged.Value, types.Value}})
	}
	return merged
}

// isOnlyType reports whether a name is declared as an interface or an alias of a type.
func (m Meaning) isOnlyType() bool {
	return m.Decl.Exists() && m.Decl.Decl().Form == facts.Interface
}

// bound returns the meaning of a binding of a module or class.
func (e *Evaluator) bound(source *graph.Source, b *facts.Binding) Meaning {
	m := e.def(source, b.Def)
	// What methods store matters only where the class does not say what it is.
	if b.Assigned != 0 && !m.Value.Is(Function) && (source.Facts.Defs[b.Def].Type == 0 || m.Value == nil) {
		if stored := e.def(source, b.Assigned).Value; b.Def == 0 {
			m.Value = stored
		} else {
			m.Value = UnionOf(m.Value, stored)
		}
	}
	if b.Decl != 0 && !m.Decl.Exists() {
		m.Decl = source.Symbol(b.Decl)
	} else if !m.Decl.Exists() && m.Value.Is(Function) && !m.Value.Has(Indirect) {
		m.Decl = m.Value.Symbol
	}
	return m
}

// binding looks for a name in a module or class itself.
func (e *Evaluator) binding(scope graph.Symbol, name string) *facts.Binding {
	if scope.Source != e.own {
		e.ask(question(askBinding, scope.Key().Child(name)))
	}
	return scope.Source.Facts.Binding(scope.Index, name)
}

// unbound finds a name that no definition in its file reaches.
func (e *Evaluator) unbound(source *graph.Source, name string) Meaning {
	switch e.language.Unbound {
	case InBuiltins:
		if builtin := e.language.Builtin(name); builtin != nil {
			return Meaning{Value: builtin}
		}
		return moduleMeaning(e.language.Global(e, name))
	case InPackage:
		return e.inPackage(source, name)
	}
	if m, found := e.fromWildcards(source, 0, name); found {
		return m
	}
	if builtin := e.language.Builtin(name); builtin != nil {
		return Meaning{Value: builtin}
	}
	return e.moduleMember(e.moduleOf(source), name)
}
