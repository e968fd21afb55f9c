package link

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

var declaredTraits = map[facts.DeclFlags]Traits{
	facts.Overload: Unchecked, facts.Retyped: Unchecked, facts.Generator: Yields, facts.Getter: Property, facts.Static: Static,
}

// function returns a function as its decorators leave it.
func (e *Evaluator) function(function graph.Symbol) *Value {
	var traits Traits
	var result []*Value
	d := function.Decl()
	if d.Kind == facts.Method && e.language.Implied != nil {
		traits = e.language.Implied(function.Name())
	}
	for flags := d.Flags; flags != 0; flags &= flags - 1 {
		traits |= declaredTraits[flags&-flags]
	}
	if d.Overloads != 0 {
		traits |= Overloaded
	}
	if passes := forwardings(function); passes != nil {
		if traits |= Forwards; !relays(function, passes) {
			traits |= Reshaped
		} else if d.Flags&facts.Async != 0 {
			traits |= Awaits
		}
	}
	for _, id := range function.Source.Facts.List(d.Decorators) {
		more, replaced := e.decorate(function, facts.ExprID(id))
		if traits |= more; replaced != nil && result == nil {
			result = []*Value{replaced}
		}
	}
	return New(Value{Kind: Function, Symbol: function, Traits: traits, Args: result})
}

// DecoratorHead returns a decorator, or the function that makes it.
func (e *Evaluator) DecoratorHead(source *graph.Source, id facts.ExprID) *Value {
	if x := &source.Facts.Exprs[id]; x.Kind == facts.Call {
		id = x.Operand()
	}
	return e.Eval(source, id)
}

// decorate also returns the result of a wrapper that has one of its own.
func (e *Evaluator) decorate(function graph.Symbol, id facts.ExprID) (Traits, *Value) {
	head := e.DecoratorHead(function.Source, id)
	for _, library := range e.language.Libraries {
		if library.Decorator != nil {
			if traits, ok := library.Decorator(e, head); ok {
				return traits, nil
			}
		}
	}
	decorator := e.Eval(function.Source, id)
	if decorator.Is(Instance) {
		decorator, _ = e.protocolMethod(decorator, e.language.Protocol.Call)
	}
	if !decorator.Is(Function) {
		return Loose, nil
	}
	plain := &Value{Kind: Function, Symbol: function}
	result := e.apply(decorator, func(position int, _ string) *Value {
		if position == 0 {
			return plain
		}
		return nil
	})
	if result == nil {
		return Loose, nil
	}
	var replaced *Value
	if result.Is(Function) && result.Symbol != function {
		if own := e.apply(result, nil); own.Is(Instance) {
			replaced = own
		}
	}
	var traits Traits
	for wrapper := range result.Alternatives {
		if !wrapper.Is(Function) || wrapper.Symbol != function && !wrapper.Has(Forwards) {
			return Loose, replaced
		}
		if traits |= wrapper.Traits & Reshaped; wrapper.Has(Awaits) && function.Decl().Flags&facts.Async == 0 {
			traits |= Reshaped
		}
	}
	return traits, replaced
}

// relays reports whether a wrapper returns just what the calls that it forwards give.
func relays(wrapper graph.Symbol, passes []facts.ExprID) bool {
	f, d := wrapper.Source.Facts, wrapper.Decl()
	isRelayed := func(returned int32) bool {
		id := facts.ExprID(returned)
		if x := &f.Exprs[id]; x.Kind == facts.Name && f.Defs[x.B].Kind == facts.Assigned {
			id = f.Defs[x.B].Value
		}
		if f.Exprs[id].Kind == facts.Await {
			id = f.Exprs[id].Operand()
		}
		return slices.Contains(passes, id)
	}
	return d.Flags&facts.Generator == 0 && d.Returns != 0 && !slices.ContainsFunc(f.List(d.Returns), func(id int32) bool { return !isRelayed(id) })
}

// forwardings returns the calls to which a function passes its arguments, if it
// takes any and only ever passes them on, whole and alone.
func forwardings(function graph.Symbol) (passes []facts.ExprID) {
	params, f := function.Params(), function.Source.Facts
	if len(params) != 2 || params[0].Kind != facts.Rest || params[1].Kind != facts.RestKeywords {
		return nil
	}
	spreads := func(arg int32, p facts.Param) bool {
		x := &f.Exprs[arg]
		return (x.Kind == facts.Spread || x.Kind == facts.SpreadKeywords) && f.Exprs[x.B].Kind == facts.Name && f.Exprs[x.B].Def() == p.Def
	}
	header := function.Decl().Stmt
	_, first := f.ExprsOf(header)
	_, end := f.ExprsOf(f.Stmts[header].After - 1)
	mentions := 0
	for i := first; i < end; i++ {
		switch x := &f.Exprs[i]; x.Kind {
		case facts.Call:
			if args := f.Parts(x); len(args) == 2 && spreads(args[0], params[0]) && spreads(args[1], params[1]) {
				passes = append(passes, i)
			}
		case facts.Name:
			if name := facts.NameID(x.A); name == params[0].Name || name == params[1].Name {
				mentions++
			}
		}
	}
	if mentions != 2*len(passes) {
		return nil
	}
	return passes
}
