package slice

import (
	"fmt"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// rank says how long a piece is held on to. The last is the first to go.
type rank uint8

const (
	essential    rank = iota // never dropped
	firstBreaks              // each change that breaks something, with one finding
	edits                    // the other changes, and the statements that changed
	otherBreaks              // the other findings
	outline                  // the members of a subject
	firstUsers               // and the uses of a result that changed
	body                     // a subject's unchanged statements
	otherUsers               // a few more, the signatures of callees, and for a route what its handler runs
	manyUsers                // the rest of them
	details                  // uses of a result that did not change, the subject's imports, decorators
	farHops                  // what is two or more edges away, and the statements of callees
	surroundings             // the lines around an anchor, and other files' imports
	rounding                 // the rest of a function that is mostly kept
	wholeFile                // in which a hidden target may be
	rankCount
)

// role is what a piece is to the subject, in the word that reports its loss.
type role string

const (
	aFinding    role = "finding"
	aChange     role = "change"
	aRemainder  role = "cut declaration"
	aUser       role = "user"
	aDependency role = "dependency"
	aCallee     role = "callee"
	aMethod     role = "method"
	aVariable   role = "variable"
	aType       role = "type"
	someLines   role = "selection"
	aFarUser    role = "indirect user"

	// These belong to a function that is shown, and so are not listed by name.
	someFlow    role = "related statements"
	someContext role = "surrounding lines"
)

// piece is something that a slice has all of, or none of.
type piece struct {
	rank rank
	role role
	of   graph.Symbol
	id   string       // where that of the symbol is not the one to report
	site facts.ExprID // of a finding

	// standsFor has the pieces that it only lists.
	standsFor []piece

	// cut is put off until the piece has its turn: of a thousand callers, few do.
	cut func(*excerpt)
	// then proposes what builds on the piece, and instead a lesser form of it.
	then, instead func()
}

// run is a range of lines, from 1 and with both ends.
type run struct {
	source      *graph.Source
	first, last int
}

// label is a remark that stands above the first line of a run that is kept, if any is.
type label struct {
	run
	text string
}

// excerpt is what a piece adds to a slice.
type excerpt struct {
	notes   []string // for the head
	footer  []string
	runs    []run
	labels  []label
	anchors []statement
	failing []statement // which are to be mended, and so have a ghost for every name
	// imports is a file whose imported names are to have ghosts too.
	imports *graph.Source
}

func (e *excerpt) note(format string, args ...any) {
	e.notes = append(e.notes, fmt.Sprintf(format, args...))
}

func (e *excerpt) keep(runs ...run) { e.runs = append(e.runs, runs...) }

// deferred returns a piece that adds nothing, and puts off some work until its rank has a turn.
func deferred(r rank, work func()) piece { return piece{rank: r, cut: func(*excerpt) {}, then: work} }

// anchor keeps some lines of a statement, and the headers that govern it.
func (e *excerpt) anchor(s statement, runs ...run) {
	e.keep(runs...)
	e.keep(s.headers()...)
	e.anchors = append(e.anchors, s)
}

// signature keeps what a declaration looks like from outside.
func (e *excerpt) signature(s graph.Symbol) {
	if s.Index != facts.Module {
		e.keep(declaring(s).abridged()...)
		e.keep(declaring(s).headers()...)
	}
}

// explain says why a declaration is there.
func (e *excerpt) explain(s graph.Symbol, reason string) {
	e.labels = append(e.labels, label{run{s.Source, extent(s).first, max(extent(s).first, s.Line())}, reason})
}
