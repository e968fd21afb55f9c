// Package fields describes the fields of Django's models and forms, and those of
// serializers, which take the same names and options.
package fields

import (
	"cmp"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
)

// Options returns the keyword that a field is given, or none.
type Options func(keyword string) views.Expr

// Keywords returns the options in a call.
func Keywords(call views.Expr) Options {
	return func(keyword string) views.Expr { return call.Argument(-1, keyword) }
}

// Has reports whether an option is given.
func (o Options) Has(keyword string) bool { return o(keyword).Source != nil }

// Set reports whether an option is True.
func (o Options) Set(keyword string) bool { return o(keyword).Literal() == "True" }

// Class returns the name of the library's class that a call makes a field of, or "".
func Class(r *describe.Reader, call views.Expr) string {
	callee := views.Callee(r.Evaluator, call)
	name := views.Base(r.Evaluator, callee, func(library string) bool { return library != "" && !r.Language().Standard(library) })
	if strings.HasSuffix(name, "Field") || name == "ForeignKey" {
		return name
	}
	return ""
}

// schemas goes by the name of a class without "Field", and without any size or sign.
var schemas = map[string]endpoint.Schema{
	"Char": {Type: endpoint.String}, "Text": {Type: endpoint.String}, "Slug": {Type: endpoint.String}, "Regex": {Type: endpoint.String},
	"Choice": {Type: endpoint.String}, "TypedChoice": {Type: endpoint.String}, "StringRelated": {Type: endpoint.String},
	"Integer": {Type: endpoint.Integer}, "Auto": {Type: endpoint.Integer}, "Float": {Type: endpoint.Number}, "Decimal": {Type: endpoint.Number},
	"Boolean": {Type: endpoint.Boolean}, "NullBoolean": {Type: endpoint.Boolean, Nullable: true},
	"File": {Type: endpoint.File}, "Image": {Type: endpoint.File},
	"Dict": {Type: endpoint.Object}, "HStore": {Type: endpoint.Object},
	"Email": {Type: endpoint.String, Format: "email"}, "URL": {Type: endpoint.String, Format: "uri"}, "UUID": {Type: endpoint.String, Format: "uuid"},
	"Date": {Type: endpoint.String, Format: "date"}, "DateTime": {Type: endpoint.String, Format: "date-time"}, "Time": {Type: endpoint.String, Format: "time"},
	"Duration":  {Type: endpoint.String, Example: "00:01:00"},
	"IPAddress": {Type: endpoint.String, Example: "192.0.2.1"}, "GenericIPAddress": {Type: endpoint.String, Example: "192.0.2.1"},
	"HyperlinkedRelated": {Type: endpoint.String, Format: "uri"}, "HyperlinkedIdentity": {Type: endpoint.String, Format: "uri"},
}

var qualifiers = strings.NewReplacer("Field", "", "Positive", "", "Small", "", "Big", "")

// Schema returns that of the field that a call makes.
func Schema(r *describe.Reader, call views.Expr) endpoint.Schema {
	class := Class(r, call)
	schema, known := schemas[qualifiers.Replace(class)]
	switch {
	case class == "ListField", class == "ArrayField":
		child := cmp.Or(call.Argument(-1, "child"), call.Argument(0, "base_field"))
		schema = endpoint.Schema{Type: endpoint.Array, Items: new(Schema(r, child))}
	case class == "MultipleChoiceField":
		return endpoint.Schema{Type: endpoint.Array, Items: new(describe.OneOf(choices(r, call.Argument(0, "choices"))))}
	case !known:
		schema = describe.Unknown
	case strings.HasPrefix(class, "Positive"):
		schema.Minimum = new(0.0)
	case class == "RegexField":
		schema.Pattern = r.Text(call.Source, call.Source.Facts.Argument(call.ID, 0, "regex"))
	case class == "ChoiceField":
		choose(r, call.Argument(0, "choices"), &schema)
	}
	Constrain(r, Keywords(call), &schema)
	return schema
}

// Constrain applies the options that limit a value.
func Constrain(r *describe.Reader, options Options, schema *endpoint.Schema) {
	length := func(x views.Expr, old *int) *int {
		if x.Source == nil {
			return old
		}
		return r.Length(x.Source, x.ID)
	}
	number := func(x views.Expr, old *float64) *float64 {
		if x.Source == nil {
			return old
		}
		return r.Number(x.Source, x.ID)
	}
	schema.MinLength, schema.MaxLength = length(options("min_length"), schema.MinLength), length(options("max_length"), schema.MaxLength)
	schema.Minimum, schema.Maximum = number(options("min_value"), schema.Minimum), number(options("max_value"), schema.Maximum)
	schema.Nullable = schema.Nullable || options.Set("null") || options.Set("allow_null")
	if x := options("default"); x.Source != nil {
		schema.Default = r.Constant(x.Source, x.ID)
	}
	choose(r, options("choices"), schema)
	for _, validator := range views.Items(r.Evaluator, options("validators")) {
		switch _, name := views.Callee(r.Evaluator, validator).Origin(); name {
		case "MinValueValidator":
			schema.Minimum = number(validator.Argument(0, "limit_value"), schema.Minimum)
		case "MaxValueValidator":
			schema.Maximum = number(validator.Argument(0, "limit_value"), schema.Maximum)
		case "MinLengthValidator":
			schema.MinLength = length(validator.Argument(0, "limit_value"), schema.MinLength)
		case "MaxLengthValidator":
			schema.MaxLength = length(validator.Argument(0, "limit_value"), schema.MaxLength)
		case "RegexValidator":
			schema.Pattern = r.Text(validator.Source, validator.Source.Facts.Argument(validator.ID, 0, "regex"))
		}
	}
}

func choose(r *describe.Reader, list views.Expr, schema *endpoint.Schema) {
	if values := choices(r, list); len(values) > 0 {
		schema.Enum, schema.Type = values, describe.OneOf(values).Type
	}
}

// choices returns the values of a list of them or of pairs, of a dictionary, or of a class of choices.
func choices(r *describe.Reader, list views.Expr) (values []any) {
	if list.Source == nil {
		return nil
	}
	f := list.Source.Facts
	if x := &f.Exprs[list.ID]; x.Kind == facts.Member && f.Name(facts.NameID(x.A)) == "choices" {
		list.ID = x.Operand()
	}
	items := views.Items(r.Evaluator, list)
	for _, member := range r.Fields(r.Eval(list.Source, list.ID)) {
		items = append(items, views.Assigned(member))
	}
	if source, id := r.Written(list.Source, list.ID); source.Facts.Exprs[id].Kind == facts.Dict {
		for _, part := range source.Facts.Parts(&source.Facts.Exprs[id]) {
			if pair := &source.Facts.Exprs[part]; pair.Kind == facts.Pair {
				items = append(items, views.Expr{Source: source, ID: facts.ExprID(pair.A)})
			}
		}
	}
	for _, item := range items {
		if pair := views.Items(r.Evaluator, item); len(pair) > 0 {
			item = pair[0]
		}
		if item.Source == nil || r.Constant(item.Source, item.ID) == nil {
			return nil
		}
		values = append(values, r.Constant(item.Source, item.ID))
	}
	return values
}
