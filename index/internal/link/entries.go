package link

import (
	"cmp"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Entry says that a framework runs a function, and perhaps others with it. Without
// a name, the entry point goes by the function's. Those of tests are left out.
func (l *FileLinker) Entry(entry graph.EntryPoint, handler graph.Symbol, others ...graph.Symbol) {
	if l.Source.Kind != graph.Code || !handler.Exists() {
		return
	}
	entry.Name, entry.Handler, entry.Runs = cmp.Or(entry.Name, handler.QualifiedName()), handler.Key(), []graph.Key{handler.Key()}
	for _, other := range others {
		if other.Exists() {
			entry.Runs = append(entry.Runs, other.Key())
		}
	}
	l.links.Entries = append(l.links.Entries, entry)
}

// EntryAt is Entry for the arguments of a call that has just been linked, which may be
// functions, callbacks, or objects that are run by one of some methods.
func (l *FileLinker) EntryAt(entry graph.EntryPoint, handlers []facts.ExprID, methods ...string) {
	f := l.Source.Facts
	var named graph.Symbol
	for _, id := range handlers {
		if function := l.runner(id, methods); function.Exists() {
			named, entry.Runs = cmp.Or(named, function), append(entry.Runs, function.Key())
		} else if id != 0 {
			entry.Runs = append(entry.Runs, l.usedWithin(id)...)
		}
	}
	inline := slices.ContainsFunc(handlers, func(id facts.ExprID) bool { return f.Exprs[id].Kind == facts.Lambda })
	if l.Source.Kind != graph.Code || len(entry.Runs) == 0 && !inline {
		return
	}
	handler := named
	if inline || !named.Exists() {
		handler = l.Source.Symbol(f.Owner(entry.Site))
	}
	entry.Name, entry.Handler = cmp.Or(entry.Name, handler.QualifiedName()), handler.Key()
	l.links.Entries = append(l.links.Entries, entry)
}

// runner returns the function that an expression is, or the method by which it is run.
func (l *FileLinker) runner(id facts.ExprID, methods []string) graph.Symbol {
	v := l.Eval(l.Source, id)
	if v.Is(Function) {
		return v.Symbol
	}
	for _, name := range methods {
		if method := l.Member(v, name).Decl; method.Exists() {
			return method
		}
	}
	return graph.Symbol{}
}

// usedWithin returns what a callback uses, or the functions that a wrapper is given.
func (l *FileLinker) usedWithin(id facts.ExprID) (used []graph.Key) {
	f := l.Source.Facts
	switch x := &f.Exprs[id]; x.Kind {
	case facts.Lambda:
		first, _ := f.Callback(id)
		for _, e := range l.links.Edges {
			if first <= e.Site && e.Site < id && e.Kind.Spreads() && !slices.Contains(used, e.To) {
				used = append(used, e.To)
			}
		}
	case facts.Call:
		for operand := range f.Operands(id) {
			if function := l.runner(operand, nil); function.Exists() {
				used = append(used, function.Key())
			} else {
				used = append(used, l.usedWithin(operand)...)
			}
		}
	}
	return used
}
