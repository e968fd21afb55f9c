package sqlalchemy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/framework/pydantic"
	"github.com/faultline/faultline/index/internal/framework/sql"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// column is one of a table, and the attribute that stands for it.
type column struct {
	attribute graph.Symbol
	name      string
	key       string // by which code knows it in a Table, if not its name
	refers    graph.Key
	primary   bool
}

func (c column) isPrimary() bool { return c.primary }

// linkModel stores the table and columns of a model of this file.
func linkModel(l *link.FileLinker, model *link.Value) {
	t := tableOf(l.Evaluator, model)
	if t.name == "" {
		return
	}
	l.Store(graph.Store{Table: t.name, Decl: model.Symbol.Key()})
	columns, f := columnsOf(l.Evaluator, model, t.parent), l.Source.Facts
	if b := f.Binding(model.Symbol.Index, "__table_args__"); b != nil {
		for _, arg := range f.Items(declaration(l.Evaluator, l.Source.Symbol(b.Decl))) {
			linkConstraint(l, arg, t.name, columns)
		}
	}
	for _, c := range columns {
		store(l, t.name, c)
	}
}

func store(l *link.FileLinker, table string, c column) {
	if c.name != "" {
		l.Store(graph.Store{Table: table, Column: c.name, Decl: c.attribute.Key(), Refers: c.refers, Primary: c.primary})
	}
}

// columnsOf returns those of a model, with those of its mixins but not of the model that it extends.
func columnsOf(e *link.Evaluator, model, parent *link.Value) (columns []column) {
	seen, inherited := map[string]bool{}, e.Lineage(parent)
	for _, class := range e.Lineage(model) {
		if !class.Is(link.Class) || slices.ContainsFunc(inherited, func(v *link.Value) bool { return v.Is(link.Class) && v.Symbol == class.Symbol }) {
			continue
		}
		annotated := e.Inherits(class, isSQLModel)
		for _, b := range e.Read(class.Symbol).BindingsOf(class.Symbol.Index) {
			if s := class.Symbol.Source.Symbol(b.Decl); b.Def != 0 && b.Decl != 0 && !seen[s.Name()] {
				seen[s.Name()] = true
				if c, ok := columnOf(e, s, annotated); ok {
					columns = append(columns, c)
				}
			}
		}
	}
	return columns
}

// columnOf returns the column that a member declares. In SQLModel, any annotation does.
func columnOf(e *link.Evaluator, s graph.Symbol, annotated bool) (column, bool) {
	c, f := column{attribute: s, name: s.Name()}, s.Source.Facts
	made, maker := callAt(e, s.Source, declaration(e, s))
	if maker == "deferred" {
		made, maker = callAt(e, made.Source, made.Arg(0, ""))
	}
	is := maker == "Column" || maker == "mapped_column"
	if !is && (s.Decl().Kind != facts.Field || maker != "" && maker != "Field") {
		return c, false
	}
	annotation := s.Decl().Type
	if x := &f.Exprs[annotation]; x.Kind == facts.Index && nameOf(e.Eval(s.Source, x.Operand())) == "Mapped" {
		is, annotation = true, facts.ExprID(x.A)
	}
	if !is && (!annotated || !pydantic.IsField(e, s)) {
		return c, false
	}
	for _, shared := range pydantic.Unwrap(e, s.Source, annotation).Metadata {
		c.read(shared)
	}
	c.read(made)
	return c, true
}

// read takes what a call of Column, mapped_column or Field says.
func (c *column) read(made link.Call) {
	switch nameOf(made.Callee) {
	case "Field":
		c.refer(textAt(made.Evaluator, made.Source, made.Arg(-1, "foreign_key")))
		c.name = cmp.Or(textAt(made.Evaluator, made.Source, made.Source.Facts.Entry(made.Arg(-1, "sa_column_kwargs"), "name")), c.name)
		if inner, maker := callAt(made.Evaluator, made.Source, made.Arg(-1, "sa_column")); maker == "Column" {
			c.read(inner)
		}
	case "Column", "mapped_column":
		c.name = cmp.Or(textAt(made.Evaluator, made.Source, made.Arg(0, "name")), c.name)
		c.key = made.Literal(-1, "key")
		for _, arg := range made.Args() {
			if key, maker := callAt(made.Evaluator, made.Source, facts.ExprID(arg)); maker == "ForeignKey" {
				c.readForeignKey(key)
			}
		}
	default:
		return
	}
	c.primary = c.primary || made.Literal(-1, "primary_key") == "True"
}

func (c *column) readForeignKey(key link.Call) {
	target := key.Arg(0, "column")
	c.refer(textAt(key.Evaluator, key.Source, target))
	if x := &key.Source.Facts.Exprs[target]; x.Kind == facts.Member {
		if model := key.Eval(key.Source, x.Operand()); model.Is(link.Class) {
			c.refers = model.Symbol.Key()
		}
	}
}

func (c *column) refer(target string) {
	if path := strings.Split(target, "."); len(path) > 1 {
		c.refers = graph.StoreKey(path[len(path)-2], "")
	}
}

// linkConstraint links the strings of an index or a constraint, which name columns and not attributes.
func linkConstraint(l *link.FileLinker, id facts.ExprID, table string, columns []column) {
	f := l.Source.Facts
	c, maker := callAt(l.Evaluator, l.Source, id)
	if c.Source != l.Source {
		return
	}
	var names, targets []facts.ExprID
	switch maker {
	case "CheckConstraint":
		sql.LinkFragment(l, c.Arg(0, "sqltext"), table, graph.References)
	case "ForeignKeyConstraint":
		names, targets = f.Items(c.Arg(0, "columns")), f.Items(c.Arg(1, "refcolumns"))
	case "Index", "UniqueConstraint", "PrimaryKeyConstraint":
		for i, arg := range c.Args() {
			if i > 0 || maker != "Index" {
				names = append(names, facts.ExprID(arg))
			}
		}
	}
	for i, name := range names {
		if f.Exprs[name].Kind != facts.String {
			continue
		}
		named := &column{name: f.Literal(name)}
		if at := slices.IndexFunc(columns, func(c column) bool { return cmp.Or(c.key, c.name) == named.name }); at >= 0 {
			named = &columns[at]
		}
		if named.key == "" {
			l.UseColumn(table, l.WordAt(name), graph.References)
		}
		named.primary = named.primary || maker == "PrimaryKeyConstraint"
		if i < len(targets) {
			named.refer(f.Literal(targets[i]))
			linkForeignKey(l, targets[i])
		}
	}
}

// linkForeignKey links a string such as "users.id".
func linkForeignKey(l *link.FileLinker, site facts.ExprID) {
	text := l.Source.Facts.Literal(site)
	if path := strings.Split(text, "."); len(path) == 2 {
		nameTable(l, link.WordIn(site, 0, path[0]))
		l.UseColumn(path[0], link.WordIn(site, len(path[0])+1, path[1]), graph.References)
	}
}

// nameTable links a word that needs a table to exist, and uses none of its rows.
func nameTable(l *link.FileLinker, w link.Word) { l.UseTable(w, graph.Imports, 0) }
