package typescript

import (
	"strings"

	"github.com/faultline/faultline/index/internal/inspect"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

const (
	// Anything can be joined to a string, spread into an object, or written as JSON.
	anyOps      = shape.Harmless | shape.Add | shape.Spread | shape.Serialise
	sequenceOps = anyOps | shape.Index | shape.Store | shape.Slice | iteration | shape.Search
	iteration   = shape.Iterate | shape.IterateAsync
	lazyRisks   = anyOps | shape.Search

	iteratorMembers = "next return throw drop every filter find flatMap forEach map reduce some take toArray"
	arrayMembers    = `length at concat copyWithin entries every fill filter find findIndex findLast findLastIndex flat flatMap forEach includes
		indexOf join keys lastIndexOf map pop push reduce reduceRight reverse shift slice some sort splice toReversed toSorted toSpliced
		unshift values with`
	stringMembers = `length at charAt charCodeAt codePointAt concat endsWith includes indexOf isWellFormed lastIndexOf localeCompare match matchAll
		normalize padEnd padStart repeat replace replaceAll search slice split startsWith substr substring toLocaleLowerCase toLocaleUpperCase
		toLowerCase toUpperCase toWellFormed trim trimEnd trimLeft trimRight trimStart`
)

// Behaviour is what TypeScript's values can do.
var Behaviour = &inspect.Language{
	Types: map[string]inspect.Type{
		"undefined": {Kind: shape.Nothing, Allows: anyOps},
		"string":    {Kind: shape.Text, Allows: sequenceOps | shape.Compute, Members: lang.Words(stringMembers)},
		"number":    {Kind: shape.Number, Allows: anyOps | shape.Compute, Members: lang.Words("toExponential toFixed toPrecision")},
		"boolean":   {Kind: shape.Boolean, Allows: anyOps, Risks: shape.Compute, Members: map[string]bool{}},
		"array":     {Kind: shape.List, Allows: sequenceOps, Members: lang.Words(arrayMembers)},
		"tuple":     {Kind: shape.Tuple, Allows: sequenceOps, Members: lang.Words(arrayMembers)},
		"object":    {Kind: shape.Mapping, Allows: anyOps | shape.Member | shape.Index | shape.Store | shape.Search, Members: map[string]bool{}},
		"Set": {Kind: shape.Set, Allows: anyOps | iteration, Members: lang.Words(
			"size add clear delete entries forEach has keys values union intersection difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom")},
		"Map":                    {Kind: shape.Foreign, Allows: anyOps | iteration, Members: lang.Words("size clear delete entries forEach get has keys set values")},
		"generator":              {Kind: shape.Iterator, Allows: iteration | shape.Slice, Risks: lazyRisks, Members: lang.Words(iteratorMembers)},
		"asynchronous generator": {Kind: shape.Stream, Allows: shape.IterateAsync, Risks: lazyRisks, Members: lang.Words("next return throw")},
		"method":                 {Kind: shape.Foreign, Allows: shape.Call, Risks: lazyRisks, Members: lang.Words("apply bind call length name")},
		"promise":                {Kind: shape.Awaitable, Risks: lazyRisks, Members: lang.Words("then catch finally")},
	},
	Usual: map[shape.Kind]string{
		shape.Nothing: "undefined", shape.Text: "string", shape.Number: "number", shape.Boolean: "boolean", shape.List: "array", shape.Set: "Set",
		shape.Tuple: "tuple", shape.Mapping: "object", shape.Iterator: "generator", shape.Stream: "asynchronous generator", shape.Awaitable: "promise",
	},
	Annotation: annotatedShape,
	Alias:      formAlias, Cast: formAs,
	Visitor: visitor,
	Needs:   needs,
	Methods: map[shape.Op][]string{shape.Iterate: {"[Symbol.iterator]", "[Symbol.asyncIterator]"}, shape.Compute: {"valueOf"}},
	Parent: func(class string) string {
		if class != globalPrefix+"Error" && strings.HasPrefix(class, globalPrefix) {
			return globalPrefix + "Error"
		}
		return ""
	},
	Enumeration: func(_ *inspect.Inspector, member graph.Symbol) graph.Symbol {
		if member.Parent().Decl().Form == facts.Enum {
			return member.Parent()
		}
		return graph.Symbol{}
	},
	Compiled: true, Structural: true, Promises: true,
}

// Inspect is what the standard library adds to that.
var Inspect = inspect.Rules{Call: resultShape}

var annotatedKinds = map[string]shape.Kind{
	"string": shape.Text, "number": shape.Number, "bigint": shape.Number, "boolean": shape.Boolean, "void": shape.Nothing, "Array": shape.List, "ReadonlyArray": shape.List,
	"Set": shape.Set, "ReadonlySet": shape.Set, "Generator": shape.Iterator, "IterableIterator": shape.Iterator, "AsyncGenerator": shape.Stream,
	"Promise": shape.Awaitable,
}

func annotatedShape(in *inspect.Inspector, qualified string, args []shape.Any) shape.Any {
	all := shape.Shape{Kind: shape.Tuple, Items: args}
	switch name := global(&link.Value{Kind: link.External, Text: qualified}); name {
	case formUnion:
		return all.Element()
	case formTuple:
		return in.TupleOf(args...)
	case formGuard:
		return in.Of(shape.Boolean)
	case "Record":
		return in.Of(shape.Mapping, all.Item(1))
	case "Map", "ReadonlyMap":
		return in.Named("Map")
	case "Date":
		return shape.Any{{Kind: shape.Foreign, Name: name}}
	case "Readonly":
		return all.Item(0)
	case "NonNullable":
		return all.Item(0).Without(shape.Nothing)
	default:
		if kind := annotatedKinds[name]; kind != 0 {
			return in.Of(kind, args[:min(len(args), 1)]...)
		}
	}
	return shape.Anything
}

var (
	resultKinds = map[string]shape.Kind{
		"String": shape.Text, "JSON.stringify": shape.Text, "Number": shape.Number, "Boolean": shape.Boolean, "Set": shape.Set,
		"Array.from": shape.List, "Object.keys": shape.List, "Object.values": shape.List, "Object.entries": shape.List,
		"Promise": shape.Awaitable, "Promise.all": shape.Awaitable, "Promise.allSettled": shape.Awaitable, "fetch": shape.Awaitable,
	}
	arrayMakers = lang.Words("map filter flatMap slice concat toSorted")
	// seekers give nothing for what they do not find. Only a Warning can come of their names.
	seekers      = lang.Words("find findLast at")
	asyncSeekers = lang.Words("findOne findOneBy findUnique findFirst getOne")
)

func resultShape(in *inspect.Inspector, c link.Call) shape.Any {
	mayBeNothing := shape.Anything.Or(in.Of(shape.Nothing))
	receiver, method := c.Method()
	isArray := func() bool {
		exprs := c.Source.Facts.Exprs
		callee := &exprs[exprs[c.Site].B]
		if callee.Kind != facts.Member {
			return false
		}
		held := in.Value(c.Source, callee.Operand())
		return len(held) == 1 && held.Has(shape.List, shape.Tuple)
	}
	switch name := global(c.Callee); {
	case resultKinds[name] != 0:
		return in.Of(resultKinds[name])
	case name == "Map":
		return in.Named(name)
	case name == "Promise.resolve":
		return in.Deferred(in.Value(c.Source, c.Arg(0, "")))
	case arrayMakers[method] && isArray():
		return in.Of(shape.List)
	case seekers[method] && receiver.Is(link.Collection), method == "get" && receiver.Is(link.Foreign) && receiver.Text == mapClass:
		return mayBeNothing
	case asyncSeekers[method] && receiver != nil:
		return in.Deferred(mayBeNothing)
	}
	return nil
}

var consumers = map[string]shape.Op{
	"Array.from": 0, "Set": shape.Iterate, "Map": shape.Iterate, "JSON.stringify": shape.Serialise, "String": shape.Format, "Boolean": shape.Test, "Number": shape.Add,
	"Object.keys": shape.Spread, "Object.values": shape.Spread, "Object.entries": shape.Spread, "Promise.resolve": 0, "Array.isArray": 0,
	"Promise.all": 0, "Promise.allSettled": 0, "Promise.race": 0, "Promise.any": 0, "expect": 0, formHas: shape.Search,
}

func needs(c link.Call, position int) (shape.Op, bool) {
	op, known := consumers[global(c.Callee)]
	if known && position == 0 {
		return op, true
	}
	_, method := c.Method()
	return 0, c.Source.Facts.Exprs[c.Source.Facts.Exprs[c.Site].B].Kind == facts.Form || method == "waitUntil" || strings.HasPrefix(global(c.Callee), "console.")
}

var predicates = lang.Words("filter find findIndex findLast findLastIndex some every")

func visitor(c link.Call, position int, _ string) (op shape.Op, collects bool) {
	receiver, method := c.Method()
	if position != 0 || !c.Container(receiver).Is(link.Collection) && !receiver.Is(link.Tuple) {
		return 0, false
	} else if predicates[method] {
		return shape.Test, false
	}
	return 0, method == "map"
}
