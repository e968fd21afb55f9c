package link

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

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
	m := MappingOf(e.anyOf(source, keys), e.anyOf(source, values))
	mixed := m.Arg(1).Is(Union) && slices.ContainsFunc(m.Arg(1).Args, func(v *Value) bool { return v.Symbol.Exists() })
	if !mixed || len(keys) > 2*maxAlternatives {
		return m
	}
	// Where it matters, a literal key finds its own value.
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = source.Facts.Literal(facts.ExprID(key))
	}
	return cmp.Or(New(Value{Kind: Mapping, Args: m.Args, Text: strings.Join(names, "\n"), Of: TupleOf(e.evalAll(source, values)...)}), m)
}

// Entry returns the value of a mapping under a key, which is "" unless it is a literal.
func Entry(mapping *Value, key string) *Value {
	if i := slices.Index(strings.Split(mapping.Text, "\n"), key); i >= 0 && key != "" {
		return indirect(mapping.Of.Arg(i))
	}
	return indirect(mapping.Arg(1))
}

func (e *Evaluator) add(left *Value, right func() *Value) *Value {
	switch {
	case left.Is(Collection), left.Is(Tuple):
		return Wrap(Collection, UnionOf(e.Element(left), e.Element(right())))
	case left.Is(Instance):
		return e.callMethod(left, e.language.Protocol.Add)
	case left.equal(e.language.String), left.equal(e.language.Number):
		return left
	}
	return nil
}

func (e *Evaluator) slice(v *Value) *Value {
	return v.Map(func(v *Value) *Value {
		switch v.Kind {
		case Collection, Foreign, Instance:
			return v
		case Tuple:
			return Wrap(Collection, e.Element(v))
		}
		return nil
	})
}

func (e *Evaluator) index(source *graph.Source, x *facts.Expr, object *Value) *Value {
	return indirect(object.Map(func(v *Value) *Value {
		key := source.Facts.Literal(facts.ExprID(x.A))
		for _, library := range e.language.Libraries {
			if library.Index != nil {
				if item := library.Index(e, v, key); item != nil {
					return item
				}
			}
		}
		switch v.Kind {
		case Mapping:
			return Entry(v, key)
		case Instance:
			if container := e.container(v); container != nil && container.Kind == Mapping {
				return container.Arg(1)
			} else if container != nil {
				return cmp.Or(e.callMethod(v, e.language.Protocol.Index), container.Of)
			}
			return e.callMethod(v, e.language.Protocol.Index)
		case Class, External, Type:
			return e.subscriptType(source, v, facts.ExprID(x.A))
		}
		if position, err := strconv.Atoi(key); err == nil {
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
		case TypeVar:
			return e.element(v.Of, async)
		case Tuple:
			return UnionOf(v.Args...)
		case Instance:
			iterator := e.callMethod(v, form(protocol.Iterate, async))
			if iterator.Is(Instance) {
				return awaited(e.callMethod(iterator, form(protocol.Next, async)))
			} else if iterator.Is(Collection) {
				return iterator.Of
			} else if container := e.container(v); container != nil {
				return e.Element(container)
			}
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

// Container returns v, or the collection or mapping that its class is built on.
func (e *Evaluator) Container(v *Value) *Value { return cmp.Or(e.container(v), v) }

func (e *Evaluator) container(instance *Value) *Value {
	for _, base := range e.Lineage(instance) {
		if base.Is(Collection) || base.Is(Mapping) {
			return e.specialise(base, instance, instance.Symbol)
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

// Awaited returns what awaiting v gives.
func Awaited(v *Value) *Value { return awaited(v) }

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

// Entered returns what a context manager gives.
func (e *Evaluator) Entered(v *Value, async bool) *Value {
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
