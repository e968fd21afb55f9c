package link

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// maxDepth bounds a chain of definitions that lead to one another.
const maxDepth = 500

// maxHeight bounds such a chain within one file. A value that rests on a longer one is unknown,
// whoever asks, so it can be remembered: to cut each of them afresh would take maxDepth steps.
const maxHeight = 240

// slot remembers one value.
//
// Where values depend on one another in a cycle, each is defined as what comes
// out if it is asked for first, with the cycle cut where it returns. What is
// worked out under such a cut is provisional, and is forgotten when the head of
// the cycle is done. So no answer depends on who asked first.
type slot struct {
	Meaning
	state   slotState
	tainted bool  // it was worked out through a cycle
	cyclic  bool  // it has been seen on a cycle
	met     bool  // a cycle or a cut came back to it while it was last active
	depth   int16 // active: its own; provisional: that of the head; done: the depth below it
	height  int16 // done: the longest chain from it within its file
	born    int32
}

type slotState uint8

const (
	empty slotState = iota
	active
	provisional
	done
)

// frame is the work on one slot.
type frame struct {
	depth   int16
	head    int16 // the depth of the earliest frame that this one ran into
	deepest int16
	tainted bool

	source *graph.Source
	run    int16 // the frames in a row that are of its file
	below  int16 // the greatest height among the slots of its file that it has read
}

func (f *frame) read(s *slot, source *graph.Source) {
	if source == f.source {
		f.below = max(f.below, s.height)
	}
}

// fileMemo holds the slots of one file.
type fileMemo struct {
	defs    paged[slot]
	decls   paged[struct{ value, result, params slot }] // the result of a class is its lineage
	imports paged[slot]                                 // the module of each
	module  *Value

	wildcards []facts.ImportID
	stars     slot

	leads []graph.Question // sorted
}

func (m *fileMemo) reset(f *facts.File) {
	m.defs.reset(len(f.Defs))
	m.decls.reset(len(f.Decls))
	m.imports.reset(len(f.Imports))
	m.module, m.wildcards, m.stars = nil, nil, slot{}
	for id, imported := range f.Imports {
		if imported.Wildcard {
			m.wildcards = append(m.wildcards, facts.ImportID(id))
		}
	}
}

const pageSize = 8

// paged is an array whose parts are made when they are first used. Of another file, few ever are.
type paged[T any] []*[pageSize]T

// reset keeps the pages that it has, for the next file.
func (p *paged[T]) reset(length int) {
	pages := (length + pageSize - 1) / pageSize
	*p = slices.Grow((*p)[:cap(*p)], max(pages-cap(*p), 0))[:pages]
	for _, page := range *p {
		if page != nil {
			clear(page[:])
		}
	}
}

func (p paged[T]) at(i int) *T {
	if p[i/pageSize] == nil {
		p[i/pageSize] = new([pageSize]T)
	}
	return &p[i/pageSize][i%pageSize]
}

func zeroed[T any](s []T, n int) []T { return append(s[:0], make([]T, n)...) }

func (e *Evaluator) memo(source *graph.Source) *fileMemo {
	if source == e.own {
		return &e.ownMemo
	}
	m := e.memos[source]
	if m == nil {
		m = new(fileMemo)
		m.reset(source.Facts)
		e.memos[source] = m
	}
	return m
}

// memoised returns the value of a slot of source, working it out if need be.
func (e *Evaluator) memoised(s *slot, source *graph.Source, work func() Meaning) Meaning {
	outer := &e.frame
	switch {
	case s.state == active:
		s.cyclic, s.met = true, true
		outer.head, outer.tainted = min(outer.head, s.depth), true
		return Meaning{}
	case s.state == provisional:
		outer.head, outer.tainted = min(outer.head, s.depth), true
		return s.Meaning
	case s.state == done && (!s.tainted || s.born > e.guard) && outer.depth+s.depth <= maxDepth:
		outer.deepest, outer.tainted = max(outer.deepest, outer.depth+s.depth), outer.tainted || s.tainted
		outer.read(s, source)
		return s.Meaning
	case outer.run == 2*maxHeight && source == outer.source:
		// The first half of the run is now known to be too high.
		outer.head, outer.tainted = min(outer.head, outer.depth-maxHeight), true
		return Meaning{}
	case outer.depth == maxDepth:
		outer.head, outer.tainted = 1, true
		return Meaning{}
	}
	return e.fill(s, source, work)
}

func (e *Evaluator) fill(s *slot, source *graph.Source, work func() Meaning) Meaning {
	outer, guard, asked, unsettled := e.frame, e.guard, len(e.pending), len(e.provisional)
	depth := outer.depth + 1
	e.frame, s.state, s.depth, s.met = frame{depth: depth, head: depth, deepest: depth, source: source, run: 1}, active, depth, false
	if source == outer.source {
		e.frame.run += outer.run
	}
	if e.clock++; s.cyclic {
		// What was learned with this slot free may not hold while it is cut.
		e.guard = e.clock
	}
	s.Meaning = work()
	inner := e.frame
	e.clock++
	e.guard, s.born, s.tainted = guard, e.clock, inner.tainted
	if s.height = min(inner.below, maxHeight) + 1; s.height > maxHeight {
		s.Meaning, s.met, inner.deepest = Meaning{}, true, min(depth+maxHeight, maxDepth)
	}
	e.frame = outer
	e.frame.head, e.frame.deepest, e.frame.tainted = min(outer.head, inner.head), max(outer.deepest, inner.deepest), outer.tainted || inner.tainted
	e.frame.read(s, source)

	if inner.head < depth {
		s.state, s.cyclic, s.depth = provisional, true, inner.head
		for i := unsettled; s.met && i < len(e.provisional); i++ {
			e.provisional[i].depth = inner.head // some were waiting for this one
		}
		e.provisional = append(e.provisional, s)
	} else {
		s.state, s.depth = done, inner.deepest-outer.depth
		for _, p := range e.provisional[unsettled:] {
			p.state = empty
		}
		e.provisional = e.provisional[:unsettled]
	}
	e.settleQuestions(source, asked, s.state == done)
	return s.Meaning
}

// settleQuestions decides whose questions those of a finished frame are.
func (e *Evaluator) settleQuestions(source *graph.Source, first int, final bool) {
	switch {
	case source == e.own:
		e.asked = append(e.asked, e.pending[first:]...)
	case !final:
		// No answer of that file stands for a value that was cut short.
		e.ask(wholeQuestion(source))
		return
	case e.keeps:
		e.noteLeads(source, e.pending[first:])
	}
	e.pending = e.pending[:first]
}
