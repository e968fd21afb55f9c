package python

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/inspect"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

const (
	sequenceOps = shape.Harmless | shape.Index | shape.Slice | shape.Iterate | shape.Measure | shape.Reverse | shape.Search | shape.Add | shape.Compute | shape.Repeat | shape.Serialise
	numberOps   = shape.Harmless | shape.Add | shape.Compute | shape.Repeat | shape.Serialise
	mappingOps  = shape.Harmless | shape.Index | shape.Store | shape.Iterate | shape.Measure | shape.Reverse | shape.Search | shape.Spread | shape.Serialise
)

// Behaviour is what Python's values can do.
var Behaviour = &inspect.Language{
	Types: map[string]inspect.Type{
		"None":  {Kind: shape.Nothing, Allows: shape.Harmless | shape.Serialise},
		"str":   {Kind: shape.Text, Allows: sequenceOps, Members: lang.Words(stringMembers)},
		"int":   {Kind: shape.Number, Allows: numberOps, Members: lang.Words(numberMembers)},
		"bool":  {Kind: shape.Boolean, Allows: numberOps, Members: lang.Words(numberMembers)},
		"tuple": {Kind: shape.Tuple, Allows: sequenceOps, Members: lang.Words("count index __len__ __iter__ __getitem__ __contains__")},
		"list": {Kind: shape.List, Allows: sequenceOps | shape.Store, Members: lang.Words(
			"append clear copy count extend index insert pop remove reverse sort __len__ __iter__ __getitem__ __contains__")},
		"set": {Kind: shape.Set, Allows: shape.Harmless | shape.Iterate | shape.Measure | shape.Search | shape.Compute, Members: lang.Words(
			`add clear copy difference difference_update discard intersection intersection_update isdisjoint issubset issuperset pop remove
			symmetric_difference symmetric_difference_update union update __len__ __iter__ __contains__`)},
		"dict": {Kind: shape.Mapping, Allows: mappingOps, Members: lang.Words(
			"clear copy fromkeys get items keys pop popitem setdefault update values __len__ __iter__ __getitem__ __contains__")},
		"generator":                    {Kind: shape.Iterator, Allows: shape.Iterate | shape.Search | shape.Advance, Risks: shape.Harmless, Members: lang.Words("close send throw __iter__ __next__")},
		"asynchronous generator":       {Kind: shape.Stream, Allows: shape.IterateAsync, Risks: shape.Harmless, Members: lang.Words("aclose asend athrow __aiter__ __anext__")},
		"method":                       {Kind: shape.Foreign, Allows: shape.Call, Risks: shape.Harmless, Members: lang.Words("__func__ __self__ __name__ cache_clear")},
		"coroutine":                    {Kind: shape.Awaitable, Allows: shape.Await, Risks: shape.Harmless, Members: lang.Words("close send throw __await__")},
		"future":                       {Kind: shape.Awaitable, Allows: shape.Await | shape.Discard, Risks: shape.Harmless},
		"context manager":              {Kind: shape.Context, Allows: shape.Enter | shape.Call, Risks: shape.Harmless, Members: lang.Words("__enter__ __exit__")},
		"asynchronous context manager": {Kind: shape.Context, Allows: shape.EnterAsync | shape.Call, Risks: shape.Harmless, Members: lang.Words("__aenter__ __aexit__")},
	},
	Usual: map[shape.Kind]string{
		shape.Nothing: "None", shape.Text: "str", shape.Number: "int", shape.Boolean: "bool", shape.List: "list", shape.Set: "set", shape.Tuple: "tuple",
		shape.Mapping: "dict", shape.Iterator: "generator", shape.Stream: "asynchronous generator", shape.Awaitable: "coroutine", shape.Context: "context manager",
	},
	Annotation: annotatedShape,
	Visitor:    visitor,
	Needs:      needs,
	Methods: map[shape.Op][]string{
		shape.Index: {"__getitem__"}, shape.Slice: {"__getitem__"}, shape.Store: {"__setitem__", "__delitem__"}, shape.Call: {"__call__"},
		shape.Iterate: {"__iter__", "__getitem__"}, shape.IterateAsync: {"__aiter__"}, shape.Await: {"__await__"}, shape.Measure: {"__len__"},
		shape.Enter: {"__enter__"}, shape.EnterAsync: {"__aenter__"}, shape.Reverse: {"__reversed__", "__getitem__"},
		shape.Search: {"__contains__", "__iter__", "__getitem__"}, shape.Spread: {"keys"}, shape.Advance: {"__next__"},
	},
	Parent:   func(class string) string { return errorBases[class] },
	Synonyms: errorSynonyms,
	Enumeration: func(in *inspect.Inspector, member graph.Symbol) graph.Symbol {
		if member.Decl().Kind == facts.Field && enumMember(in.Evaluator, member) != nil {
			return member.Parent()
		}
		return graph.Symbol{}
	},
	Unpacks: func(in *inspect.Inspector, class graph.Symbol) bool {
		return derivesFrom(in, in.Declared(class), "NamedTuple")
	},
	Contract: func(class graph.Symbol) bool {
		f := class.Source.Facts
		return slices.ContainsFunc(f.List(class.Decl().Bases), func(base int32) bool { return f.Name(f.NameOf(facts.ExprID(base))) == "Protocol" })
	},
	EnforcesAbstract: func(base *link.Value) bool {
		if base.Is(link.Class) {
			f := base.Symbol.Source.Facts
			return f.Name(f.NameOf(f.ClassKeyword(base.Symbol.Index, "metaclass"))) == "ABCMeta"
		}
		_, name := base.Origin()
		return name == "ABC" || name == "Protocol"
	},
}

