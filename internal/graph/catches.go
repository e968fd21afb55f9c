package graph

import (
	"slices"
	"strconv"
	"sync"
)

// Catch is a handler of errors that covers a route.
type Catch struct {
	Handler Key
	// Error is the class or status that it is for, and it then runs only for routes
	// whose code uses that. It is zero where any code may raise what it handles.
	Error Key
}

// StatusKey returns the key that code uses when it ends a request by raising an HTTP status.
func StatusKey(status int) Key { return ModuleKey("\x00status " + strconv.Itoa(status)) }

// raisers remembers the reach of each error, which many routes ask for.
type raisers struct{ reaches sync.Map }

// around returns what a route runs before its handler, and those of its handlers
// of errors that matter to the caller and can run.
func (r *raisers) around(g *Graph, route Route, matters func(Key) bool) []Key {
	code := route.Before
	for _, c := range route.Catches {
		if matters(c.Handler) && (c.Error == 0 || r.of(g, c.Error).Hits(Route{Handler: route.Handler, Before: route.Before})) {
			code = append(slices.Clip(code), c.Handler)
		}
	}
	return code
}

func (r *raisers) of(g *Graph, raised Key) *Reach {
	reach, known := r.reaches.Load(raised)
	if !known {
		reach, _ = r.reaches.LoadOrStore(raised, g.Reach(0, raised))
	}
	return reach.(*Reach)
}

// Around returns all that a route may run besides its handler.
func (g *Graph) Around(route Route) []Key {
	return g.raisers.around(g, route, func(Key) bool { return true })
}

// around returns what a route may run besides its handler, as far as it bears on this reach.
func (r *Reach) around(route Route) []Key {
	return r.graph.raisers.around(r.graph, route, func(key Key) bool { return r.steps.get(r.graph.ids.get(key)).distance != 0 })
}
