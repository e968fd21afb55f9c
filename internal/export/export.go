// Package export lays a graph out as tables of nodes and edges, for graph databases.
//
// Invariant: an edge joins two nodes of the same export, and no key is in the
// export of another repository. The same graph gives the same rows in the same order.
package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// Export is one repository's graph.
type Export struct {
	graph   *graph.Graph
	descent *graph.Descent
	repo    string
	text    func(path string) ([]byte, error)
}

// New takes the name that tells a repository from others, and a way to read its files.
func New(g *graph.Graph, repo string, text func(path string) ([]byte, error)) *Export {
	return &Export{g, g.Descent(), repo, text}
}

// table is all nodes of a label, or all edges of a type. The first column of a
// node is its key, and the first two of an edge are the keys that it joins.
type table struct {
	name string
	// columns has a type after a colon, where it is not text.
	columns string
	rows    func(*Export, emit) error
}

// emit takes a row of keys, strings, ints and bools.
type emit func(values ...any)

var nodes = []table{
	{"Symbol", "repo id name kind file line:int language test:boolean unresolved:int", (*Export).symbols},
	{"Route", "repo method path framework", (*Export).routes},
	{"DbTable", "repo name", (*Export).tables},
	{"DbColumn", "repo name primary_key:boolean", (*Export).columns},
}

var edges = []table{
	{"HAS_MEMBER", "", (*Export).members},
	{"USES", "kind line:int source", (*Export).uses},
	{"DEPENDS_ON", "", (*Export).dependencies},
	{"RUNS", "role", (*Export).runs},
	{"REACHES", "depth:int", (*Export).reaches},
	{"MAPS_TABLE", "", (*Export).models},
	{"MAPS_COLUMN", "", (*Export).fields},
	{"HAS_COLUMN", "", (*Export).tableColumns},
	{"REFERS_TO", "", (*Export).foreignKeys},
}

// keyOf begins with a letter, so that nothing takes a key for a number.
func (e *Export) keyOf(key graph.Key) string {
	return fmt.Sprintf("k%016x", fingerprint.Mix(fingerprint.String(e.repo), uint64(key)))
}

// eachSymbol visits, by file, the one declaration that the graph has for each key.
func (e *Export) eachSymbol(visit func(graph.Symbol)) {
	for _, file := range e.graph.Files() {
		for id, key := range file.Keys {
			if s := file.Symbol(facts.DeclID(id)); e.isListed(s) && e.graph.Symbol(key) == s {
				visit(s)
			}
		}
	}
}

func (e *Export) isListed(s graph.Symbol) bool { return s.Exists() && s.Source.IsCode() }

func (e *Export) symbols(emit emit) error {
	e.eachSymbol(func(s graph.Symbol) {
		emit(e.keyOf(s.Key()), e.repo, s.ID(), s.QualifiedName(), s.Decl().Kind.String(), s.Source.Path, s.Line(),
			s.Source.Language, s.Source.Kind == graph.TestCode, e.graph.Unresolved(s.Name()))
	})
	return nil
}

// members leaves out what functions declare, which a change to the function does not touch.
func (e *Export) members(emit emit) error {
	e.eachSymbol(func(s graph.Symbol) {
		if s.Index != facts.Module && !s.Parent().Decl().Kind.Callable() {
			emit(e.keyOf(s.Parent().Key()), e.keyOf(s.Key()))
		}
	})
	return nil
}

const maxSource = 200

func (e *Export) uses(emit emit) error {
	type row struct {
		from, to graph.Key
		kind     graph.EdgeKind
		line     int
	}
	for _, file := range e.graph.Files() {
		if !file.IsCode() || len(file.Edges) == 0 {
			continue
		}
		text, err := e.text(file.Path)
		if err != nil {
			return err
		}
		listed := map[row]bool{}
		for _, edge := range file.Edges {
			start := graph.Use{File: file, Edge: edge}.Span().Start
			for _, target := range e.declarationsOf(edge.To) {
				if r := (row{file.Keys[edge.From], target, edge.Kind, file.Facts.Layout.Line(start)}); !listed[r] {
					listed[r] = true
					emit(e.keyOf(r.from), e.keyOf(r.to), r.kind.String(), r.line, words.LineAt(text, int(start), maxSource))
				}
			}
		}
	}
	return nil
}

// declarationsOf returns a symbol itself, or for a table or column that SQL names, all that stand for it.
func (e *Export) declarationsOf(key graph.Key) (keys []graph.Key) {
	switch s := e.graph.Symbol(key); {
	case !e.isListed(s):
		return nil
	case s.Key() == key:
		return []graph.Key{key}
	}
	for _, store := range e.graph.Stores(key) {
		if e.isListed(e.graph.Symbol(store.Decl)) {
			keys = append(keys, store.Decl)
		}
	}
	return keys
}

func (e *Export) dependencies(emit emit) error {
	e.eachSymbol(func(s graph.Symbol) {
		for _, target := range e.descent.Dependencies(s.Key()) {
			if e.isListed(target) {
				emit(e.keyOf(s.Key()), e.keyOf(target.Key()))
			}
		}
	})
	return nil
}

// eachRoute counts routes of one method and path, which two applications may both serve.
func (e *Export) eachRoute(visit func(key string, route graph.Route)) {
	seen := map[string]graph.Key{}
	for _, route := range e.graph.Routes() {
		name := route.String()
		visit(e.keyOf(graph.ModuleKey("\x00route").Child(name)+seen[name]), route)
		seen[name]++
	}
}

func (e *Export) routes(emit emit) error {
	e.eachRoute(func(key string, route graph.Route) { emit(key, e.repo, route.Method, route.Path, route.Framework) })
	return nil
}

func (e *Export) runs(emit emit) error {
	e.eachRoute(func(key string, route graph.Route) {
		as := func(role string, code ...graph.Key) {
			for i, k := range code {
				if s := e.graph.Symbol(k); e.isListed(s) && !slices.Contains(code[:i], k) {
					emit(key, e.keyOf(s.Key()), role)
				}
			}
		}
		as("before", route.Before...)
		as("handler", route.Handler)
		as("catch", e.descent.Run(route).Catches...)
	})
	return nil
}

func (e *Export) reaches(emit emit) error {
	e.eachRoute(func(key string, route graph.Route) {
		for _, r := range slices.SortedFunc(e.descent.Run(route).Symbols(), func(a, b graph.Reached) int {
			return cmp.Or(a.Depth-b.Depth, cmp.Compare(a.Key(), b.Key()))
		}) {
			if e.isListed(r.Symbol) {
				emit(key, e.keyOf(r.Key()), r.Depth)
			}
		}
	})
	return nil
}

func (t table) names() (names []string) {
	for column := range strings.FieldsSeq(t.columns) {
		name, _, _ := strings.Cut(column, ":")
		names = append(names, name)
	}
	return names
}
