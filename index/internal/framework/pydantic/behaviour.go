package pydantic

import (
	"cmp"
	"slices"

	"github.com/faultline/faultline/index/internal/inspect"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/shape"
)

var behaviour = inspect.Rules{
	Constructor: constructorFields,
	Lacks: func(base *link.Value, method string) bool {
		_, class := base.Origin()
		return isModel(base.Origin()) && class != "RootModel" && method != "__iter__"
	},
}

// constructorFields knows nothing of a model that has other ways to come by its values.
func constructorFields(in *inspect.Inspector, model *link.Value) (fields []shape.Field, positional, known bool) {
	isPlain := func(base *link.Value) bool {
		if base.Is(link.Class) {
			return !fillsItself(in, base)
		}
		_, class := base.Origin()
		return isModel(base.Origin()) && (class == "BaseModel" || class == "SQLModel") || class == "Generic"
	}
	if !in.Inherits(model, isModel) || isRow(in.Evaluator, model) || slices.ContainsFunc(in.Lineage(model), func(base *link.Value) bool { return !isPlain(base) }) {
		return nil, false, false
	}
	for _, m := range fieldsOf(in.Evaluator, model) {
		// In the first version, a field that may be None has that for its default.
		mayBeNone := m.nullable && m.Source.Facts.Assigned(m.Index) == 0
		fields = append(fields, shape.Field{Symbol: m.Symbol, Keyword: cmp.Or(m.alias, m.Name()), Required: !m.hasDefault && !mayBeNone, KeywordOnly: true})
	}
	return fields, false, true
}

// fillsItself reports whether a class has a validator that sees the input first, or makes up its aliases.
func fillsItself(in *inspect.Inspector, class *link.Value) bool {
	f := class.Symbol.Source.Facts
	first, end := f.ExprsUnder(class.Symbol.Decl().Stmt)
	for id := first; id < end; id++ {
		switch name := f.Name(f.NameOf(id)); {
		case name == "alias_generator", name == "root_validator" && f.Exprs[id].Kind == facts.Call:
			return true
		case name == "model_validator" && f.Exprs[id].Kind == facts.Call && f.Literal(f.Argument(id, -1, "mode")) != "after":
			return true
		}
	}
	return in.Member(in.Member(class, "Config").Value, "alias_generator").Decl.Exists()
}
