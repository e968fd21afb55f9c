package link

import (
	"cmp"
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

// borrow returns an evaluator that may be given back.
func (w *world) borrow(language *Language, purpose Purpose) *Evaluator {
	if kept, ok := w.structure.take(shelfKey{language, purpose}); ok {
		kept.moveTo(w)
		return kept
	}
	e := w.evaluator(language)
	e.keeps = w.structure != nil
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
	if !e.keeps || e.frame.depth > 0 || e.nesting > 0 || len(e.folders) > 0 || len(e.memos) > maxKeptFiles {
		return
	}
	e.own, e.frame, e.asked, e.pending = nil, frame{}, e.asked[:0], e.pending[:0]
	clear(e.shared)
	clear(e.members)
	e.world.structure.evaluators.Store(shelfKey{e.language, purpose}, e)
}

// Borrow is like Evaluator, for work that recurs at each keystroke. Done must be called at its end.
func (s *State) Borrow(language string, purpose Purpose) (e *Evaluator, done func()) {
	e = newWorld(s.linker, s, nil).borrow(s.linker.Languages[language], purpose)
	return e, func() { e.giveBack(purpose) }
}

// noteLeads remembers which of the questions of a file's slot may have led to other files.
func (e *Evaluator) noteLeads(source *graph.Source, asked []graph.Question) {
	var m *fileMemo
	for _, q := range asked {
		if t := topicOf(q); t == askPath || t == askTag {
			if m == nil {
				m = e.memo(source)
			}
			if i, known := slices.BinarySearch(m.leads, q); !known {
				m.leads = slices.Insert(m.leads, i, q)
			}
		}
	}
}

// moveTo forgets what does not hold in another world of the same structure.
func (e *Evaluator) moveTo(w *world) {
	stale := map[graph.Question]bool{}
	var fresh []graph.Question
	forget := func(source *graph.Source) {
		delete(e.memos, source)
		questions := []graph.Question{pathQuestion(source.Path)}
		for _, tag := range source.Facts.Tags {
			questions = append(questions, tagQuestion(source.Facts.Name(tag.Name)))
		}
		for _, q := range questions {
			if !stale[q] {
				stale[q], fresh = true, append(fresh, q)
			}
		}
	}
	compare := func(path string) {
		if was := e.world.source(path); was != nil && was != w.source(path) {
			forget(was)
		}
	}
	for was, is := range graph.Differences(e.world.old, w.old) {
		compare(cmp.Or(was, is).Path)
	}
	for _, changed := range []map[string]*graph.Source{e.world.changed, w.changed} {
		for path := range changed {
			compare(path)
		}
	}
	// What led through the memo of a file being linked is not known.
	for _, source := range e.owned {
		forget(source)
	}
	for len(fresh) > 0 {
		questions := fresh
		fresh = nil
		for source, m := range e.memos {
			if anyChanged(m.leads, stale, questions) {
				forget(source)
			}
		}
	}
	e.world, e.guard, e.owned = w, e.clock, nil
}
