package ops

import (
	"context"
)

// IndexResult sums up the graph.
type IndexResult struct {
	Files           int       `json:"files"`
	Parsed          int       `json:"parsed"` // those that the cache did not have
	Symbols         int       `json:"symbols"`
	Edges           int       `json:"edges"`
	Routes          int       `json:"routes"`
	Models          int       `json:"models"`
	UnresolvedCalls int       `json:"unresolved_calls"`
	Skipped         []Skipped `json:"skipped"`
}

// Index brings the index up to date.
func (s *Service) Index(ctx context.Context) (*IndexResult, error) {
	snapshot, err := s.Workspace.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	g := snapshot.Graph()
	result := &IndexResult{Routes: len(g.Routes()), Skipped: SkippedIn(g)}
	result.Parsed, _ = snapshot.Work()
	for _, file := range g.Files() {
		if !file.IsCode() || file.Skipped != "" {
			continue
		}
		result.Files++
		result.Symbols += len(file.Keys) - 1
		result.Edges += len(file.Edges)
		result.UnresolvedCalls += len(file.Unresolved)
	}
	for _, store := range g.AllStores() {
		if store.Column == "" {
			result.Models++
		}
	}
	return result, nil
}

// RoutesResult lists the routes by path.
type RoutesResult struct {
	Routes  []HandledRoute `json:"routes"`
	Skipped []Skipped      `json:"skipped"`
}

// HandledRoute is a route with its handler.
type HandledRoute struct {
	Method  string      `json:"method"`
	Path    string      `json:"path"`
	Handler Declaration `json:"handler"`
}

// Routes lists the workspace's routes.
func (s *Service) Routes(ctx context.Context) (*RoutesResult, error) {
	snapshot, err := s.Workspace.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	g := snapshot.Graph()
	result := &RoutesResult{Routes: []HandledRoute{}, Skipped: SkippedIn(g)}
	for _, route := range g.Routes() {
		result.Routes = append(result.Routes, HandledRoute{route.Method, route.Path, Declare(g.Symbol(route.Handler))})
	}
	return result, nil
}
