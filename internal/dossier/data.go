package dossier

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Access is what some code does to one table.
type Access struct {
	Table  string
	Writes bool
	// Columns has those that are named, in order.
	Columns []string
	// Via is a shortest chain from where the code begins to where it first does so.
	Via []graph.Symbol
}

// Accesses returns the tables that some functions read and write, by themselves
// or through what they call. The nearest come first.
func Accesses(g *graph.Graph, functions ...graph.Key) (all []Access) {
	d := descend(g, functions, func(use graph.Use, target graph.Symbol) bool {
		inline := target.Decl().Kind == facts.Function && target.Decl().Parent != facts.Module
		if target.Decl().Kind == facts.Variable {
			return use.Kind.Spreads() && !g.IsRouter(target.Key()) // it may hold a query, a dependency or a wrapped function
		}
		return use.Kind == graph.RunsBefore || use.Kind == graph.Calls && target.Decl().Kind != facts.Class || use.Kind == graph.References && inline
	})
	var shared []graph.Use // of a mixin's columns, which do not say which table is meant
	add := func(use graph.Use, store graph.Store, create bool) {
		i := slices.IndexFunc(all, func(a Access) bool { return a.Table == store.Table && a.Writes == (use.Kind == graph.Writes) })
		if i < 0 && create {
			i, all = len(all), append(all, Access{Table: store.Table, Writes: use.Kind == graph.Writes, Via: d.chain(use.User().Key())})
		}
		if i >= 0 && store.Column != "" && !slices.Contains(all[i].Columns, store.Column) {
			all[i].Columns = append(all[i].Columns, store.Column)
		}
	}
	for _, use := range d.uses {
		if use.Kind != graph.Reads && use.Kind != graph.Writes {
			continue
		}
		// In Go, a literal of a model is as often a condition as a new row.
		f := use.File.Source.Facts
		if stores := g.Stores(use.To); len(stores) == 1 && (f.Package == 0 || f.Exprs[use.Site].Kind != facts.Keyword) {
			add(use, stores[0], true)
		} else if len(stores) > 0 {
			shared = append(shared, use)
		}
	}
	for _, use := range shared {
		for _, store := range g.Stores(use.To) {
			add(use, store, store.Key() == use.To)
		}
	}
	for _, a := range all {
		slices.Sort(a.Columns)
	}
	return all
}

// Accesses returns those of a route, with what its framework does by itself.
func (c *Compiler) Accesses(route graph.Route) []Access {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.accesses(route)
}

func (c *Compiler) accesses(route graph.Route) []Access {
	all := Accesses(c.graph, Code(route)...)
	for _, store := range c.graph.Stores(c.contract(route).Model) {
		for _, writes := range []bool{false, true} {
			does := writes && route.Method != "GET" || !writes && route.Method != "POST"
			if does && !slices.ContainsFunc(all, func(a Access) bool { return a.Table == store.Table && a.Writes == writes }) {
				all = append(all, Access{Table: store.Table, Writes: writes, Via: []graph.Symbol{c.graph.Symbol(route.Handler)}})
			}
		}
	}
	return all
}

// Code returns what a route runs first hand.
func Code(route graph.Route) []graph.Key { return append([]graph.Key{route.Handler}, route.Before...) }

// Runs returns a test for the declarations that a route runs or refers to.
func Runs(g *graph.Graph, route graph.Route) func(graph.Key) bool {
	d := descend(g, append([]graph.Key{route.Handler}, g.Around(route)...), func(use graph.Use, target graph.Symbol) bool {
		return use.Kind.Spreads() && !g.IsRouter(target.Key())
	})
	return func(key graph.Key) bool {
		_, reached := d.from[key]
		return reached
	}
}

// descent is a walk down from some declarations.
type descent struct {
	graph *graph.Graph
	from  map[graph.Key]graph.Key
	uses  []graph.Use // nearest first
}

// descend also goes from a method to those that may run in its place.
func descend(g *graph.Graph, origins []graph.Key, follows func(graph.Use, graph.Symbol) bool) descent {
	d := descent{graph: g, from: map[graph.Key]graph.Key{}}
	var queue []graph.Key
	visit := func(key, from graph.Key) {
		if _, seen := d.from[key]; !seen {
			d.from[key], queue = from, append(queue, key)
		}
	}
	for _, key := range origins {
		visit(key, 0)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, use := range g.UsesBy(queue[0]) {
			d.uses = append(d.uses, use)
			if target := g.Symbol(use.To); target.Exists() && follows(use, target) {
				visit(target.Key(), queue[0])
				if use.Flags&graph.Exact == 0 {
					for _, override := range g.Overrides(use.To) {
						visit(override.Key(), queue[0])
					}
				}
			}
		}
	}
	return d
}

func (d descent) chain(key graph.Key) (chain []graph.Symbol) {
	for ; key != 0; key = d.from[key] {
		chain = append(chain, d.graph.Symbol(key))
	}
	slices.Reverse(chain)
	return chain
}
