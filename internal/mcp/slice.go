package mcp

import (
	"cmp"
	"context"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/tokens"
)

type sliceArguments struct {
	Target    string   `json:"target,omitempty"`
	Targets   []string `json:"targets,omitempty"`
	Mode      string   `json:"mode,omitempty" jsonschema:"auto|full|skeleton|custom"`
	Direction string   `json:"direction,omitempty" jsonschema:"both|up|down|none"`
	Depth     int      `json:"depth,omitempty"`
	common
}

// sliceTool has one page, whose last lines name the targets that lead on.
func sliceTool(ctx context.Context, w *session.Session, a sliceArguments) (*reply, error) {
	request := ops.SliceRequest{
		Subject: ops.Subject{Target: a.Target}, Targets: a.Targets, Mode: a.Mode, Direction: a.Direction, Depth: a.Depth,
		Budget: a.Budget, Reserve: tokens.Count(title(w, session.Origin{}) + "\n"),
	}
	for {
		result, r, err := ask(ctx, w, session.Slice, request)
		if err != nil {
			return nil, err
		}
		// An editor's answer has a longer title than was left room for.
		if needed := tokens.Count(r.head[0] + "\n"); needed > request.Reserve && result.Tokens+needed > cmp.Or(a.Budget, defaultBudget) {
			request.Reserve = needed
			continue
		}
		r.verbatim = result.Text
		return r, nil
	}
}
