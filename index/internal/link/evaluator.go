package link

import (
	"strconv"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Evaluator works out what expressions are, on demand, in one version of the
// workspace. It is for one goroutine.
type Evaluator struct {
	world    *world
	language *Language
	memos    map[*graph.Source]*fileMemo

	// The file being linked is always worked out afresh, so that all of its
	// questions are noted.
	own     *graph.Source
	ownMemo fileMemo
	// linked has the values of its expressions so far. Without it a chain of
	// calls would take quadratic time.
	linked []linkedExpr

	frame        frame
	provisional  []*slot
	clock, guard int32 // tainted slots born before guard are not trusted

	asked, pending []uint64
}

type linkedExpr struct {
	Meaning
	done bool
}

func (w *world) evaluator(language *Language) *Evaluator {
	return &Evaluator{world: w, language: language, memos: map[*graph.Source]*fileMemo{}}
}

// Protocol returns the names of the methods that the language calls by itself.
func (e *Evaluator) Protocol() *Protocol { return &e.language.Protocol }

// Eval returns the value of an expression, which may be none.
func (e *Evaluator) Eval(source *graph.Source, id facts.ExprID) *Value {
	if v := e.Resolve(source, id).Value; !v.Is(Missing) {
		return v
	}
	return nil
}

// Resolve is like Eval, and also gives the declaration that a name stands for.
func (e *Evaluator) Resolve(source *graph.Source, id facts.ExprID) Meaning {
	if source == e.own && e.frame.depth == 0 && e.linked[id].done {
		return e.linked[id].Meaning
	}
	f := source.Facts
	switch x := &f.Exprs[id]; x.Kind {
	case facts.Name:
		if x.Def() == 0 {
			return e.unbound(source, f.Name(facts.NameID(x.A)))
		}
		return e.def(source, x.Def())
	case facts.Member:
		return e.Member(e.Eval(source, x.Operand()), f.Name(facts.NameID(x.A)))
	case facts.ImportOf:
		return e.imported(source, facts.ImportID(x.A))
	}
	return Meaning{Value: e.compute(source, id)}
}

func (e *Evaluator) compute(source *graph.Source, id facts.ExprID) *Value {
	f := source.Facts
	x := &f.Exprs[id]
	operand := func() *Value { return e.Eval(source, x.Operand()) }
	switch x.Kind {
	case facts.String, facts.Template:
		return e.language.String
	case facts.Number:
		return e.language.Number
	case facts.Boolean:
		return e.language.Boolean
	case facts.Nothing:
		return nothing
	case facts.Ellipsis:
		return ellipsis
	case facts.Call:
		return e.call(source, id, operand())
	case facts.Keyword, facts.Assign:
		return operand()
	case facts.List, facts.Set:
		return Wrap(Collection, e.anyOf(source, f.Parts(x)))
	case facts.Tuple:
		return e.tuple(source, f.Parts(x))
	case facts.Dict:
		return e.mapping(source, f.Parts(x))
	case facts.Either:
		return e.anyOf(source, f.Parts(x))
	case facts.Otherwise:
		return UnionOf(e.Eval(source, facts.ExprID(x.A)).Map(func(v *Value) *Value { return v }), operand())
	case facts.Add:
		return e.add(e.Eval(source, facts.ExprID(x.A)), operand)
	case facts.Union:
		return e.either(e.Eval(source, facts.ExprID(x.A)), operand())
	case facts.Index:
		return e.index(source, x, operand())
	case facts.Slice:
		return e.slice(operand())
	case facts.Await:
		return awaited(operand())
	case facts.Element, facts.Spread:
		return e.element(operand(), x.Flags&facts.Awaited != 0)
	case facts.Entered:
		return e.entered(operand(), x.Flags&facts.Awaited != 0)
	case facts.Unpack:
		return e.item(operand(), int(x.A))
	case facts.ListOf, facts.SetOf, facts.GeneratorOf:
		return Wrap(Collection, operand())
	case facts.DictOf:
		return e.mapping(source, []int32{x.B})
	case facts.Lambda:
		return Wrap(Lambda, operand())
	}
	return nil
}

// anyOf returns the union of expressions.
func (e *Evaluator) anyOf(source *graph.Source, ids []int32) *Value {
	var room [maxAlternatives]*Value
	values := room[:0]
	for _, id := range ids {
		values = append(values, e.Eval(source, facts.ExprID(id)))
	}
	return UnionOf(values...)
}

func (e *Evaluator) evalAll(source *graph.Source, ids []int32) []*Value {
	values := make([]*Value, len(ids))
	for i, id := range ids {
		values[i] = e.Eval(source, facts.ExprID(id))
	}
	return values
}

func (e *Evaluator) tuple(source *graph.Source, items []int32) *Value {
	for _, id := range items {
		if source.Facts.Exprs[id].Kind == facts.Spread {
			return Wrap(Collection, e.anyOf(source, items))
		}
	}
	return TupleOf(e.evalAll(source, items)...)
}

func (e *Evaluator) mapping(source *graph.Source, pairs []int32) *Value {
	keys, values := make([]int32, 0, len(pairs)), make([]int32, 0, len(pairs))
	for _, id := range pairs {
		if pair := &source.Facts.Exprs[id]; pair.Kind == facts.Pair {
			keys, values = append(keys, pair.A), append(values, pair.B)
		}
	}
	return MappingOf(e.anyOf(source, keys), e.anyOf(source, values))
}

func (e *Evaluator) add(left *Value, right func() *Value) *Value {
	switch {
	case left.Is(Collection), left.Is(Tuple):
		return Wrap(Collection, UnionOf(e.Element(left), e.Element(right())))
	case left.equal(e.language.String), left.equal(e.language.Number):
		return left
	}
	return nil
}

func (e *Evaluator) slice(v *Value) *Value {
	return v.Map(func(v *Value) *Value {
		switch v.Kind {
		case Collection, Foreign:
			return v
		case Tuple:
			return Wrap(Collection, e.Element(v))
		}
		return nil
	})
}

func (e *Evaluator) index(source *graph.Source, x *facts.Expr, object *Value) *Value {
	return indirect(object.Map(func(v *Value) *Value {
		switch v.Kind {
		case Mapping:
			return v.Args[1]
		case Instance:
			return e.callMethod(v, e.language.Protocol.Index)
		case Class, External, Type:
			return e.subscriptType(source, v, facts.ExprID(x.A))
		}
		if position, err := strconv.Atoi(source.Facts.Literal(facts.ExprID(x.A))); err == nil {
			return e.item(v, position)
		}
		return e.Element(v)
	}))
}

// item returns the item at a position, which counts from the end if negative.
func (e *Evaluator) item(v *Value, position int) *Value {
	return v.Map(func(v *Value) *Value {
		switch {
		case v.Kind != Tuple:
			return e.Element(v)
		case position < 0:
			return indirect(v.Arg(len(v.Args) + position))
		}
		return indirect(v.Arg(position))
	})
}

// Element returns what a loop over v sees.
func (e *Evaluator) Element(v *Value) *Value { return e.element(v, false) }

func (e *Evaluator) element(v *Value, async bool) *Value {
	protocol := &e.language.Protocol
	return indirect(v.Map(func(v *Value) *Value {
		switch v.Kind {
		case Collection:
			return v.Of
		case Mapping:
			return v.Args[0]
		case Tuple:
			return UnionOf(v.Args...)
		case Instance:
			iterator := e.callMethod(v, form(protocol.Iterate, async))
			if iterator.Is(Instance) {
				return awaited(e.callMethod(iterator, form(protocol.Next, async)))
			} else if iterator.Is(Collection) {
				return iterator.Of
			}
			return e.inheritedElement(v)
		}
		for _, library := range e.language.Libraries {
			if library.Element != nil {
				if item := library.Element(e, v); item != nil {
					return item
				}
			}
		}
		return nil
	}))
}

// inheritedElement returns the items of an instance whose base is a collection.
func (e *Evaluator) inheritedElement(instance *Value) *Value {
	for _, base := range e.Lineage(instance) {
		if base.Is(Collection) || base.Is(Mapping) {
			return e.Element(e.specialise(base, instance, instance.Symbol))
		}
	}
	return nil
}

func form(names [2]string, async bool) string {
	if async {
		return names[1]
	}
	return names[0]
}

// awaited lets through what is not known to be awaitable, as the rules of
// libraries do not tell their asynchronous methods from the others.
func awaited(v *Value) *Value {
	return v.Map(func(v *Value) *Value {
		if v.Kind == Awaitable {
			return v.Of
		}
		return v
	})
}

func (e *Evaluator) entered(v *Value, async bool) *Value {
	return v.Map(func(v *Value) *Value {
		switch v.Kind {
		case Context:
			return indirect(v.Of)
		case Instance:
			return awaited(e.callMethod(v, form(e.language.Protocol.Enter, async)))
		case Foreign:
			return v
		}
		return nil
	})
}
