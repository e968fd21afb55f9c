package classvalidator

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

var mappers = lang.Words("PartialType OmitType PickType IntersectionType")

// mapped is the first base of a mapped class. It hides the constructors of those that give it fields.
var mapped = &link.Value{Kind: link.External, Text: "@nestjs/mapped-types.MappedType"}

func mapperOf(v *link.Value) string {
	if library, name := v.Origin(); mappers[name] && strings.HasPrefix(library, "@nestjs/") {
		return name
	}
	return ""
}

// mappedBase makes bases of the classes that a mapper is given. The linker does not leave out fields.
func mappedBase(c link.Call) *link.Value {
	if mapperOf(c.Callee) == "" {
		return nil
	}
	bases := []*link.Value{mapped}
	for position := 0; position == 0 || position < len(c.Args()) && mapperOf(c.Callee) == "IntersectionType"; position++ {
		if given := c.Value(position, ""); given.Is(link.Tuple) && given.Arg(0) == mapped {
			bases = append(bases, given.Args[1:]...)
		} else {
			bases = append(bases, given)
		}
	}
	return link.TupleOf(bases...)
}

func isMapped(base *link.Value) bool { return base.Is(link.Foreign) && base.Text == mapped.Text }

func supplies(base *link.Value, name string) (supplies, known bool) {
	return name == "constructor", isMapped(base)
}

func describeMapped(r *describe.Reader, instance *link.Value) *endpoint.Schema {
	if !slices.ContainsFunc(r.Lineage(instance), isMapped) {
		return nil
	}
	class := instance.Symbol
	object := &endpoint.Schema{Type: endpoint.Object, Name: class.Name(), Decl: class.Key()}
	for _, base := range class.Source.Facts.List(class.Decl().Bases) {
		if class.Source.Facts.Exprs[base].Kind != facts.Keyword {
			object.Fields = append(object.Fields, fieldsOf(r, class.Source, facts.ExprID(base))...)
		}
	}
	for _, decl := range r.Fields(instance) {
		if decl.Parent() == class {
			if field, shown := r.Field(instance, decl); shown {
				object.Add(field)
			}
		}
	}
	return object
}

// fieldsOf returns those of a class, or of what a mapper makes of some.
func fieldsOf(r *describe.Reader, source *graph.Source, id facts.ExprID) []endpoint.Field {
	source, id = r.Written(source, id)
	f, mapper := source.Facts, mapperOf(r.DecoratorHead(source, id))
	if mapper == "" || f.Exprs[id].Kind != facts.Call || r.Eval(source, id).Arg(1) == nil {
		return slices.Clone(r.Of(r.Annotation(source, id)).Fields)
	}
	object := endpoint.Schema{Fields: fieldsOf(r, source, f.Argument(id, 0, ""))}
	switch mapper {
	case "PartialType":
		for i := range object.Fields {
			object.Fields[i].Required = false
		}
	case "IntersectionType":
		for _, more := range f.Parts(&f.Exprs[id])[1:] {
			for _, field := range fieldsOf(r, source, facts.ExprID(more)) {
				object.Add(field)
			}
		}
	default:
		keys := replay.Items(r.Constants.At(source, f.Argument(id, 1, "")))
		return slices.DeleteFunc(object.Fields, func(field endpoint.Field) bool {
			return slices.Contains(keys, replay.Value(field.Name)) == (mapper == "OmitType")
		})
	}
	return object.Fields
}

// linkKeys links the names that are picked or left out to their fields.
func linkKeys(l *link.FileLinker, c link.Call) {
	if mapper := mapperOf(c.Callee); mapper != "OmitType" && mapper != "PickType" {
		return
	}
	f, class := l.Source.Facts, c.Value(0, "")
	if class.Is(link.Tuple) && len(class.Args) == 2 {
		class = class.Args[1]
	}
	if keys := &f.Exprs[c.Arg(1, "")]; class.Is(link.Class) && (keys.Kind == facts.Tuple || keys.Kind == facts.List) {
		for _, key := range f.Parts(keys) {
			if f.Exprs[key].Kind == facts.String {
				l.UseMember(l.AsType(class), facts.ExprID(key), graph.References, true)
			}
		}
	}
}
