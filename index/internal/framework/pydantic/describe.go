package pydantic

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

var schemas = describe.Rules{Schema: annotated, Class: class, Field: field}

// Annotation is one taken apart.
type Annotation struct {
	Source *graph.Source
	Type   facts.ExprID
	// Metadata has the calls that Annotated adds to it, innermost first.
	Metadata []link.Call
}

// Unwrap follows the aliases in an annotation, and takes off Annotated.
func Unwrap(e *link.Evaluator, source *graph.Source, id facts.ExprID) (a Annotation) {
	const deepest = 8
	for range deepest {
		source, id = e.Written(source, id)
		form, parts := subscripts(e, source, id)
		if form != "Annotated" {
			break
		}
		for _, part := range slices.Backward(parts[1:]) {
			if call, ok := CallAt(e, source, part); ok {
				a.Metadata = slices.Insert(a.Metadata, 0, call)
			}
		}
		id = parts[0]
	}
	a.Source, a.Type = source, id
	return a
}

// CallAt returns the call that an expression is or names.
func CallAt(e *link.Evaluator, source *graph.Source, id facts.ExprID) (link.Call, bool) {
	source, id = e.Written(source, id)
	x := &source.Facts.Exprs[id]
	if x.Kind != facts.Call {
		return link.Call{}, false
	}
	return link.Call{Evaluator: e, Source: source, Site: id, Callee: e.Eval(source, x.Operand())}, true
}

// subscripts returns the name of an external generic, and what it is given.
func subscripts(e *link.Evaluator, source *graph.Source, id facts.ExprID) (form string, parts []facts.ExprID) {
	f := source.Facts
	x := &f.Exprs[id]
	if x.Kind != facts.Index {
		return "", nil
	}
	_, form = e.Eval(source, x.Operand()).Origin()
	if f.Exprs[x.A].Kind != facts.Tuple || len(f.Parts(&f.Exprs[x.A])) == 0 {
		return form, []facts.ExprID{facts.ExprID(x.A)}
	}
	for _, part := range f.Parts(&f.Exprs[x.A]) {
		parts = append(parts, facts.ExprID(part))
	}
	return form, parts
}

var (
	sequences   = lang.Words("list List set Set frozenset FrozenSet Sequence Iterable")
	constrained = map[string]endpoint.Type{
		"constr": endpoint.String, "conint": endpoint.Integer, "confloat": endpoint.Number, "condecimal": endpoint.Number, "conlist": endpoint.Array,
	}
)

// annotated reads what the linker's types leave out: constraints and literals.
func annotated(r *describe.Reader, source *graph.Source, id facts.ExprID) *endpoint.Schema {
	a := Unwrap(r.Evaluator, source, id)
	form, parts := subscripts(r.Evaluator, a.Source, a.Type)
	if x := &a.Source.Facts.Exprs[a.Type]; x.Kind == facts.Union {
		form, parts = "Union", []facts.ExprID{facts.ExprID(x.A), x.Operand()}
	}
	var schema endpoint.Schema
	switch call, isCall := CallAt(r.Evaluator, a.Source, a.Type); {
	case form == "Optional", form == "Union":
		isNone := func(id facts.ExprID) bool { return a.Source.Facts.Exprs[id].Kind == facts.Nothing }
		schema = r.Annotated(a.Source, parts[max(0, slices.IndexFunc(parts, func(id facts.ExprID) bool { return !isNone(id) }))])
		schema.Nullable = schema.Nullable || form == "Optional" || slices.ContainsFunc(parts, isNone)
	case form == "Literal":
		var values []any
		for _, part := range parts {
			if value := literal(r, a.Source, part); value != nil {
				values = append(values, value)
			}
		}
		schema = describe.OneOf(values)
	case sequences[form]:
		schema = endpoint.Schema{Type: endpoint.Array, Items: new(r.Annotated(a.Source, parts[0]))}
	case isCall:
		if _, name := call.Callee.Origin(); constrained[name] == "" {
			return nil
		} else if schema.Type = constrained[name]; schema.Type == endpoint.Array {
			schema.Items = new(r.Annotated(a.Source, call.Arg(0, "item_type")))
		}
		constrain(r, call, &schema)
	case len(a.Metadata) > 0:
		schema = r.Of(r.Annotation(a.Source, a.Type))
	default:
		return nil
	}
	for _, call := range a.Metadata {
		constrain(r, call, &schema)
	}
	return &schema
}

// literal also takes back a string that was read as a quoted type.
func literal(r *describe.Reader, source *graph.Source, id facts.ExprID) any {
	if value := r.Constant(source, id); value != nil {
		return value
	}
	if f := source.Facts; f.Exprs[id].Kind == facts.Name && f.Exprs[id].Def() == 0 {
		return f.Name(f.NameOf(id))
	}
	return nil
}

