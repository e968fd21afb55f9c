package search

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/graph"
)

// Landmarks ranks routes and tables alone, for a picker that asks as its user types. They are few,
// so it reads no file and keeps nothing. With no words it gives them all.
func Landmarks(g *graph.Graph, query string, limit int) []Match {
	x := &Index{vocabulary: newVocabulary(), graph: g}
	s := x.newShelver()
	for _, store := range g.AllStores() {
		if model := g.Symbol(store.Decl); store.Column == "" && model.Exists() {
			s.fill(ownerField, s.terms(model.Name()))
			s.shelve(document{key: store.Decl, kind: Table, name: store.Table, weight: 1}, store.Table)
		}
	}
	x.shelves = []*shelf{x.shelveRoutes(g), s.done()}
	x.size = len(x.shelves[0].documents) + len(x.shelves[1].documents)
	found, _ := x.rank(query, nil, limit)

	// What is typed may be a part of a word, or no word at all.
	for _, d := range slices.Concat(x.shelves[0].documents, x.shelves[1].documents) {
		m := Match{g.Symbol(d.key), d.kind, d.name}
		if len(found) < limit && strings.Contains(strings.ToLower(d.name), strings.ToLower(query)) && !slices.Contains(found, m) {
			found = append(found, m)
		}
	}
	return found
}
