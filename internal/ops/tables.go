package ops

import (
	"slices"

	"github.com/faultline/faultline/internal/graph"
)

// Tables names the tables that a function reads and writes, by itself or
// through the functions that it calls. The nearest come first.
func Tables(g *graph.Graph, function graph.Symbol) (reads, writes []string) {
	seen := map[graph.Key]bool{function.Key(): true}
	for queue := []graph.Key{function.Key()}; len(queue) > 0; queue = queue[1:] {
		for _, use := range g.UsesBy(queue[0]) {
			switch use.Kind {
			case graph.Calls:
				if !seen[use.To] {
					seen[use.To] = true
					if callee := g.Symbol(use.To); callee.Exists() && callee.Decl().Kind.Callable() {
						queue = append(queue, use.To)
					}
				}
			case graph.Reads:
				reads = withTable(g, reads, use.To)
			case graph.Writes:
				writes = withTable(g, writes, use.To)
			}
		}
	}
	return reads, writes
}

func withTable(g *graph.Graph, tables []string, key graph.Key) []string {
	// The column of a mixin does not say which table is meant.
	if stores := g.Stores(key); len(stores) == 1 && !slices.Contains(tables, stores[0].Table) {
		return append(tables, stores[0].Table)
	}
	return tables
}
