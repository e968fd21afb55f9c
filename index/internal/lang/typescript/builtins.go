package typescript

import (
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
)

var standardLibrary = link.Library{
	Call: callStandard, Callback: standardCallback, Member: standardMember, Element: standardElement, Type: standardType, Supplies: standardBase,
	LinkCall: linkWrittenObject,
	// A decorator cannot change the type of what it decorates.
	Decorator: func(*link.Evaluator, *link.Value) (link.Traits, bool) { return 0, true },
}

func standardMember(e *link.Evaluator, v *link.Value, name string) *link.Value {
	switch {
	case v.Is(link.External) && name == defaultExport:
		return v
	case v.Is(link.Function) && (name == "bind" || name == "call" || name == "apply"):
		return link.New(link.Value{Kind: link.Method, Text: name, Of: v})
	case v.Is(link.Function):
		return attachedTo(e, v.Symbol, name)
	case v.Is(link.Class) && name == "prototype":
		return e.AsType(v)
	case v.Is(link.Instance) && name == constructor:
		return link.ClassOf(v)
	case v.Is(link.Foreign) && v.Text == settledClass && name == "value":
		return v.Arg(0)
	case (v.Is(link.Class) || v.Is(link.Instance)) && !strings.Contains(name, " "):
		prefix := instancePrefix
		if v.Is(link.Class) {
			prefix = staticPrefix
		}
		if m := e.Member(v, prefix+name); m.Decl.Exists() {
			return m.Value
		}
	}
	if v = e.Container(v); v.Is(link.Mapping) {
		return link.Entry(v, name)
	}
	return nil
}

func standardElement(_ *link.Evaluator, v *link.Value) *link.Value {
	if v.Is(link.Foreign) && v.Text == mapClass {
		return link.TupleOf(v.Args...)
	}
	return nil
}

var errorMembers = lang.Words("name message stack cause constructor")

func standardBase(base *link.Value, name string) (supplies, known bool) {
	return errorMembers[name], strings.HasSuffix(global(base), "Error")
}

func callStandard(c link.Call) *link.Value {
	if receiver, name := c.Method(); receiver != nil {
		return callMethod(c, c.Container(receiver), name)
	}
	first := func() *link.Value { return c.Value(0, "") }
	switch name := global(c.Callee); name {
	case "":
		// A capital marks a class or a factory of its own library's objects.
		if _, last := c.Callee.Origin(); c.Callee.Is(link.External) && last != "" && 'A' <= last[0] && last[0] <= 'Z' && c.TypeArg(0) == nil {
			return link.ForeignOf(c.Callee.Text)
		}
	case "Promise":
		return link.Wrap(link.Awaitable, c.TypeArg(0))
	case "Promise.resolve":
		return link.Wrap(link.Awaitable, link.Awaited(first()))
	case "Promise.race", "Promise.any":
		return link.Wrap(link.Awaitable, link.Awaited(c.Element(first())))
	case "Promise.all":
		return link.Wrap(link.Awaitable, allAwaited(c, first()))
	case "Promise.allSettled":
		return link.Wrap(link.Awaitable, link.Wrap(link.Collection, link.ForeignOf(settledClass, link.Awaited(c.Element(first())))))
	case "Array", "Set", "WeakSet":
		return link.Wrap(link.Collection, link.UnionOf(c.TypeArg(0), c.Element(first())))
	case "Array.from":
		if c.Arg(1, "") != 0 {
			return link.Wrap(link.Collection, c.Result(c.Value(1, "")))
		}
		return link.Wrap(link.Collection, c.Element(first()))
	case "Map", "WeakMap":
		if entry := c.Element(first()); c.TypeArg(1) == nil && entry.Is(link.Tuple) {
			return link.ForeignOf(mapClass, entry.Arg(0), entry.Arg(1))
		}
		return link.ForeignOf(mapClass, c.TypeArg(0), c.TypeArg(1))
	case "Object.freeze", "Object.seal", "structuredClone", "Proxy":
		return first()
	case "Object.assign":
		return link.UnionOf(first(), c.Value(1, ""))
	case "Object.keys":
		return link.Wrap(link.Collection, str)
	case "Object.values":
		return link.Wrap(link.Collection, valuesOf(c.Evaluator, first()))
	case "Object.entries":
		return link.Wrap(link.Collection, link.TupleOf(str, valuesOf(c.Evaluator, first())))
	case "fetch":
		return link.Wrap(link.Awaitable, link.ForeignOf(globalPrefix+"Response"))
	case "String", "JSON.stringify", "encodeURIComponent", "decodeURIComponent":
		return str
	default:
		if !strings.HasPrefix(c.Callee.Text, globalPrefix) {
			return callForm(c, name)
		} else if name == "expect" || 'A' <= name[0] && name[0] <= 'Z' && !strings.Contains(name, ".") && c.TypeArg(0) == nil {
			return link.ForeignOf(c.Callee.Text)
		}
	}
	return nil
}

