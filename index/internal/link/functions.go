package link

import (
	"cmp"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Declared returns the value of a function or class of the file being read.
func (e *Evaluator) Declared(s graph.Symbol) *Value {
	slot := &e.memo(s.Source).decls.at(int(s.Index)).value
	m := e.memoised(slot, s.Source, func() Meaning {
		if s.Decl().Kind == facts.Class {
			return Meaning{Value: &Value{Kind: Class, Symbol: s}}
		}
		return Meaning{Value: e.function(s)}
	})
	return m.Value
}

// Receiver returns the instance or class that a method runs on, or nil.
func (e *Evaluator) Receiver(method graph.Symbol) *Value {
	if method.Decl().Kind != facts.Method {
		return nil
	}
	switch function := e.Declared(method); {
	case function.Has(ClassMethod):
		return New(Value{Kind: Class, Traits: Self | Indirect, Symbol: method.Parent()})
	case function.Has(Static):
		return nil
	}
	return New(Value{Kind: Instance, Traits: Self, Symbol: method.Parent()})
}

// parameter returns what a parameter holds. One without an annotation is a
// type variable, so that a function that returns it gives back its argument.
func (e *Evaluator) parameter(function graph.Symbol, index int) *Value {
	p := function.Params()[index]
	if index == 0 && p.Positional() && e.language.ExplicitReceiver {
		if receiver := e.Receiver(function); receiver != nil {
			return receiver
		}
	}
	v := e.withSelf(function, e.Annotation(function.Source, p.Type))
	switch {
	case p.Kind == facts.Rest && (v.Is(Collection) || v.Is(Tuple)) && e.language.WholeRest:
		return v
	case p.Kind == facts.Rest:
		return Wrap(Collection, v)
	case p.Kind == facts.RestKeywords:
		return MappingOf(e.language.String, v)
	case v != nil && v.Kind != Lambda:
		return v
	}
	if given := e.injected(function, index); given != nil {
		return given
	}
	if function.Source.Facts.Exprs[p.Default].Kind == facts.Call {
		for _, library := range e.language.Libraries {
			if library.Parameter != nil {
				if given := library.Parameter(e.Eval(function.Source, p.Default)); given != nil {
					return given
				}
			}
		}
	}
	return New(Value{Kind: TypeVar, Symbol: function, Text: function.Source.Facts.Name(p.Name), Of: v})
}

// withSelf gives the class to an annotation that only says "the receiver's".
func (e *Evaluator) withSelf(function graph.Symbol, v *Value) *Value {
	if !v.Has(generic) || function.Decl().Kind != facts.Method || function.Decl().Receiver != 0 {
		return v
	}
	b := bindings{receiver: New(Value{Kind: Instance, Traits: Self, Symbol: function.Parent()}), partial: true}
	if params := function.Params(); e.language.ExplicitReceiver && len(params) > 0 && params[0].Type != 0 && e.Receiver(function) != nil {
		e.infer(&b, e.Annotation(function.Source, params[0].Type), e.Receiver(function))
	}
	return b.apply(v)
}

// params returns the tuple of what a function's parameters hold.
func (e *Evaluator) params(function graph.Symbol) *Value {
	return e.memoised(&e.memo(function.Source).decls.at(int(function.Index)).params, function.Source, func() Meaning {
		values := make([]*Value, len(function.Params()))
		for i, p := range function.Params() {
			values[i] = e.def(function.Source, p.Def).Value
		}
		typeParams := e.evalAll(function.Source, function.Source.Facts.List(function.Decl().TypeParams))
		return Meaning{Value: &Value{Kind: Tuple, Args: values, Of: &Value{Kind: Tuple, Args: typeParams}}}
	}).Value
}

// result returns what calling a function gives, before its arguments are known.
func (e *Evaluator) result(function graph.Symbol) *Value {
	source, d := function.Source, function.Decl()
	return e.memoised(&e.memo(source).decls.at(int(function.Index)).result, source, func() Meaning {
		v := e.withSelf(function, e.Annotation(source, d.Type))
		switch generator := d.Flags&facts.Generator != 0; {
		case generator && v.Is(Context):
			v = Wrap(Collection, v.Of)
		case generator && (!v.Is(Collection) || v.Of == nil):
			v = Wrap(Collection, e.anyOf(source, source.Facts.List(d.Yields)))
		case v == nil && d.Results == 0, v.Is(Lambda) && !e.language.FixedTypes: // which function it is says more than its type
			v = cmp.Or(e.anyOf(source, source.Facts.List(d.Returns)), v)
		}
		if d.Flags&(facts.Async|facts.Generator) == facts.Async {
			if e.language.Promises {
				v = awaited(v)
			}
			v = Wrap(Awaitable, v)
		}
		return Meaning{Value: v}
	}).Value
}
