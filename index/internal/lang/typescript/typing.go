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

const (
	mapClass     = globalPrefix + "Map"
	settledClass = globalPrefix + "PromiseSettledResult"
)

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
		return loosened(link.UnionOf(types...), slices.Contains(types, nil)), true
	case formIntersection:
		if slices.Contains(types, nil) {
			return link.UnionOf(types...).Map(open), true
		}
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
			return all.Arg(0).Map(partial), true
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

// open says of a record that it may also have other fields.
func open(v *link.Value) *link.Value {
	if v.Is(link.Instance) {
		return v.With(link.Loose | link.Open)
	}
	return v
}

// partial is like loose, also for the records that a library's rules make.
func partial(v *link.Value) *link.Value {
	if v.Is(link.Foreign) && v.Args != nil {
		return v.With(link.Loose)
	}
	return loose(v)
}

// loosened applies loose to a union of several records, of which a value is only one.
// Partial says that some of its members are unknown.
func loosened(union *link.Value, partial bool) *link.Value {
	records := slices.DeleteFunc(slices.Collect(union.Alternatives), func(v *link.Value) bool { return !v.Is(link.Instance) })
	if partial && len(records) > 0 {
		return union.Map(open)
	} else if len(records) > 1 {
		return union.Map(loose)
	}
	return union
}

// callForm does the operations that the extractor leaves to the rules.
func callForm(c link.Call, name string) *link.Value {
	switch name {
	case formAs:
		return c.AsType(c.Value(1, ""))
	case formHas:
		return boolean
	case formPassed:
		return link.Wrap(link.Type, guardedAs(c.Evaluator, c.Value(0, ""), c.Value(1, "")))
	case formFailed:
		return link.Wrap(link.Type, provenBy(c.Value(0, "")))
	case formComponent:
		return component(c.AsType(c.Value(1, "")))
	case formArgument:
		return expectedArgument(c)
	case formItem:
		return expectedItem(c)
	case formExpected:
		return link.ForeignOf(formExpected, link.Awaited(c.AsType(c.Value(0, ""))))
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

// provenBy returns the type that a result proves, if it is that of a type guard.
func provenBy(result *link.Value) *link.Value {
	if result.Is(link.Foreign) && result.Text == formGuard {
		return result.Arg(0)
	}
	return nil
}

// guardedAs returns what a subject is once a test with some result has passed.
// A type that is no kin of the subject's adds to it.
func guardedAs(e *link.Evaluator, result, subject *link.Value) *link.Value {
	derives := func(v, base *link.Value) bool {
		return slices.ContainsFunc(e.Lineage(v), func(class *link.Value) bool { return class.Is(link.Class) && class.Symbol == base.Symbol })
	}
	proven := provenBy(result)
	if proven == nil || !proven.Is(link.Instance) && !proven.Is(link.Union) && subject != nil {
		return subject
	}
	for wanted := range proven.Alternatives {
		for had := range subject.Alternatives {
			if derives(wanted, had) || derives(had, wanted) {
				return proven
			}
		}
	}
	return link.UnionOf(proven, subject)
}

// valuesOf returns what any key or position of v holds.
func valuesOf(e *link.Evaluator, v *link.Value) *link.Value {
	if v = e.Container(v); v.Is(link.Mapping) {
		return link.Entry(v, "")
	}
	return e.Element(v)
}
