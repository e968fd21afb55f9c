package golang

import (
	"cmp"
	"strings"

	"github.com/faultline/faultline/index/internal/inspect"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

const (
	anyOps       = shape.Compare | shape.Format | shape.Discard
	containerOps = anyOps | shape.Index | shape.Store | shape.Iterate | shape.Measure
)

var none = map[string]bool{}

// Behaviour is what Go's values can do.
var Behaviour = &inspect.Language{
	Types: func() map[string]inspect.Type {
		types := map[string]inspect.Type{
			"nil":      {Kind: shape.Nothing, Allows: ^shape.Member},
			"string":   {Kind: shape.Text, Allows: containerOps | shape.Slice | shape.Add | shape.Compute, Members: none},
			"bool":     {Kind: shape.Boolean, Allows: anyOps | shape.Test, Members: none},
			"slice":    {Kind: shape.List, Allows: containerOps | shape.Slice, Members: none},
			"map":      {Kind: shape.Mapping, Allows: containerOps, Members: none},
			"sequence": {Kind: shape.Iterator, Allows: anyOps | shape.Iterate | shape.Call, Members: none},
			"error":    {Kind: shape.Foreign, Allows: anyOps, Members: lang.Words("Error")},
		}
		for name := range lang.Words("float32 float64 int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64") {
			types[name] = inspect.Type{Kind: shape.Number, Allows: anyOps | shape.Add | shape.Compute | shape.Iterate, Members: none}
		}
		return types
	}(),
	Usual: map[shape.Kind]string{
		shape.Nothing: "nil", shape.Text: "string", shape.Number: "int", shape.Boolean: "bool", shape.List: "slice", shape.Mapping: "map", shape.Tuple: "set of results",
	},
	Annotation: annotatedShape,
	Alias:      formAlias, Cast: formAs, Append: builtinPrefix + "append",
	Needs: needs,
	// No struct has these, and a defined type has a base from outside.
	Methods: map[shape.Op][]string{shape.Index: {"[]"}, shape.Iterate: {"[]"}, shape.Measure: {"[]"}, shape.Add: {"+"}, shape.Compute: {"+"}, shape.Test: {"!"}},
	Parent:  func(string) string { return "" },
	Enumeration: func(in *inspect.Inspector, member graph.Symbol) graph.Symbol {
		if held := in.Held(member); member.Decl().Kind == facts.Variable && len(held) == 1 && held[0].Kind == shape.Object && isDefinedScalar(in, held[0].Class) {
			return held[0].Class
		}
		return graph.Symbol{}
	},
	Compiled: true, Pointers: true,
}

// Inspect is what the builtins add to that.
var Inspect = inspect.Rules{Call: func(in *inspect.Inspector, c link.Call) shape.Any {
	if name, ok := strings.CutPrefix(textOf(c.Callee), builtinPrefix); ok && name == "len" {
		return in.Of(shape.Number)
	} else if ok {
		return annotatedShape(in, c.Callee.Text, nil) // a conversion
	}
	return nil
}}

func textOf(callee *link.Value) string {
	if callee.Is(link.External) {
		return callee.Text
	}
	return ""
}

func isDefinedScalar(in *inspect.Inspector, class graph.Symbol) bool {
	lineage := in.Lineage(in.Declared(class))
	return len(lineage) == 2 && lineage[1].Is(link.Foreign) && strings.HasPrefix(lineage[1].Text, builtinPrefix) && lineage[1].Text != Error.Text
}

var synonyms = map[string]string{"byte": "uint8", "rune": "int32"}

func annotatedShape(in *inspect.Inspector, qualified string, args []shape.Any) shape.Any {
	name, builtin := strings.CutPrefix(qualified, builtinPrefix)
	name = cmp.Or(synonyms[name], name)
	switch all := (shape.Shape{Items: args}); {
	case name == formSlice:
		return in.Of(shape.List, all.Item(0))
	case name == formMap:
		return in.Of(shape.Mapping, all.Item(1))
	case name == "iter.Seq", name == "iter.Seq2":
		return in.Named("sequence", args...)
	case name == formResults:
		return in.TupleOf(args...)
	case builtin && in.Types[name].Kind != 0:
		return in.Named(name)
	case name == "time.Time", name == "time.Duration":
		return shape.Any{{Kind: shape.Foreign, Name: name}}
	}
	return shape.Anything
}

func needs(c link.Call, position int) (shape.Op, bool) {
	switch textOf(c.Callee) {
	case builtinPrefix + "len":
		return shape.Measure, true
	case builtinPrefix + "append":
		if position == 0 {
			return shape.Slice, true
		}
	case formRange:
		return shape.Iterate, true
	case formArithmetic:
		return shape.Compute, true
	}
	// What a library's function takes is not known, and most often it is anything.
	return 0, true
}
