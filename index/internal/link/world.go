package link

import (
	"maps"
	"slices"
	"sync"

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

	tags func() map[string][]graph.Symbol
}

func newWorld(l *Linker, old *State, changed map[string]*graph.Source) *world {
	w := &world{Linker: l, old: old.Graph, changed: changed, layout: old.layout, structure: old.structure}
	w.tags = sync.OnceValue(w.indexTags)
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

func (w *world) indexTags() map[string][]graph.Symbol {
	tagged := map[string][]graph.Symbol{}
	for _, source := range w.sources() {
		for _, tag := range source.Facts.Tags {
			name := source.Facts.Name(tag.Name)
			tagged[name] = append(tagged[name], source.Symbol(tag.Decl))
		}
	}
	return tagged
}

// tagged returns the declarations that have a tag, by path.
func (e *Evaluator) tagged(name string) []graph.Symbol {
	e.ask(tagQuestion(name))
	return slices.SortedFunc(slices.Values(e.world.tags()[name]), graph.Symbol.Compare)
}

// Tagged returns the classes that have a tag, by path.
func (e *Evaluator) Tagged(name string) (classes []*Value) {
	for _, s := range e.tagged(name) {
		if e.speaks(s.Source) {
			classes = append(classes, &Value{Kind: Class, Symbol: s})
		}
	}
	return classes
}
