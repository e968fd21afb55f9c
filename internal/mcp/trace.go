package mcp

import (
	"context"
	"fmt"
	"strings"

	"github.com/faultline/faultline/internal/gate"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

type traceArguments struct {
	Target    string   `json:"target"`
	To        string   `json:"to,omitempty"`
	Direction string   `json:"direction,omitempty" jsonschema:"up|down|both|side|routes|tables"`
	Kinds     []string `json:"kinds,omitempty" jsonschema:"calls|reads|writes|extends|imports"`
	Depth     int      `json:"depth,omitempty"`
	common
}

// maxTraced is in edges. A reply has pages, so it can hold more than a terminal.
const maxTraced = 1000

func traceTool(ctx context.Context, w *session.Session, a traceArguments) (*reply, error) {
	subject := ops.Subject{Target: a.Target}
	if a.To != "" {
		return path(ctx, w, ops.PathRequest{Subject: subject, To: a.To})
	}
	result, r, err := ask(ctx, w, session.Trace, ops.TraceRequest{Subject: subject, Direction: a.Direction, Kinds: a.Kinds, Depth: a.Depth, Limit: maxTraced})
	if err != nil {
		return nil, err
	}
	r.say("%s, direction %s: %s, each with its site.", result.Target, result.Direction, words.Count(len(result.Edges), "edge"))
	if result.Full {
		r.say("It was cut there: give kinds or a direction.")
	} else if result.Further {
		r.say("A greater depth gives more.")
	}
	r.admit(result.Gaps(), result.Skipped)
	for _, b := range result.Above() {
		r.list("Used by:", branch(b))
	}
	for _, b := range result.Below() {
		r.list("Uses:", branch(b))
	}
	return r, nil
}

func branch(b ops.Branch) string {
	return strings.Repeat(" ", b.Level) + strings.Join(strings.Fields(fmt.Sprintf("%s %s %s:%d", gate.Name(b.Node), b.Kind, b.File, b.Line)), " ")
}

func path(ctx context.Context, w *session.Session, request ops.PathRequest) (*reply, error) {
	result, r, err := ask(ctx, w, session.Path, request)
	switch {
	case err != nil:
		return nil, err
	case result.Reverse:
		r.say("None. There is one the other way.")
	case len(result.Path) == 0:
		r.say("None.")
	default:
		r.say("A shortest chain, of %s.", words.Count(len(result.Steps), "edge"))
	}
	r.admit(result.Gaps(), result.Skipped)
	for _, step := range result.Steps {
		r.list("", fmt.Sprintf("%s %s %s at %s:%d", gate.Name(step.From), step.Kind, gate.Name(step.To), step.File, step.Line))
	}
	return r, nil
}
