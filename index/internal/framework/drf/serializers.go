package drf

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/django/fields"
	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// direction says whether a serializer reads a request or writes a response.
type direction bool

const (
	input  direction = true
	output direction = false
)

// serializer reads the schema of one.
type serializer struct {
	fields.Mirror
	direction direction
	columns   []fields.Column
	depth     int
}

func schemaOf(r *describe.Reader, class *link.Value, d direction) endpoint.Schema {
	return nestedSchema(r, class, d, maxNesting)
}

func nestedSchema(r *describe.Reader, class *link.Value, d direction, depth int) endpoint.Schema {
	object := endpoint.Schema{Type: endpoint.Object, Name: class.Symbol.Name(), Decl: class.Symbol.Key()}
	if depth == 0 {
		return object
	}
	s := serializer{Mirror: fields.Mirror{Reader: r, Class: class}, direction: d, depth: depth}
	declared := map[string]views.Expr{}
	var names []string
	for _, decl := range r.Fields(class) {
		if made := views.Assigned(decl); fields.Class(r, made) != "" || isSerializer(r.Evaluator, views.Callee(r.Evaluator, made)) {
			declared[decl.Name()], names = made, append(names, decl.Name())
		}
	}
	if strings.HasSuffix(views.Base(r.Evaluator, class, isOurs), "ModelSerializer") {
		s.columns = fields.Columns(r, s.Model())
		names = fields.Selected(r, s.Meta("fields"), s.Meta("exclude"), names, s.columns)
	}
	for _, name := range names {
		var field endpoint.Field
		var readOnly bool
		options := fields.Keywords(declared[name])
		if made, isDeclared := declared[name]; isDeclared {
			field, readOnly = s.declared(name, made)
		} else {
			options = s.extraOptions(name)
			field, readOnly = s.mirrored(name, options)
		}
		if options.Has("required") || options.Has("default") {
			field.Required = options.Set("required")
		}
		if d == output && !options.Set("write_only") || d == input && !readOnly && !options.Set("read_only") {
			field.Required = field.Required || d == output
			object.Add(field)
		}
	}
	return object
}

var readOnlyClasses = []string{"SerializerMethodField", "ReadOnlyField", "HiddenField", "StringRelatedField", "HyperlinkedIdentityField"}

func (s serializer) declared(name string, made views.Expr) (field endpoint.Field, readOnly bool) {
	field = endpoint.Field{Name: name, Required: true, Schema: fields.Schema(s.Reader, made)}
	options, class := fields.Keywords(made), fields.Class(s.Reader, made)
	column, _ := fields.Find(s.columns, cmp.Or(options("source").Literal(), name))
	switch callee := views.Callee(s.Evaluator, made); {
	case isSerializer(s.Evaluator, callee):
		field.Schema = nestedSchema(s.Reader, callee, s.direction, s.depth-1)
	case class == "ListField" && isSerializer(s.Evaluator, views.Callee(s.Evaluator, options("child"))):
		field.Schema.Items = new(nestedSchema(s.Reader, views.Callee(s.Evaluator, options("child")), s.direction, s.depth-1))
	case class == "PrimaryKeyRelatedField":
		field.Refers = cmp.Or(keyOf(fields.ModelOf(s.Reader, options("queryset"))), column.Refers)
		field.Schema = fields.Key(s.Reader, field.Refers)
	case class == "SlugRelatedField":
		slug, _ := fields.Find(fields.Columns(s.Reader, fields.ModelOf(s.Reader, options("queryset"))), options("slug_field").Literal())
		field.Schema = slug.Schema
	case class == "SerializerMethodField":
		field.Schema = s.Of(s.Result(s.Member(s.Class, cmp.Or(made.Argument(0, "method_name").Literal(), "get_"+name)).Value))
	case class == "ReadOnlyField":
		field.Schema = column.Schema
	}
	if options.Set("many") {
		field.Schema = endpoint.Schema{Type: endpoint.Array, Items: new(field.Schema)}
	}
	field.Schema.Nullable = options.Set("allow_null")
	return field, slices.Contains(readOnlyClasses, class)
}

func keyOf(model *link.Value) graph.Key {
	if model == nil {
		return 0
	}
	return model.Symbol.Key()
}

// mirrored returns a field of the model. What is no column of one that is known, such as a property, is only read.
func (s serializer) mirrored(name string, options fields.Options) (field endpoint.Field, readOnly bool) {
	column, found := fields.Find(s.columns, cmp.Or(options("source").Literal(), name))
	column.Name = name
	fields.Constrain(s.Reader, options, &column.Schema)
	if name == "url" && !found {
		return endpoint.Field{Name: name, Schema: endpoint.Schema{Type: endpoint.String, Format: "uri"}}, true
	}
	if column.Refers != 0 && views.Base(s.Evaluator, s.Class, isOurs) == "HyperlinkedModelSerializer" && column.Schema.Type != endpoint.Array {
		column.Schema, column.Refers = endpoint.Schema{Type: endpoint.String, Format: "uri"}, 0
	}
	nested := column.Refers != 0 && s.Meta("depth").Source != nil && s.Meta("depth").Literal() != "0"
	if nested {
		column.Schema = describe.Unknown
	}
	return column.Field, column.ReadOnly || nested || !found && s.Model().Is(link.Class) || slices.Contains(fields.Names(s.Reader, s.Meta("read_only_fields")), name)
}

func (s serializer) extraOptions(name string) fields.Options {
	return func(keyword string) views.Expr {
		extra := s.Meta("extra_kwargs")
		if extra.Source == nil {
			return views.Expr{}
		}
		f := extra.Source.Facts
		if given := f.Entry(f.Entry(extra.ID, name), keyword); given != 0 {
			return views.Expr{Source: extra.Source, ID: given}
		}
		return views.Expr{}
	}
}

// made returns the schema of the serializer that a call makes, or nil. The view's own is for get_serializer.
func made(r *describe.Reader, call views.Expr, own *link.Value, d direction) *endpoint.Schema {
	f, class := call.Source.Facts, views.Callee(r.Evaluator, call)
	if f.Exprs[call.ID].Kind != facts.Call {
		return nil
	}
	if name := f.Name(f.NameOf(call.ID)); name == "get_serializer" || name == "serializer_class" {
		class = own
	}
	if !class.Is(link.Class) || !isSerializer(r.Evaluator, class) {
		return nil
	}
	schema, options := schemaOf(r, class, d), fields.Keywords(call)
	if options.Set("partial") && d == input {
		makeOptional(&schema)
	}
	if options.Set("many") {
		return &endpoint.Schema{Type: endpoint.Array, Items: &schema}
	}
	return &schema
}

func makeOptional(object *endpoint.Schema) {
	for i := range object.Fields {
		object.Fields[i].Required = false
	}
}
