// Package explore answers questions about the shape of the graph: what is near a symbol,
// how one gets to another, which imports are tangled, and what nothing reaches.
//
// Invariant: it follows only edges that the graph has, and each walk that was cut says so.
package explore

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Node is a symbol, a route or a table. Those two have the Symbol of their handler or model, if there is one.
type Node struct {
	graph.Symbol
	Route, Table string
}

// Edge is one use of To by From.
type Edge struct {
	From, To Node
	Kind     string
	File     string
	Line     int
}

// The kinds of edge that the graph does not store as such.
const (
	handledBy = "handled-by"
	mayCall   = "may-call" // it calls a member that this overrides
)

// Kinds lists those of all edges.
var Kinds = []string{
	graph.Calls.String(), mayCall, graph.References.String(), graph.Reads.String(), graph.Writes.String(), graph.Extends.String(),
	graph.Overrides.String(), graph.RunsBefore.String(), handledBy, graph.Imports.String(),
}

func edgeOf(use graph.Use, to graph.Symbol, kind string) Edge {
	return Edge{Node{Symbol: use.User()}, Node{Symbol: to}, kind, use.File.Path, use.File.Facts.Layout.Line(use.Span().Start)}
}

// below returns the edges from a symbol.
func below(g *graph.Graph, s graph.Symbol) (edges []Edge) {
	for _, use := range g.UsesBy(s.Key()) {
		if to := g.Symbol(use.To); to.Exists() && to != s {
			edges = append(edges, edgeOf(use, to, use.Kind.String()))
		}
		if use.Kind.Spreads() && use.Flags&graph.Exact == 0 {
			for _, override := range g.Overrides(use.To) {
				edges = append(edges, edgeOf(use, override, mayCall))
			}
		}
	}
	return edges
}

// above returns the edges to a symbol from others. Imports and overrides are among them only if they are asked for.
func above(g *graph.Graph, s graph.Symbol, asked []string) (edges []Edge) {
	for _, use := range g.Dependents(s.Key()) {
		kind := use.Kind.String()
		if use.To != s.Key() && s.Decl().Kind.Callable() {
			kind = mayCall
		}
		edges = append(edges, edgeOf(use, s, kind))
	}
	for _, use := range g.UsesWhere(s.Key(), func(kind graph.EdgeKind) bool { return !kind.Spreads() && slices.Contains(asked, kind.String()) }) {
		edges = append(edges, edgeOf(use, s, use.Kind.String()))
	}
	return edges
}

func routeNode(g *graph.Graph, route graph.Route) Node {
	return Node{Symbol: g.Symbol(route.Handler), Route: route.String()}
}

// routeEdge stands where the route is registered, or else at what it runs.
func routeEdge(g *graph.Graph, route graph.Route, to graph.Symbol) Edge {
	edge := Edge{routeNode(g, route), Node{Symbol: to}, handledBy, to.Source.Path, to.Line()}
	if to.Key() != route.Handler {
		edge.Kind = graph.RunsBefore.String()
	} else if file := g.File(route.Registered.Path); file != nil && route.Registered.Site != 0 {
		edge.File, edge.Line = file.Path, file.Line(route.Registered.Site)
	}
	return edge
}

// along returns the edges between the symbols of a chain.
func along(g *graph.Graph, chain []graph.Symbol) (edges []Edge) {
	for i := 1; i < len(chain); i++ {
		from, to := chain[i-1], chain[i]
		candidates := below(g, from)
		if at := slices.IndexFunc(candidates, func(e Edge) bool { return e.To.Symbol == to && e.Kind != graph.Imports.String() }); at >= 0 {
			edges = append(edges, candidates[at])
		} else { // SQL names a column that several models stand for, or a test's class overrides the target
			edges = append(edges, Edge{Node{Symbol: from}, Node{Symbol: to}, graph.References.String(), from.Source.Path, from.Line()})
		}
	}
	return edges
}

// Parts returns a symbol, and for a module or class all that it declares.
func Parts(s graph.Symbol) []graph.Symbol {
	all, inside := []graph.Symbol{s}, map[facts.DeclID]bool{s.Index: !s.Decl().Kind.Callable()}
	for id := s.Index + 1; int(id) < len(s.Source.Keys); id++ {
		if part := s.Source.Symbol(id); inside[part.Decl().Parent] {
			all, inside[id] = append(all, part), !part.Decl().Kind.Callable()
		}
	}
	return all
}

// Keys returns those of Parts.
func Keys(s graph.Symbol) (keys []graph.Key) {
	for _, part := range Parts(s) {
		keys = append(keys, part.Key())
	}
	return keys
}
