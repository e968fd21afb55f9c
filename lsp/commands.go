package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/internal/ops"
)

// The commands of lenses and code actions. They open their result as a
// document, and so work in a client that knows nothing of us.
const (
	showImpact = "faultline.showImpact"
	showSlice  = "faultline.showSlice"
)

var commands = map[string]func(*server, context.Context, argument) (any, error){
	"faultline.check":       (*server).check,
	"faultline.routes":      (*server).routes,
	"faultline.route":       (*server).route,
	"faultline.impact":      (*server).impact,
	"faultline.picture":     (*server).picture,
	"faultline.clusters":    (*server).clusters,
	"faultline.tests":       (*server).tests,
	"faultline.slice":       func(s *server, ctx context.Context, a argument) (any, error) { return s.slice(ctx, a) },
	"faultline.search":      inFolder((*ops.Service).Search, searchRequest),
	"faultline.trace":       inFolder((*ops.Service).Trace, traceRequest),
	"faultline.path":        inFolder((*ops.Service).Path, pathRequest),
	"faultline.cycles":      inFolder((*ops.Service).Cycles, noRequest),
	"faultline.unused":      inFolder((*ops.Service).Unused, noRequest),
	"faultline.overview":    inFolder((*ops.Service).Overview, noRequest),
	"faultline.why":         inFolder((*ops.Service).Why, func(_ argument, subject ops.Subject) ops.Subject { return subject }),
	"faultline.notes":       inFolder((*ops.Service).Notes, noRequest),
	"faultline.recall":      inFolder((*ops.Service).Recall, recallRequest),
	"faultline.judge":       inFolder((*ops.Service).Judge, judgeRequest),
	"faultline.grep":        (*server).grep,
	"faultline.locations":   (*server).locations,
	"faultline.blastRadius": (*server).blastRadius,
	showImpact:              (*server).showImpact,
	showSlice:               (*server).showSlice,
}

// argument has the fields of all commands.
type argument struct {
	Target string `json:"target,omitempty"`
	// URI names a file or a folder. With a target, it only chooses the folder.
	URI      string             `json:"uri,omitempty"`
	Position *protocol.Position `json:"position,omitempty"`
	Ranges   []protocol.Range   `json:"ranges,omitempty"`
	grepArgument

	Targets   []string `json:"targets,omitempty"`
	List      list     `json:"list,omitempty"`
	Base      string   `json:"base,omitempty"`
	Mode      string   `json:"mode,omitempty"`
	Budget    int      `json:"budget,omitempty"`
	Depth     int      `json:"depth,omitempty"`
	Query     string   `json:"query,omitempty"`
	To        string   `json:"to,omitempty"`
	Direction string   `json:"direction,omitempty"`
	Kinds     []string `json:"kinds,omitempty"`
	Limit     int      `json:"limit,omitempty"`
	Scope     []string `json:"scope,omitempty"`
	Tests     bool     `json:"tests,omitempty"`
}

func (s *server) executeCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (any, error) {
	run := commands[params.Command]
	if run == nil {
		return nil, failure(jsonrpc2.CodeInvalidParams, "there is no command %q", params.Command)
	}
	a, err := parseArgument(params.Arguments)
	if err != nil {
		return nil, failure(jsonrpc2.CodeInvalidParams, "%s: %v", params.Command, err)
	}
	return run(s, ctx, a)
}

func parseArgument(arguments []any) (a argument, err error) {
	if len(arguments) == 0 {
		return a, nil
	}
	text, err := json.Marshal(arguments[0])
	if err == nil && string(text) != "[]" { // Lua's empty table
		err = json.Unmarshal(text, &a)
	}
	switch mismatch, _ := errors.AsType[*json.UnmarshalTypeError](err); {
	case mismatch != nil && mismatch.Field != "":
		return a, errors.New(mismatch.Field + " cannot be this " + mismatch.Value)
	case err != nil || len(arguments) > 1:
		return a, errors.New("it takes one argument, an object")
	case a.Position != nil && a.URI == "":
		return a, errors.New("a position needs a uri")
	case len(a.Ranges) > 0 && (a.URI == "" || a.Target != "" || a.Position != nil):
		return a, errors.New("ranges need a uri, and take the place of a target or a position")
	}
	return a, nil
}

// settle returns the folders once each has indexed and published all that was sent so far.
func (s *server) settle(ctx context.Context) ([]*folder, error) {
	folders := s.allFolders()
	for _, f := range folders {
		if err := f.settle(ctx); err != nil {
			return nil, err
		}
	}
	return folders, nil
}

func (s *server) check(ctx context.Context, a argument) (any, error) {
	// An agent asks right after it writes a file, sooner than a watcher hears of that.
	for _, f := range s.allFolders() {
		f.rescan()
	}
	folders, err := s.scope(ctx, a)
	if err != nil {
		return nil, err
	}
	for _, f := range folders {
		if err := cmp.Or(f.compareContracts(ctx, f.latest()), f.findDrifts(ctx, f.latest()), f.settle(ctx)); err != nil {
			return nil, err
		}
	}
	return across(folders, mergeCheck, func(f *folder) (*ops.CheckResult, error) {
		return f.Check(ctx, ops.CheckRequest{Base: a.Base, Tests: a.Tests})
	})
}

func (s *server) routes(ctx context.Context, a argument) (any, error) {
	folders, err := s.scope(ctx, a)
	if err != nil {
		return nil, err
	}
	return across(folders, mergeRoutes, func(f *folder) (*ops.RoutesResult, error) { return f.Routes(ctx) })
}

func (s *server) route(ctx context.Context, a argument) (any, error) {
	v, subject, err := s.subject(ctx, a)
	if err != nil {
		return nil, err
	}
	return v.folder.Route(ctx, ops.RouteRequest{Subject: subject, Base: a.Base})
}

func (s *server) impact(ctx context.Context, a argument) (any, error) {
	v, subject, err := s.subject(ctx, a)
	if err != nil {
		return nil, err
	}
	return v.folder.Impact(ctx, ops.ImpactRequest{Subject: subject, Depth: a.Depth, Limit: a.Limit})
}
