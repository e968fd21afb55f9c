package graph

import (
	"iter"
	"slices"
)

// Descent walks the edges of Reach the other way: a route runs a symbol exactly
// when the reach of that symbol hits the route.
type Descent struct {
	graph *Graph
	below [][]nodeID // by node, what it depends on directly
}

// Descent turns all edges round, so one should serve many questions. It is safe for concurrent use.
func (g *Graph) Descent() *Descent {
	d := &Descent{g, make([][]nodeID, g.nodes.length+1)}
	for id := nodeID(1); int(id) < len(d.below); id++ {
		for a := range g.dependents(id) {
			if below := d.below[a.from]; a.from != id && (len(below) == 0 || below[len(below)-1] != id) {
				d.below[a.from] = append(below, id)
			}
		}
	}
	return d
}

// Dependencies returns what a change would reach a symbol from in one step, and
// go on from there. That leaves out routers.
func (d *Descent) Dependencies(key Key) (symbols []Symbol) {
	for _, id := range d.below[d.graph.ids.get(key)] {
		if n := d.graph.node(id); n.file != nil && !n.stop {
			symbols = append(symbols, n.symbol())
		}
	}
	slices.SortFunc(symbols, Symbol.Compare)
	return symbols
}

// Run is all that a route may run.
type Run struct {
	// Catches has those of its handlers of errors that can run.
	Catches []Key

	graph    *Graph
	distance map[nodeID]int
}

// Run walks down from a route's handler, middleware and handlers of errors.
func (d *Descent) Run(route Route) *Run {
	start := append([]Key{route.Handler}, route.Before...)
	r := &Run{graph: d.graph, distance: d.walk(start)}
	for _, c := range route.Catches {
		if (c.Error == 0 || r.Has(c.Error)) && !slices.Contains(r.Catches, c.Handler) {
			r.Catches = append(r.Catches, c.Handler)
		}
	}
	if len(r.Catches) > 0 {
		r.distance = d.walk(append(start, r.Catches...))
	}
	return r
}

func (d *Descent) walk(start []Key) map[nodeID]int {
	distance := map[nodeID]int{}
	var queue []nodeID
	for _, key := range start {
		if id := d.graph.ids.get(key); id != 0 {
			distance[id], queue = 0, append(queue, id)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if d.graph.node(queue[0]).stop && distance[queue[0]] > 0 {
			continue
		}
		for _, id := range d.below[queue[0]] {
			if _, seen := distance[id]; !seen {
				distance[id], queue = distance[queue[0]]+1, append(queue, id)
			}
		}
	}
	return distance
}

// Has reports whether the route may run a symbol.
func (r *Run) Has(key Key) bool {
	_, has := r.distance[r.graph.ids.get(key)]
	return has
}

// Symbols yields them in no order, each with the fewest edges between it and what the route runs itself.
func (r *Run) Symbols() iter.Seq[Reached] {
	return func(yield func(Reached) bool) {
		for id, depth := range r.distance {
			if symbol := r.graph.node(id).symbol(); symbol.Exists() && !yield(Reached{symbol, depth}) {
				return
			}
		}
	}
}
