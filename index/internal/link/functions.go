package link

import (
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Declared returns the value of a function or class of the file being read.
func (e *Evaluator) Declared(s graph.Symbol) *Value {
	slot := &e.memo(s.Source).decls[s.Index].value
	m := e.memoised(slot, s.Source, func() Meaning {
		if s.Decl().Kind == facts.Class {
			return Meaning{Value: &Value{Kind: Class, Symbol: s}}
		}
		return Meaning{Value: &Value{Kind: Function, Symbol: s, Traits: e.traits(s)}}
	})
	return m.Value
}

func (e *Evaluator) traits(function graph.Symbol) (traits Traits) {
	d := function.Decl()
	if d.Kind == facts.Method {
		traits = e.language.Implied(function.Name())
	}
	if d.Flags&facts.Overload != 0 {
		traits |= Loose
	}
	if forwards(function) {
		traits |= Forwards
	}
	for _, id := range function.Source.Facts.List(d.Decorators) {
		traits |= e.decorate(function, facts.ExprID(id))
	}
	return traits
}

// DecoratorHead returns a decorator, or the function that makes it.
func (e *Evaluator) DecoratorHead(source *graph.Source, id facts.ExprID) *Value {
	if x := &source.Facts.Exprs[id]; x.Kind == facts.Call {
		id = x.Operand()
	}
	return e.Eval(source, id)
}

func (e *Evaluator) decorate(function graph.Symbol, id facts.ExprID) Traits {
	head := e.DecoratorHead(function.Source, id)
	for _, library := range e.language.Libraries {
		if library.Decorator != nil {
			if traits, ok := library.Decorator(e, head); ok {
				return traits
			}
		}
	}
	decorator := e.Eval(function.Source, id)
	if decorator.Is(Instance) {
		decorator, _ = e.protocolMethod(decorator, e.language.Protocol.Call)
	}
	if !decorator.Is(Function) {
		return Loose
	}
	plain := &Value{Kind: Function, Symbol: function}
	result := e.apply(decorator, func(position int, _ string) *Value {
		if position == 0 {
			return plain
		}
		return nil
	})
	if result == nil {
		return Loose
	}
	for wrapper := range result.Alternatives {
		if !wrapper.Is(Function) || wrapper.Symbol != function && !wrapper.Has(Forwards) {
			return Loose
		}
	}
	return 0
}

// forwards reports whether a function takes any arguments and only ever passes
// them on, whole and alone.
func forwards(function graph.Symbol) bool {
	params, f := function.Params(), function.Source.Facts
	if len(params) != 2 || params[0].Kind != facts.Rest || params[1].Kind != facts.RestKeywords {
		return false
	}
	spreads := func(arg int32, p facts.Param) bool {
		x := &f.Exprs[arg]
		return (x.Kind == facts.Spread || x.Kind == facts.SpreadKeywords) && f.Exprs[x.B].Kind == facts.Name && f.Exprs[x.B].Def() == p.Def
	}
	header := function.Decl().Stmt
	_, first := f.ExprsOf(header)
	_, end := f.ExprsOf(f.Stmts[header].After - 1)
	passes, mentions := 0, 0
	for i := first; i < end; i++ {
		switch x := &f.Exprs[i]; x.Kind {
		case facts.Call:
			if args := f.Parts(x); len(args) == 2 && spreads(args[0], params[0]) && spreads(args[1], params[1]) {
				passes++
			}
		case facts.Name:
			if name := facts.NameID(x.A); name == params[0].Name || name == params[1].Name {
				mentions++
			}
		}
	}
	return passes > 0 && mentions == 2*passes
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
	if index == 0 && p.Positional() {
		if receiver := e.Receiver(function); receiver != nil {
			return receiver
		}
	}
	v := e.withSelf(function, e.Annotation(function.Source, p.Type))
	switch {
	case p.Kind == facts.Rest:
		return Wrap(Collection, v)
	case p.Kind == facts.RestKeywords:
		return MappingOf(e.language.String, v)
	case v == nil:
		return New(Value{Kind: TypeVar, Symbol: function, Text: function.Source.Facts.Name(p.Name)})
	}
	return v
}

// withSelf gives the class to an annotation that only says "the receiver's".
func (e *Evaluator) withSelf(function graph.Symbol, v *Value) *Value {
	if !v.Has(generic) || function.Decl().Kind != facts.Method {
		return v
	}
	b := bindings{receiver: New(Value{Kind: Instance, Traits: Self, Symbol: function.Parent()}), partial: true}
	return b.apply(v)
}

// params returns the tuple of what a function's parameters hold.
func (e *Evaluator) params(function graph.Symbol) *Value {
	return e.memoised(&e.memo(function.Source).decls[function.Index].params, function.Source, func() Meaning {
		values := make([]*Value, len(function.Params()))
		for i, p := range function.Params() {
			values[i] = e.def(function.Source, p.Def).Value
		}
		return Meaning{Value: &Value{Kind: Tuple, Args: values}}
	}).Value
}

// result returns what calling a function gives, before its arguments are known.
func (e *Evaluator) result(function graph.Symbol) *Value {
	source, d := function.Source, function.Decl()
	return e.memoised(&e.memo(source).decls[function.Index].result, source, func() Meaning {
		v := e.withSelf(function, e.Annotation(source, d.Type))
		switch generator := d.Flags&facts.Generator != 0; {
		case generator && v.Is(Context):
			v = Wrap(Collection, v.Of)
		case generator && (!v.Is(Collection) || v.Of == nil):
			v = Wrap(Collection, e.anyOf(source, source.Facts.List(d.Yields)))
		case v == nil:
			v = e.anyOf(source, source.Facts.List(d.Returns))
		}
		if d.Flags&(facts.Async|facts.Generator) == facts.Async {
			v = Wrap(Awaitable, v)
		}
		return Meaning{Value: v}
	}).Value
}
