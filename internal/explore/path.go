package explore

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Subject is a symbol, or a route with its handler.
type Subject struct {
	Symbol graph.Symbol
	Route  *graph.Route
}

// Path returns a shortest chain by which one subject uses a symbol, and its edges. It is nil if there is none.
// A class or a module stands for all that it declares.
func Path(g *graph.Graph, from Subject, to graph.Symbol) (chain []graph.Symbol, edges []Edge) {
	reach := g.Reach(0, Keys(to)...)
	if from.Route != nil {
		if chain = reach.Chain(*from.Route); chain == nil {
			return nil, nil
		}
		return chain, append([]Edge{routeEdge(g, *from.Route, chain[0])}, along(g, chain)...)
	}
	for _, part := range Parts(from.Symbol) {
		if found := reach.ChainFrom(part.Key()); found != nil && (chain == nil || len(found) < len(chain)) {
			chain = found
		}
	}
	if chain == nil && from.Symbol.Index == facts.Module && to.Index == facts.Module {
		return importPath(g, from.Symbol, to)
	}
	return chain, along(g, chain)
}

// importPath is for two files of which one loads the other and uses nothing of it.
func importPath(g *graph.Graph, from, to graph.Symbol) (chain []graph.Symbol, edges []Edge) {
	reader := new(Imports).of(g)
	for _, step := range reader.between(unitOf(from.Source), unitOf(to.Source), TypeOnly) {
		user, used := g.File(step.File).Symbol(facts.Module), g.File(step.Target).Symbol(facts.Module)
		edges = append(edges, Edge{Node{Symbol: user}, Node{Symbol: used}, graph.Imports.String(), step.File, step.Line})
		chain = append(chain, user, used)
	}
	return slices.Compact(chain), edges
}
