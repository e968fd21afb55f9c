package impact

import (
	"cmp"

	"github.com/faultline/faultline/internal/graph"
)

// Origin returns the declaration whose dependents run into the finding: its owner, or the one caller for which it fails.
func (f *Finding) Origin() graph.Symbol { return cmp.Or(f.entry, f.Owner()) }