// Inspect is what the standard library adds to that.
var Inspect = inspect.Rules{Call: resultShape, Class: recordShape, Lacks: lacksMethod, Constructor: recordFields}

const (
	numberMembers = "real imag numerator denominator conjugate bit_length bit_count to_bytes from_bytes as_integer_ratio is_integer hex fromhex"
	stringMembers = `capitalize casefold center count encode endswith expandtabs find format format_map index isalnum isalpha isascii isdecimal
		isdigit isidentifier islower isnumeric isprintable isspace istitle isupper join ljust lower lstrip maketrans partition removeprefix
		removesuffix replace rfind rindex rjust rpartition rsplit rstrip split splitlines startswith strip swapcase title translate upper zfill
		__len__ __iter__ __getitem__ __contains__`
)

var annotatedKinds = map[string]shape.Kind{
	"str": shape.Text, "int": shape.Number, "float": shape.Number, "bool": shape.Boolean, "list": shape.List, "set": shape.Set, "frozenset": shape.Set,
	"iterator": shape.Iterator, "generator": shape.Iterator, "asynciterator": shape.Stream, "asyncgenerator": shape.Stream,
}

func annotatedShape(in *inspect.Inspector, qualified string, args []shape.Any) shape.Any {
	library, name := (&link.Value{Kind: link.External, Text: qualified}).Origin()
	all := shape.Shape{Items: args}
	if !typingLibraries[library] || name == "bytes" {
		if len(args) > 0 || !valueClasses[name] {
			return shape.Anything // it may be an alias, a protocol or a descriptor
		}
		return shape.Any{{Kind: shape.Foreign, Name: name}}
	}
	switch name = strings.ToLower(name); {
	case annotatedKinds[name] != 0:
		return in.Of(annotatedKinds[name], args[:min(len(args), 1)]...)
	case name == "dict":
		return in.Of(shape.Mapping, all.Item(1))
	case name == "tuple" && (len(args) == 0 || args[len(args)-1] == nil):
		return in.Of(shape.Tuple)
	case name == "tuple":
		return in.TupleOf(args...)
	case name == "coroutine":
		return in.Of(shape.Awaitable, all.Item(2))
	case name == "optional":
		return all.Item(0).Or(in.Of(shape.Nothing))
	case name == "union":
		return shape.Shape{Kind: shape.Tuple, Items: args}.Element()
	case qualifiers[name]:
		return all.Item(0)
	}
	return shape.Anything
}

// valueClasses are the standard classes that are known to be none of the builtin ones.
var valueClasses = lang.Words("UUID Decimal Path datetime date time timedelta bytes")
