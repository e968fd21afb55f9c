package zod

import (
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
)

// Member returns a schema's shape, or one of its methods.
func (s *schema) Member(name string) replay.Value {
	switch {
	case parsers[name]:
		return nil
	case name == "shape":
		var pairs []replay.Value
		for _, field := range s.Fields {
			pairs = append(pairs, replay.ListOf(field.Name, &schema{field.Schema, !field.Required}))
		}
		return replay.DictOf(pairs...)
	}
	return replay.Native(func(c *replay.Call) replay.Value { return s.modified(name, c).madeBy(c) })
}

// modified returns what a method does. Those that run code, such as refine, change nothing that can be shown.
func (s schema) modified(method string, c *replay.Call) schema {
	first := c.Arg(0, "")
	switch method {
	case "optional":
		s.optional = true
	case "nullable":
		s.Nullable = true
	case "nullish":
		s.optional, s.Nullable = true, true
	case "nonoptional", "unwrap":
		s.optional = false
	case "default", "prefault", "catch":
		s.optional, s.Default = true, Constant(first)
	case "openapi", "meta":
		if example := Constant(c.Option(first, "example")); example != nil {
			s.Example = example
		}
	case "array":
		return s.listed()
	case "or":
		return union([]replay.Value{&s, first})
	case "and", "merge":
		return s.merged(from(first))
	case "extend", "safeExtend":
		return s.extended(first)
	case "pick", "omit", "partial", "required":
		return s.masked(method, first, c)
	case "pipe":
		if next := from(first); s.Type == endpoint.Unknown || s.Type == next.Type {
			s.Schema = next.Schema
		}
	default:
		return s.constrained(method, c)
	}
	return s
}

func (s schema) constrained(method string, c *replay.Call) schema {
	first := c.Arg(0, "")
	switch s.Type {
	case endpoint.String, endpoint.Array:
		return s.sized(method, c)
	case endpoint.Number, endpoint.Integer:
	default:
		return s
	}
	switch method {
	case "int", "safe":
		s.Type = endpoint.Integer
	case "min", "gte":
		s.Minimum = Number(first)
	case "max", "lte":
		s.Maximum = Number(first)
	case "gt":
		s.ExclusiveMinimum = Number(first)
	case "lt":
		s.ExclusiveMaximum = Number(first)
	case "positive":
		s.ExclusiveMinimum = new(0.0)
	case "negative":
		s.ExclusiveMaximum = new(0.0)
	case "nonnegative":
		s.Minimum = new(0.0)
	case "nonpositive":
		s.Maximum = new(0.0)
	}
	return s
}

func (s schema) sized(method string, c *replay.Call) schema {
	first := c.Arg(0, "")
	switch text, known := Constant(first).(string); {
	case method == "min" && s.Format != "date":
		s.MinLength = Length(first)
	case method == "max" && s.Format != "date":
		s.MaxLength = Length(first)
	case method == "length":
		s.MinLength, s.MaxLength = Length(first), Length(first)
	case method == "nonempty":
		s.MinLength = new(1)
	case method == "regex":
		s.Pattern = pattern(c)
	case method == "startsWith" && known:
		s.Pattern = "^" + regexp.QuoteMeta(text) + ".*"
	case method == "endsWith" && known:
		s.Pattern = ".*" + regexp.QuoteMeta(text) + "$"
	case method == "includes" && known:
		s.Pattern = ".*" + regexp.QuoteMeta(text) + ".*"
	default:
		return s.formatted(method)
	}
	return s
}

// pattern returns the regular expression that a call is given, without its slashes and flags.
func pattern(c *replay.Call) string {
	source, site := c.Site()
	source, id := c.Written(source, source.Facts.Argument(site, 0, ""))
	if x := &source.Facts.Exprs[id]; x.Kind == facts.Opaque && x.A != 0 {
		text := source.Facts.Name(facts.NameID(x.A))
		return text[1:max(strings.LastIndexByte(text, '/'), 1)]
	}
	return ""
}

func (s schema) formatted(name string) schema {
	if format, ok := formats[name]; ok {
		s.Format, s.Example = format.Format, format.Example
	}
	return s
}

func (s schema) listed() schema {
	return schema{Schema: endpoint.Schema{Type: endpoint.Array, Items: &s.Schema}}
}

// derived returns an object whose fields may be changed.
func (s schema) derived() schema {
	s.Name, s.Decl, s.Fields = "", 0, slices.Clone(s.Fields)
	return s
}

func (s schema) extended(shape replay.Value) schema {
	s = s.derived()
	for _, pair := range replay.Pairs(shape) {
		entry := replay.Items(pair)
		if name, known := entry[0].(string); known {
			member := from(entry[1])
			s.Add(endpoint.Field{Name: name, Required: !member.optional, Schema: member.Schema})
		}
	}
	return s
}

func (s schema) merged(other schema) schema {
	s = s.derived()
	for _, field := range other.Fields {
		s.Add(field)
	}
	return s
}

func (s schema) masked(method string, mask replay.Value, c *replay.Call) schema {
	named := func(field endpoint.Field) bool { return mask == replay.None || c.Option(mask, field.Name) == true }
	if s = s.derived(); method == "pick" || method == "omit" {
		s.Fields = slices.DeleteFunc(s.Fields, func(field endpoint.Field) bool { return named(field) == (method == "omit") })
		return s
	}
	for i, field := range s.Fields {
		if named(field) {
			s.Fields[i].Required = method == "required"
		}
	}
	return s
}
