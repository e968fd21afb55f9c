// Package slice turns a subject and a budget into text: the few original lines
// that someone needs in order to understand or mend it.
//
// A subject proposes pieces, each with a rank, and a piece that is kept may
// propose more. They are taken by rank for as long as they fit.
//
// Invariants: a slice never exceeds a budget that was given, its numbered lines
// are those of the files, and it names what it left out. The same input gives
// the same bytes.
package slice

import (
	"errors"
	"fmt"
	"slices"
)

// Mode says how much of each chosen function is kept.
type Mode string

// The modes.
const (
	Auto     Mode = "auto"     // the statements that the data flows through
	Full     Mode = "full"     // all of it
	Skeleton Mode = "skeleton" // its signature and documentation
	Custom   Mode = "custom"   // nothing but the lines of a selection
)

// Direction says which way a slice goes from its subject.
type Direction string

// The directions.
const (
	Both    Direction = "both"
	Up      Direction = "up"   // to what uses it
	Down    Direction = "down" // to what it uses
	Nowhere Direction = "none"
)

func (d Direction) up() bool   { return d != Down && d != Nowhere }
func (d Direction) down() bool { return d != Up && d != Nowhere }

// A slice goes defaultDepth edges from its subject, and can be asked to go maxDepth.
const (
	defaultDepth = 2
	maxDepth     = 10
)

// The budgets where none is given. They grow to hold what cannot be dropped.
const (
	defaultBudget = 2000
	findingBudget = 400
)

// Options shape a slice. The zero value is Auto, in both directions, within a default depth and budget.
type Options struct {
	Mode      Mode
	Direction Direction
	Depth     int // in edges
	Budget    int // in cl100k tokens
	Reserve   int // the part of the budget that the caller needs for words of its own
	// Remarks are lines of text to stand at its head, such as the decisions that govern its code.
	Remarks []string
}

// Validate reports an option that no slice can follow.
func (o Options) Validate() error {
	switch {
	case o.Budget < 0:
		return errors.New("the budget cannot be negative")
	case o.Depth < 0 || o.Depth > maxDepth:
		return fmt.Errorf("the depth must be from 1 to %d", maxDepth)
	case !slices.Contains([]Mode{"", Auto, Full, Skeleton, Custom}, o.Mode):
		return fmt.Errorf("there is no mode %q: choose %s, %s, %s or %s", o.Mode, Auto, Full, Skeleton, Custom)
	case !slices.Contains([]Direction{"", Both, Up, Down, Nowhere}, o.Direction):
		return fmt.Errorf("there is no direction %q: choose %s, %s, %s or %s", o.Direction, Both, Up, Down, Nowhere)
	}
	return nil
}

// Slice is a text, and what went into it.
type Slice struct {
	Text        string // one fenced block of Markdown
	Tokens      int
	WholeTokens int // of the whole files that it draws on
	Files       []File
	// Omitted has the ids of the declarations that were left out, only listed, or cut short.
	Omitted []string
}

// File lists the first and last line of each run that is kept of a file.
type File struct {
	Path string
	Kept [][2]int
}

// BudgetError means that a budget cannot hold what may never be dropped.
type BudgetError struct{ Budget, Needed int }

func (e *BudgetError) Error() string {
	return fmt.Sprintf("a budget of %d is too small: the least that this slice can be is %d tokens", e.Budget, e.Needed)
}
