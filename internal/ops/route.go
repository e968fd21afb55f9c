package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/dossier"
	"github.com/faultline/faultline/internal/graph"
)

// RouteRequest asks how a route is called. Its subject is the route, or its handler.
type RouteRequest struct {
	Subject
	Base string `json:"base"`
}

// RouteResult is the dossier of a route.
type RouteResult struct {
	*dossier.Dossier
	Handler Declaration `json:"handler"`
	// Before has its middleware, guards and dependencies, as far as its routers give them.
	Before []Declaration `json:"before"`
	Reads  []string      `json:"reads"` // tables, nearest first
	Writes []string      `json:"writes"`
	Data   []Access      `json:"data"`
	// Findings has those of the pending change in the code that it runs.
	Findings []Finding `json:"findings"`
}

// Access is the chain from a route to a table that it reads or writes.
type Access struct {
	Table   string   `json:"table"`
	Access  string   `json:"access"` // "reads" or "writes"
	Columns []string `json:"columns"`
	Via     []string `json:"via"`
}

// Dossiers returns the compiler of a snapshot. It keeps what it has read of the latest.
func (s *Service) Dossiers(snapshot *index.Snapshot) *dossier.Compiler {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.described != snapshot {
		s.described, s.dossiers = snapshot, dossier.New(snapshot)
	}
	return s.dossiers
}

// Route says how a route is called, and what it touches.
func (s *Service) Route(ctx context.Context, request RouteRequest) (*RouteResult, error) {
	report, err := s.Report(ctx, request.Base)
	var snapshot *index.Snapshot
	if err == nil {
		snapshot = report.Now
	} else if errors.Is(err, index.ErrNoBaseline) {
		snapshot, err = s.Workspace.Snapshot(ctx)
	}
	if err != nil {
		return nil, err
	}
	g := snapshot.Graph()
	route, err := s.routeOf(g, request.Subject)
	if err != nil {
		return nil, err
	}
	result := &RouteResult{
		Dossier: s.Dossiers(snapshot).Of(route), Handler: Declare(g.Symbol(route.Handler)),
		Before: []Declaration{}, Reads: []string{}, Writes: []string{}, Data: []Access{}, Findings: []Finding{},
	}
	for _, key := range route.Before {
		result.Before = append(result.Before, Declare(g.Symbol(key)))
	}
	for _, a := range s.Dossiers(snapshot).Accesses(route) {
		access, tables := Access{a.Table, "reads", append([]string{}, a.Columns...), nil}, &result.Reads
		if a.Writes {
			access.Access, tables = "writes", &result.Writes
		}
		for _, step := range a.Via {
			access.Via = append(access.Via, step.ID())
		}
		result.Data, *tables = append(result.Data, access), append(*tables, a.Table)
	}
	if report != nil && len(report.Findings) > 0 {
		runs := dossier.Runs(g, route)
		for _, f := range report.Findings {
			if runs(f.Owner().Key()) {
				result.Findings = append(result.Findings, summariseFinding(f))
			}
		}
	}
	return result, nil
}

func (s *Service) routeOf(g *graph.Graph, subject Subject) (graph.Route, error) {
	target, err := s.Resolve(g, subject)
	if err != nil {
		return graph.Route{}, err
	} else if target.Route != nil {
		return *target.Route, nil
	}
	handled := slices.DeleteFunc(slices.Clone(g.Routes()), func(r graph.Route) bool { return r.Handler != target.Symbol.Key() })
	switch {
	case len(handled) == 0:
		return graph.Route{}, fmt.Errorf("%s handles no route: name one, such as 'POST /orders'", target.Symbol.ID())
	case len(handled) > 1 && subject.Cursor == nil:
		names := make([]string, len(handled))
		for i, route := range handled {
			names[i] = route.String()
		}
		return graph.Route{}, ambiguous(subject.Target, names)
	}
	return handled[0], nil
}
