package drizzle

import (
	"slices"

	"github.com/faultline/faultline/index/internal/lang/typescript"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// connect returns a database, with the parts of the schema among its settings.
func connect(c link.Call) *link.Value {
	var parts []*link.Value
	for _, arg := range c.Args() {
		source, settings := c.Written(c.Source, facts.ExprID(arg))
		if id := source.Facts.Entry(settings, "schema"); id != 0 {
			parts = partsOf(c.Evaluator, source, id)
		}
	}
	return link.ForeignOf(database, parts...)
}

// partsOf returns the modules and objects that hold the tables of a schema.
func partsOf(e *link.Evaluator, source *graph.Source, id facts.ExprID) []*link.Value {
	parts := []*link.Value{e.Eval(source, id)}
	source, id = e.Written(source, id)
	f := source.Facts
	for _, spread := range typescript.Spreads(f, id) {
		parts = append(parts, e.Eval(source, spread))
	}
	if f.Exprs[id].Kind == facts.Dict {
		parts[0] = nil
		for _, part := range f.Parts(&f.Exprs[id]) {
			if pair := &f.Exprs[part]; pair.Kind == facts.Pair {
				parts = append(parts, keyed([]string{f.Literal(facts.ExprID(pair.A))}, []*link.Value{e.Eval(source, pair.Operand())}))
			}
		}
	}
	return parts
}

func tableIn(e *link.Evaluator, parts []*link.Value, name string) *link.Value {
	for _, part := range slices.Backward(parts) {
		if table := e.Member(part, name).Value; isTable(table) {
			return table
		}
	}
	return nil
}

// missTable notes that the name in db.query.name is no table of the schema.
func missTable(l *link.FileLinker, site facts.ExprID) {
	x := &l.Source.Facts.Exprs[site]
	if x.Kind != facts.Member {
		return
	}
	if all := l.Eval(l.Source, x.Operand()); is(all, queries) {
		for _, part := range all.Args {
			if part.Is(link.Module) {
				l.UseQueried(part, l.WordAt(site), graph.References, true)
			}
		}
	}
}

// relation finds one that a table is given anywhere in the workspace, as a member of its rows.
func relation(e *link.Evaluator, table *link.Value, name string) (link.Meaning, bool) {
	if !table.Is(link.Instance) || table.Symbol.Decl().Form != facts.Record {
		return link.Meaning{}, false
	}
	for _, tagged := range e.Tagged(typescript.RelationsTag(modelOf(table).Name())) {
		module := &link.Value{Kind: link.Module, Symbol: tagged.Symbol.Parent()}
		if v := e.Member(module, tagged.Symbol.Name()).Value; is(v, relations) && v.Arg(0) != nil && v.Arg(0).Symbol == table.Symbol {
			if m := e.Member(v.Arg(1), name); m.Decl.Exists() {
				return m, true
			}
		}
	}
	return link.Meaning{}, false
}

func relatedTable(e *link.Evaluator, table *link.Value, name string) *link.Value {
	m, _ := relation(e, table, name)
	if m.Value.Is(link.Collection) {
		return m.Value.Of
	}
	return m.Value
}

// option returns the type of one of the options of a relational query.
func option(table *link.Value, name string) *link.Value {
	switch name {
	case "where", "orderBy", "extras":
		return link.New(link.Value{Kind: link.Lambda, Args: []*link.Value{table}})
	case "with":
		return link.ForeignOf(withs, table)
	}
	return nil
}

func linkOptions(keys *typescript.Keys, p typescript.Place, table *link.Value) {
	keys.Each(p, func(option typescript.Key) {
		switch {
		case option.Value.ID == 0:
		case option.Name == "columns":
			linkColumns(keys, option.Value, table, graph.Reads)
		case option.Name == "with":
			keys.Each(option.Value, func(key typescript.Key) {
				keys.UseWord(table, key.Word, graph.Reads, !key.Doubtful)
				if related := relatedTable(keys.Evaluator, table, key.Name); isTable(related) {
					keys.UseModel(modelOf(related), key.Site, graph.Reads, 0)
					linkOptions(keys, key.Value, related)
				}
			})
		}
	})
}
