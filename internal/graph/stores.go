package graph

import (
	"cmp"
	"slices"
	"strings"
)

// Store says that a model stands for a table, or a field for a column. SQL uses
// those by their own keys, so linking it needs nothing from other files, and
// reach goes on from the field to the column's users.
type Store struct {
	Table  string
	Column string // empty for the table itself
	Decl   Key
	// Refers is the model or table that a foreign key points to.
	Refers  Key
	Primary bool
}

// StoreKey returns the key of a column, or with none of its table. As in SQL, case does not count.
func StoreKey(table, column string) Key {
	return ModuleKey("\x00" + strings.ToLower(table)).Child(strings.ToLower(column))
}

// Key returns the key of the table or column.
func (s Store) Key() Key { return StoreKey(s.Table, s.Column) }

func (s Store) String() string { return strings.TrimSuffix(s.Table+"."+s.Column, ".") }

func (s Store) compare(other Store) int {
	return cmp.Or(
		strings.Compare(s.Table, other.Table), strings.Compare(s.Column, other.Column),
		cmp.Compare(s.Decl, other.Decl), cmp.Compare(s.Refers, other.Refers),
	)
}

// Stores returns what a model, a field, a table or a column stands for, in order.
// The field of a mixin stands for a column of several tables.
func (g *Graph) Stores(key Key) []Store {
	n := g.node(g.ids.get(key))
	all := slices.Clone(n.stores)
	for _, id := range n.overridden {
		for _, s := range g.node(id).stores {
			if s.Decl == key {
				all = append(all, s)
			}
		}
	}
	return distinct(all)
}

// AllStores returns every table and column, in order.
func (g *Graph) AllStores() (all []Store) {
	for _, file := range g.files {
		all = append(all, file.Stores...)
	}
	return distinct(all)
}

// distinct sorts stores, and drops one that another repeats or adds a foreign key to.
func distinct(all []Store) (kept []Store) {
	slices.SortFunc(all, Store.compare)
	for _, s := range all {
		if last := len(kept) - 1; last >= 0 && (kept[last] == s || kept[last] == Store{Table: s.Table, Column: s.Column, Decl: s.Decl, Primary: s.Primary}) {
			kept = kept[:last]
		}
		kept = append(kept, s)
	}
	return kept
}

// restore counts each store as often as files state it.
func (g *Graph) restore(old, fresh []Store) {
	if slices.Equal(old, fresh) {
		return
	}
	for _, s := range old {
		id := g.ids.get(s.Key())
		stored := g.editArcs(id)
		stored.stores = withoutOne(stored.stores, s)
		declared := g.editArcs(g.ids.get(s.Decl))
		declared.overridden = withoutOne(declared.overridden, id)
	}
	for _, s := range fresh {
		id, decl := g.number(s.Key()), g.number(s.Decl)
		stored := g.editArcs(id)
		i, _ := slices.BinarySearchFunc(stored.stores, s, Store.compare)
		stored.stores = slices.Insert(stored.stores, i, s)
		declared := g.editArcs(decl)
		declared.overridden = append(declared.overridden, id)
	}
}

func withoutOne[T comparable](all []T, item T) []T {
	i := slices.Index(all, item)
	return slices.Delete(all, i, i+1)
}
