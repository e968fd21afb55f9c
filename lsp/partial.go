package lsp

import (
	"context"

	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// The numbers of files to parse from which a first index is not waited for. A client that
// cannot be told to ask again keeps partial lenses until its next edit, so it waits longer.
const (
	slowIndex     = 1000
	verySlowIndex = 5000
)

// preview returns a partial view with a file, while its folder's first index is far from done.
func (s *server) preview(ctx context.Context, uri string) (*view, *graph.File, error) {
	atLeast := verySlowIndex
	if s.client.Capabilities.Workspace.CodeLens.RefreshSupport {
		atLeast = slowIndex
	}
	file, _ := pathOf(uri)
	for f, path := range holding(s.allFolders(), file) {
		d := f.document(path)
		if d == nil || f.latest() != nil {
			break
		}
		g, err := f.Workspace.Preview(ctx, path, d.text, atLeast)
		// Once the real view is there, the client may have been told to ask again already.
		if g == nil || f.latest() != nil || g.File(path) == nil || !g.File(path).IsCode() {
			return nil, nil, err
		}
		return &view{folder: f, settings: f.firstSettings(), documents: map[string]*document{path: d}, graph: g, partial: true}, g.File(path), nil
	}
	return nil, nil, nil
}

// partialFigures never says that there are no callers.
func (s *summary) partialFigures() []figure {
	if s.isNested() || s.Source.Kind == graph.TestCode && s.Users == 0 {
		return nil
	}
	text := "Finding " + s.noun() + "s"
	if s.Users > 0 {
		text = words.Count(s.Users, s.noun()) + " so far"
	}
	return []figure{{text + separator + "partial index", callersList}}
}
