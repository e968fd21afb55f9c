package structtags

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/graph"
)

// rulesOf returns those that Gin's validator reads, and those that one of the application's does.
func rulesOf(field graph.Symbol) []string {
	return strings.FieldsFunc(Get(field, "binding")+","+Get(field, "validate"), func(r rune) bool { return r == ',' })
}

func isValidated(field graph.Symbol) bool { return len(rulesOf(field)) > 0 }

var (
	formats = map[string]string{
		"email": "email", "url": "uri", "uri": "uri", "http_url": "uri", "uuid": "uuid", "uuid4": "uuid", "ip": "ipv4", "ipv4": "ipv4",
		"datetime=2006-01-02": "date", "datetime=15:04:05": "time", "datetime=2006-01-02T15:04:05Z07:00": "date-time",
	}
	patterns = map[string]string{
		"alpha": `^[a-zA-Z]+$`, "alphanum": `^[a-zA-Z0-9]+$`, "number": `^[0-9]+$`, "numeric": `^[-+]?[0-9]+(\.[0-9]+)?$`,
		"hexadecimal": `^[0-9a-fA-F]+$`, "hexcolor": `^#[0-9a-fA-F]{6}$`, "uppercase": `^[^a-z]+$`, "lowercase": `^[^A-Z]+$`,
		"e164": `^\+[1-9][0-9]{7,14}$`,
	}
)

// constrain applies a field's rules. It is required if they say so, or if they refuse its zero value.
// Validated says that the fields within it have rules too.
func constrain(field *endpoint.Field, decl graph.Symbol, options []string, validated bool) {
	schema, optional := &field.Schema, false
	for _, option := range options {
		if text, ok := strings.CutPrefix(option, "default="); ok {
			schema.Default, optional = valueOf(schema, text), true
		}
	}
	for _, rule := range rulesOf(decl) {
		own, refusesZero := schema == &field.Schema, false
		switch rule, _, _ = strings.Cut(strings.TrimSpace(rule), "|"); rule {
		case "omitempty", "omitnil", "omitzero":
			optional = optional || own
		case "required", "exists", "notblank":
			refusesZero = true
		case "dive":
			if schema = schema.Items; schema == nil {
				return
			}
		default:
			refusesZero = apply(schema, rule)
		}
		field.Required = field.Required || own && refusesZero && !optional
	}
	// The fields of a struct are checked whether it is sent or not.
	for _, inner := range field.Schema.Fields {
		field.Required = field.Required || inner.Required && !optional && !isPointer(decl) && validated
	}
}

// apply reports whether the zero value breaks the rule.
func apply(s *endpoint.Schema, rule string) bool {
	name, argument, _ := strings.Cut(rule, "=")
	switch {
	case s.Type == endpoint.String && formats[rule] != "":
		s.Format = formats[rule]
		return true
	case s.Type == endpoint.String && patterns[rule] != "":
		s.Pattern = patterns[rule]
		return true
	case name == "oneof", name == "eq" && s.Type != endpoint.Array:
		refusesZero := true
		for _, option := range choice.FindAllString(argument, -1) {
			s.Enum, refusesZero = append(s.Enum, valueOf(s, strings.Trim(option, "'"))), refusesZero && option != "0" && option != "false"
		}
		return refusesZero
	}
	bound, err := strconv.ParseFloat(argument, 64)
	if err != nil {
		return false
	}
	if s.Type == endpoint.String || s.Type == endpoint.Array {
		return limitLength(s, name, int(bound))
	}
	return limit(s, name, bound)
}

var choice = regexp.MustCompile(`'[^']*'|\S+`)

func limitLength(s *endpoint.Schema, rule string, bound int) bool {
	switch rule {
	case "min", "gte":
		s.MinLength = &bound
	case "gt":
		s.MinLength = new(bound + 1)
	case "max", "lte":
		s.MaxLength = &bound
	case "lt":
		s.MaxLength = new(bound - 1)
	case "len", "eq":
		s.MinLength, s.MaxLength = &bound, &bound
	}
	return s.MinLength != nil && *s.MinLength > 0
}

func limit(s *endpoint.Schema, rule string, bound float64) bool {
	switch rule {
	case "min", "gte":
		s.Minimum = &bound
		return bound > 0
	case "gt":
		s.ExclusiveMinimum = &bound
		return bound >= 0
	case "max", "lte":
		s.Maximum = &bound
		return bound < 0
	case "lt":
		s.ExclusiveMaximum = &bound
		return bound <= 0
	}
	return false
}

// valueOf reads a text as the schema's type.
func valueOf(s *endpoint.Schema, text string) any {
	if number, err := strconv.ParseFloat(text, 64); err == nil && (s.Type == endpoint.Integer || s.Type == endpoint.Number) {
		return number
	} else if s.Type == endpoint.Boolean {
		return text == "true"
	}
	return text
}
