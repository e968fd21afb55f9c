package drizzle

import (
	"cmp"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/lang/typescript"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// A builder is an awaitable of its rows, with one of these names. Its argument is
// its table. The table is what tells a query from any other call, so the database need not be known.
const (
	wholeRows  = prefix + "rows"
	chosenRows = prefix + "chosen"
)

var (
	selects = lang.Words("select selectDistinct selectDistinctOn")
	writes  = lang.Words("insert update delete")
	joins   = lang.Words("innerJoin leftJoin rightJoin fullJoin crossJoin")
	// These leave the rows as they are.
	clauses = lang.Words(`where orderBy groupBy having limit offset for $dynamic values set ignore overridingSystemValue from
		onConflictDoNothing onConflictDoUpdate onDuplicateKeyUpdate execute prepare union unionAll intersect except`)
)

func isBuilder(v *link.Value) bool {
	return v.Is(link.Awaitable) && (v.Text == wholeRows || v.Text == chosenRows)
}

func builder(name string, table, row *link.Value) *link.Value {
	return link.New(link.Value{Kind: link.Awaitable, Text: name, Of: link.Wrap(link.Collection, row), Args: []*link.Value{table}})
}

func build(c link.Call, receiver *link.Value, method string) *link.Value {
	switch {
	case isBuilder(receiver):
		return extend(c, receiver, method)
	case selects[method] && is(receiver, database):
		return link.ForeignOf(selecting, chosen(c.Evaluator, c.Source, c.Site)...)
	case method == "from":
		if table, rows, ok := selected(c, receiver); ok && len(rows) > 0 {
			return builder(chosenRows, table, rows[0])
		} else if ok {
			return builder(wholeRows, table, table)
		}
	case writes[method] && written(c, receiver) != nil:
		return builder(chosenRows, tableAt(c), nil)
	}
	return nil
}

// selected returns the table of a call of from, and the row that was chosen before it, if one was.
func selected(c link.Call, receiver *link.Value) (table *link.Value, rows []*link.Value, ok bool) {
	if is(receiver, selecting) {
		return tableAt(c), receiver.Args, true
	}
	f := c.Source.Facts
	before := f.Exprs[f.Exprs[c.Site].B].Operand()
	if receiver != nil || f.Exprs[before].Kind != facts.Call || !selects[f.Name(f.NameOf(before))] || tableAt(c) == nil {
		return nil, nil, false
	}
	return tableAt(c), chosen(c.Evaluator, c.Source, before), true
}

// written returns the table of a call of insert, update or delete.
func written(c link.Call, receiver *link.Value) *link.Value {
	if receiver != nil && !is(receiver, database) {
		return nil
	}
	return tableAt(c)
}

// chosen returns the row that a call of select or returning lists, if it lists one.
func chosen(e *link.Evaluator, source *graph.Source, site facts.ExprID) []*link.Value {
	f, position := source.Facts, 0
	if f.Name(f.NameOf(site)) == "selectDistinctOn" {
		position = 1
	}
	id := f.Argument(site, position, "")
	if id == 0 {
		return nil
	} else if f.Exprs[id].Kind != facts.Dict {
		return []*link.Value{e.Eval(source, id)}
	}
	var keys []string
	var tables []*link.Value
	for _, part := range f.Parts(&f.Exprs[id]) {
		if pair := &f.Exprs[part]; pair.Kind == facts.Pair {
			if v := e.Eval(source, pair.Operand()); isTable(v) {
				keys, tables = append(keys, f.Literal(facts.ExprID(pair.A))), append(tables, v)
			}
		}
	}
	return []*link.Value{keyed(keys, tables)}
}

// keyed returns an object of which only some members are known.
func keyed(keys []string, values []*link.Value) *link.Value {
	if len(keys) == 0 {
		return nil
	}
	return link.New(link.Value{Kind: link.Mapping, Args: make([]*link.Value, 2), Text: strings.Join(keys, "\n"), Of: link.TupleOf(values...)})
}

func extend(c link.Call, query *link.Value, method string) *link.Value {
	table, row := query.Arg(0), c.Element(query.Of)
	switch {
	case method == "returning":
		return builder(chosenRows, table, append(chosen(c.Evaluator, c.Source, c.Site), table)[0])
	case joins[method] && query.Text == wholeRows:
		return builder(wholeRows, table, joined(row, tableAt(c)))
	case joins[method], clauses[method]:
		return query
	case method == "all":
		return query.Of
	case method == "get":
		return cmp.Or(row, link.ForeignOf(prefix+"Row"))
	case method == "then", method == "catch", method == "finally":
		return nil
	}
	return link.ForeignOf(prefix + method)
}

// joined returns a row that has one of each table, under the table's name.
func joined(row, table *link.Value) *link.Value {
	var keys []string
	var tables []*link.Value
	if isTable(row) {
		keys, tables = []string{nameOf(row)}, []*link.Value{row}
	} else if row.Is(link.Mapping) {
		keys, tables = strings.Split(row.Text, "\n"), append(tables, row.Of.Args...)
	}
	if table != nil {
		keys, tables = append(keys, nameOf(table)), append(tables, table)
	}
	return keyed(keys, tables)
}

func linkBuilder(l *link.FileLinker, c link.Call, receiver *link.Value, method string) {
	use := func(table *link.Value, kind graph.EdgeKind, flags graph.EdgeFlags) {
		if table != nil {
			l.UseModel(modelOf(table), c.Site, kind, flags)
		}
	}
	switch {
	case method == "from":
		table, _, _ := selected(c, receiver)
		use(table, graph.Reads, 0)
	case method == "insert":
		use(written(c, receiver), graph.Writes, graph.Creates)
	case writes[method]:
		use(written(c, receiver), graph.Writes, 0)
	case !isBuilder(receiver) || receiver.Arg(0) == nil:
	case joins[method]:
		use(tableAt(c), graph.Reads, 0)
	case method == "values", method == "set":
		keys := keysOf(l)
		linkColumns(keys, keys.At(c.Arg(0, "")), receiver.Arg(0), graph.Writes)
	case method == "onConflictDoUpdate", method == "onDuplicateKeyUpdate":
		keys := keysOf(l)
		linkColumns(keys, keys.Under(keys.At(c.Arg(0, "")), "set"), receiver.Arg(0), graph.Writes)
	}
}

// linkColumns links the keys of an object. Drizzle ignores one that is no column,
// so it fails only where the compiler sees it.
func linkColumns(keys *typescript.Keys, p typescript.Place, table *link.Value, kind graph.EdgeKind) {
	checked := keys.Source.Facts.Dialect&facts.Lenient == 0
	keys.Each(p, func(key typescript.Key) {
		keys.UseWord(table, key.Word, kind, checked && key.Value.ID != 0 && !key.Value.Held)
	})
}
