package dossier

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/faultline/faultline/internal/endpoint"
)

// Outline writes a schema on one line, such as {name: string, tags?: [string]}.
// Objects deeper than depth go by their names.
func Outline(s *endpoint.Schema, depth int) string {
	var outline string
	switch {
	case s == nil:
		return string(endpoint.Unknown)
	case len(s.Enum) > 0:
		values := make([]string, len(s.Enum))
		for i, value := range s.Enum {
			values[i] = encode(value)
		}
		outline = strings.Join(values, "|")
	case s.Type == endpoint.Array:
		outline = "[" + Outline(s.Items, depth) + "]"
	case s.Type == endpoint.Object && (depth == 0 || len(s.Fields) == 0):
		outline = cmp.Or(s.Name, string(s.Type))
	case s.Type == endpoint.Object:
		fields := make([]string, len(s.Fields))
		for i, field := range s.Fields {
			fields[i] = OutlineField(field, depth-1)
		}
		outline = "{" + strings.Join(fields, ", ") + "}"
	default:
		outline = cmp.Or(s.Format, string(s.Type))
	}
	if s.Nullable {
		outline += "|null"
	}
	return outline
}

// OutlineField is Outline with a name before it, and "?" after one that is optional.
func OutlineField(f endpoint.Field, depth int) string {
	if !f.Required {
		f.Name += "?"
	}
	return f.Name + ": " + Outline(&f.Schema, depth)
}

// Limits describes the bounds of a schema itself, or is empty.
func Limits(s *endpoint.Schema) string {
	var limits []string
	bound := func(format string, value any, set bool) {
		if set {
			limits = append(limits, fmt.Sprintf(format, encode(value)))
		}
	}
	bound("at least %s long", s.MinLength, s.MinLength != nil)
	bound("at most %s long", s.MaxLength, s.MaxLength != nil)
	bound("from %s", s.Minimum, s.Minimum != nil)
	bound("over %s", s.ExclusiveMinimum, s.ExclusiveMinimum != nil)
	bound("up to %s", s.Maximum, s.Maximum != nil)
	bound("under %s", s.ExclusiveMaximum, s.ExclusiveMaximum != nil)
	bound("matching %s", s.Pattern, s.Pattern != "")
	bound("by default %s", s.Default, s.Default != nil)
	return strings.Join(limits, ", ")
}

// Credential describes what a route asks for.
func Credential(s endpoint.Security) string {
	text := strings.TrimSuffix(fmt.Sprintf("%s %s: %s", s.In, s.Name, s.Scheme), ": ")
	if s.Optional {
		text += " (optional)"
	}
	return text
}

// Takes outlines all of a request, a part on each line.
func Takes(c *endpoint.Contract, depth int) (parts []string) {
	for _, s := range c.Security {
		parts = append(parts, Credential(s))
	}
	for _, p := range c.Parameters {
		parts = append(parts, string(p.In)+" "+OutlineField(p.Field, depth))
	}
	if c.Body != nil {
		kind := map[endpoint.Encoding]string{endpoint.JSON: "body", endpoint.Form: "form", endpoint.Multipart: "multipart"}[c.Encoding]
		parts = append(parts, kind+" "+Outline(c.Body, depth))
	}
	return parts
}
