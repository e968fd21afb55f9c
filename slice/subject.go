package slice

import (
	"context"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/tokens"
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
	for _, remark := range options.Remarks {
		c.propose(piece{cut: func(e *excerpt) { e.note("%s", remark) }})
		fallback += tokens.Count(remark)
	}
	if options.Mode == Full {
		fallback = defaultBudget
	}
	return c.finish(fallback)
}
