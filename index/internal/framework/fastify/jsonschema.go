package fastify

import (
	"slices"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/zod"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
)

// maxDepth ends a schema that contains itself.
const maxDepth = 8

var jsonTypes = []endpoint.Type{endpoint.Object, endpoint.Array, endpoint.String, endpoint.Integer, endpoint.Number, endpoint.Boolean}

// jsonSchema reads one that is written out, or one of Zod's in its place.
func jsonSchema(c *replay.Call, v replay.Value, depth int) endpoint.Schema {
	if schema := zod.Of(v); schema != nil {
		return *schema
	}
	if v == replay.None || replay.IsUnknown(v) || depth == maxDepth {
		return describe.Unknown
	}
	get := func(key string) replay.Value { return c.Option(v, key) }
	list := func(key string) []replay.Value { return replay.Items(get(key)) }
	if choices := slices.Concat(list("anyOf"), list("oneOf")); len(choices) > 0 && get("properties") == replay.None {
		return anyOf(c, choices, depth+1)
	}
	schema := describe.OneOf(constants(append(list("enum"), get("const"))))
	for _, name := range replay.Flatten([]replay.Value{get("type")}) {
		if t := endpoint.Type(replay.Text(name)); slices.Contains(jsonTypes, t) {
			schema.Type = t
		}
		schema.Nullable = schema.Nullable || name == "null" || get("nullable") == true
	}
	constrain(&schema, get)
	if schema.Type == endpoint.Array {
		schema.Items = new(jsonSchema(c, get("items"), depth+1))
		schema.MinLength, schema.MaxLength = zod.Length(get("minItems")), zod.Length(get("maxItems"))
	}
	for _, part := range list("allOf") {
		for _, field := range jsonSchema(c, part, depth+1).Fields {
			schema.Add(field)
		}
	}
	required := constants(list("required"))
	for _, pair := range replay.Pairs(get("properties")) {
		entry := replay.Items(pair)
		if name, known := entry[0].(string); known {
			schema.Add(endpoint.Field{Name: name, Required: slices.Contains(required, any(name)), Schema: jsonSchema(c, entry[1], depth+1)})
		}
	}
	if len(schema.Fields) > 0 {
		schema.Type = endpoint.Object
	}
	return schema
}

// anyOf returns the first, as any will do for a request. Constants add up.
func anyOf(c *replay.Call, choices []replay.Value, depth int) endpoint.Schema {
	schema := jsonSchema(c, choices[0], depth)
	for _, choice := range choices[1:] {
		if schema.Nullable = schema.Nullable || c.Option(choice, "type") == "null"; schema.Enum != nil {
			schema.Enum = append(schema.Enum, constants([]replay.Value{c.Option(choice, "const")})...)
		}
	}
	return schema
}

func constrain(schema *endpoint.Schema, get func(key string) replay.Value) {
	schema.Format, _ = zod.Constant(get("format")).(string)
	schema.Pattern, _ = zod.Constant(get("pattern")).(string)
	schema.Default = zod.Constant(get("default"))
	schema.MinLength, schema.MaxLength = zod.Length(get("minLength")), zod.Length(get("maxLength"))
	schema.Minimum, schema.Maximum = zod.Number(get("minimum")), zod.Number(get("maximum"))
	schema.ExclusiveMinimum, schema.ExclusiveMaximum = zod.Number(get("exclusiveMinimum")), zod.Number(get("exclusiveMaximum"))
}

func constants(values []replay.Value) (known []any) {
	for _, v := range values {
		if constant := zod.Constant(v); constant != nil {
			known = append(known, constant)
		}
	}
	return known
}
