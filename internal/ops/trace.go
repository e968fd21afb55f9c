package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/dossier"
	"github.com/faultline/faultline/internal/explore"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// TraceRequest asks what is around a subject. A bound of zero is the default.
type TraceRequest struct {
	Subject
	// Direction is up, down, both or side; or routes or tables, for a shortest chain to each.
	// By default a route goes to its tables, a table or a column to its routes, and all else both ways.
	Direction string   `json:"direction"`
	Kinds     []string `json:"kinds"` // of the edges to follow
	Depth     int      `json:"depth"`
	Limit     int      `json:"limit"` // in edges
}

// TraceResult is a part of the graph. Its first node is the subject.
type TraceResult struct {
	Target    string      `json:"target"`
	Direction string      `json:"direction"`
	Nodes     []TraceNode `json:"nodes"`
	Edges     []TraceEdge `json:"edges"`
	// Further is set if there is more past the depth, and Full if there is more than the limit holds.
	Further bool `json:"cut_by_depth"`
	Full    bool `json:"cut_by_limit"`
	Unknown
	Skipped []Skipped `json:"skipped"`
}

// TraceNode is a symbol, a route or a table. Depth is below zero for what is above the subject.
type TraceNode struct {
	ID    string `json:"id"`
	Kind  string `json:"kind"`
	File  string `json:"file"`
	Line  int    `json:"line"`
	Depth int    `json:"depth"`
}

// TraceEdge is the first site at which From uses To in one way.
type TraceEdge struct {
	From string `json:"from"`
	To   string `json:"to"`
	Kind string `json:"kind"`
	File string `json:"file"`
	Line int    `json:"line"`
}

const (
	toRoutes explore.Direction = "routes"
	toTables explore.Direction = "tables"

	defaultHops, maxHops   = 2, 50
	defaultEdges, maxEdges = 200, 20_000
)

var directions = []explore.Direction{explore.Up, explore.Down, explore.Both, explore.Sideways, toRoutes, toTables}

// Trace returns the neighbourhood of a subject.
func (s *Service) Trace(ctx context.Context, request TraceRequest) (*TraceResult, error) {
	snapshot, err := s.Workspace.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	_, result, err := s.traceIn(snapshot, request)
	return result, err
}

func (s *Service) traceIn(snapshot *index.Snapshot, request TraceRequest) (*explore.Trace, *TraceResult, error) {
	if request.Depth < 0 || request.Depth > maxHops || request.Limit < 0 || request.Limit > maxEdges {
		return nil, nil, fmt.Errorf("the depth must be from 1 to %d, and the limit from 1 to %d", maxHops, maxEdges)
	}
	kinds, err := choose("kind of edge", request.Kinds, explore.Kinds)
	if err != nil {
		return nil, nil, err
	}
	g := snapshot.Graph()
	target, err := s.resolveInside(g, request.Subject)
	if err != nil {
		return nil, nil, err
	}
	direction, err := choose("direction", []string{cmp.Or(request.Direction, string(usualDirection(g, target, kinds)))}, directions)
	if err != nil {
		return nil, nil, err
	}
	if direction[0] == explore.Sideways && len(kinds) == 0 {
		kinds = []string{graph.Calls.String()}
	}
	t, err := s.walk(snapshot, target, direction[0], explore.Bounds{Hops: request.Depth, Edges: cmp.Or(request.Limit, defaultEdges), Kinds: kinds})
	if err != nil {
		return nil, nil, err
	}
	result := &TraceResult{
		Target: idOf(t.Nodes[0]), Direction: string(direction[0]), Edges: summariseEdges(t.Edges),
		Further: t.Further, Full: t.Full, Unknown: UnknownUses(g, target.Symbol), Skipped: SkippedIn(g),
	}
	for _, n := range t.Nodes {
		d := Declare(n.Symbol)
		result.Nodes = append(result.Nodes, TraceNode{idOf(n), kindOf(n), d.File, d.Line, t.Depths[n]})
	}
	return t, result, nil
}

// resolveInside is Resolve for what must have a symbol.
func (s *Service) resolveInside(g *graph.Graph, subject Subject) (Target, error) {
	target, err := s.Resolve(g, subject)
	if err == nil && !target.Symbol.Exists() {
		err = fmt.Errorf("the handler of %s is not in the workspace", target.Route)
	}
	return target, err
}

func usualDirection(g *graph.Graph, target Target, kinds []string) explore.Direction {
	switch {
	case len(kinds) > 0:
	case target.Route != nil:
		return toTables
	case len(g.Stores(target.Symbol.Key())) > 0:
		return toRoutes
	}
	return explore.Both
}

func (s *Service) walk(snapshot *index.Snapshot, target Target, direction explore.Direction, bounds explore.Bounds) (*explore.Trace, error) {
	g, subject := snapshot.Graph(), explore.Subject{Symbol: target.Symbol, Route: target.Route}
	if direction != toRoutes && direction != toTables {
		bounds.Hops = cmp.Or(bounds.Hops, defaultHops)
		return explore.Neighbourhood(g, subject, direction, bounds), nil
	}
	switch bounds.Hops = cmp.Or(bounds.Hops, maxHops); {
	case len(bounds.Kinds) > 0:
		return nil, errors.New("a trace to routes or tables follows every kind of edge")
	case direction == toRoutes:
		return explore.ToRoutes(g, target.Symbol, bounds), nil
	case target.Route != nil:
		return explore.ToTables(g, subject, s.Dossiers(snapshot).Accesses(*target.Route), bounds), nil
	}
	return explore.ToTables(g, subject, dossier.Accesses(g, explore.Keys(target.Symbol)...), bounds), nil
}

func idOf(n explore.Node) string {
	switch {
	case n.Route != "":
		return n.Route
	case n.Table != "":
		return n.Table
	}
	return n.ID()
}

func kindOf(n explore.Node) string {
	switch {
	case n.Route != "":
		return "route"
	case n.Table != "":
		return "table"
	case n.IsTest():
		return "test"
	case n.Index == facts.Module:
		return "file"
	}
	return n.Decl().Kind.String()
}

func summariseEdges(edges []explore.Edge) []TraceEdge {
	all := []TraceEdge{}
	for _, e := range edges {
		all = append(all, TraceEdge{idOf(e.From), idOf(e.To), e.Kind, e.File, e.Line})
	}
	return all
}
