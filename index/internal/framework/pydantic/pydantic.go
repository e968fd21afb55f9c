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

// Rules type what models make of themselves, and tie them to their fields, their
// validators and the rows that they mirror.
var Rules = framework.Rules{
	Link:     link.Library{Call: call, Decorator: decorator, Supplies: supplies, Open: keepsExtras, LinkCall: linkCall, LinkDecl: linkDecl},
	Replay:   replay.Framework{Call: fieldDefault},
	Describe: schemas,
	Inspect:  behaviour,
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

func linkCall(l *link.FileLinker, c link.Call) {
	switch receiver, name := c.Method(); {
	case c.Callee.Is(link.Class):
		if l.Inherits(c.Callee, isModel) && l.Initialiser(c.Callee) == nil {
			linkConstructor(l, c)
		}
	case name == "sqlmodel_update" && l.Inherits(receiver, isModel):
		fill(l, receiver, append(given(l, c.Arg(0, "obj")), Keys(l, c.Arg(-1, "update"))...), false)
	case (name == "model_validate" || name == "from_orm") && l.Inherits(receiver, isModel):
		linkValidation(l, c, receiver)
	case c.Callee.Is(link.External) && l.Source.Facts.Name(l.Source.Facts.NameOf(c.Site)) == "setattr":
		linkAssignments(l, c)
	}
}

// linkConstructor links its keywords. A model ignores those that it does not know, so they are not proven to fail.
func linkConstructor(l *link.FileLinker, c link.Call) {
	if isRow(l.Evaluator, c.Callee) {
		fill(l, c.Callee, Keywords(l, c), areWhole(l, c.Args()))
		return
	}
	f := l.Source.Facts
	for _, arg := range c.Args() {
		x := &f.Exprs[arg]
		if x.Kind != facts.Keyword {
			continue
		}
		if field := aliased(l.Evaluator, c.Callee, f.Name(facts.NameID(x.A))); field.Exists() {
			l.Edge(field, facts.ExprID(arg), graph.Writes, 0)
		} else {
			field := l.UseWord(c.Callee, l.WordAt(facts.ExprID(arg)), graph.Writes, false)
			mirrorAt(l, x.Operand(), field.Value)
		}
	}
}

// linkValidation links a row that is made from a schema, or the reverse.
func linkValidation(l *link.FileLinker, c link.Call, model *link.Value) {
	from, update := c.Arg(0, "obj"), c.Arg(-1, "update")
	switch {
	case isRow(l.Evaluator, model):
		isSchema := l.Inherits(soleInstance(c.Value(0, "obj")), isModel)
		fill(l, model, append(given(l, from), Keys(l, update)...), (isSchema || isWhole(l, from)) && isWhole(l, update))
	case update == 0:
		mirrorAt(l, from, l.AsType(model))
	}
}

// linkDecl ties a model to what runs whenever it is validated or written out.
func linkDecl(l *link.FileLinker, s graph.Symbol) {
	if d := s.Decl(); d.Decorators != 0 && d.Kind.Callable() {
		linkResponse(l, s)
	}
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
