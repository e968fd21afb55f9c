package shape

import (
	"slices"

	"github.com/faultline/faultline/internal/graph"
)

// Field is one that a constructor takes.
type Field struct {
	graph.Symbol
	Keyword               string
	Required, KeywordOnly bool
}

// Error is the class of something that is raised or caught.
type Error struct {
	Name string
	// Lineage identifies the class, and then its bases.
	Lineage []string
	// Complete is set if all of those are known, and External if the class is not the workspace's.
	Complete, External bool
}

// Catches reports whether a handler of e catches another error.
func (e Error) Catches(raised Error) bool { return slices.Contains(raised.Lineage, e.Lineage[0]) }

// MayCatch also allows for the bases of a library's error, which are not known.
func (e Error) MayCatch(raised Error) bool {
	return e.Catches(raised) || !raised.Complete && e.External
}
