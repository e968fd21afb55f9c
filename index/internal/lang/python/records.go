package python

import (
	"slices"

	"github.com/faultline/faultline/index/internal/inspect"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

func derivesFrom(in *inspect.Inspector, class *link.Value, base string) bool {
	return in.Inherits(class, func(library, name string) bool { return typingLibraries[library] && name == base })
}

// recordShape reads a TypedDict as the dictionary that it is.
func recordShape(in *inspect.Inspector, class *link.Value) shape.Any {
	if !derivesFrom(in, class, "TypedDict") {
		return nil
	}
	s := in.Of(shape.Mapping)
	s[0].Closed, s[0].Keys = true, []string{}
	for _, field := range in.Fields(class) {
		s[0].Keys, s[0].Items = append(s[0].Keys, field.Name()), append(s[0].Items, in.Held(field))
	}
	return s
}

func lacksMethod(base *link.Value, _ string) bool {
	library, class := base.Origin()
	return library == "dataclasses" || (typingLibraries[library] || library == "abc") && emptyBases[class]
}

// recordFields reads the constructor of a dataclass or a named tuple.
func recordFields(in *inspect.Inspector, class *link.Value) (fields []shape.Field, positional, known bool) {
	isTuple := derivesFrom(in, class, "NamedTuple")
	for _, base := range slices.Backward(in.Lineage(class)) {
		if !base.Is(link.Class) {
			if !lacksMethod(base, "") && !isTuple {
				return nil, false, false
			}
			continue
		}
		options, decorated := dataclassCall(in, base.Symbol)
		if !decorated && !(isTuple && len(fields) == 0) {
			continue
		}
		if options.Site != 0 && options.Arg(-1, "init") != 0 {
			return nil, false, false
		}
		known = true
		fields = addFields(in, fields, base, options.Site != 0 && options.Literal(-1, "kw_only") == "True")
	}
	return fields, true, known
}

// dataclassCall returns the decorator of a dataclass, whose Site is none unless it has options.
func dataclassCall(in *inspect.Inspector, class graph.Symbol) (c link.Call, decorated bool) {
	f := class.Source.Facts
	for _, id := range f.List(class.Decl().Decorators) {
		if library, name := in.DecoratorHead(class.Source, facts.ExprID(id)).Origin(); library == "dataclasses" && name == "dataclass" {
			if f.Exprs[id].Kind == facts.Call {
				c = link.Call{Evaluator: in.Evaluator, Source: class.Source, Site: facts.ExprID(id)}
			}
			return c, true
		}
	}
	return c, false
}

func addFields(in *inspect.Inspector, fields []shape.Field, class *link.Value, keywordOnly bool) []shape.Field {
	source, f := class.Symbol.Source, class.Symbol.Source.Facts
	for _, s := range in.Fields(class) {
		if s.Parent() != class.Symbol || s.Decl().Type == 0 {
			continue
		}
		if annotation := f.Name(f.NameOf(s.Decl().Type)); annotation == "ClassVar" || annotation == "KW_ONLY" {
			keywordOnly = keywordOnly || annotation == "KW_ONLY"
			continue
		}
		assigned := f.Assigned(s.Index)
		field := shape.Field{Symbol: s, Keyword: s.Name(), Required: assigned == 0, KeywordOnly: keywordOnly}
		if _, maker := in.DecoratorHead(source, assigned).Origin(); maker == "field" && f.Exprs[assigned].Kind == facts.Call {
			option := func(name string) facts.ExprID { return f.Argument(assigned, -1, name) }
			if f.Literal(option("init")) == "False" {
				continue
			}
			field.Required, field.KeywordOnly = option("default") == 0 && option("default_factory") == 0, keywordOnly || option("kw_only") != 0
		}
		if i := slices.IndexFunc(fields, func(other shape.Field) bool { return other.Keyword == field.Keyword }); i >= 0 {
			field.Required = field.Required && fields[i].Required // a default is an attribute of the class, and is inherited
			fields[i] = field
		} else {
			fields = append(fields, field)
		}
	}
	return fields
}
