// Package structtags reads Go's structs as encoding/json, the binders of web
// frameworks and go-playground's validator do.
package structtags

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules give a type the schema that it has in a response.
var Rules = framework.Rules{Describe: describe.Rules{Class: class}}

func class(r *describe.Reader, v *link.Value) *endpoint.Schema {
	if scalar, ok := scalars[v.Text[strings.LastIndexByte(v.Text, '/')+1:]]; ok {
		return &scalar
	} else if v.Is(link.Instance) {
		return new(Codec{Key: "json"}.Schema(r, v))
	}
	return nil
}

var dateTime = endpoint.Schema{Type: endpoint.String, Format: "date-time"}

var scalars = map[string]endpoint.Schema{
	"builtin.byte": {Type: endpoint.Integer}, "builtin.rune": {Type: endpoint.Integer}, "time.Duration": {Type: endpoint.Integer},
	"time.Time": dateTime, "gorm.DeletedAt": {Type: endpoint.String, Format: "date-time", Nullable: true},
	"decimal.Decimal": {Type: endpoint.String, Format: "decimal"}, "multipart.FileHeader": {Type: endpoint.File},
	"gin.H": {Type: endpoint.Object},
}

// Codec is a way in which structs travel.
type Codec struct {
	// Key is that of the tags which name the fields.
	Key string
	// Strict leaves out the fields that have no such tag.
	Strict bool
	// Decodes is set for a request.
	Decodes bool

	around []graph.Symbol
}

// deepest bounds how structs are nested in a schema, which models that refer to one another would make huge.
const deepest = 5

// Schema returns that of a type.
func (c Codec) Schema(r *describe.Reader, v *link.Value) endpoint.Schema {
	has := func(method string) bool { return r.Member(v, c.verb()+method).Value.Is(link.Function) }
	switch list := r.Container(v); {
	case v.Is(link.Instance) && has("JSON") && len(Fields(r.Evaluator, v)) == 0:
		return describe.Unknown
	case v.Is(link.Instance) && has("Text"), list.Is(link.Collection) && list.Of.Is(link.Foreign) && list.Of.Text == "builtin.byte":
		return endpoint.Schema{Type: endpoint.String}
	case v.Is(link.Instance) && (slices.Contains(c.around, v.Symbol) || len(c.around) == deepest):
		return endpoint.Schema{Type: endpoint.Object, Name: v.Symbol.Name(), Decl: v.Symbol.Key()}
	case list.Is(link.Collection):
		return endpoint.Schema{Type: endpoint.Array, Items: new(c.within(v).Schema(r, list.Of))}
	case !list.Is(link.Instance):
		return r.Of(list)
	case v.Symbol.Decl().Form == facts.Interface:
		return describe.Unknown
	}
	if lineage := r.Lineage(v); len(r.Fields(v)) == 0 && len(lineage) > 1 {
		if underlying := lineage[len(lineage)-1]; underlying.Is(link.Foreign) {
			return r.Of(underlying)
		}
		return describe.Unknown
	}
	object := endpoint.Schema{Type: endpoint.Object, Name: v.Symbol.Name(), Decl: v.Symbol.Key()}
	c.within(v).addFields(r, &object, v, slices.ContainsFunc(r.Fields(v), isValidated))
	return object
}

func (c Codec) verb() string {
	if c.Decodes {
		return "Unmarshal"
	}
	return "Marshal"
}

func (c Codec) within(v *link.Value) Codec {
	if v.Is(link.Instance) {
		c.around = append(slices.Clip(c.around), v.Symbol)
	}
	return c
}

// Name returns what a field is called on the wire, or "" if it does not travel.
func (c Codec) Name(field graph.Symbol) string {
	tag := Get(field, c.Key)
	name, _, _ := strings.Cut(tag, ",")
	// A field that is only tagged for the path or the query is not meant for the body.
	elsewhere := c.Decodes && slices.ContainsFunc([]string{"uri", "param", "query", "header"}, func(key string) bool { return Get(field, key) != "" })
	if tag == "-" || !token.IsExported(field.Name()) || tag == "" && (c.Strict || elsewhere) {
		return ""
	}
	return cmp.Or(name, field.Name())
}

func (c Codec) addFields(r *describe.Reader, object *endpoint.Schema, v *link.Value, validated bool) {
	for _, decl := range Fields(r.Evaluator, v) {
		t, tag := r.Member(v, decl.Name()).Value, strings.Split(Get(decl, c.Key), ",")
		if IsEmbedded(decl) && tag[0] == "" {
			c.promote(r, object, t, validated)
			continue
		}
		field := endpoint.Field{Name: c.Name(decl), Decl: decl.Key()}
		if field.Name == "" {
			continue
		}
		if field.Schema = c.Schema(r, t); slices.Contains(tag[1:], "string") {
			field.Schema = endpoint.Schema{Type: endpoint.String, Pattern: quoted[field.Schema.Type]}
		}
		field.Required = !slices.Contains(tag[1:], "omitempty") && !slices.Contains(tag[1:], "omitzero")
		if c.Decodes {
			// Decoding itself requires nothing. Without a validator, the fields that JSON always has are the ones to send.
			usual := field.Required && !validated && c.Key == "json" && !isPointer(decl) && !isKeptByDatabase(r, decl, t)
			field.Required = false
			if constrain(&field, decl, tag[1:], slices.ContainsFunc(r.Fields(t), isValidated)); usual && !field.Required {
				field.Required, field.Evidence = true, endpoint.Assumed
			}
		} else {
			field.Schema.Nullable = field.Schema.Nullable || field.Required && isPointer(decl) && c.Key == "json"
		}
		object.Add(field)
	}
}

var quoted = map[endpoint.Type]string{endpoint.Integer: `^-?[0-9]+$`, endpoint.Number: `^-?[0-9.]+$`, endpoint.Boolean: `^(true|false)$`}

// promote adds the fields of an embedded struct that no others hide.
func (c Codec) promote(r *describe.Reader, object *endpoint.Schema, embedded *link.Value, validated bool) {
	var inner endpoint.Schema
	if embedded.Is(link.Instance) && !slices.Contains(c.around, embedded.Symbol) {
		c.within(embedded).addFields(r, &inner, embedded, validated)
	} else if embedded.Is(link.Foreign) && strings.HasSuffix(embedded.Text, "/gorm.Model") && !c.Decodes {
		inner.Fields = []endpoint.Field{
			{Name: "ID", Required: true, Schema: endpoint.Schema{Type: endpoint.Integer}},
			{Name: "CreatedAt", Required: true, Schema: dateTime},
			{Name: "UpdatedAt", Required: true, Schema: dateTime},
			{Name: "DeletedAt", Required: true, Schema: scalars["gorm.DeletedAt"]},
		}
	}
	for _, field := range inner.Fields {
		if object.Field(field.Name) == nil {
			object.Add(field)
		}
	}
}

// isKeptByDatabase reports whether a field is an id, a time stamp or other rows, where a request is decoded into a model.
func isKeptByDatabase(r *describe.Reader, field graph.Symbol, t *link.Value) bool {
	if t.Is(link.Collection) {
		t = t.Of
	}
	isStored := func(s graph.Symbol) bool { return len(r.Graph.Stores(s.Key())) > 0 }
	return slices.Contains([]string{"ID", "CreatedAt", "UpdatedAt", "DeletedAt"}, field.Name()) && isStored(field) ||
		t.Is(link.Instance) && isStored(t.Symbol) && isStored(field.Parent())
}
