// Package pydantic knows Pydantic's models and settings.
package pydantic

import (
	"strings"

	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules type what models make of themselves, and tie them to their fields and validators.
var Rules = framework.Rules{
	Link:     link.Library{Call: call, Decorator: decorator, Supplies: supplies, LinkCall: linkCall, LinkDecl: linkDecl},
	Replay:   replay.Framework{Call: fieldDefault},
	Describe: schemas,
}

// fieldDefault lets a field of a settings object have its default.
func fieldDefault(callee *link.Value, c *replay.Call) replay.Value {
	if library, name := callee.Origin(); library != "pydantic" || name != "Field" {
		return nil
	}
	if text, ok := c.Arg(0, "default").(string); ok {
		return text
	}
	return replay.Hole
}

var (
	libraries = lang.Words("pydantic pydantic_settings sqlmodel")
	bases     = lang.Words("BaseModel BaseSettings GenericModel RootModel SQLModel")

	makers = lang.Words(`model_validate model_validate_json model_validate_strings model_construct model_copy
		parse_obj parse_raw parse_file from_orm construct copy validate`)
	members = lang.Words("dict json schema schema_json update_forward_refs Config root metadata sqlmodel_update")

	fieldValidators = lang.Words("validator field_validator root_validator")
	otherHooks      = lang.Words("model_validator field_serializer model_serializer computed_field validate_call validate_arguments")
)

func isModel(library, name string) bool { return libraries[library] && bases[name] }

func call(c link.Call) *link.Value {
	receiver, name := c.Method()
	switch {
	case !makers[name] && name != "model_dump" && name != "dict" || !c.Inherits(receiver, isModel):
		return nil
	case !makers[name]:
		return link.MappingOf(nil, nil)
	case receiver.Is(link.Class):
		return c.AsType(receiver)
	}
	return receiver
}

func decorator(_ *link.Evaluator, head *link.Value) (link.Traits, bool) {
	library, name := head.Origin()
	if libraries[library] && fieldValidators[name] {
		return link.ClassMethod, true
	}
	return 0, libraries[library] && otherHooks[name]
}

func supplies(base *link.Value, name string) (supplies, known bool) {
	return makers[name] || members[name] || strings.HasPrefix(name, "model_") && modelMembers[name] || strings.HasPrefix(name, "__"), isModel(base.Origin())
}

var modelMembers = lang.Words(`model_computed_fields model_config model_dump model_dump_json model_extra model_fields model_fields_set
	model_json_schema model_parametrized_name model_post_init model_rebuild`)

// linkCall links the keywords of a constructor. A model ignores those that it
// does not know, so they are not proven to fail.
func linkCall(l *link.FileLinker, c link.Call) {
	if c.Callee.Is(link.Class) && l.Inherits(c.Callee, isModel) && l.Initialiser(c.Callee) == nil {
		l.UseKeywords(c, c.Callee, graph.Writes, false)
	}
}

// linkDecl ties a model to what runs whenever it is validated or written out.
func linkDecl(l *link.FileLinker, s graph.Symbol) {
	class := s.Parent()
	if class.Decl().Kind != facts.Class || !l.Inherits(l.Declared(class), isModel) {
		return
	}
	// A route that loads a table's row does not thereby use each column.
	if s.Decl().Kind == facts.Field && s.Source.Facts.ClassKeyword(class.Index, "table") == 0 || s.Name() == "model_post_init" {
		l.PartOf(class, s)
	}
	for _, id := range s.Source.Facts.List(s.Decl().Decorators) {
		if _, isHook := decorator(l.Evaluator, l.DecoratorHead(s.Source, facts.ExprID(id))); isHook {
			l.PartOf(class, s)
		}
	}
}
