package describe

import (
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// maxSteps bounds the schemas that one route is read for. Past it they are unknown.
const maxSteps = 5_000

// Unknown is the schema of what the code does not describe.
var Unknown = endpoint.Schema{Type: endpoint.Unknown}

// Declared returns what a library's rules make of an annotation or of a schema's expression, or nil.
func (r *Reader) Declared(source *graph.Source, id facts.ExprID) *endpoint.Schema {
	if r.steps++; id == 0 || r.steps > maxSteps {
		return nil
	}
	for _, rule := range r.rules {
		if rule.Schema != nil {
			if schema := rule.Schema(r, source, id); schema != nil {
				return schema
			}
		}
	}
	return nil
}

// Annotated returns the schema of the values under an annotation.
func (r *Reader) Annotated(source *graph.Source, id facts.ExprID) endpoint.Schema {
	if schema := r.Declared(source, id); schema != nil {
		return *schema
	}
	return r.Of(r.Annotation(source, id))
}

// Value returns the schema of what an expression holds. That of a literal has its keys.
func (r *Reader) Value(source *graph.Source, id facts.ExprID) endpoint.Schema {
	source, written := r.Written(source, id)
	f := source.Facts
	if x := &f.Exprs[written]; x.Kind == facts.Dict && r.steps < maxSteps {
		object := endpoint.Schema{Type: endpoint.Object}
		for _, part := range f.Parts(x) {
			if pair := &f.Exprs[part]; pair.Kind == facts.Pair && f.Literal(facts.ExprID(pair.A)) != "" {
				r.steps++
				object.Add(endpoint.Field{Name: f.Literal(facts.ExprID(pair.A)), Required: true, Schema: r.Value(source, pair.Operand()), Evidence: endpoint.Observed})
			} else {
				object.Open = true
			}
		}
		return object
	}
	return r.Of(r.Eval(source, written))
}

func (r *Reader) read(v *link.Value) (schema endpoint.Schema) {
	if r.steps++; v == nil || r.steps > maxSteps {
		return Unknown
	}
	if v.Is(link.Instance) || v.Is(link.Foreign) {
		if slices.Contains(r.open, v.Symbol) && v.Is(link.Instance) {
			r.cuts++
			return endpoint.Schema{Type: endpoint.Object, Name: v.Symbol.Name(), Decl: v.Symbol.Key()}
		}
		r.open = append(r.open, v.Symbol)
		defer func() { r.open = r.open[:len(r.open)-1] }()
		for _, rule := range r.rules {
			if rule.Class != nil {
				if schema := rule.Class(r, v); schema != nil {
					return *schema
				}
			}
		}
	}
	switch v = r.Container(v); v.Kind {
	case link.Union:
		// Of several types the first is shown, as any will do for a request.
		i := slices.IndexFunc(v.Args, func(a *link.Value) bool { return !a.Is(link.Nothing) })
		schema = r.Of(v.Args[i])
		schema.Nullable = slices.ContainsFunc(v.Args, func(a *link.Value) bool { return a.Is(link.Nothing) })
		schema.Open = schema.Open || slices.ContainsFunc(v.Args[i+1:], func(a *link.Value) bool { return !a.Is(link.Nothing) })
		return schema
	case link.Awaitable, link.TypeVar:
		return r.Of(v.Of)
	case link.Collection, link.Tuple:
		return endpoint.Schema{Type: endpoint.Array, Items: new(r.Of(r.Element(v)))}
	case link.Mapping:
		return endpoint.Schema{Type: endpoint.Object}
	case link.Instance:
		return r.Object(v)
	case link.Foreign:
		_, name := v.Origin()
		if scalar, ok := scalars[strings.ToLower(strings.TrimRight(name, "0123456789"))]; ok {
			return scalar
		}
	}
	return Unknown
}

// scalars goes by the last name of a class, which the languages and their libraries agree on.
var scalars = map[string]endpoint.Schema{
	"str": {Type: endpoint.String}, "string": {Type: endpoint.String}, "bytes": {Type: endpoint.String},
	"int": {Type: endpoint.Integer}, "uint": {Type: endpoint.Integer}, "bigint": {Type: endpoint.Integer},
	"float": {Type: endpoint.Number}, "number": {Type: endpoint.Number}, "decimal": {Type: endpoint.Number},
	"bool": {Type: endpoint.Boolean}, "boolean": {Type: endpoint.Boolean},
	"uuid":     {Type: endpoint.String, Format: "uuid"},
	"date":     {Type: endpoint.String, Format: "date"},
	"datetime": {Type: endpoint.String, Format: "date-time"},
}

// Object returns the schema of an instance by its fields, whatever the rules for its class say.
func (r *Reader) Object(instance *link.Value) endpoint.Schema {
	object := endpoint.Schema{Type: endpoint.Object, Name: instance.Symbol.Name(), Decl: instance.Symbol.Key()}
	if form := instance.Symbol.Decl().Form; form == facts.Enum {
		return r.Enum(instance)
	} else if form == facts.Record || form == facts.Literal {
		f := instance.Symbol.Source.Facts
		bindings := slices.Clone(f.BindingsOf(instance.Symbol.Index))
		slices.SortFunc(bindings, func(a, b facts.Binding) int { return int(a.Def - b.Def) })
		for _, b := range bindings {
			object.Add(endpoint.Field{Name: f.Name(b.Name), Required: true, Schema: r.Of(r.Member(instance, f.Name(b.Name)).Value), Evidence: endpoint.Observed})
		}
		object.Open = instance.Symbol.Decl().Bases != 0 // what is spread in it
		return object
	}
	for _, decl := range r.Fields(instance) {
		if field, shown := r.Field(instance, decl); shown {
			object.Add(field)
		}
	}
	return object
}

// Field returns one of an instance, and whether it is part of the instance's schema.
func (r *Reader) Field(instance *link.Value, decl graph.Symbol) (endpoint.Field, bool) {
	field := endpoint.Field{Name: decl.Name(), Required: decl.Decl().Flags&facts.Optional == 0 && decl.Source.Facts.Assigned(decl.Index) == 0, Decl: decl.Key()}
	if decl.Parent().Decl().Form == facts.Interface {
		field.Evidence = endpoint.Observed
	}
	if declared := r.Declared(decl.Source, decl.Decl().Type); declared != nil {
		field.Schema = *declared
	} else {
		field.Schema = r.Of(r.Member(instance, decl.Name()).Value)
	}
	refuses := func(rule Rules) bool { return rule.Field != nil && !rule.Field(r, instance, decl, &field) }
	shown := decl.Decl().Flags&facts.Static == 0 && !slices.ContainsFunc(r.rules, refuses)
	return field, shown
}

// Enum returns the schema of a class whose fields are its values.
func (r *Reader) Enum(class *link.Value) endpoint.Schema {
	var values []any
	var previous any = -1.0
	for _, member := range r.Fields(class) {
		written := member.Source.Facts.Assigned(member.Index)
		value := r.Constant(member.Source, written)
		if written == 0 && class.Symbol.Decl().Form == facts.Enum {
			value = implied(member, previous)
		}
		if previous = value; value != nil {
			values = append(values, value)
		}
	}
	schema := OneOf(values)
	schema.Name, schema.Decl = class.Symbol.Name(), class.Symbol.Key()
	return schema
}

// implied returns the value of a member that is given none: its name if its
// language gives it a type, and otherwise the next number.
func implied(member graph.Symbol, previous any) any {
	if member.Decl().Type != 0 {
		return member.Name()
	}
	if last, known := previous.(float64); known {
		return last + 1
	}
	return nil
}

// OneOf returns the schema of some constants.
func OneOf(values []any) endpoint.Schema {
	schema := endpoint.Schema{Type: endpoint.Unknown, Enum: values}
	if len(values) > 0 {
		switch values[0].(type) {
		case string:
			schema.Type = endpoint.String
		case float64:
			schema.Type = endpoint.Number
		case bool:
			schema.Type = endpoint.Boolean
		}
	}
	return schema
}

// Constant returns the string, float64 or bool that an expression is, or nil.
func (r *Reader) Constant(source *graph.Source, id facts.ExprID) any {
	v := r.Constants.At(source, id)
	text := replay.Text(v)
	switch v.(type) {
	case bool:
		return v
	case string:
		if !strings.Contains(text, replay.Hole) {
			return v
		}
	default:
		if number, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64); err == nil {
			return number
		}
	}
	return nil
}

// Text returns the string that an expression is, or "".
func (r *Reader) Text(source *graph.Source, id facts.ExprID) string {
	text, _ := r.Constant(source, id).(string)
	return text
}

// Number returns the number that an expression is, or nil.
func (r *Reader) Number(source *graph.Source, id facts.ExprID) *float64 {
	if number, ok := r.Constant(source, id).(float64); ok {
		return &number
	}
	return nil
}

// Length is Number for a whole one.
func (r *Reader) Length(source *graph.Source, id facts.ExprID) *int {
	if number := r.Number(source, id); number != nil {
		return new(int(*number))
	}
	return nil
}
