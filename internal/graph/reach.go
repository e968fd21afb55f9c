package graph

import (
	"cmp"
	"iter"
	"maps"
	"slices"
)

// dependents yields what a change to a symbol affects directly: its users, and
// those that may get it in place of a member that it overrides.
func (g *Graph) dependents(id nodeID) iter.Seq[arc] {
	return func(yield func(arc) bool) {
		n := g.node(id)
		for _, a := range n.users {
			if a.kind.Spreads() && !yield(a) {
				return
			}
		}
		for _, base := range n.overridden {
			for _, a := range g.node(base).users {
				if a.kind.Spreads() && !a.exact && !yield(a) {
					return
				}
			}
		}
	}
}

// Reach is all that a change to some symbols affects.
type Reach struct {
	graph *Graph
	steps sparse[step]
	order []nodeID
}

type step struct {
	distance int32 // from 1 at an origin
	towards  nodeID
}

// Reach walks from some symbols up to all that depends on them, at most depth
// edges away. A depth of zero sets no bound.
func (g *Graph) Reach(depth int, origins ...Key) *Reach {
	r := &Reach{graph: g, steps: newSparse[step](g)}
	for _, key := range origins {
		if id := g.ids.get(key); id != 0 && r.steps.get(id).distance == 0 {
			r.steps.edit(id).distance = 1
			r.order = append(r.order, id)
		}
	}
	for i := 0; i < len(r.order); i++ {
		id := r.order[i]
		distance := r.steps.get(id).distance
		if g.node(id).stop && distance > 1 || depth > 0 && int(distance) > depth {
			continue
		}
		for a := range g.dependents(id) {
			switch s := r.steps.edit(a.from); {
			case s.distance == 0:
				*s = step{distance + 1, id}
				r.order = append(r.order, a.from)
			case s.distance == distance+1 && g.node(id).key < g.node(s.towards).key:
				s.towards = id // the same chain, whatever the order of the arcs
			}
		}
	}
	return r
}

// Reached is a symbol and the number of edges between it and an origin.
type Reached struct {
	Symbol
	Depth int
}

// Symbols returns what was reached, without the origins, nearest first.
func (r *Reach) Symbols() []Reached {
	var all []Reached
	for _, id := range r.order {
		if distance := r.steps.get(id).distance; distance > 1 {
			all = append(all, Reached{r.graph.node(id).symbol(), int(distance) - 1})
		}
	}
	slices.SortFunc(all, func(a, b Reached) int {
		if a.Depth != b.Depth {
			return cmp.Compare(a.Depth, b.Depth)
		}
		return a.Compare(b.Symbol)
	})
	return all
}

// Distance returns the number of edges from an origin to a symbol, and whether that was reached.
func (r *Reach) Distance(key Key) (int, bool) {
	distance := r.steps.get(r.graph.ids.get(key)).distance
	return int(distance) - 1, distance > 0
}

// Files returns those of the origins and of all that was reached, sorted by path.
func (r *Reach) Files() []*File {
	files := map[*File]bool{}
	for _, id := range r.order {
		files[r.graph.node(id).file] = true
	}
	delete(files, nil)
	return slices.SortedFunc(maps.Keys(files), byPath)
}

// nearest returns the first of those that are nearest to an origin, or none if none was reached.
func (r *Reach) nearest(first Key, others []Key) nodeID {
	best := r.graph.ids.get(first)
	for _, key := range others {
		id := r.graph.ids.get(key)
		if distance := r.steps.get(id).distance; distance != 0 && (r.steps.get(best).distance == 0 || distance < r.steps.get(best).distance) {
			best = id
		}
	}
	if r.steps.get(best).distance == 0 {
		return 0
	}
	return best
}

// Hits reports whether a route runs something that was reached.
func (r *Reach) Hits(route Route) bool { return r.nearest(route.Handler, r.around(route)) != 0 }

// Chain returns a shortest chain from what a route runs down to an origin.
func (r *Reach) Chain(route Route) []Symbol {
	return r.chain(r.nearest(route.Handler, r.around(route)))
}

// ChainFrom is Chain for any symbol.
func (r *Reach) ChainFrom(key Key) []Symbol { return r.chain(r.nearest(key, nil)) }

func (r *Reach) chain(from nodeID) []Symbol {
	var chain []Symbol
	for id := from; id != 0; id = r.steps.get(id).towards {
		if symbol := r.graph.node(id).symbol(); symbol.Exists() {
			chain = append(chain, symbol)
		}
	}
	return chain
}
