package slice

import (
	"context"

	"github.com/faultline/faultline/index"
)

// Subject is something to slice. All those of one slice are of one snapshot.
type Subject struct {
	budget  int // where none is given
	propose func(*cutter)
}

// Cut returns one slice of some subjects, which share its budget and its lines.
func Cut(ctx context.Context, snapshot *index.Snapshot, options Options, subjects ...Subject) (*Slice, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	c, fallback := newCutter(ctx, snapshot, options), 0
	for _, subject := range subjects {
		subject.propose(c)
		fallback = min(fallback+subject.budget, defaultBudget)
	}
	if options.Mode == Full {
		fallback = defaultBudget
	}
	return c.finish(fallback)
}
