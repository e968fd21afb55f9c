package prisma

import (
	"strings"

	schema "github.com/faultline/faultline/index/internal/lang/prisma"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/graph"
)

// operation is a method of a model's delegate.
type operation struct {
	takes shape
	gives result
	kind  graph.EdgeKind
	flags graph.EdgeFlags
}

type result uint8

const (
	other result = iota
	oneRow
	manyRows
)

func (r result) of(row *link.Value) *link.Value {
	switch r {
	case oneRow:
		return link.Wrap(link.Awaitable, row)
	case manyRows:
		return link.Wrap(link.Awaitable, link.Wrap(link.Collection, row))
	}
	return link.Wrap(link.Awaitable, nil)
}

var operations = map[string]operation{
	"findUnique":          {query, oneRow, graph.Reads, 0},
	"findUniqueOrThrow":   {query, oneRow, graph.Reads, 0},
	"findFirst":           {query, oneRow, graph.Reads, 0},
	"findFirstOrThrow":    {query, oneRow, graph.Reads, 0},
	"findMany":            {query, manyRows, graph.Reads, 0},
	"count":               {query, other, graph.Reads, 0},
	"aggregate":           {query, oneRow, graph.Reads, 0},
	"groupBy":             {query, manyRows, graph.Reads, 0},
	"create":              {creation, oneRow, graph.Writes, graph.Creates},
	"createMany":          {creation, other, graph.Writes, graph.Creates},
	"createManyAndReturn": {creation, manyRows, graph.Writes, graph.Creates},
	"upsert":              {query, oneRow, graph.Writes, graph.Creates},
	"update":              {query, oneRow, graph.Writes, 0},
	"updateMany":          {query, other, graph.Writes, 0},
	"updateManyAndReturn": {query, manyRows, graph.Writes, 0},
	"delete":              {query, oneRow, graph.Writes, 0},
	"deleteMany":          {query, other, graph.Writes, 0},
}

// shape is a kind of object that a client takes.
type shape string

const (
	// The keys of these are Prisma's own words.
	query    shape = "query"
	creation shape = "creation" // a query whose data are new rows
	nested   shape = "nested"   // what is done to the rows of a relation

	// Those of these are mostly fields.
	filter    shape = "filter"
	selection shape = "selection"
	order     shape = "order"
	newRow    shape = "new row"
	changes   shape = "changes"
	update    shape = "update" // changes, or a filter with changes

	names  shape = "names"  // of fields, in strings
	choice shape = "choice" // values of an enum, in strings
)

// words gives the shape under each of Prisma's own keys. A field of the same name comes first.
var words = map[shape]map[string]shape{
	query: {
		"where": filter, "cursor": filter, "having": filter, "orderBy": order, "distinct": names, "by": names, "fields": names,
		"select": selection, "include": selection, "omit": selection, "data": changes, "create": newRow, "update": changes,
		"_count": selection, "_sum": selection, "_avg": selection, "_min": selection, "_max": selection,
	},
	creation: {"data": newRow, "select": selection, "include": selection, "omit": selection},
	nested: {
		"create": newRow, "createMany": creation, "connectOrCreate": query, "upsert": query, "update": update, "updateMany": query,
		"connect": filter, "disconnect": filter, "set": filter, "delete": filter, "deleteMany": filter,
	},
	filter: {
		"AND": filter, "OR": filter, "NOT": filter,
		"some": filter, "every": filter, "none": filter, "is": filter, "isNot": filter, "equals": filter,
	},
	selection: {"_count": query},
	order:     {"_count": order, "_sum": order, "_avg": order, "_min": order, "_max": order, "_relevance": query},
	update:    {"where": filter, "data": changes},
	choice:    {"equals": choice, "not": choice, "in": choice, "notIn": choice, "set": choice, "has": choice, "hasSome": choice, "hasEvery": choice},
}

// related gives the shape under a relation, for each shape whose keys are fields.
var related = map[shape]shape{filter: filter, selection: query, order: order, newRow: nested, changes: nested, update: nested}

func (s shape) edge() graph.EdgeKind {
	if related[s] == nested {
		return graph.Writes
	}
	return graph.Reads
}

// input is an object of some shape, about a model. The zero input is unknown.
type input struct {
	shape shape
	of    *link.Value // a row, or a value of an enum
	// partial is set where its type lets it leave out what a new row needs.
	partial bool
}

const inputPrefix = schema.Client + ".input:"

func inputOf(v *link.Value) (input, bool) {
	if !v.Is(link.Foreign) {
		return input{}, false
	}
	name, ok := strings.CutPrefix(v.Text, inputPrefix)
	return input{shape: shape(name), of: v.Arg(0)}, ok && v.Arg(0) != nil
}

func (in input) value() *link.Value {
	if in.shape == "" || in.of == nil {
		return nil
	}
	return link.ForeignOf(inputPrefix+string(in.shape), in.of)
}

// isField reports whether a key must be one of the model's fields.
func (in input) isField(e *link.Evaluator, key string) bool {
	return related[in.shape] != "" && (words[in.shape][key] == "" || e.Member(in.of, key).Decl.Exists())
}

// under returns what a key holds.
func (in input) under(e *link.Evaluator, key string) input {
	if !in.isField(e, key) {
		return input{shape: words[in.shape][key], of: in.of}
	}
	switch target := itemOf(e.Member(in.of, key).Value); {
	case isModel(target):
		return input{shape: related[in.shape], of: rowOf(target)}
	case target.Is(link.Instance) && in.shape != selection && in.shape != order:
		return input{shape: choice, of: target}
	}
	return input{}
}

// itemOf returns what an optional value or a list holds.
func itemOf(v *link.Value) *link.Value {
	return v.Map(func(v *link.Value) *link.Value {
		if v.Is(link.Collection) {
			return v.Of
		}
		return v
	})
}
