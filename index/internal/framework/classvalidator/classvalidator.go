// Package classvalidator reads the classes that describe requests with the decorators
// of class-validator and class-transformer, and those that Nest maps from them.
package classvalidator

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules give fields their constraints, and mapped classes their fields.
var Rules = framework.Rules{
	Link:     link.Library{Call: mappedBase, Supplies: supplies, LinkCall: linkKeys},
	Describe: describe.Rules{Class: describeClass, Field: describeField},
}

func describeClass(r *describe.Reader, instance *link.Value) *endpoint.Schema {
	if instance.Is(link.Foreign) && instance.Text == "globalThis.Date" {
		return &endpoint.Schema{Type: endpoint.String, Format: "date-time"}
	}
	return describeMapped(r, instance)
}

// decorator is a call of one of either library's.
type decorator struct {
	link.Call
	name      string
	validates bool
}

func decoratorsOf(r *describe.Reader, field graph.Symbol) (all []decorator) {
	f := field.Source.Facts
	for _, id := range f.List(field.Decl().Decorators) {
		library, name := r.DecoratorHead(field.Source, facts.ExprID(id)).Origin()
		library, _, _ = strings.Cut(strings.TrimPrefix(library, "@nestjs/"), "/")
		if validates := library == "class-validator"; f.Exprs[id].Kind == facts.Call && (validates || library == "class-transformer") {
			all = append(all, decorator{link.Call{Evaluator: r.Evaluator, Source: field.Source, Site: facts.ExprID(id)}, name, validates})
		}
	}
	return all
}

// option returns the expression of one in the last argument, and where that stands.
func (d decorator) option(key string) (*graph.Source, facts.ExprID) {
	source, options := d.Written(d.Source, d.Arg(len(d.Args())-1, ""))
	return source, source.Facts.Entry(options, key)
}

func (d decorator) has(key string) bool {
	_, id := d.option(key)
	return id != 0
}

func describeField(r *describe.Reader, _ *link.Value, decl graph.Symbol, field *endpoint.Field) bool {
	decorators := decoratorsOf(r, decl)
	if len(decorators) == 0 {
		return true
	}
	field.Schema.Default = r.Constant(decl.Source, decl.Source.Facts.Assigned(decl.Index))
	for _, d := range decorators {
		switch {
		case d.name == "Exclude" && !d.has("toPlainOnly"):
			return false
		case d.name == "Expose" && r.Text(d.option("name")) != "":
			field.Name = r.Text(d.option("name"))
		case d.name == "Type":
			if nested := itemOf(&field.Schema); nested.Type == endpoint.Unknown {
				*nested = r.Of(r.AsType(r.Result(d.Value(0, ""))))
			}
		case d.validates && r.Constant(d.option("each")) == true:
			constrain(r, d, itemOf(&field.Schema))
		case d.validates:
			constrain(r, d, &field.Schema)
		}
	}
	field.Required = isRequired(decl, decorators, field.Required)
	return true
}

// itemOf returns the schema of an array's items, and any other itself.
func itemOf(s *endpoint.Schema) *endpoint.Schema {
	if s.Items != nil {
		return s.Items
	}
	return s
}

// isRequired goes by the validators, to which the type means nothing. One in a group may not be run.
func isRequired(field graph.Symbol, decorators []decorator, byType bool) bool {
	has := func(names ...string) bool {
		return slices.ContainsFunc(decorators, func(d decorator) bool { return slices.Contains(names, d.name) })
	}
	refusesAbsence := func(d decorator) bool {
		return d.validates && !d.has("groups") && d.name != "Allow" && d.name != "ValidateNested" && d.name != "IsNotIn" && d.name != "NotEquals"
	}
	if has("IsOptional", "ValidateIf", "IsEmpty") || field.Source.Facts.Assigned(field.Index) != 0 {
		return false
	}
	return byType || has("IsDefined") || slices.ContainsFunc(decorators, refusesAbsence)
}
