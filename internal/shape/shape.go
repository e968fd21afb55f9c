// Package shape describes what can be done with a value, in terms that no language owns.
// Unlike a type it tells a list from a generator, and knows a dictionary's keys.
package shape

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/graph"
)

// Kind is the broad sort of a value.
type Kind uint8

// The kinds of value.
const (
	Unknown Kind = iota
	Plain        // unknown, but for that it is no longer awaitable, or a method
	Nothing
	Text
	Number
	Boolean
	List
	Set
	Tuple
	Mapping
	Iterator
	Stream // an asynchronous iterator
	Awaitable
	Context
	Object  // an instance of a class of the workspace
	Foreign // of a library's
)

// Shape is one thing that a value may be.
type Shape struct {
	Kind Kind
	// Name is what its language calls it. Class is set for an Object.
	Name  string
	Class graph.Symbol
	// Items has each item of a tuple, the value of each of Keys, or else what a loop or an await gives.
	Items []Any
	Keys  []string
	// Closed means that it has no other items or keys. Constant means that it is a literal.
	Closed, Constant bool
}

// Any is all that a value may be. It is empty only where there is never a value.
type Any []Shape

// Anything is a value of which nothing is known.
var Anything = Any{{}}

// maxAlternatives bounds a union, past which it is unknown.
const maxAlternatives = 12

// Or returns the union of a and b.
func (a Any) Or(b Any) Any {
	all := slices.Clip(a)
	for _, s := range b {
		if !slices.ContainsFunc(all, s.equal) {
			all = append(all, s)
		}
	}
	if len(all) > maxAlternatives {
		return Anything
	}
	return all
}

// Map returns the union of what f makes of each alternative.
func (a Any) Map(f func(Shape) Any) (all Any) {
	for _, s := range a {
		all = all.Or(f(s))
	}
	return all
}

// Has reports whether a may be of any of some kinds.
func (a Any) Has(kinds ...Kind) bool {
	return slices.ContainsFunc(a, func(s Shape) bool { return slices.Contains(kinds, s.Kind) })
}

// Without returns the alternatives that are not of a kind.
func (a Any) Without(kind Kind) Any {
	return slices.DeleteFunc(slices.Clone(a), func(s Shape) bool { return s.Kind == kind })
}

// Known reports whether a has alternatives, and all of them are known.
func (a Any) Known() bool { return len(a) > 0 && !a.Has(Unknown, Plain) }

// Item returns one of Items, which is unknown if there are too few.
func (s Shape) Item(i int) Any {
	if i < 0 || i >= len(s.Items) || len(s.Items[i]) == 0 {
		return Anything
	}
	return s.Items[i]
}

// Element returns what a loop over s sees.
func (s Shape) Element() (all Any) {
	if s.Kind < List || s.Kind > Stream || s.Kind == Mapping || len(s.Items) == 0 {
		return Anything
	}
	for i := range s.Items {
		all = all.Or(s.Item(i))
	}
	return all
}

func (s Shape) equal(other Shape) bool {
	return s.sameSort(other) && s.Closed == other.Closed && slices.Equal(s.Keys, other.Keys) &&
		slices.EqualFunc(s.Items, other.Items, func(a, b Any) bool { return slices.EqualFunc(a, b, Shape.equal) })
}

func (s Shape) sameSort(other Shape) bool {
	return s.Kind == other.Kind && s.Class.Key() == other.Class.Key() && (s.Name == other.Name || s.Constant || other.Constant)
}

// String returns the alternatives as a reader would say them.
func (a Any) String() string {
	var names []string
	for _, s := range a {
		if name := s.String(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}
