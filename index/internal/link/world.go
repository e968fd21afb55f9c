package link

import (
	"maps"
	"slices"

	"github.com/faultline/faultline/internal/graph"
)

// world is the sources of one version of the workspace, while they are linked.
type world struct {
	*Linker
	old     *graph.Graph
	changed map[string]*graph.Source // nil where a file is gone
	layout  *layout
	// structure is nil where nothing is remembered.
	structure *structure
	tags      tagIndex
}

func newWorld(l *Linker, old *State, changed map[string]*graph.Source) *world {
	return &world{Linker: l, old: old.Graph, changed: changed, layout: old.layout, structure: old.structure, tags: old.tags.after(old.Graph, changed)}
}

func (w *world) source(path string) *graph.Source {
	if source, ok := w.changed[path]; ok {
		return source
	}
	if file := w.old.File(path); file != nil {
		return file.Source
	}
	return nil
}

// sources returns all files, in no order.
func (w *world) sources() []*graph.Source {
	all := slices.DeleteFunc(slices.Collect(maps.Values(w.changed)), func(s *graph.Source) bool { return s == nil })
	for _, file := range w.old.Files() {
		if _, replaced := w.changed[file.Path]; !replaced {
			all = append(all, file.Source)
		}
	}
	return all
}
