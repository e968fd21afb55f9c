package link

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// narrow returns what v is where a test of its class has had one outcome.
func (e *Evaluator) narrow(v *Value, source *graph.Source, test *facts.Def) *Value {
	classes := e.Eval(source, max(test.Type, test.Value))
	if classes.Is(Tuple) {
		classes = UnionOf(classes.Args...)
	}
	tested := e.AsType(classes)
	if test.Type == 0 {
		if !v.Is(Union) {
			return v
		}
		return UnionOf(slices.DeleteFunc(slices.Clone(v.Args), func(had *Value) bool {
			return slices.ContainsFunc(slices.Collect(tested.Alternatives), func(wanted *Value) bool { return e.isA(had, wanted) })
		})...)
	}
	return tested.Map(func(wanted *Value) *Value {
		fitting := slices.DeleteFunc(slices.Collect(v.Alternatives), func(had *Value) bool { return !e.isA(had, wanted) })
		if len(fitting) == 0 {
			return wanted
		}
		return UnionOf(fitting...)
	})
}

// narrowPath applies the tests of a dotted path, earliest first.
func (e *Evaluator) narrowPath(v *Value, source *graph.Source, id facts.DefID) *Value {
	test := &source.Facts.Defs[id]
	if test.Kind != facts.Narrowed {
		return v
	}
	return e.narrow(e.narrowPath(v, source, facts.DefID(test.Of)), source, test)
}

func (e *Evaluator) isA(v, class *Value) bool {
	if v.Kind == Instance && class.Kind == Instance {
		return e.ancestor(v, class.Symbol) != nil
	}
	return v.Kind == class.Kind && (v.Kind == Mapping || v.Text == class.Text) && v.Kind != TypeVar
}
