package link

import (
	"maps"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/graph"
)

// tagIndex lists the declarations that have each tag, by path. It is never modified.
// The lists of late edits are kept apart, so that a keystroke copies few.
type tagIndex struct{ settled, late map[string][]graph.Symbol }

const maxLateTags = 256

func (t tagIndex) get(name string) []graph.Symbol {
	if symbols, ok := t.late[name]; ok {
		return symbols
	}
	return t.settled[name]
}

// after returns the index once some files of a graph have changed.
func (t tagIndex) after(old *graph.Graph, changed map[string]*graph.Source) tagIndex {
	touched := map[string][]graph.Symbol{}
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
	late := make(map[string][]graph.Symbol, len(t.late)+len(touched))
	maps.Copy(late, t.late)
	for name, symbols := range touched {
		for _, s := range t.get(name) {
			if _, replaced := changed[s.Source.Path]; !replaced {
				symbols = append(symbols, s)
			}
		}
		slices.SortFunc(symbols, graph.Symbol.Compare)
		// The name is a view of a file's names, which it would keep alive.
		late[strings.Clone(name)] = symbols
	}
	// A settled list that a late one hides keeps old versions of files alive.
	if len(late) <= maxLateTags+len(touched) && len(changed) <= fewFiles && t.settled != nil {
		return tagIndex{t.settled, late}
	}
	settled := make(map[string][]graph.Symbol, len(t.settled))
	maps.Copy(settled, t.settled)
	maps.Copy(settled, late)
	maps.DeleteFunc(settled, func(_ string, symbols []graph.Symbol) bool { return len(symbols) == 0 })
	return tagIndex{settled: settled}
}

// tagged returns the declarations that have a tag, by path. They must not be modified.
func (e *Evaluator) tagged(name string) []graph.Symbol {
	e.ask(tagQuestion(name))
	return e.world.tags.get(name)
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
