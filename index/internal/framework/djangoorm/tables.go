package djangoorm

import (
	"cmp"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// storeModel says which table a model stands for, and which columns its fields do.
func storeModel(l *link.FileLinker, model *link.Value) {
	e, class := l.Evaluator, model.Symbol
	table := tableOf(e, class)
	if proxy, _ := option(e, class, "proxy"); table == "" || proxy == "True" || isAbstract(e, class) {
		return
	}
	l.Store(graph.Store{Table: table, Decl: class.Key()})

	// A base that has a table keeps its columns, and those of its own bases.
	var parent *link.Value
	elsewhere := map[graph.Symbol]bool{}
	for _, base := range l.Lineage(model)[1:] {
		if base.Is(link.Class) && !elsewhere[base.Symbol] && isModel(e, base) && !isAbstract(e, base.Symbol) {
			parent = cmp.Or(parent, base)
			for _, ancestor := range l.Lineage(base) {
				if ancestor.Is(link.Class) {
					elsewhere[ancestor.Symbol] = true
				}
			}
		}
	}
	keyed := false
	for _, field := range l.Fields(model) {
		if t := traitsOf(valueOf(e, field)); t != nil && !elsewhere[field.Parent()] {
			keyed = storeField(l, table, field, t) || keyed
		}
	}
	switch {
	case keyed:
	case parent != nil:
		column := strings.ToLower(parent.Symbol.Name()) + "_ptr_id"
		l.Store(graph.Store{Table: table, Column: column, Decl: class.Key(), Primary: true, Refers: parent.Symbol.Key()})
	default:
		l.Store(graph.Store{Table: table, Column: "id", Decl: class.Key(), Primary: true})
	}
}

// tableOf returns the name of a model's table, or "" if it cannot be known.
func tableOf(e *link.Evaluator, model graph.Symbol) string {
	if table, given := option(e, model, "db_table"); given {
		return strings.Trim(table[strings.LastIndexByte(table, '.')+1:], `"\`)
	}
	if label := appLabel(e, model); label != "" {
		return label + "_" + strings.ToLower(model.Name())
	}
	return ""
}

func storeField(l *link.FileLinker, table string, field graph.Symbol, t *traits) (primary bool) {
	f := field.Source.Facts
	c := link.Call{Evaluator: l.Evaluator, Source: field.Source, Site: f.Defs[f.Binding(field.Decl().Parent, field.Name()).Def].Value}
	if f.Exprs[c.Site].Kind != facts.Call {
		return false
	}
	store := graph.Store{Table: table, Column: field.Name(), Decl: field.Key()}
	switch t.kind() {
	case virtual:
		return false
	case manyToMany:
		if own := cmp.Or(givenName(c, c.Arg(-1, "db_table")), table+"_"+field.Name()); c.Arg(-1, "through") == 0 && own != computed {
			l.Store(graph.Store{Table: own, Decl: field.Key()})
		}
		return false
	case foreignKey, oneToOne:
		store.Column += "_id"
		if target := t.target(); isBuiltinUser(target) {
			store.Refers = graph.StoreKey("auth_user", "")
		} else if target != nil {
			store.Refers = target.Symbol.Key()
		}
	}
	store.Primary = c.Literal(-1, "primary_key") == "True" || c.Literal(-1, "parent_link") == "True"
	if store.Column = cmp.Or(givenName(c, c.Arg(-1, "db_column")), store.Column); store.Column != computed {
		l.Store(store)
	}
	return store.Primary
}

// linkOptions links the fields that a model's own Meta names, and those that its fields do.
func linkOptions(l *link.FileLinker, model *link.Value) {
	f, q := l.Source.Facts, reading(l, l.AsType(model))
	for _, b := range f.BindingsOf(model.Symbol.Index) {
		switch value := f.Defs[b.Def].Value; f.Name(b.Name) {
		case "USERNAME_FIELD", "EMAIL_FIELD", "REQUIRED_FIELDS":
			q.each(value, query.path)
		case "Meta":
			for _, option := range f.BindingsOf(b.Decl) {
				switch value := f.Defs[option.Def].Value; f.Name(option.Name) {
				case "ordering", "get_latest_by", "order_with_respect_to", "unique_together", "index_together":
					l.Within(l.Source.Symbol(option.Decl), func() { q.field(value) })
				case "indexes", "constraints":
					l.Within(l.Source.Symbol(option.Decl), func() { q.value(value) })
				}
			}
		}
	}
}
