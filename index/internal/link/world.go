package link

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// world is the sources of one version of the workspace, while they are linked.
type world struct {
	*Linker
	old     *graph.Graph
	changed map[string]*graph.Source // nil where a file is gone
	layout  *layout

	classes func() map[string][]*graph.Source
}

func newWorld(l *Linker, old *State, changed map[string]*graph.Source) *world {
	w := &world{Linker: l, old: old.Graph, changed: changed, layout: old.layout}
	w.classes = sync.OnceValue(w.indexClasses)
	return w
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

// declarers returns the modules that declare a class of a name, by path.
func (w *world) declarers(name string) []*graph.Source {
	found := slices.Clone(w.classes()[name])
	slices.SortFunc(found, func(a, b *graph.Source) int { return strings.Compare(a.Path, b.Path) })
	return found
}

func (w *world) indexClasses() map[string][]*graph.Source {
	classes := map[string][]*graph.Source{}
	for _, source := range w.sources() {
		f := source.Facts
		for _, b := range f.BindingsOf(facts.Module) {
			if f.Decls[b.Decl].Kind == facts.Class {
				classes[f.Name(b.Name)] = append(classes[f.Name(b.Name)], source)
			}
		}
	}
	return classes
}
