package inspect

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

// Result returns what a call of a function gives.
func (in *Inspector) Result(function graph.Symbol) shape.Any {
	return remembered(in.results, function, func() shape.Any {
		return in.deeper(func() shape.Any { return in.result(function, returnsOf(function)) })
	})
}

func returnsOf(function graph.Symbol) []int32 {
	return function.Source.Facts.List(function.Decl().Returns)
}

// result heeds only some of a function's return statements.
func (in *Inspector) result(function graph.Symbol, returns []int32) shape.Any {
	d, source := function.Decl(), function.Source
	async := d.Flags&facts.Async != 0
	switch {
	case d.Overloads != 0 || d.Flags&facts.Overload != 0, in.Declared(function).Arg(0) != nil, in.Declared(function).Has(link.Reshaped):
		return shape.Anything // its signatures or a decorator decide
	case in.Declared(function).Has(link.Manager) && async:
		return in.Named("asynchronous " + in.Usual[shape.Context])
	case in.Declared(function).Has(link.Manager):
		return in.Of(shape.Context)
	case d.Flags&facts.Generator != 0 && async:
		return in.Of(shape.Stream, in.anyOf(source, source.Facts.List(d.Yields)))
	case d.Flags&facts.Generator != 0:
		return in.Of(shape.Iterator, in.anyOf(source, source.Facts.List(d.Yields)))
	case async:
		return in.Deferred(in.returned(function, returns))
	}
	return in.returned(function, returns)
}

// Returned returns what a function's return statements give, under its annotation.
func (in *Inspector) Returned(function graph.Symbol) shape.Any {
	return in.returned(function, returnsOf(function))
}

func (in *Inspector) returned(function graph.Symbol, returns []int32) shape.Any {
	d, source := function.Decl(), function.Source
	declared := in.Type(source, d.Type)
	switch {
	case in.Pointers:
		return in.nilable(function, declared)
	case d.Type != 0 && in.Compiled, isStub(function):
		return declared
	}
	all := in.anyOf(source, returns).Map(func(s shape.Shape) shape.Any {
		// An annotation says more than a guess, and callers may count on no subclass.
		if s.Kind == shape.Unknown || s.Kind == shape.Object && declared.Has(shape.Object) {
			return declared
		}
		return shape.Any{s}
	})
	if d.Flags&facts.FallsOff != 0 || declared.Has(shape.Nothing) {
		all = all.Or(in.Of(shape.Nothing))
	}
	if len(all) == 0 {
		return shape.Anything
	}
	return all
}

// Shown returns what a function's return statements show by themselves.
func (in *Inspector) Shown(function graph.Symbol) shape.Any {
	return in.anyOf(function.Source, returnsOf(function))
}

// IsWrapped reports whether a decorator may alter what a function takes and gives.
func (in *Inspector) IsWrapped(function graph.Symbol) bool {
	return in.Declared(function).Has(link.Loose)
}

// IsProperty reports whether a function runs when it is read.
func (in *Inspector) IsProperty(function graph.Symbol) bool {
	return in.Declared(function).Has(link.Property)
}

// isStub reports whether a function only stands for those that replace it.
func isStub(function graph.Symbol) bool {
	f, header := function.Source.Facts, function.Decl().Stmt
	_, first := f.ExprsOf(header)
	_, end := f.ExprsUnder(header)
	return function.Decl().Flags&facts.Abstract != 0 || !slices.ContainsFunc(f.Exprs[first:end], func(x facts.Expr) bool { return x.Kind != facts.Ellipsis })
}

// nilable adds nothing to each result that is returned as that, with no other result to warn of it.
func (in *Inspector) nilable(function graph.Symbol, declared shape.Any) shape.Any {
	f, count := function.Source.Facts, int(function.Decl().Results)-1
	if count < 1 {
		return shape.Anything
	}
	isNil := func(id int32) bool { return f.Exprs[id].Kind == facts.Nothing }
	for results := range slices.Chunk(returnsOf(function), count) {
		if slices.ContainsFunc(results, func(id int32) bool { return !isNil(id) }) {
			continue
		}
		if count == 1 && declared.Has(shape.Object) {
			return declared.Or(in.Of(shape.Nothing))
		} else if first := declared[0].Item(0); count > 1 && first.Has(shape.Object) {
			return in.TupleOf(append([]shape.Any{first.Or(in.Of(shape.Nothing))}, declared[0].Items[1:]...)...)
		}
	}
	return declared
}

func (in *Inspector) called(source *graph.Source, id facts.ExprID) shape.Any {
	f := source.Facts
	if callee := &f.Exprs[f.Exprs[id].B]; callee.Kind == facts.Form && f.Name(facts.NameID(callee.A)) == in.Cast {
		return in.Type(source, f.Argument(id, 1, ""))
	}
	switch callee := in.Eval(source, f.Exprs[id].Operand()); {
	case callee.Is(link.Function) && !callee.Has(link.Loose|link.Indirect):
		if result := in.Result(callee.Symbol); result.Known() || result.Has(shape.Nothing) {
			return result
		}
	case callee.Is(link.Class) && !in.Own(callee, in.Protocol().Allocate).Exists():
		return in.instance(callee)
	case callee == nil, callee.Is(link.External), callee.Is(link.Method):
		for _, rules := range in.rules {
			if rules.Call != nil {
				if result := rules.Call(in, link.Call{Evaluator: in.Evaluator, Source: source, Site: id, Callee: callee}); result != nil {
					return result
				}
			}
		}
	}
	return in.Typed(source, id)
}

// Typed falls back on the linker, which knows the classes of more values.
func (in *Inspector) Typed(source *graph.Source, id facts.ExprID) shape.Any {
	if v := in.Eval(source, id); v.Is(link.Instance) && !v.Has(link.Loose) && !v.Symbol.Decl().Transparent() {
		return in.instance(v)
	}
	return shape.Anything
}