func allAwaited(c link.Call, promises *link.Value) *link.Value {
	if !promises.Is(link.Tuple) {
		return link.Wrap(link.Collection, link.Awaited(c.Element(promises)))
	}
	var results []*link.Value
	for _, promise := range promises.Args {
		results = append(results, link.Awaited(promise))
	}
	return link.TupleOf(results...)
}

var (
	itemMethods = lang.Words("find findLast at pop shift")
	sameMethods = lang.Words("filter slice splice sort toSorted reverse toReversed values keys add with")
	// visitors give their callback each item first.
	visitors    = lang.Words("map flatMap filter forEach find findLast findIndex findLastIndex some every")
	textMethods = lang.Words("trim trimStart trimEnd toLowerCase toUpperCase replace replaceAll slice substring padStart padEnd repeat concat")
)

func isSequence(v *link.Value) bool { return v.Is(link.Collection) || v.Is(link.Tuple) }

func callMethod(c link.Call, receiver *link.Value, name string) *link.Value {
	switch {
	case isSequence(receiver):
		return callArrayMethod(c, c.Element(receiver), name)
	case receiver.Is(link.Awaitable) && name == "then":
		return link.Wrap(link.Awaitable, link.Awaited(c.Result(c.Value(0, ""))))
	case receiver.Is(link.Awaitable):
		return receiver
	case receiver.Is(link.Function) && name == "bind":
		return receiver.With(link.Indirect | link.Unchecked)
	case receiver.Is(link.Function):
		return c.Result(receiver)
	case receiver.Text == mapClass:
		switch name {
		case "get":
			return c.Element(link.Wrap(link.Collection, receiver.Arg(1)))
		case "keys":
			return link.Wrap(link.Collection, receiver.Arg(0))
		case "values":
			return link.Wrap(link.Collection, receiver.Arg(1))
		case "entries", "set":
			return receiver
		}
	case receiver.Text == str.Text && name == "split":
		return link.Wrap(link.Collection, str)
	case receiver.Text == str.Text && textMethods[name]:
		return str
	}
	return nil
}

func callArrayMethod(c link.Call, item *link.Value, name string) *link.Value {
	flattened := func(v *link.Value) *link.Value {
		return v.Map(func(v *link.Value) *link.Value {
			if isSequence(v) {
				return c.Element(v)
			}
			return v
		})
	}
	if name == "filter" || name == "find" || name == "findLast" {
		item = guardedAs(c.Evaluator, c.Result(c.Value(0, "")), item)
	}
	switch {
	case itemMethods[name]:
		return item
	case sameMethods[name]:
		return link.Wrap(link.Collection, item)
	}
	switch name {
	case "map":
		return link.Wrap(link.Collection, c.Result(c.Value(0, "")))
	case "flatMap":
		return link.Wrap(link.Collection, flattened(c.Result(c.Value(0, ""))))
	case "flat":
		return link.Wrap(link.Collection, flattened(item))
	case "concat":
		return link.Wrap(link.Collection, link.UnionOf(item, flattened(c.Value(0, ""))))
	case "entries":
		return link.Wrap(link.Collection, link.TupleOf(number, item))
	case "reduce":
		return accumulator(c, item)
	case "join":
		return str
	}
	return nil
}

func accumulator(c link.Call, item *link.Value) *link.Value {
	if c.Arg(1, "") == 0 {
		return item
	}
	if declared := c.TypeArg(0); declared != nil {
		return declared
	}
	return c.Value(1, "")
}

func standardCallback(c link.Call, argument, parameter int) *link.Value {
	receiver, name := c.Method()
	switch receiver = c.Container(receiver); {
	case argument == 1 && parameter == 0 && global(c.Callee) == "Array.from":
		return c.Element(c.Value(0, ""))
	case argument != 0:
	case isSequence(receiver) && name == "reduce" && parameter == 0:
		return accumulator(c, c.Element(receiver))
	case isSequence(receiver) && (visitors[name] && parameter == 0 || (name == "sort" || name == "toSorted" || name == "reduce") && parameter < 2):
		return c.Element(receiver)
	case receiver.Is(link.Awaitable) && name == "then" && parameter == 0:
		return receiver.Of
	case receiver.Is(link.Foreign) && receiver.Text == mapClass && name == "forEach" && parameter < 2:
		return receiver.Arg(1 - parameter)
	}
	return nil
}

// IsAssign reports whether a callee is Object.assign.
func IsAssign(callee *link.Value) bool { return global(callee) == "Object.assign" }
