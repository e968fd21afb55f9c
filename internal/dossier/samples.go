package dossier

import (
	"cmp"
	"math"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"github.com/faultline/faultline/internal/endpoint"
)

var sampleFile = File{"example.txt"}

// longestSample bounds what a schema's least length can ask for.
const longestSample = 1000

// sample returns a value that fits a schema, with only the fields that are required.
func sample(name string, s *endpoint.Schema) any {
	switch {
	case s == nil:
		return "example"
	case s.Example != nil:
		return s.Example
	case len(s.Enum) > 0:
		return s.Enum[0]
	}
	switch s.Type {
	case endpoint.Object:
		object := map[string]any{}
		for _, field := range s.Fields {
			if field.Required {
				object[field.Name] = sample(field.Name, &field.Schema)
			}
		}
		return object
	case endpoint.Array:
		items := make([]any, min(max(1, *cmp.Or(s.MinLength, new(0))), *cmp.Or(s.MaxLength, new(longestSample)), longestSample))
		for i := range items {
			items[i] = sample(name, s.Items)
		}
		return items
	case endpoint.Integer, endpoint.Number:
		return sampleNumber(s)
	case endpoint.Boolean:
		return true
	case endpoint.File:
		return sampleFile
	}
	return sampleString(name, s)
}

func sampleNumber(s *endpoint.Schema) float64 {
	low, high := math.Inf(-1), math.Inf(1)
	if s.Minimum != nil {
		low = *s.Minimum
	}
	if s.Maximum != nil {
		high = *s.Maximum
	}
	if s.ExclusiveMinimum != nil {
		low = max(low, math.Nextafter(*s.ExclusiveMinimum, math.Inf(1)))
	}
	if s.ExclusiveMaximum != nil {
		high = min(high, math.Nextafter(*s.ExclusiveMaximum, math.Inf(-1)))
	}
	if math.Ceil(low) > math.Floor(high) {
		return (low + high) / 2
	}
	return min(max(1, math.Ceil(low)), math.Floor(high))
}

var formats = map[string]string{
	"email": "user@example.com", "uri": "https://example.com/", "url": "https://example.com/",
	"uuid": "3f2b8c1e-7d4a-4e6b-9a55-0c1d2e3f4a5b", "decimal": "1.00", "ipv4": "192.0.2.1",
	"date": "2030-01-31", "date-time": "2030-01-31T12:00:00Z", "time": "12:00:00",
}

func isEmail(name string) bool { return strings.HasSuffix(word(name), "email") }

func sampleString(name string, s *endpoint.Schema) string {
	if formatted, ok := formats[s.Format]; ok {
		return formatted
	}
	least, most := min(*cmp.Or(s.MinLength, new(0)), longestSample), max(*cmp.Or(s.MaxLength, new(longestSample)), 0)
	plain := "example"
	switch {
	case isEmail(name):
		plain = formats["email"]
	case isPassword(name):
		plain = "Example-passw0rd"
	case idName.MatchString(name):
		plain = "1"
	}
	plain += strings.Repeat("x", max(0, least-len(plain)))
	plain = plain[:min(len(plain), most)]
	if pattern, err := regexp.Compile(s.Pattern); err == nil && !pattern.MatchString(plain) {
		tree, _ := syntax.Parse(s.Pattern, syntax.Perl)
		for repeats := 0; repeats <= least; repeats++ {
			if plain = matching(tree, repeats); utf8.RuneCountInString(plain) >= max(least, 1) {
				break
			}
		}
		return cmp.Or(plain, matching(tree, 1))
	}
	return plain
}

// matching returns a text that a pattern matches, in which what may repeat does so about this often.
func matching(re *syntax.Regexp, repeats int) string {
	repeat := func(least, most int) string {
		if most < 0 {
			most = longestSample
		}
		once := matching(re.Sub[0], repeats)
		return strings.Repeat(once, min(max(least, repeats), most, longestSample/max(len(once), 1)))
	}
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpCharClass:
		return string(plainRune(re.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCapture, syntax.OpAlternate:
		return matching(re.Sub[0], repeats)
	case syntax.OpConcat:
		var b strings.Builder
		for _, part := range re.Sub {
			b.WriteString(matching(part, repeats))
		}
		return b.String()
	case syntax.OpStar:
		return repeat(0, -1)
	case syntax.OpPlus:
		return repeat(1, -1)
	case syntax.OpRepeat:
		return repeat(re.Min, re.Max)
	}
	return ""
}

// plainRune picks a letter or digit from pairs of bounds, if there is one.
func plainRune(ranges []rune) rune {
	for _, r := range "a1A" {
		for i := 0; i+1 < len(ranges); i += 2 {
			if ranges[i] <= r && r <= ranges[i+1] {
				return r
			}
		}
	}
	return append(ranges, 'a')[0]
}
