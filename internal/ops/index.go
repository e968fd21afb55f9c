package ops

import (
	"context"

	"github.com/faultline/faultline/internal/graph"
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
	Remarks []Remark       `json:"remarks"`
}

// Remark is something amiss with a router.
type Remark struct {
	File    string           `json:"file"`
	Line    int              `json:"line"`
	Code    graph.RemarkKind `json:"code"`
	Message string           `json:"message"`
}

var remarks = map[graph.RemarkKind]string{
	graph.Unmounted:  "this router is never mounted, as far as can be seen, so its routes are not listed",
	graph.MountCycle: "this mounts a router within itself; its routes are listed only once",
}

// RemarksIn returns what is amiss with the routers of a graph.
func RemarksIn(g *graph.Graph) []Remark {
	all := []Remark{}
	for _, r := range g.Routing().Remarks {
		all = append(all, Remark{r.Path, g.File(r.Path).Line(r.Site), r.Kind, remarks[r.Kind]})
	}
	return all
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
	result := &RoutesResult{Routes: []HandledRoute{}, Skipped: SkippedIn(g), Remarks: RemarksIn(g)}
	for _, route := range g.Routes() {
		result.Routes = append(result.Routes, HandledRoute{route.Method, route.Path, Declare(g.Symbol(route.Handler))})
	}
	return result, nil
}
