package link

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// maxDepth bounds a chain of definitions that lead to one another.
const maxDepth = 500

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
	depth   int16 // active: its own; provisional: that of the head; done: the depth below it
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
}

// fileMemo holds the slots of one file.
type fileMemo struct {
	defs    paged[slot]
	decls   paged[struct{ value, result, params slot }] // the result of a class is its lineage
	imports paged[slot]                                 // the module of each
	module  *Value

	wildcards []facts.ImportID
	stars     slot

	leads leads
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
		s.cyclic = true
		outer.head, outer.tainted = min(outer.head, s.depth), true
		return Meaning{}
	case s.state == provisional:
		outer.head, outer.tainted = min(outer.head, s.depth), true
		return s.Meaning
	case s.state == done && (!s.tainted || s.born > e.guard) && outer.depth+s.depth <= maxDepth:
		outer.deepest, outer.tainted = max(outer.deepest, outer.depth+s.depth), outer.tainted || s.tainted
		return s.Meaning
	case outer.depth == maxDepth:
		outer.head, outer.tainted = 1, true
		return Meaning{}
	}
	return e.fill(s, source, work)
}

func (e *Evaluator) fill(s *slot, source *graph.Source, work func() Meaning) Meaning {
	outer, guard, asked, unsettled := e.frame, e.guard, len(e.pending), len(e.provisional)
	depth := outer.depth + 1
	e.frame, s.state, s.depth = frame{depth: depth, head: depth, deepest: depth}, active, depth
	if e.clock++; s.cyclic {
		// What was learned with this slot free may not hold while it is cut.
		e.guard = e.clock
	}
	s.Meaning = work()
	inner := e.frame
	e.clock++
	e.guard, s.born, s.tainted = guard, e.clock, inner.tainted
	e.frame = frame{outer.depth, min(outer.head, inner.head), max(outer.deepest, inner.deepest), outer.tainted || inner.tainted}

	if inner.head < depth {
		s.state, s.cyclic = provisional, true
		e.provisional = append(e.provisional, s)
		for _, p := range e.provisional[unsettled:] {
			p.depth = inner.head
		}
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
	case e.taken != nil:
		e.noteLeads(source, e.pending[first:])
	}
	e.pending = e.pending[:first]
}
