package ops

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/faultline/faultline/internal/export"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// CallSite is one call, with what is known of its target.
type CallSite struct {
	File   string       `json:"file"`
	Line   int          `json:"line"`
	Name   string       `json:"name"`
	Status string       `json:"status"` // resolved, external or unresolved
	Target *Declaration `json:"target"`
}

// ExportCalls visits every call, by file and in order of evaluation.
func (s *Service) ExportCalls(ctx context.Context, visit func(CallSite) error) error {
	snapshot, err := s.Workspace.Snapshot(ctx)
	if err != nil {
		return err
	}
	g := snapshot.Graph()
	for _, file := range g.Files() {
		targets := map[facts.ExprID]graph.Key{}
		for _, e := range slices.Backward(file.Edges) {
			if e.Kind == graph.Calls && e.Flags&graph.Implicit == 0 {
				targets[e.Site] = e.To
			}
		}
		f := file.Facts
		for i := range f.Exprs {
			id := facts.ExprID(i)
			if !f.IsCall(id) {
				continue
			}
			site := CallSite{File: file.Path, Line: file.Line(id), Name: f.Name(f.NameOf(id)), Status: "external"}
			if target := g.Symbol(targets[id]); target.Exists() {
				site.Status, site.Target = "resolved", new(Declare(target))
			} else if _, unresolved := slices.BinarySearch(file.Unresolved, id); unresolved {
				site.Status = "unresolved"
			}
			if err := visit(site); err != nil {
				return err
			}
		}
	}
	return nil
}

// ExportGraph returns the graph, ready to be written, and the files that it lacks.
// The name of the repository is by default that of the root.
func (s *Service) ExportGraph(ctx context.Context, repo string) (*export.Export, []Skipped, error) {
	snapshot, err := s.Workspace.Snapshot(ctx)
	if err != nil {
		return nil, nil, err
	}
	text := func(path string) ([]byte, error) {
		text, err := snapshot.Text(ctx, path)
		return text, cmp.Or(ctx.Err(), err)
	}
	return export.New(snapshot.Graph(), cmp.Or(repo, filepath.Base(s.Workspace.Root())), text), SkippedIn(snapshot.Graph()), nil
}
