package pydantic

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
)

// aliasGenerator returns the name of the function that makes a model's aliases, or "".
func aliasGenerator(e *link.Evaluator, model *link.Value) string {
	const option = "alias_generator"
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
		generator := source.Facts.Entry(config, option)
		if source.Facts.Exprs[config].Kind == facts.Call {
			generator = source.Facts.Argument(config, -1, option)
		}
		if generator != 0 {
			return cmp.Or(source.Facts.Name(source.Facts.NameOf(generator)), option)
		}
	}
	return ""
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
