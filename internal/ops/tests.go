package ops

import (
	"context"
	"slices"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/explore"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// TestsRequest asks for the tests that reach a subject, or without one the pending change.
type TestsRequest struct {
	Subject
	Base string `json:"base"`
}

// TestsResult is the tests to run, and what running them would leave untried.
type TestsResult struct {
	Target string `json:"target,omitempty"`
	Base   string `json:"base,omitempty"`
	Tests  []Test `json:"tests"` // by file and position
	// Arguments has, for each runner that has any of the tests, those that make it run them from the root.
	Arguments map[Runner][]string `json:"arguments"`
	Gaps
	// Unresolved counts the calls that bear the name of the subject or of a change, and whose target is not known.
	Unresolved int       `json:"unresolved"`
	Unparsed   []string  `json:"unparsed"`
	Skipped    []Skipped `json:"skipped"`
}

// Test is one that reaches the subject. One that a class inherits goes by that class.
type Test struct {
	Reached
	// Runner is empty for a file that Jest and Vitest could both run.
	Runner Runner `json:"runner,omitempty"`
	// WholeFile is set if all other tests of its file are listed too.
	WholeFile bool `json:"whole_file"`
}

// Gaps are the affected routes that no test is seen to reach, and the requests that may.
type Gaps struct {
	Untested []HandledRoute `json:"untested_routes"`
	// UnknownRequests has the places of those that fit no route. It is empty if no route is affected.
	UnknownRequests []Place `json:"unknown_requests"`
}

// Title counts the untested routes, and the requests that may belie that.
func (g Gaps) Title() string {
	title := words.Count(len(g.Untested), "affected route") + " that no test reaches"
	if unknown := len(g.UnknownRequests); unknown > 0 {
		title += ", unless by " + words.Count(unknown, "unmatched request")
	}
	return title
}

// Place is a line of a file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Tests says which tests reach a subject or the pending change.
func (s *Service) Tests(ctx context.Context, request TestsRequest) (*TestsResult, error) {
	result := &TestsResult{Unparsed: []string{}}
	var snapshot *index.Snapshot
	var from []graph.Key
	if request.Given() {
		var err error
		if snapshot, err = s.Workspace.Snapshot(ctx); err != nil {
			return nil, err
		}
		target, err := s.Resolve(snapshot.Graph(), request.Subject)
		if err != nil {
			return nil, err
		}
		from, result.Target = explore.Keys(target.Symbol), target.Symbol.ID()
		result.Unresolved = UnknownUses(snapshot.Graph(), target.Symbol).Unresolved
	} else {
		report, err := s.Report(ctx, request.Base)
		if err != nil {
			return nil, err
		}
		snapshot, from = report.Now, changed(report)
		result.Base, result.Unparsed, result.Unresolved = report.Before.Name(), append(result.Unparsed, report.Unparsed...), unresolvedUses(report)
	}
	traffic := trafficOf(snapshot, snapshot.Graph().Reach(0, from...))
	result.Tests, result.Gaps = traffic.tests(), traffic.gaps()
	result.Arguments, result.Skipped = map[Runner][]string{}, SkippedIn(snapshot.Graph())
	for _, runner := range Runners {
		if arguments := runner.Arguments(result.Tests, func(file string) string { return file }); len(arguments) > 0 {
			result.Arguments[runner] = arguments
		}
	}
	return result, nil
}

// Coverage is what a check says of tests.
type Coverage struct {
	Tests int `json:"tests"` // that reach the pending change
	Gaps
}

// CoverageOf reads all tests the first time that a route is affected, so it is not for every keystroke.
// It returns nil for a workspace without tests, where that every route is untested is no news.
func CoverageOf(report *impact.Report) *Coverage {
	if !slices.ContainsFunc(report.Now.Graph().Files(), func(f *graph.File) bool { return f.Kind == graph.TestCode }) {
		return nil
	}
	traffic := trafficOf(report.Now, report.Now.Graph().Reach(0, changed(report)...))
	return &Coverage{len(traffic.tests()), traffic.gaps()}
}
