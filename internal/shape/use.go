package shape

import (
	"slices"
	"strconv"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Op is something that is done with a value. Several make a set, and a use of several needs any one.
type Op uint32

// The operations.
const (
	Member Op = 1 << iota
	Index
	Seek // a key, which gives nothing if it is not there
	Slice
	Store // under an index
	Call
	Iterate
	IterateAsync
	Advance // an iterator by one item
	Await
	Enter
	EnterAsync
	Measure
	Reverse
	Search
	Add
	Compute
	Repeat
	Compare
	Test
	Format
	Serialise
	Spread // as keywords
	Discard

	// Harmless is what can be done with most values.
	Harmless = Compare | Test | Format | Discard
)

// Use is one operation on a value.
type Use struct {
	Op Op
	// Key is the name of a member or a literal index, or the position of an item that is unpacked.
	Key string
	// Count is the number of items that are unpacked, if no other number will do.
	Count int
	// Peer is the other operand, if one is known.
	Peer Any
}

// Verdict says how a value serves a use. A greater one is worse.
type Verdict uint8

// The verdicts.
const (
	Fits Verdict = iota
	Unsure
	Risky // it runs, but hardly as it was meant
	Fails
)

// Part returns what a use takes out of s, or nil if it takes nothing.
func (s Shape) Part(use Use) Any {
	position, err := strconv.Atoi(use.Key)
	switch {
	case s.Kind == Nothing:
		return nil
	case use.Op == Await && s.Kind == Awaitable, use.Op&(Enter|EnterAsync) != 0 && s.Kind == Context:
		return s.Item(0)
	case use.Op == Await && s.Kind != Plain, use.Op == Slice && s.Kind != Tuple:
		return Any{s}
	case s.Kind == Mapping && use.Op&(Member|Index) != 0 && s.Keys != nil:
		return s.Item(slices.Index(s.Keys, use.Key))
	case s.Kind == Mapping && use.Op == Index:
		return s.Item(0)
	case s.Kind == Tuple && use.Op&(Index|Iterate) != 0 && err == nil:
		if position < 0 && s.Closed {
			position += len(s.Items)
		}
		return s.Item(position)
	case use.Op&(Index|Iterate|IterateAsync) != 0:
		return s.Element()
	}
	return Anything
}

// Way says how a value gets to a destination.
type Way uint8

// The ways.
const (
	Used     Way = iota // by Use; what that takes out of it is then at Site, unless Ends is set
	Carried             // it is also the value of Site, or with Wrap a part of that
	Named               // it is assigned to the name that Site reads
	Returned            // by the function Symbol
	Passed              // to parameter number Position of Symbol
	Kept                // in the variable or field Symbol
	Declared            // it is assigned where only its type can be judged
	Escapes             // to code of which nothing is known
)

// Destination is one place that the value of an expression goes to next.
type Destination struct {
	Way  Way
	Site facts.ExprID
	Use  Use
	Ends bool
	Wrap func(Any) Any

	Symbol   graph.Symbol
	Position int
	// Type is what it must be there, if that is declared.
	Type Any

	// Present is set where a test has shown that it is not nothing, and Uncertain where it may have been replaced on the way.
	Present, Uncertain bool
}
