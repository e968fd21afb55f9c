package ops

import (
	"context"

	"github.com/faultline/faultline/internal/explore"
)

// PathRequest asks how its subject comes to use something.
type PathRequest struct {
	Subject
	To string `json:"to"`
}

// PathResult is a shortest chain. It is empty if there is none.
type PathResult struct {
	// Path has the ids of its symbols. From a route, it begins with what that runs.
	Path  []string    `json:"path"`
	Steps []TraceEdge `json:"steps"`
	// Reverse is set if there is none, and there is one the other way.
	Reverse bool `json:"reverse"`
	// Unknown is that of the end of the chain.
	Unknown
	Skipped []Skipped `json:"skipped"`
}

// Path finds a shortest chain of edges.
func (s *Service) Path(ctx context.Context, request PathRequest) (*PathResult, error) {
	snapshot, err := s.Workspace.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	g := snapshot.Graph()
	from, err := s.resolveInside(g, request.Subject)
	if err != nil {
		return nil, err
	}
	to, err := s.resolveInside(g, Subject{Target: request.To})
	if err != nil {
		return nil, err
	}
	chain, edges := explore.Path(g, explore.Subject{Symbol: from.Symbol, Route: from.Route}, to.Symbol)
	result := &PathResult{Path: []string{}, Steps: summariseEdges(edges), Unknown: UnknownUses(g, to.Symbol), Skipped: SkippedIn(g)}
	for _, link := range chain {
		result.Path = append(result.Path, link.ID())
	}
	if chain == nil {
		back, _ := explore.Path(g, explore.Subject{Symbol: to.Symbol, Route: to.Route}, from.Symbol)
		result.Reverse = back != nil
	}
	return result, nil
}
