package explore

import (
	"slices"

	"github.com/faultline/faultline/internal/dossier"
	"github.com/faultline/faultline/internal/graph"
)

// Direction says which way a trace goes.
type Direction string

// The directions.
const (
	Up       Direction = "up"   // to what uses it
	Down     Direction = "down" // to what it uses
	Both     Direction = "both"
	Sideways Direction = "side" // to what its users also use
)

// Bounds limit a trace.
type Bounds struct {
	Hops, Edges int
	// Kinds has those of the edges to follow. With none, that is all but imports and overrides.
	Kinds []string
}

func (b Bounds) follows(e Edge) bool {
	if len(b.Kinds) == 0 {
		return e.Kind != graph.Imports.String() && e.Kind != graph.Overrides.String()
	}
	return slices.Contains(b.Kinds, e.Kind) || e.Kind == mayCall && slices.Contains(b.Kinds, graph.Calls.String())
}

// Trace is a part of the graph around a subject.
type Trace struct {
	Nodes []Node // the subject first
	// Depths counts the edges to each node: below zero upward, above it downward. One that is sideways has zero.
	Depths map[Node]int
	Edges  []Edge // one for each two nodes and kind, at the first site
	// Further is set if there is more past the last hop, and Full if there was no room for an edge.
	Further, Full bool

	graph  *graph.Graph
	bounds Bounds
	has    map[link]bool
	routes map[graph.Key][]graph.Route // by what they run first hand
}

type link struct {
	from, to Node
	kind     string
}

func newTrace(g *graph.Graph, subject Subject, bounds Bounds) *Trace {
	t := &Trace{graph: g, bounds: bounds, Depths: map[Node]int{}, has: map[link]bool{}}
	if subject.Route != nil {
		t.place(routeNode(g, *subject.Route), 0)
	} else {
		t.place(Node{Symbol: subject.Symbol}, 0)
	}
	return t
}

// place reports whether a node is new.
func (t *Trace) place(n Node, depth int) bool {
	_, known := t.Depths[n]
	if !known {
		t.Nodes, t.Depths[n] = append(t.Nodes, n), depth
	}
	return !known
}

// add reports whether the trace has the edge afterwards.
func (t *Trace) add(e Edge) bool {
	if id := (link{e.From, e.To, e.Kind}); !t.has[id] {
		if len(t.Edges) == t.bounds.Edges {
			t.Full = true
			return false
		}
		t.Edges, t.has[id] = append(t.Edges, e), true
	}
	return true
}

// Neighbourhood walks from a subject, the nearest edges first.
func Neighbourhood(g *graph.Graph, subject Subject, direction Direction, bounds Bounds) *Trace {
	t := newTrace(g, subject, bounds)
	start := t.Nodes[:1:1]
	if subject.Route == nil {
		start = nil
		for _, part := range Parts(subject.Symbol) {
			start = append(start, Node{Symbol: part})
		}
	}
	var upward, downward []Node
	switch direction {
	case Sideways:
		t.step(t.step(start, -1, -1), 1, 0)
		return t
	case Up:
		upward = start
	case Down:
		downward = start
	default:
		upward, downward = start, start
	}
	for hop := 1; hop <= bounds.Hops && len(upward)+len(downward) > 0; hop++ {
		// What a symbol uses is little, and is not to be crowded out by its many users.
		downward = t.step(downward, 1, hop)
		upward = t.step(upward, -1, -hop)
	}
	t.Further = !t.Full && (t.goesOn(downward, 1) || t.goesOn(upward, -1))
	return t
}

// step adds the edges one way from some nodes, and returns the new nodes that they lead to.
func (t *Trace) step(from []Node, way, depth int) (next []Node) {
	for _, n := range from {
		if t.Full {
			break
		}
		for _, e := range t.edgesAt(n, way) {
			if !t.add(e) {
				return next
			}
			t.place(n, 0) // a part of the subject appears once it has an edge
			far := e.To
			if way < 0 {
				far = e.From
			}
			if t.place(far, depth) && !t.graph.IsRouter(far.Symbol.Key()) {
				next = append(next, far)
			}
		}
	}
	return next
}

func (t *Trace) goesOn(from []Node, way int) bool {
	return slices.ContainsFunc(from, func(n Node) bool { return len(t.edgesAt(n, way)) > 0 })
}

func (t *Trace) edgesAt(n Node, way int) (edges []Edge) {
	switch g := t.graph; {
	case way > 0 && n.Route != "":
		route := g.Routes()[slices.IndexFunc(g.Routes(), func(r graph.Route) bool { return routeNode(g, r) == n })]
		for _, key := range dossier.Code(route) {
			if s := g.Symbol(key); s.Exists() {
				edges = append(edges, routeEdge(g, route, s))
			}
		}
	case way > 0:
		edges = below(g, n.Symbol)
	case n.Route == "":
		for _, route := range t.routesOf(n.Key()) {
			edges = append(edges, routeEdge(g, route, n.Symbol))
		}
		edges = append(edges, above(g, n.Symbol, t.bounds.Kinds)...)
		slices.SortStableFunc(edges, func(a, b Edge) int { return testsLast(a.From) - testsLast(b.From) })
	}
	return slices.DeleteFunc(edges, func(e Edge) bool { return !t.bounds.follows(e) })
}

func testsLast(n Node) int {
	if n.Exists() && n.Source.Kind == graph.TestCode {
		return 1
	}
	return 0
}

func (t *Trace) routesOf(key graph.Key) []graph.Route {
	if t.routes == nil {
		t.routes = map[graph.Key][]graph.Route{}
		for _, route := range t.graph.Routes() {
			for _, runs := range dossier.Code(route) {
				t.routes[runs] = append(t.routes[runs], route)
			}
		}
	}
	return t.routes[key]
}
