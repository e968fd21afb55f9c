package classvalidator

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
)

var (
	types = map[string]endpoint.Type{
		"IsString": endpoint.String, "IsInt": endpoint.Integer, "IsNumber": endpoint.Number, "IsBoolean": endpoint.Boolean,
		"IsArray": endpoint.Array, "IsObject": endpoint.Object,
	}
	formats = map[string]string{
		"IsEmail": "email", "IsUUID": "uuid", "IsUrl": "uri", "IsIP": "ipv4", "IsDecimal": "decimal",
		"IsDate": "date-time", "IsDateString": "date-time", "IsISO8601": "date-time", "IsRFC3339": "date-time",
	}
	patterns = map[string]string{
		"IsAlpha": "^[A-Za-z]+$", "IsAlphanumeric": "^[A-Za-z0-9]+$", "IsNumberString": `^[+-]?([0-9]*\.)?[0-9]+$`,
		"IsMongoId": "^[0-9a-fA-F]{24}$", "IsHexadecimal": "^[0-9a-fA-F]+$", "IsUppercase": "^[^a-z]+$", "IsLowercase": "^[^A-Z]+$",
	}
	examples = map[string]string{
		"IsPhoneNumber": "+12025550123", "IsMobilePhone": "+12025550123", "IsStrongPassword": "Example-passw0rd",
		"IsBooleanString": "true", "IsJSON": "{}", "IsHexColor": "#336699", "IsBase64": "ZXhhbXBsZQ==", "IsFQDN": "example.com",
		"IsMilitaryTime": "12:00", "IsTimeZone": "UTC", "IsLocale": "en", "IsSemVer": "1.0.0", "IsPort": "8080",
		"IsISO31661Alpha2": "US", "IsISO4217CurrencyCode": "USD", "IsLatitude": "1", "IsLongitude": "1",
	}
)

// constrain adds what one validator asks of a value.
func constrain(r *describe.Reader, d decorator, s *endpoint.Schema) {
	first := d.Arg(0, "")
	switch d.name {
	case "Min":
		s.Minimum = r.Number(d.Source, first)
	case "Max":
		s.Maximum = r.Number(d.Source, first)
	case "IsPositive":
		s.ExclusiveMinimum = new(0.0)
	case "IsNegative":
		s.ExclusiveMaximum = new(0.0)
	case "Length":
		s.MinLength, s.MaxLength = r.Length(d.Source, first), r.Length(d.Source, d.Arg(1, ""))
	case "MinLength", "ArrayMinSize":
		s.MinLength = r.Length(d.Source, first)
	case "MaxLength", "ArrayMaxSize":
		s.MaxLength = r.Length(d.Source, first)
	case "ArrayNotEmpty", "IsNotEmpty":
		if s.Type == endpoint.String || d.name == "ArrayNotEmpty" {
			s.MinLength = cmp.Or(s.MinLength, new(1))
		}
	case "Contains":
		s.Pattern = regexp.QuoteMeta(r.Text(d.Source, first))
	case "Matches":
		s.Pattern = patternOf(r, d)
	case "Equals", "IsIn", "IsEnum":
		if allowed := choices(r, d); len(allowed.Enum) > 0 {
			s.Type, s.Enum = allowed.Type, allowed.Enum
		}
	default:
		classify(d.name, s)
	}
}

// classify applies a validator that needs no argument.
func classify(name string, s *endpoint.Schema) {
	switch kind := types[name]; {
	case kind == endpoint.Array && s.Items == nil:
		*s = endpoint.Schema{Type: kind, Items: &endpoint.Schema{Type: endpoint.Unknown}}
	case kind != "" && s.Type != endpoint.Array && (kind != endpoint.Number || s.Type != endpoint.Integer):
		s.Type = kind
	case formats[name] != "":
		s.Type, s.Format = endpoint.String, formats[name]
	case patterns[name] != "":
		s.Type, s.Pattern = endpoint.String, patterns[name]
	case examples[name] != "" && s.Type != endpoint.Number:
		s.Type, s.Example = endpoint.String, examples[name]
	}
}

func patternOf(r *describe.Reader, d decorator) string {
	source, id := r.Written(d.Source, d.Arg(0, ""))
	if x := &source.Facts.Exprs[id]; x.Kind == facts.Opaque && x.A != 0 {
		literal := source.Facts.Name(facts.NameID(x.A))
		return literal[1:max(1, strings.LastIndexByte(literal, '/'))]
	}
	return r.Text(source, id)
}

// choices returns the values of a constant, a list or an enumeration.
func choices(r *describe.Reader, d decorator) endpoint.Schema {
	if class := d.Value(0, ""); class.Is(link.Class) {
		return r.Enum(class)
	}
	source, id := r.Written(d.Source, d.Arg(0, ""))
	items := []int32{int32(id)}
	switch x := &source.Facts.Exprs[id]; x.Kind {
	case facts.List, facts.Tuple:
		items = source.Facts.Parts(x)
	case facts.Object:
		items = nil
		for _, b := range source.Facts.BindingsOf(facts.DeclID(x.A)) {
			items = append(items, int32(source.Facts.Defs[b.Def].Value))
		}
	}
	var values []any
	for _, item := range items {
		if value := r.Constant(source, facts.ExprID(item)); value != nil {
			values = append(values, value)
		}
	}
	return describe.OneOf(values)
}
