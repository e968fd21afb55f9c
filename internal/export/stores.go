package export

import (
	"slices"

	"github.com/faultline/faultline/internal/graph"
)

// eachStore visits each table, or each column, once, with all that is stated of it.
func (e *Export) eachStore(columns bool, visit func(key string, stated []graph.Store)) {
	seen := map[graph.Key]bool{}
	for _, s := range e.graph.AllStores() {
		key := s.Key()
		if !columns {
			key = graph.StoreKey(s.Table, "") // a column may be stated without its table
		}
		if !seen[key] && (!columns || s.Column != "") {
			seen[key] = true
			visit(e.keyOf(key), append([]graph.Store{s}, e.graph.Stores(key)...))
		}
	}
}

func (e *Export) tables(emit emit) error {
	e.eachStore(false, func(key string, stated []graph.Store) { emit(key, e.repo, stated[0].Table) })
	return nil
}

func (e *Export) columns(emit emit) error {
	e.eachStore(true, func(key string, stated []graph.Store) {
		emit(key, e.repo, stated[0].Column, slices.ContainsFunc(stated, func(s graph.Store) bool { return s.Primary }))
	})
	return nil
}

func (e *Export) tableColumns(emit emit) error {
	e.eachStore(true, func(key string, stated []graph.Store) { emit(e.keyOf(graph.StoreKey(stated[0].Table, "")), key) })
	return nil
}

func (e *Export) models(emit emit) error { return e.mappings(false, emit) }

func (e *Export) fields(emit emit) error { return e.mappings(true, emit) }

func (e *Export) mappings(columns bool, emit emit) error {
	seen := map[[2]graph.Key]bool{}
	for _, s := range e.graph.AllStores() {
		if pair := [2]graph.Key{s.Decl, s.Key()}; (s.Column != "") == columns && !seen[pair] && e.isListed(e.graph.Symbol(s.Decl)) {
			seen[pair] = true
			emit(e.keyOf(s.Decl), e.keyOf(s.Key()))
		}
	}
	return nil
}

func (e *Export) foreignKeys(emit emit) error {
	seen := map[[2]graph.Key]bool{}
	for _, s := range e.graph.AllStores() {
		if s.Refers == 0 || s.Column == "" {
			continue
		}
		for _, target := range e.graph.Stores(s.Refers) {
			if pair := [2]graph.Key{s.Key(), graph.StoreKey(target.Table, "")}; !seen[pair] {
				seen[pair] = true
				emit(e.keyOf(pair[0]), e.keyOf(pair[1]))
			}
		}
	}
	return nil
}