// constrain reads the keywords that Field and its like share.
func constrain(r *describe.Reader, c link.Call, s *endpoint.Schema) {
	arg := func(names ...string) (id facts.ExprID) {
		for _, name := range names {
			id = cmp.Or(id, c.Arg(-1, name))
		}
		return id
	}
	s.MinLength = cmp.Or(r.Length(c.Source, arg("min_length", "min_items")), s.MinLength)
	s.MaxLength = cmp.Or(r.Length(c.Source, arg("max_length", "max_items")), s.MaxLength)
	s.Minimum, s.Maximum = cmp.Or(r.Number(c.Source, arg("ge")), s.Minimum), cmp.Or(r.Number(c.Source, arg("le")), s.Maximum)
	s.ExclusiveMinimum = cmp.Or(r.Number(c.Source, arg("gt")), s.ExclusiveMinimum)
	s.ExclusiveMaximum = cmp.Or(r.Number(c.Source, arg("lt")), s.ExclusiveMaximum)
	s.Pattern = cmp.Or(r.Text(c.Source, arg("pattern", "regex")), s.Pattern)
	example, f := arg("example"), c.Source.Facts
	if listed := &f.Exprs[arg("examples")]; listed.Kind == facts.List && len(f.Parts(listed)) > 0 {
		example = facts.ExprID(f.Parts(listed)[0])
	}
	if value := r.Constant(c.Source, example); value != nil {
		s.Example = value
	}
}

// Refine applies a call such as Field or Query to a field. If assigned is set,
// the call stands in place of its default.
func Refine(r *describe.Reader, c link.Call, field *endpoint.Field, assigned bool) {
	constrain(r, c, &field.Schema)
	field.Name = cmp.Or(r.Text(c.Source, c.Arg(-1, "validation_alias")), r.Text(c.Source, c.Arg(-1, "alias")), field.Name)
	byDefault := c.Arg(0, "default")
	hasDefault := byDefault != 0 && c.Source.Facts.Exprs[byDefault].Kind != facts.Ellipsis || c.Arg(-1, "default_factory") != 0
	if hasDefault {
		field.Required, field.Schema.Default = false, r.Constant(c.Source, byDefault)
	} else if assigned {
		field.Required = true
	}
	if table, _, ok := strings.Cut(r.Text(c.Source, c.Arg(-1, "foreign_key")), "."); ok {
		field.Refers = graph.StoreKey(table, "")
	}
}

var types = map[string]endpoint.Schema{
	"EmailStr":   {Type: endpoint.String, Format: "email"},
	"HttpUrl":    {Type: endpoint.String, Format: "uri"},
	"AnyUrl":     {Type: endpoint.String, Format: "uri"},
	"AnyHttpUrl": {Type: endpoint.String, Format: "uri"},
	"SecretStr":  {Type: endpoint.String}, "StrictStr": {Type: endpoint.String},
	"StrictInt": {Type: endpoint.Integer}, "StrictBool": {Type: endpoint.Boolean},
	"PositiveInt":    {Type: endpoint.Integer, Minimum: new(1.0)},
	"NonNegativeInt": {Type: endpoint.Integer, Minimum: new(0.0)},
	"PositiveFloat":  {Type: endpoint.Number, ExclusiveMinimum: new(0.0)},
	"AwareDatetime":  {Type: endpoint.String, Format: "date-time"},
	"time":           {Type: endpoint.String, Format: "time"},
}

func class(r *describe.Reader, instance *link.Value) *endpoint.Schema {
	if library, name := instance.Origin(); (libraries[library] || library == "datetime") && types[name].Type != "" {
		return new(types[name])
	}
	if r.Inherits(instance, func(library, _ string) bool { return library == "enum" }) {
		return new(r.Enum(instance))
	}
	return nil
}

func field(r *describe.Reader, instance *link.Value, decl graph.Symbol, field *endpoint.Field) bool {
	if !r.Inherits(instance, isModel) {
		return true
	}
	source, d := decl.Source, decl.Decl()
	if form, _ := subscripts(r.Evaluator, source, d.Type); d.Type == 0 || form == "ClassVar" || strings.HasPrefix(decl.Name(), "_") || decl.Name() == "model_config" {
		return false
	}
	field.Name = generatedAlias(r.Evaluator, instance, field.Name)
	for _, call := range Unwrap(r.Evaluator, source, d.Type).Metadata {
		if _, name := call.Callee.Origin(); name == "Field" {
			Refine(r, call, field, false)
		}
	}
	assigned := source.Facts.Assigned(decl.Index)
	call, isCall := CallAt(r.Evaluator, source, assigned)
	switch _, name := call.Callee.Origin(); {
	case isCall && name == "Field":
		Refine(r, call, field, true)
	case name == "Relationship", name == "PrivateAttr":
		return false
	case assigned != 0:
		field.Required, field.Schema.Default = source.Facts.Exprs[assigned].Kind == facts.Ellipsis, r.Constant(source, assigned)
	}
	return true
}
