// Package drizzle follows the columns of Drizzle's tables through its query
// builders, its relational queries and the rows that they give.
//
// A table and a row of it are one value: an instance of the object that lists
// its columns, whose first argument holds its name in the database.
package drizzle

import (
	"strings"

	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/lang/typescript"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/graph"
)

// Rules type tables, queries and rows, and link the uses of columns.
var Rules = framework.Rules{Link: link.Library{
	Call: call, Member: member, Derived: relation, Queried: (*link.Evaluator).DeclaredIn, Callback: callback, Type: declaredType,
	LinkCall: linkCall, LinkDecl: storeTable,
}}

// The classes of Drizzle's values, each with its arguments.
const (
	prefix = typescript.Drizzle + "."

	database  = prefix + "Database"  // the parts of its schema
	queries   = prefix + "Queries"   // the same
	finder    = prefix + "Finder"    // a table
	options   = prefix + "Options"   // a table
	withs     = prefix + "With"      // a table
	creator   = prefix + "Creator"   // the name of a table, with a hole for what it is called with
	builders  = prefix + "Builders"  // of columns
	helpers   = prefix + "Helpers"   // of relations
	relations = prefix + "Relations" // a table, and the object of its relations
	selecting = prefix + "Select"    // a row, if it is not the table's
)

func is(v *link.Value, class string) bool { return v.Is(link.Foreign) && v.Text == class }

// exportOf returns the name of what is imported from any of Drizzle's modules, or else "".
func exportOf(v *link.Value) string {
	if !v.Is(link.External) || !strings.HasPrefix(v.Text, typescript.Drizzle) {
		return ""
	}
	library, name, _ := strings.Cut(v.Text, ".")
	if library != typescript.Drizzle && !strings.HasPrefix(library, typescript.Drizzle+"/") {
		return ""
	}
	return name
}

func call(c link.Call) *link.Value {
	if name := exportOf(c.Callee); name != "" {
		return callExport(c, name)
	}
	receiver, method := c.Method()
	switch {
	case is(c.Callee, creator):
		return newTable(c, c.Callee.Arg(0).Text)
	case is(receiver, creator) && (method == "table" || method == "view"):
		return newTable(c, hole)
	case isTable(receiver) && method == "enableRLS":
		return receiver
	case is(receiver, helpers) && method == "one":
		return tableAt(c)
	case is(receiver, helpers) && method == "many":
		return link.Wrap(link.Collection, tableAt(c))
	case is(receiver, finder) && method == "findFirst":
		return link.Wrap(link.Awaitable, receiver.Arg(0))
	case is(receiver, finder) && method == "findMany":
		return link.Wrap(link.Awaitable, link.Wrap(link.Collection, receiver.Arg(0)))
	case is(receiver, database) && method == "transaction":
		return link.Wrap(link.Awaitable, link.Awaited(c.Result(c.Value(0, ""))))
	}
	return build(c, receiver, method)
}

func callExport(c link.Call, name string) *link.Value {
	switch {
	case strings.HasSuffix(name, "Table"), strings.HasSuffix(name, "View"), strings.HasSuffix(name, "Table.withRLS"):
		return newTable(c, hole)
	case strings.HasSuffix(name, "TableCreator"):
		return link.ForeignOf(creator, text(namePattern(c)))
	case name == "pgSchema", name == "mysqlSchema":
		return link.ForeignOf(creator, text(hole))
	case name == "alias", name == "getTableColumns", name == "getColumns":
		return tableAt(c)
	case name == "relations":
		return link.ForeignOf(relations, tableAt(c), c.Result(c.Value(1, "")))
	case name == "drizzle":
		return connect(c)
	}
	return nil
}

func member(e *link.Evaluator, v *link.Value, name string) *link.Value {
	switch {
	case isTable(v) && strings.HasPrefix(name, "$infer"):
		return v
	case isTable(v) && name == "enableRLS":
		return link.New(link.Value{Kind: link.Method, Text: name, Of: v})
	case is(v, database) && name == "query":
		return link.ForeignOf(queries, v.Args...)
	case is(v, queries):
		if table := tableIn(e, v.Args, name); table != nil {
			return link.ForeignOf(finder, table)
		}
	case is(v, withs):
		return link.ForeignOf(options, relatedTable(e, v.Arg(0), name))
	case is(v, options):
		return option(v.Arg(0), name)
	case v.Is(link.Method) && is(v.Of, finder):
		return option(v.Of.Arg(0), name)
	}
	return nil
}

func callback(c link.Call, argument, parameter int) *link.Value {
	receiver, method := c.Method()
	switch name := exportOf(c.Callee); {
	case parameter != 0:
	case is(receiver, database) && method == "transaction" && argument == 0:
		return receiver
	case name == "relations" && argument == 1:
		return link.ForeignOf(helpers)
	case name == "" && !is(c.Callee, creator) && !is(receiver, creator), argument == 0:
	case argument == 1:
		return link.ForeignOf(builders)
	case argument == 2:
		return columnsAt(c)
	}
	return nil
}

func declaredType(e *link.Evaluator, form *link.Value, subscripts []*link.Value) (*link.Value, bool) {
	switch name := exportOf(form); {
	case strings.HasPrefix(name, "Infer") && strings.HasSuffix(name, "Model") && len(subscripts) > 0:
		return e.AsType(subscripts[0]), true
	case strings.HasSuffix(name, "Database"), strings.HasSuffix(name, "Transaction"):
		return link.ForeignOf(database, e.AsTypes(subscripts)...), true
	}
	return nil, false
}

func linkCall(l *link.FileLinker, c link.Call) {
	if expected := typescript.WrittenFor(c); expected != nil {
		if table := expected.Map(func(v *link.Value) *link.Value { return v }); isTable(table) {
			l.UseKeywords(c, table, graph.Writes, true)
		}
		return
	}
	switch receiver, method := c.Method(); {
	case is(receiver, finder):
		l.UseModel(modelOf(receiver.Arg(0)), c.Site, graph.Reads, 0)
		keys := keysOf(l)
		linkOptions(keys, keys.At(c.Arg(0, "")), receiver.Arg(0))
	case receiver == nil && (method == "findMany" || method == "findFirst"):
		f := c.Source.Facts
		missTable(l, f.Exprs[f.Exprs[c.Site].B].Operand())
	case method != "":
		linkBuilder(l, c, receiver, method)
	}
}

func keysOf(l *link.FileLinker) *typescript.Keys {
	return &typescript.Keys{FileLinker: l, Skips: func(v *link.Value) bool { return isTable(v) || v.Is(link.Collection) && isTable(v.Of) }}
}
