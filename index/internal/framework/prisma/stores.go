package prisma

import (
	"cmp"
	"strings"

	schema "github.com/faultline/faultline/index/internal/lang/prisma"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// storeModels says which tables and columns the models of a schema's file stand for.
func storeModels(l *link.FileLinker) {
	f := l.Source.Facts
	for _, b := range f.BindingsOf(facts.Module) {
		if strings.HasPrefix(f.Name(b.Name), schema.Delegate("")) {
			storeModel(l, l.Source.Symbol(b.Decl))
		}
	}
}

func storeModel(l *link.FileLinker, model graph.Symbol) {
	f, row, table := l.Source.Facts, &link.Value{Kind: link.Instance, Symbol: model}, storedName(model)
	l.Store(graph.Store{Table: table, Decl: model.Key()})

	primary, refers := map[string]bool{}, map[string]graph.Key{}
	var columns []graph.Symbol
	for _, field := range l.Fields(row) {
		id := schema.Attribute(f, field.Index, "@id")
		target := itemOf(l.Member(row, field.Name()).Value)
		if isModel(target) {
			for _, key := range listed(f, id, 0) {
				primary[key] = true
			}
			for _, key := range listed(f, schema.Attribute(f, field.Index, "@relation"), -1) {
				refers[key] = target.Symbol.Key()
			}
			continue
		}
		columns = append(columns, field)
		primary[field.Name()] = primary[field.Name()] || id != 0
	}
	for _, key := range listed(f, schema.Attribute(f, model.Index, "@id"), 0) {
		primary[key] = true
	}
	for _, column := range columns {
		l.Store(graph.Store{Table: table, Column: storedName(column), Decl: column.Key(), Primary: primary[column.Name()], Refers: refers[column.Name()]})
	}
}

// listed returns the fields that an attribute lists, at a position or by that label.
func listed(f *facts.File, attribute facts.ExprID, position int) (fields []string) {
	if attribute == 0 {
		return nil
	}
	if list := &f.Exprs[f.Argument(attribute, position, "fields")]; list.Kind == facts.List {
		for _, id := range f.Parts(list) {
			fields = append(fields, f.Name(f.NameOf(facts.ExprID(id))))
		}
	}
	return fields
}

func storedName(s graph.Symbol) string {
	f := s.Source.Facts
	return cmp.Or(f.Literal(f.Argument(schema.Attribute(f, s.Index, "@map"), 0, "name")), s.Name())
}
