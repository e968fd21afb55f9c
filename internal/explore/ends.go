package explore

import (
	"slices"

	"github.com/faultline/faultline/internal/dossier"
	"github.com/faultline/faultline/internal/graph"
)

// ToRoutes has a shortest chain from each route that runs a symbol, the shortest first.
func ToRoutes(g *graph.Graph, s graph.Symbol, bounds Bounds) *Trace {
	t, reach := newTrace(g, Subject{Symbol: s}, bounds), g.Reach(0, Keys(s)...)
	type way struct {
		route graph.Route
		chain []graph.Symbol
	}
	var ways []way
	for _, route := range g.Routes() {
		if chain := reach.Chain(route); chain != nil {
			ways = append(ways, way{route, chain})
		}
	}
	slices.SortStableFunc(ways, func(a, b way) int { return len(a.chain) - len(b.chain) })
	for _, w := range ways {
		// Chains that meet go on together.
		fresh := slices.IndexFunc(w.chain, func(link graph.Symbol) bool { return t.Depths[Node{Symbol: link}] != 0 })
		if fresh < 0 {
			fresh = len(w.chain) - 1
		}
		edges := append([]Edge{routeEdge(g, w.route, w.chain[0])}, along(g, w.chain[:fresh+1])...)
		if t.fits(len(w.chain), len(edges)) {
			for i, e := range slices.Backward(edges) {
				t.add(e)
				t.place(e.To, i+1-len(w.chain))
				t.place(e.From, i-len(w.chain))
			}
		}
	}
	return t
}

// ToTables has a shortest chain from a subject to each table that it reads or writes.
func ToTables(g *graph.Graph, subject Subject, accesses []dossier.Access, bounds Bounds) *Trace {
	t := newTrace(g, subject, bounds)
	for _, access := range accesses {
		var edges []Edge
		if subject.Route != nil {
			edges = append(edges, routeEdge(g, *subject.Route, access.Via[0]))
		}
		edges = append(append(edges, along(g, access.Via)...), tableEdge(g, access))
		if t.fits(len(edges), len(edges)) {
			for i, e := range edges {
				t.add(e)
				t.place(e.From, i)
				t.place(e.To, i+1)
			}
		}
	}
	return t
}

// fits reports whether there is room for all of a chain.
func (t *Trace) fits(hops, edges int) bool {
	far, many := hops > t.bounds.Hops, len(t.Edges)+edges > t.bounds.Edges
	t.Further, t.Full = t.Further || far, t.Full || many && !far
	return !far && !many
}

func tableEdge(g *graph.Graph, access dossier.Access) Edge {
	user, kind := access.Via[len(access.Via)-1], graph.Reads
	if access.Writes {
		kind = graph.Writes
	}
	edge := Edge{Node{Symbol: user}, Node{Symbol: g.Symbol(graph.StoreKey(access.Table, "")), Table: access.Table}, kind.String(), user.Source.Path, user.Line()}
	for _, use := range g.UsesBy(user.Key()) {
		if use.Kind == kind && slices.ContainsFunc(g.Stores(use.To), func(s graph.Store) bool { return s.Table == access.Table }) {
			edge.Line = edgeOf(use, user, "").Line
			break
		}
	}
	return edge
}
