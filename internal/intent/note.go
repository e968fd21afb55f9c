// Package intent knows why the code is so: the notes and rules of a workspace, the
// code that each is about, and what a change does to them.
//
// Invariants: the same files, on the same day, give the same answers. A mistake in one
// note or rule spoils no other. What fails a verdict is proven.
package intent

import (
	"slices"
	"sync"
	"time"

	"github.com/faultline/faultline/internal/graph"
)

// Kind says what a note is.
type Kind string

// The kinds of note.
const (
	Requirement Kind = "requirement"
	Feature     Kind = "feature"
	Decision    Kind = "decision"
	Warning     Kind = "warning"
	Pattern     Kind = "pattern"
	Learning    Kind = "learning"
)

// Kinds has them all, in the order in which they matter to one who edits code.
var Kinds = []Kind{Warning, Decision, Pattern, Learning, Feature, Requirement}

// Outcome says how what a note describes turned out. It may be empty.
type Outcome string

// The outcomes.
const (
	Worked Outcome = "worked"
	Failed Outcome = "failed"
)

// Note is one file. It never changes.
type Note struct {
	*graph.Source
	Kind           Kind // empty if it is too malformed to apply
	Title, Summary string
	TitleLine      int
	Covers         []Target
	Outcome        Outcome
	Date           time.Time // zero if it gives none
	// Proposed is set until a person accepts what an agent wrote.
	Proposed bool
	// Record is set for a decision record without our front matter. It covers what it mentions.
	Record bool
	// Accepted has the contract that each target had when the note was last accepted.
	Accepted map[string]string
	Mistakes []Mistake

	body               string
	serves, supersedes []reference
	status             position // of the word "proposed"
	acceptance         [2]int   // the first and last line of Accepted
	closingLine        int      // of the front matter

	stemming sync.Once
	stems    terms
}

// Mistake is something wrong on a line of a note or of the rules.
type Mistake struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// position counts lines and characters from 1.
type position struct{ line, column int }

// reference is a path to another note, as it is written.
type reference struct {
	path string
	position
}

// Label says what a note is, and what a reader should know before trusting it.
func (n *Note) Label() string {
	label := string(n.Kind)
	if n.Outcome != "" {
		label += ", " + string(n.Outcome)
	}
	if n.Proposed {
		label += ", proposed"
	}
	return label
}

// Governs reports whether one who edits the code of a note must heed it.
func (n *Note) Governs() bool { return n.Kind == Decision || n.Kind == Warning }

func (n *Note) rank() int { return slices.Index(Kinds, n.Kind) }
