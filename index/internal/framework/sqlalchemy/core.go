package sqlalchemy

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// coreTable has its name as its first type argument, then each key that is not the name of its column.
const coreTable = "sqlalchemy.Table"

func label(text string) *link.Value { return link.ForeignOf(text) }

func isTable(v *link.Value) bool { return v.Is(link.Foreign) && v.Text == coreTable && v.Arg(0) != nil }

// tableMadeBy returns the value of a call of Table.
func tableMadeBy(c link.Call) *link.Value {
	name := textAt(c.Evaluator, c.Source, c.Arg(0, "name"))
	if name == "" {
		return nil
	}
	labels := []*link.Value{label(name)}
	for _, id := range c.Args() {
		if f := c.Source.Facts; f.Exprs[id].Kind == facts.Call && f.Argument(facts.ExprID(id), -1, "key") != 0 {
			labels = append(labels, label(f.Literal(f.Argument(facts.ExprID(id), -1, "key"))))
		}
	}
	return link.ForeignOf(coreTable, labels...)
}

// linkTable stores the columns of a call of Table. Its variable stands for them all.
func linkTable(l *link.FileLinker, c link.Call) {
	made, holder := tableMadeBy(c), l.Source.Symbol(l.Source.Facts.Owner(c.Site))
	if kind := holder.Decl().Kind; made == nil || kind != facts.Variable && kind != facts.Field {
		return
	}
	name := made.Arg(0).Text
	l.Store(graph.Store{Table: name, Decl: holder.Key()})
	var columns []column
	for _, arg := range c.Args() {
		if given, maker := callAt(l.Evaluator, l.Source, facts.ExprID(arg)); maker == "Column" {
			columns = append(columns, column{attribute: holder})
			columns[len(columns)-1].read(given)
		}
	}
	for _, arg := range c.Args() {
		linkConstraint(l, facts.ExprID(arg), name, columns)
	}
	for _, c := range columns {
		store(l, name, c)
	}
}

// linkTableColumns links each table.c.name and table.c["name"].
func linkTableColumns(l *link.FileLinker) {
	f := l.Source.Facts
	for id := range f.Exprs {
		x, site := &f.Exprs[id], facts.ExprID(id)
		if x.Kind != facts.Member && x.Kind != facts.Index || f.Exprs[x.B].Kind != facts.Member {
			continue
		}
		if name := f.Name(f.NameOf(x.Operand())); name != "c" && name != "columns" {
			continue
		}
		if x.Kind == facts.Index {
			site = facts.ExprID(x.A)
		}
		if x.Kind == facts.Member && x.Flags&facts.Called == 0 || f.Exprs[site].Kind == facts.String {
			useKey(l, l.Eval(l.Source, f.Exprs[x.B].Operand()), l.WordAt(site), graph.Reads)
		}
	}
}

// useKey links a word to a column of a Table.
func useKey(l *link.FileLinker, t *link.Value, w link.Word, kind graph.EdgeKind) {
	if isTable(t) && !slices.ContainsFunc(t.Args[1:], func(key *link.Value) bool { return key.Text == w.Name }) {
		l.UseColumn(t.Arg(0).Text, w, kind)
	}
}
