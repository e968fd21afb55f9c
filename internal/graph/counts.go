package graph

import (
	"math/bits"
	"slices"
)

// Counts sums up the reach of one symbol.
type Counts struct {
	Users   int // the declarations that use it directly
	Routes  int
	Entries int
	Tests   int
}

// Count returns the counts of each symbol. A file's symbols reach much the
// same code, so up to 64 of them share one walk, each as a bit.
func (g *Graph) Count(keys []Key) []Counts {
	counts := make([]Counts, len(keys))
	reached := newSparse[mark](g)
	for first := 0; first < len(keys); first += 64 {
		batch := keys[first:min(first+64, len(keys))]
		origins := map[nodeID]uint64{}
		for i, key := range batch {
			if id := g.ids.get(key); id != 0 {
				origins[id] |= 1 << i
				counts[first+i].Users = g.countUsers(id)
			}
		}
		each := func(set uint64, count func(*Counts)) {
			for ; set != 0; set &= set - 1 {
				count(&counts[first+bits.TrailingZeros64(set)])
			}
		}
		touched := g.spread(origins, reached)
		for _, route := range g.Routes() {
			set := reached.get(g.ids.get(route.Handler)).set
			for _, key := range g.raisers.around(g, route, func(key Key) bool { return reached.get(g.ids.get(key)).set != 0 }) {
				set |= reached.get(g.ids.get(key)).set
			}
			each(set, func(c *Counts) { c.Routes++ })
		}
		for _, entry := range g.entries {
			set := origins[g.ids.get(entry.Handler)]
			for _, key := range entry.Runs {
				set |= reached.get(g.ids.get(key)).set
			}
			each(set, func(c *Counts) { c.Entries++ })
		}
		for _, id := range touched {
			if g.node(id).test {
				each(reached.get(id).set&^origins[id], func(c *Counts) { c.Tests++ })
			}
			*reached.edit(id) = mark{}
		}
	}
	return counts
}

func (g *Graph) countUsers(id nodeID) int {
	var users []nodeID
	for a := range g.dependents(id) {
		if a.from != id {
			users = append(users, a.from)
		}
	}
	slices.Sort(users)
	return len(slices.Compact(users))
}

// mark has a bit for each origin that reaches a node.
type mark struct {
	set    uint64
	queued bool
}

// spread carries the bits of the origins to all that depends on them, and
// returns the nodes that got any.
func (g *Graph) spread(origins map[nodeID]uint64, reached sparse[mark]) (touched []nodeID) {
	for id, set := range origins {
		*reached.edit(id) = mark{set, true}
		touched = append(touched, id)
	}
	for queue := slices.Clone(touched); len(queue) > 0; queue = queue[1:] {
		id := queue[0]
		own := reached.edit(id)
		own.queued = false
		set := own.set
		if g.node(id).stop {
			set = origins[id]
		}
		for a := range g.dependents(id) {
			user := reached.edit(a.from)
			if set&^user.set == 0 {
				continue
			}
			if user.set == 0 {
				touched = append(touched, a.from)
			}
			if user.set |= set; !user.queued {
				user.queued = true
				queue = append(queue, a.from)
			}
		}
	}
	return touched
}
