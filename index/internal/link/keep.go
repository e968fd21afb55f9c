package link

import (
	"slices"

	"github.com/faultline/faultline/internal/graph"
)

// Most of a keystroke would go to working out anew what the edited file takes from others. So an
// evaluator is kept for the next, less the memos that lead to a file that has changed. While the
// structure stands, one file can come to another only by a path or by a tag.

// Purpose says what an evaluator is kept for, as each has other files in its memory.
type Purpose int

// The purposes. Those from linking on are of an update's workers.
const (
	Inspecting Purpose = iota
	InspectingBaseline
	replaying
	linking
)

// maxKeptFiles bounds the memory of a kept evaluator, and the time to check it.
const maxKeptFiles = 1500

type shelfKey struct {
	language *Language
	purpose  Purpose
}

// provenance is what an evaluator has taken from its world.
type provenance struct {
	sources map[*graph.Source]bool // true if it was linked, as the memos of that are gone
	tags    map[string][]graph.Symbol
}

// borrow returns an evaluator that may be given back.
func (w *world) borrow(language *Language, purpose Purpose) *Evaluator {
	if kept, ok := w.structure.take(shelfKey{language, purpose}); ok {
		kept.moveTo(w)
		return kept
	}
	e := w.evaluator(language)
	if w.structure != nil {
		e.taken = &provenance{map[*graph.Source]bool{}, map[string][]graph.Symbol{}}
	}
	return e
}

func (s *structure) take(key shelfKey) (*Evaluator, bool) {
	if s == nil {
		return nil, false
	}
	kept, _ := s.evaluators.LoadAndDelete(key)
	e, ok := kept.(*Evaluator)
	return e, ok
}

// giveBack keeps an evaluator, unless a panic left it in the middle of something or it
// has read whole folders. It must not be used afterwards.
func (e *Evaluator) giveBack(purpose Purpose) {
	if e.taken == nil || e.frame.depth > 0 || e.nesting > 0 || len(e.folders) > 0 || len(e.memos) > maxKeptFiles {
		return
	}
	structure := e.world.structure
	e.world, e.own, e.frame, e.asked, e.pending = nil, nil, frame{}, e.asked[:0], e.pending[:0]
	clear(e.shared)
	clear(e.members)
	structure.evaluators.Store(shelfKey{e.language, purpose}, e)
}

// Borrow is like Evaluator, for work that recurs at each keystroke. Done must be called at its end.
func (s *State) Borrow(language string, purpose Purpose) (e *Evaluator, done func()) {
	e = newWorld(s.linker, s, nil).borrow(s.linker.Languages[language], purpose)
	return e, func() { e.giveBack(purpose) }
}

// source returns the file at a path, which the caller has asked about.
func (e *Evaluator) source(path string) *graph.Source {
	source := e.world.source(path)
	if e.taken != nil && !e.taken.sources[source] {
		e.taken.sources[source] = false
	}
	return source
}

// noteLeads remembers which of the questions of a file's slot may have led to other files.
func (e *Evaluator) noteLeads(source *graph.Source, asked []graph.Question) {
	var m *fileMemo
	for _, q := range asked {
		if t := topicOf(q); t == askPath || t == askTag {
			if m == nil {
				m = e.memo(source)
			}
			m.leads = append(m.leads, q)
		}
	}
}

// moveTo forgets what does not hold in another world of the same structure.
func (e *Evaluator) moveTo(w *world) {
	e.world, e.guard = w, e.clock
	stale := map[graph.Question]bool{}
	forget := func(source *graph.Source) {
		delete(e.memos, source)
		stale[pathQuestion(source.Path)] = true
		for _, tag := range source.Facts.Tags {
			stale[tagQuestion(source.Facts.Name(tag.Name))] = true
		}
	}
	for source, linked := range e.taken.sources {
		if linked || w.source(source.Path) != source {
			forget(source)
			delete(e.taken.sources, source)
		}
	}
	for name, symbols := range e.taken.tags {
		if !slices.Equal(symbols, w.tags.get(name)) {
			stale[tagQuestion(name)] = true
			delete(e.taken.tags, name)
		}
	}
	for source, m := range e.memos {
		if m.leads = m.leads.settled(); w.source(source.Path) != source {
			forget(source)
		}
	}
	for before := 0; len(stale) > before; {
		before = len(stale)
		for source, m := range e.memos {
			if slices.ContainsFunc(m.leads, func(q graph.Question) bool { return stale[q] }) {
				forget(source)
			}
		}
	}
}

type leads []graph.Question

func (l leads) settled() leads {
	slices.Sort(l)
	return slices.Compact(l)
}
