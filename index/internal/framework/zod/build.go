package zod

import (
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
)

// schema is one of Zod's. Each method returns a new one, as Zod's do.
type schema struct {
	endpoint.Schema
	optional bool
}

func typed(t endpoint.Type) schema { return schema{Schema: endpoint.Schema{Type: t}} }

func from(v replay.Value) schema {
	if s, ok := replay.Alternatives(v)[0].(*schema); ok {
		return *s
	}
	return typed(endpoint.Unknown)
}

// madeBy names an object after the variable that a call is the whole value of.
func (s schema) madeBy(c *replay.Call) *schema {
	source, site := c.Site()
	if owner := c.Owner(); s.Type == endpoint.Object && owner.Exists() && owner.Decl().Kind == facts.Variable && source.Facts.Assigned(owner.Index) == site {
		s.Name, s.Decl = owner.Name(), owner.Key()
	}
	return &s
}

var (
	scalars = map[string]endpoint.Type{
		"string": endpoint.String, "number": endpoint.Number, "float32": endpoint.Number, "float64": endpoint.Number,
		"int": endpoint.Integer, "int32": endpoint.Integer, "uint32": endpoint.Integer, "bigint": endpoint.Integer,
		"boolean": endpoint.Boolean, "file": endpoint.File, "record": endpoint.Object, "partialRecord": endpoint.Object,
	}
	// formats has those that are a method of a string, a function of their own, or both.
	formats = map[string]endpoint.Schema{
		"email": {Format: "email"}, "uuid": {Format: "uuid"}, "uuidv4": {Format: "uuid"}, "guid": {Format: "uuid"},
		"url": {Format: "uri"}, "httpUrl": {Format: "uri"}, "datetime": {Format: "date-time"}, "date": {Format: "date"}, "time": {Format: "time"},
		"ip": {Format: "ipv4", Example: "192.0.2.1"}, "ipv4": {Format: "ipv4", Example: "192.0.2.1"}, "ipv6": {Format: "ipv6", Example: "2001:db8::1"},
		"cuid": {Format: "cuid", Example: "cexample00000000000000001"}, "cuid2": {Format: "cuid2", Example: "example00000000000000001"},
		"ulid": {Format: "ulid", Example: "01HZZZZZZZ0000000000000001"}, "nanoid": {Format: "nanoid", Example: "example00000000000001"},
		"base64": {Format: "base64", Example: "ZXhhbXBsZQ=="}, "e164": {Format: "e164", Example: "+15555550100"},
	}
)

// build returns what one of Zod's functions does.
func build(r *describe.Reader, name string, c *replay.Call) schema {
	first := c.Arg(0, "")
	if t, ok := scalars[name]; ok {
		return typed(t)
	}
	if _, ok := formats[name]; ok {
		return typed(endpoint.String).formatted(name)
	}
	switch name {
	case "object", "strictObject", "looseObject":
		return typed(endpoint.Object).extended(first)
	case "array", "set":
		return from(first).listed()
	case "tuple":
		items := replay.Items(first)
		s := from(append(items, nil)[0]).listed()
		s.MinLength, s.MaxLength = new(len(items)), new(len(items))
		return s
	case "enum", "nativeEnum", "literal":
		return schema{Schema: enumeration(r, first)}
	case "stringbool":
		return schema{Schema: describe.OneOf([]any{"true", "false"})}
	case "union":
		return union(replay.Items(first))
	case "discriminatedUnion":
		return union(replay.Items(c.Arg(1, "")))
	case "intersection":
		return from(first).merged(from(c.Arg(1, "")))
	case "optional", "nullable", "nullish":
		return from(first).modified(name, c)
	case "preprocess":
		return from(c.Arg(1, ""))
	case "lazy":
		return from(c.Invoke(first))
	case "instanceof":
		if class, ok := first.(*link.Value); ok && strings.HasSuffix(class.Text, ".File") {
			return typed(endpoint.File)
		}
	case "null":
		return schema{Schema: endpoint.Schema{Type: endpoint.Unknown, Nullable: true}}
	case "any", "unknown", "undefined":
		return schema{describe.Unknown, true}
	}
	return typed(endpoint.Unknown)
}

func enumeration(r *describe.Reader, given replay.Value) endpoint.Schema {
	if class, ok := given.(*link.Value); ok && class.Is(link.Class) {
		return r.Enum(class)
	}
	if lone := Constant(given); lone != nil {
		return describe.OneOf([]any{lone})
	}
	var values []any
	for _, pair := range replay.Pairs(given) {
		if value := Constant(replay.Items(pair)[1]); value != nil {
			values = append(values, value)
		}
	}
	return describe.OneOf(values)
}

// union is its first member, as any will do for a request. Constants add up.
func union(members []replay.Value) schema {
	s, optional, nullable := typed(endpoint.Unknown), false, false
	for _, v := range members {
		member := from(v)
		optional, nullable = optional || member.optional, nullable || member.Nullable
		if s.Type == endpoint.Unknown {
			s = member
		} else if s.Enum != nil && member.Type == s.Type {
			s.Enum = slices.Concat(s.Enum, member.Enum)
		}
	}
	s.optional, s.Nullable = optional, nullable
	return s
}

// Constant returns the string, float64 or bool that a value is, or nil.
func Constant(v replay.Value) any {
	switch v := v.(type) {
	case bool:
		return v
	case string:
		if !strings.Contains(v, replay.Hole) {
			return v
		}
	}
	if number := Number(v); number != nil {
		return *number
	}
	return nil
}

// Number returns the one that a value is, or nil.
func Number(v replay.Value) *float64 {
	if number, err := strconv.ParseFloat(strings.ReplaceAll(replay.Text(v), "_", ""), 64); err == nil {
		return &number
	}
	return nil
}

// Length is Number for a whole one.
func Length(v replay.Value) *int {
	if number := Number(v); number != nil {
		return new(int(*number))
	}
	return nil
}
