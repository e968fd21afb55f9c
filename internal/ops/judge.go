package ops

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/intent"
	"github.com/faultline/faultline/slice"
)

// JudgeRequest asks for a verdict on the pending change.
type JudgeRequest struct {
	Base  string   `json:"base"`  // empty for the configured one
	Scope []string `json:"scope"` // the globs of the files that may be edited
	// Allow has the checks that are only to advise.
	Allow []intent.Check `json:"allow"`
}

// The verdicts.
const (
	Pass = "pass"
	Fail = "fail"
)

// JudgeResult is a verdict. Its reasons are proven, and any one of them fails it.
type JudgeResult struct {
	Verdict string          `json:"verdict"`
	Reasons []intent.Reason `json:"reasons"`
	Advice  []intent.Reason `json:"advice"`
	Base    string          `json:"base"`
	Changes int             `json:"changes"`
	// A failure comes with the lines needed to mend it, and the tests to run then.
	Slice     string              `json:"slice"`
	Tests     []Test              `json:"tests"`
	Arguments map[Runner][]string `json:"arguments"`
	// Unresolved counts the calls that bear the name of a changed declaration, and could not be checked.
	Unresolved int       `json:"unresolved"`
	Skipped    []Skipped `json:"skipped"`
}

// Clean reports whether the change passes.
func (r *JudgeResult) Clean() bool { return r.Verdict == Pass }

func (r JudgeRequest) validate() error {
	for _, glob := range r.Scope {
		if glob == "" || !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("the scope %q is not a valid glob", glob)
		}
	}
	for _, check := range r.Allow {
		if !slices.Contains(intent.Failing, check) {
			return fmt.Errorf("%q is none of the checks that can fail, which are %v", check, intent.Failing)
		}
	}
	return nil
}

// Judge gives a verdict on the pending change, on the terms of its baseline.
func (s *Service) Judge(ctx context.Context, request JudgeRequest) (_ *JudgeResult, err error) {
	if err := request.validate(); err != nil {
		return nil, err
	}
	report, err := s.Report(ctx, request.Base)
	if err != nil {
		return nil, err
	}
	terms := intent.Terms(report.Before.Graph())
	if reflect.DeepEqual(terms, intent.Terms(report.Now.Graph())) {
		return s.judge(ctx, report, request)
	}
	// A change cannot choose which files are read, or what it is measured from.
	workspace, err := index.Open(s.Workspace.Root(), index.Options{Base: request.Base, Terms: &terms})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, workspace.Close()) }()
	unloosened := &Service{Workspace: workspace}
	if report, err = unloosened.Report(ctx, request.Base); err != nil {
		return nil, err
	}
	return unloosened.judge(ctx, report, request)
}

func (s *Service) judge(ctx context.Context, report *impact.Report, request JudgeRequest) (*JudgeResult, error) {
	trial := intent.Trial{Report: report, Then: s.Book(report.Before.Graph()), Present: s.Book(report.Now.Graph()), Scope: request.Scope}
	heard, err := trial.Hear(ctx)
	if err != nil {
		return nil, err
	}
	for _, cycle := range s.NewCycles(report) {
		heard = append(heard, intent.Reason{Check: intent.Cycles, File: cycle.File, Line: cycle.Line, Message: cycle.Message()})
	}
	result := &JudgeResult{
		Verdict: Pass, Reasons: []intent.Reason{}, Advice: []intent.Reason{}, Base: report.Before.Name(), Changes: len(report.Changes),
		Tests: []Test{}, Arguments: map[Runner][]string{}, Unresolved: Summarise(report).Unresolved, Skipped: SkippedIn(report.Now.Graph()),
	}
	for _, reason := range heard {
		if reason.Proven && !slices.Contains(request.Allow, reason.Check) {
			result.Verdict, result.Reasons = Fail, append(result.Reasons, reason)
		} else {
			result.Advice = append(result.Advice, reason)
		}
	}
	if result.Clean() {
		return result, nil
	}
	tests, err := s.Tests(ctx, TestsRequest{Base: request.Base})
	if err != nil {
		return nil, err
	}
	result.Tests, result.Arguments = tests.Tests, tests.Arguments
	result.Slice, err = s.sliceToMend(ctx, report, result.Reasons)
	return result, err
}

// maxMended is the number of places that the slice of a failure has.
const maxMended = 12

func (s *Service) sliceToMend(ctx context.Context, report *impact.Report, reasons []intent.Reason) (string, error) {
	g := report.Now.Graph()
	var findings []*impact.Finding
	var subjects []slice.Subject
	for _, reason := range reasons[:min(len(reasons), maxMended)] {
		switch file := g.File(reason.File); reason.Check {
		case intent.Findings, intent.NewCalls, intent.Rules:
			if found := slice.FindingsAt(report, slice.Place{File: file, Line: reason.Line}); len(found) > 0 {
				findings = append(findings, found...)
			} else {
				subjects = append(subjects, slice.Selection(file, [][2]int{{reason.Line, reason.Line}}))
			}
		case intent.StaleNotes:
			if n := s.Book(g).At(reason.File); n != nil && len(findings) == 0 {
				subjects = append(subjects, s.noteSubjects(report.Now, n)...)
			}
		}
	}
	if len(findings) > 0 {
		subjects = slices.Insert(subjects, 0, slice.Findings(report, slices.Compact(findings)))
	}
	if len(subjects) == 0 {
		return "", nil
	}
	cut, err := s.cutWithNotes(ctx, report.Now, slice.Options{}, nil, subjects...)
	if err != nil {
		return "", err
	}
	return cut.Text, nil
}
