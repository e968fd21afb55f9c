package link

import (
	"maps"
	"slices"

	"github.com/faultline/faultline/internal/graph"
)

// tagIndex lists the declarations that have each tag, by path. It is never modified.
type tagIndex map[string][]graph.Symbol

// after returns the index once some files of a graph have changed.
func (t tagIndex) after(old *graph.Graph, changed map[string]*graph.Source) tagIndex {
	touched := tagIndex{}
	for path, source := range changed {
		if file := old.File(path); file != nil {
			for _, tag := range file.Facts.Tags {
				name := file.Facts.Name(tag.Name)
				touched[name] = slices.Clip(touched[name])
			}
		}
		if source != nil {
			for _, tag := range source.Facts.Tags {
				name := source.Facts.Name(tag.Name)
				touched[name] = append(touched[name], source.Symbol(tag.Decl))
			}
		}
	}
	if len(touched) == 0 {
		return t
	}
	next := make(tagIndex, len(t))
	maps.Copy(next, t)
	for name, symbols := range touched {
		for _, s := range t[name] {
			if _, replaced := changed[s.Source.Path]; !replaced {
				symbols = append(symbols, s)
			}
		}
		// The key is a view of a file's names, which would keep the old ones alive.
		if delete(next, name); len(symbols) > 0 {
			slices.SortFunc(symbols, graph.Symbol.Compare)
			next[name] = symbols
		}
	}
	return next
}

// tagged returns the declarations that have a tag, by path. They must not be modified.
func (e *Evaluator) tagged(name string) []graph.Symbol {
	e.ask(tagQuestion(name))
	return e.world.tags[name]
}

// TaggedDeclarations returns those that have a tag, by path. They must not be modified.
func (e *Evaluator) TaggedDeclarations(name string) []graph.Symbol { return e.tagged(name) }

// Tagged returns the classes that have a tag, by path.
func (e *Evaluator) Tagged(name string) (classes []*Value) {
	for _, s := range e.tagged(name) {
		if e.speaks(s.Source) {
			classes = append(classes, &Value{Kind: Class, Symbol: s})
		}
	}
	return classes
}
