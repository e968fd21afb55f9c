package session

import (
	"context"
	"encoding/json"

	"github.com/faultline/faultline/internal/ops"
)

// The operations that an editor's server runs for others. None of them writes into the workspace.
var (
	Check     = define("check", (*ops.Service).Check)
	Propose   = define("propose", (*ops.Service).Propose)
	Impact    = define("impact", (*ops.Service).Impact)
	Tests     = define("tests", (*ops.Service).Tests)
	Slice     = define("slice", (*ops.Service).Slice)
	Search    = define("search", (*ops.Service).Search)
	Trace     = define("trace", (*ops.Service).Trace)
	Path      = define("path", (*ops.Service).Path)
	Cycles    = define("cycles", (*ops.Service).Cycles)
	Unused    = define("unused", (*ops.Service).Unused)
	Overview  = define("overview", (*ops.Service).Overview)
	Grep      = define("grep", (*ops.Service).Grep)
	Clusters  = define("clusters", (*ops.Service).Clusters)
	Route     = define("route", (*ops.Service).Route)
	Picture   = define("picture", (*ops.Service).Picture)
	Doctor    = define("doctor", (*ops.Service).Doctor)
	Why       = define("why", (*ops.Service).Why)
	Notes     = define("notes", (*ops.Service).Notes)
	Recall    = define("recall", (*ops.Service).Recall)
	Judge     = define("judge", (*ops.Service).Judge)
	Conflicts = define("conflicts", (*ops.Service).Conflicts)
	Routes    = define("routes", func(s *ops.Service, ctx context.Context, _ struct{}) (*ops.RoutesResult, error) { return s.Routes(ctx) })
)

// Operation is one of package ops, with the name that it has between processes.
type Operation[Request, Result any] struct {
	name string
	run  func(*ops.Service, context.Context, Request) (*Result, error)
}

var byName = map[string]func(context.Context, *ops.Service, json.RawMessage) (any, error){}

func define[Request, Result any](name string, run func(*ops.Service, context.Context, Request) (*Result, error)) Operation[Request, Result] {
	byName[name] = func(ctx context.Context, s *ops.Service, text json.RawMessage) (any, error) {
		var request Request
		if err := json.Unmarshal(text, &request); err != nil {
			return nil, err
		}
		return run(s, ctx, request)
	}
	return Operation[Request, Result]{name, run}
}
