package link

import (
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// signature returns the function or lambda that calling v runs, or nil.
func (e *Evaluator) signature(v *Value) *Value {
	switch {
	case v.Is(TypeVar):
		return e.signature(v.Of)
	case v.Is(Function), v.Is(Lambda):
		return v
	case v.Is(Class):
		return e.Initialiser(v)
	case v.Is(Super):
		return e.Member(v, e.language.Protocol.Construct).Value
	}
	if method, found := e.protocolMethod(v, e.language.Protocol.Call); found {
		return method
	}
	for _, base := range e.Lineage(v) {
		if base.Is(Lambda) {
			return e.specialise(base, v, v.Symbol)
		}
	}
	return nil
}

// Expected returns what a function takes at a position, given the arguments before it.
func (e *Evaluator) Expected(callee *Value, position int, args arguments) *Value {
	return callee.Map(func(callee *Value) *Value {
		function := e.signature(callee)
		if !function.Is(Function) {
			return function.Arg(position)
		}
		e.askAbout(askParams, function.Symbol)
		params := function.Symbol.Params()
		expected := e.params(function.Symbol).Arg(position)
		if last := len(params) - 1; last >= 0 && position >= last && params[last].Kind == facts.Rest {
			expected = e.item(e.params(function.Symbol).Arg(last), position-last)
		}
		if expected.Is(TypeVar) && expected.Symbol.Exists() {
			expected = expected.Of
		}
		if !expected.Has(generic) {
			return expected
		}
		b := e.receiverBindings(function)
		e.bindArguments(&b, function, args)
		return b.apply(expected)
	})
}

// given returns what a parameter of a callback holds, by the place where the callback is written.
func (e *Evaluator) given(source *graph.Source, x *facts.Expr) *Value {
	argument, parameter := x.Position()
	if argument == facts.Annotated {
		return e.Expected(awaited(e.Annotation(source, x.Operand())), parameter, nil)
	}
	site := &source.Facts.Exprs[x.B]
	if site.Kind != facts.Call {
		return nil
	}
	return e.Eval(source, site.Operand()).Map(func(callee *Value) *Value {
		c := Call{e, source, x.Operand(), callee}
		for _, library := range e.language.Libraries {
			if library.Callback != nil {
				if v := library.Callback(c, argument, parameter); v != nil {
					return v
				}
			}
		}
		earlier := func(position int, _ string) *Value {
			if position < argument {
				return c.Value(position, "")
			}
			return nil
		}
		return e.Expected(e.Expected(e.overloadFor(e.signature(callee), source, x.Operand()), argument, earlier), parameter, nil)
	})
}
