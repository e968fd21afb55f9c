package gorm

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/framework/structtags"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// linkDecl stores a struct whose declaration shows it to be a model.
// hooks run with each operation on their model.
var hooks = lang.Words("BeforeSave BeforeCreate BeforeUpdate BeforeDelete AfterSave AfterCreate AfterUpdate AfterDelete AfterFind")

func linkDecl(l *link.FileLinker, s graph.Symbol) {
	f, d := l.Source.Facts, s.Decl()
	if hooks[s.Name()] && d.Receiver != 0 && len(s.Params()) == 1 {
		l.Role(s, graph.Entry, "")
		if model := receiverOf(l, s); model.Is(link.Instance) && model.Symbol.Source == l.Source {
			l.PartOf(model.Symbol, s)
		}
	}
	var v *link.Value
	switch {
	case d.Kind == facts.Method && d.Receiver != 0 && s.Name() == "TableName":
		v = receiverOf(l, s)
	case d.Kind == facts.Class && d.Parent == facts.Module && slices.ContainsFunc(f.BindingsOf(s.Index), func(b facts.Binding) bool {
		return b.Decl != 0 && showsModel(l.Evaluator, l.Source.Symbol(b.Decl))
	}):
		v = l.AsType(l.Declared(s))
	}
	if structOf(l.Evaluator, v) == nil || isForAnotherLibrary(l.Evaluator, v) {
		return
	}
	m := readModel(l.Evaluator, v)
	if d.Kind == facts.Class {
		linkKeys(l, m)
	}
	if m.isDeclared(l.Evaluator) {
		store(l, m)
	}
}

// receiverOf returns what a method runs on. Its type is the first thing that the method names.
func receiverOf(l *link.FileLinker, method graph.Symbol) *link.Value {
	first, _ := l.Source.Facts.ExprsOf(method.Decl().Stmt)
	return l.Annotation(l.Source, first)
}

// showsModel reports whether a field has a tag for GORM, or is gorm.Model.
func showsModel(e *link.Evaluator, field graph.Symbol) bool {
	return strings.Contains(field.Source.Facts.Literal(structtags.Site(field)), "gorm:") ||
		field.Name() == "Model" && nameOf(e.Eval(field.Source, field.Decl().Type)) == "Model"
}

// isForAnotherLibrary reports whether a struct has only the tags of one that also asks for TableName.
func isForAnotherLibrary(e *link.Evaluator, v *link.Value) bool {
	fields := e.Fields(v)
	return !slices.ContainsFunc(fields, func(field graph.Symbol) bool { return showsModel(e, field) }) &&
		slices.ContainsFunc(fields, func(field graph.Symbol) bool {
			return slices.ContainsFunc([]string{"xorm", "orm", "bun", "pg", "db"}, func(key string) bool { return structtags.Get(field, key) != "" })
		})
}

// isDeclared reports whether linkDecl stores a model. Tags alone may be those of a mixin, or of a query's result.
func (m *model) isDeclared(e *link.Evaluator) bool {
	class := m.value.Symbol
	if method := e.Member(m.value, "TableName").Decl; method.Exists() && method.Source.Facts.Name(method.Decl().Receiver) == class.Name() {
		return !isForAnotherLibrary(e, m.value)
	}
	return slices.ContainsFunc(e.Fields(m.value), func(field graph.Symbol) bool { return field.Parent() == class && showsModel(e, field) }) &&
		slices.ContainsFunc(m.columns, func(c column) bool { return c.primary }) && len(e.Tagged(link.EmbedTag(class.Name()))) == 0
}

// store says what a model and its fields stand for, and which columns of other models point to it.
func store(l *link.FileLinker, m *model) {
	if l.Source.Kind != graph.Code || m.value.Symbol.Decl().Parent != facts.Module {
		return // tests and migrations have their own copies
	}
	refers := map[*column]graph.Key{}
	for _, a := range m.associations {
		target := readModel(l.Evaluator, a.target)
		if key, holder := m.foreignKey(a, target); holder == m {
			refers[key] = a.target.Symbol.Key()
		} else if key != nil {
			storeColumn(l, target, key, m.value.Symbol.Key())
		}
	}
	l.Store(graph.Store{Table: m.table, Decl: m.value.Symbol.Key()})
	for i := range m.columns {
		storeColumn(l, m, &m.columns[i], refers[&m.columns[i]])
	}
}

func storeColumn(l *link.FileLinker, m *model, c *column, refers graph.Key) {
	l.Store(graph.Store{Table: m.table, Column: c.name, Decl: c.decl.Key(), Refers: refers, Primary: c.primary})
}

// linkKeys links the fields that the tags of associations name, which may be those of either model.
func linkKeys(l *link.FileLinker, m *model) {
	for _, a := range m.associations {
		if a.decl.Parent() != m.value.Symbol {
			continue
		}
		site, target := structtags.Site(a.decl), readModel(l.Evaluator, a.target)
		// The key is most likely in the model that the rows belong to, and what it references in the other.
		holders := []*model{m, target}
		if a.many && !a.settings.has("many2many") {
			slices.Reverse(holders)
		}
		if key, _ := m.foreignKey(a, target); key == nil && a.isByConvention() {
			// The key goes by a name that is written nowhere, and is noticed only when it is lost.
			l.UseWord(target.value, link.Word{Name: m.value.Symbol.Name() + "ID", Site: a.decl.Decl().Type}, graph.References, false)
			if !a.many {
				l.UseWord(m.value, link.Word{Name: a.decl.Name() + "ID", Site: a.decl.Decl().Type}, graph.References, false)
			}
		}
		for _, setting := range []string{"foreignkey", "references"} {
			offset := strings.Index(l.Source.Facts.Literal(site), ":"+a.settings[setting]) + 1
			for name := range strings.SplitSeq(a.settings[setting], ",") {
				linkKey(l, link.WordIn(site, offset, name), holders, a.many)
				offset += len(name) + 1
			}
			slices.Reverse(holders)
		}
	}
}

// linkKey does not prove a failure: GORM's first version ignores a key that it cannot find, and its second guesses on.
func linkKey(l *link.FileLinker, w link.Word, holders []*model, onlyFirst bool) {
	if onlyFirst {
		holders = holders[:1]
	}
	if i := slices.IndexFunc(holders, func(m *model) bool { return m.column(w.Name) != nil }); i >= 0 {
		holders = holders[i : i+1]
	}
	for _, m := range holders {
		if isFieldName(w.Name) {
			l.UseWord(m.value, w, graph.References, false)
		}
	}
}
