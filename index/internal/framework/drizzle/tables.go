package drizzle

import (
	"cmp"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

const (
	hole    = "\x00"
	unknown = "{?}"
)

// text returns a value that carries a name.
func text(s string) *link.Value { return &link.Value{Kind: link.Ellipsis, Text: s} }

func isTable(v *link.Value) bool {
	return v.Is(link.Instance) && v.Arg(0).Is(link.Ellipsis) && v.Symbol.Decl().Form == facts.Record
}

func nameOf(table *link.Value) string { return table.Arg(0).Text }

// modelOf returns the variable that declares a table's columns.
func modelOf(table *link.Value) graph.Symbol { return table.Symbol.Holder() }

// tableAt returns the first argument of a call, if it is a table.
func tableAt(c link.Call) *link.Value {
	if v := c.Value(0, ""); isTable(v) {
		return v
	}
	return nil
}

// columnsAt returns the columns that a table is declared with, in an object or by a callback.
func columnsAt(c link.Call) *link.Value {
	columns := c.Value(1, "")
	if !columns.Is(link.Instance) {
		columns = c.Result(columns)
	}
	if !columns.Is(link.Instance) || columns.Symbol.Decl().Form != facts.Record {
		return nil
	}
	return columns
}

func newTable(c link.Call, pattern string) *link.Value {
	columns := columnsAt(c)
	if columns == nil {
		return nil
	}
	source, id := c.Written(c.Source, c.Arg(0, ""))
	name := cmp.Or(source.Facts.Literal(id), unknown+columns.Symbol.Holder().Name())
	return link.New(link.Value{Kind: link.Instance, Symbol: columns.Symbol, Args: []*link.Value{text(strings.ReplaceAll(pattern, hole, name))}})
}

// namePattern returns what the callback of a table creator makes of a name.
func namePattern(c link.Call) (pattern string) {
	f, rename := c.Source.Facts, c.Arg(0, "")
	if f.Exprs[rename].Kind != facts.Lambda {
		return unknown + hole
	}
	_, params := f.Callback(rename)
	parts := []int32{f.Exprs[rename].B}
	if result := &f.Exprs[parts[0]]; result.Kind == facts.Template {
		parts = f.Parts(result)
	} else if result.Kind == facts.Add {
		parts = []int32{result.A, result.B}
	}
	for _, id := range parts {
		if x := &f.Exprs[id]; x.Kind == facts.Name && len(params) > 0 && x.B == params[0] {
			pattern += hole
		} else {
			source, written := c.Written(c.Source, facts.ExprID(id))
			pattern += cmp.Or(source.Facts.Literal(written), unknown)
		}
	}
	return pattern
}

// storeTable says which table and columns a variable stands for, if it is where they are declared.
func storeTable(l *link.FileLinker, s graph.Symbol) {
	if s.Decl().Kind != facts.Variable {
		return
	}
	table, value := l.Variable(s)
	f := l.Source.Facts
	if !isTable(table) || f.Exprs[value].Kind != facts.Call || modelOf(table) != s && f.Argument(value, 1, "") == 0 {
		return
	}
	if exportOf(l.Eval(l.Source, f.Exprs[value].Operand())) == "alias" {
		return
	}
	l.Store(graph.Store{Table: nameOf(table), Decl: s.Key()})
	primary, refers := constraints(l, s)
	for _, field := range l.Fields(table) {
		store := readColumn(l, field)
		store.Table, store.Primary, store.Refers = nameOf(table), store.Primary || primary[field], cmp.Or(store.Refers, refers[field])
		l.Store(store)
	}
}

// readColumn reads a chain such as integer("name").primaryKey().references(() => other.id).
func readColumn(l *link.FileLinker, field graph.Symbol) graph.Store {
	store := graph.Store{Column: unknown + field.Name(), Decl: field.Key()}
	source, id := l.Written(field.Source, l.Read(field).Assigned(field.Index))
	for source.Facts.Exprs[id].Kind == facts.Call {
		f := source.Facts
		callee, first := f.Exprs[id].Operand(), f.Argument(id, 0, "")
		if f.Exprs[callee].Kind == facts.Index {
			callee = f.Exprs[callee].Operand()
		}
		switch method := f.Name(f.NameOf(callee)); {
		case l.Eval(source, callee).Is(link.Function):
			return store // it may give the column any name
		case f.Exprs[callee].Kind != facts.Member || f.Exprs[f.Exprs[callee].B].Kind != facts.Call:
			if source, first = l.Written(source, first); first == 0 || source.Facts.Exprs[first].Kind == facts.Dict || source.Facts.Exprs[first].Kind == facts.Object {
				store.Column = field.Name()
			}
			store.Column = cmp.Or(source.Facts.Literal(first), store.Column)
			return store
		case method == "primaryKey":
			store.Primary = true
		case method == "references" && f.Exprs[first].Kind == facts.Lambda:
			store.Refers = tableOfColumn(l, source, f.Exprs[first].Operand())
		}
		id = f.Exprs[callee].Operand()
	}
	return store
}

// tableOfColumn returns the model in a reference such as growers.id.
func tableOfColumn(l *link.FileLinker, source *graph.Source, id facts.ExprID) graph.Key {
	f := source.Facts
	if f.Exprs[id].Kind == facts.Call { // under the annotation that a table needs to refer to itself
		id = f.Argument(id, 0, "")
	}
	if x := &f.Exprs[id]; x.Kind == facts.Member {
		if table := l.Eval(source, x.Operand()); table.Is(link.Instance) {
			return modelOf(table).Key()
		}
	}
	return 0
}

// constraints reads the keys that a table declares after its columns.
func constraints(l *link.FileLinker, table graph.Symbol) (primary map[graph.Symbol]bool, refers map[graph.Symbol]graph.Key) {
	f := l.Source.Facts
	primary, refers = map[graph.Symbol]bool{}, map[graph.Symbol]graph.Key{}
	items := func(list facts.ExprID) []int32 {
		if x := &f.Exprs[list]; x.Kind == facts.List || x.Kind == facts.Tuple {
			return f.Parts(x)
		}
		return nil
	}
	for id, end := f.ExprsUnder(table.Decl().Stmt); id < end; id++ {
		if f.Exprs[id].Kind != facts.Call {
			continue
		}
		settings := f.Argument(id, 0, "")
		columns := items(f.Entry(settings, "columns"))
		switch exportOf(l.Eval(l.Source, f.Exprs[id].Operand())) {
		case "primaryKey":
			if columns == nil {
				columns = f.Parts(&f.Exprs[id])
			}
			for _, column := range columns {
				primary[l.Resolve(l.Source, facts.ExprID(column)).Decl] = true
			}
		case "foreignKey":
			for i, target := range items(f.Entry(settings, "foreignColumns")) {
				if i < len(columns) {
					refers[l.Resolve(l.Source, facts.ExprID(columns[i])).Decl] = tableOfColumn(l, l.Source, facts.ExprID(target))
				}
			}
		}
	}
	return primary, refers
}
