package typescript

import (
	"slices"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
)

var (
	sequenceTypes = lang.Words(`Array ReadonlyArray ArrayLike Set ReadonlySet WeakSet Iterable IterableIterator Iterator Generator
		AsyncIterable AsyncIterableIterator AsyncIterator AsyncGenerator`)
	// The first keep a type as it is. The others may leave out some of its members.
	sameTypes    = lang.Words("Readonly Required NonNullable NoInfer")
	partialTypes = lang.Words("Partial Pick Omit Exclude Extract")
)

const mapClass = globalPrefix + "Map"

func standardType(e *link.Evaluator, form *link.Value, subscripts []*link.Value) (*link.Value, bool) {
	types := e.AsTypes(subscripts)
	all := &link.Value{Args: types}
	switch name := global(form); name {
	case "any", "unknown", "never", "object", "Function", "Object":
		return nil, true
	case "void":
		return link.Optional(nil), true
	case "this":
		return link.SelfType, true
	case "string", "literal":
		return str, true
	case formUnion:
		return loosened(link.UnionOf(types...)), true
	case formIntersection:
		return link.UnionOf(types...), true
	case formTuple:
		return link.TupleOf(types...), true
	case formFunction:
		return link.New(link.Value{Kind: link.Lambda, Of: types[0], Args: types[1:]}), true
	case "Promise", "PromiseLike":
		return link.Wrap(link.Awaitable, all.Arg(0)), true
	case "Awaited":
		return link.Awaited(all.Arg(0)), true
	case "Record":
		return link.MappingOf(all.Arg(0), all.Arg(1)), true
	case "Map", "ReadonlyMap", "WeakMap":
		return link.ForeignOf(mapClass, all.Arg(0), all.Arg(1)), true
	case "ReturnType", "InstanceType":
		return e.Result(all.Arg(0)), true
	default:
		switch {
		case sequenceTypes[name]:
			return link.Wrap(link.Collection, all.Arg(0)), true
		case sameTypes[name]:
			return all.Arg(0), true
		case partialTypes[name]:
			return all.Arg(0).Map(loose), true
		}
	}
	return nil, false
}

// loose says of a record that not all of its fields need be given.
func loose(v *link.Value) *link.Value {
	if v.Is(link.Instance) {
		return v.With(link.Loose)
	}
	return v
}

// loosened applies loose to a union of several records, of which a value is only one.
func loosened(union *link.Value) *link.Value {
	records := slices.DeleteFunc(slices.Collect(union.Alternatives), func(v *link.Value) bool { return !v.Is(link.Instance) })
	if len(records) > 1 {
		return union.Map(loose)
	}
	return union
}

// callForm does the operations that the extractor leaves to the rules.
func callForm(c link.Call, name string) *link.Value {
	switch name {
	case formAs:
		return c.AsType(c.Value(1, ""))
	case formPromise:
		return link.Wrap(link.Awaitable, link.Awaited(c.Value(0, "")))
	case formTypeOf:
		return link.Wrap(link.Type, c.Value(0, ""))
	case formResult:
		return link.Wrap(link.Type, c.Result(c.AsType(c.Value(0, ""))))
	case formAlias:
		var variables []*link.Value
		for i := 1; i < len(c.Args()); i++ {
			variables = append(variables, c.Value(i, ""))
		}
		if slices.Contains(variables, nil) {
			variables = nil
		}
		return link.Generic(c.AsType(c.Value(0, "")), variables)
	case formLookup:
		object := c.AsType(c.Value(0, ""))
		if key := c.Literal(1, ""); key != "" {
			return link.Wrap(link.Type, c.Member(object, key).Value)
		}
		return link.Wrap(link.Type, object.Map(func(v *link.Value) *link.Value { return valuesOf(c.Evaluator, v) }))
	}
	return nil
}

// valuesOf returns what any key or position of v holds.
func valuesOf(e *link.Evaluator, v *link.Value) *link.Value {
	if v = e.Container(v); v.Is(link.Mapping) {
		return link.Entry(v, "")
	}
	return e.Element(v)
}
