package pydantic

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// setting returns the name or the text that a model's configuration gives an option, or "".
func setting(e *link.Evaluator, model *link.Value, option string) string {
	if s := e.Member(e.Member(model, "Config").Value, option).Decl; s.Exists() {
		f := e.Read(s)
		return cmp.Or(f.Name(f.NameOf(f.Assigned(s.Index))), option)
	}
	for _, class := range e.Lineage(model) {
		s := e.Own(class, "model_config")
		if !s.Exists() {
			continue
		}
		source, config := e.Written(s.Source, e.Read(s).Assigned(s.Index))
		given := source.Facts.Entry(config, option)
		if source.Facts.Exprs[config].Kind == facts.Call {
			given = source.Facts.Argument(config, -1, option)
		}
		if given != 0 {
			return cmp.Or(source.Facts.Name(source.Facts.NameOf(given)), option)
		}
	}
	return ""
}

func aliasGenerator(e *link.Evaluator, model *link.Value) string {
	return setting(e, model, "alias_generator")
}

// keepsExtras reports whether a model keeps whatever it is given as an attribute.
func keepsExtras(e *link.Evaluator, model *link.Value) bool {
	return e.Inherits(model, isModel) && setting(e, link.ClassOf(model), "extra") == "allow"
}

// aliased returns the field that a model reads under another name than its own, if there is one.
func aliased(e *link.Evaluator, model *link.Value, keyword string) graph.Symbol {
	if !e.Member(model, keyword).Decl.Exists() {
		for _, field := range fieldsOf(e, model) {
			if field.alias == keyword {
				return field.Symbol
			}
		}
	}
	return graph.Symbol{}
}

// generatedAlias returns the name under which a model reads a field that has no alias of its own.
func generatedAlias(e *link.Evaluator, model *link.Value, name string) string {
	generator := aliasGenerator(e, model)
	if generator != "to_camel" && generator != "to_pascal" {
		return name
	}
	words := strings.Split(name, "_")
	for i, word := range words {
		if word != "" && (i > 0 || generator == "to_pascal") {
			_, size := utf8.DecodeRuneInString(word)
			words[i] = strings.ToUpper(word[:size]) + word[size:]
		}
	}
	return strings.Join(words, "")
}
