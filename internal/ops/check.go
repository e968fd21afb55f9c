package ops

import (
	"context"
	"slices"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fix"
)

// CheckRequest asks what the pending change breaks.
type CheckRequest struct {
	Base string `json:"base"` // empty for the configured one
	// Tests asks for the Coverage too, which is too slow for a keystroke.
	Tests bool `json:"tests"`
}

// CheckResult is the pending change, and what it breaks.
type CheckResult struct {
	Changes  []Change      `json:"changes"`
	Findings []Finding     `json:"findings"`
	Routes   []ScoredRoute `json:"routes"`
	Base     string        `json:"base"`
	Unparsed []string      `json:"unparsed"`
	Skipped  []Skipped     `json:"skipped"`
	// Unresolved counts the calls that bear the name of a declaration with a
	// hard change, and whose target is not known. They could not be checked.
	Unresolved int `json:"unresolved"`
	// Bounded has the ids of the changes whose values went on past the bounds of the search.
	Bounded []string `json:"bounded"`
	// NewCycles has the imports that close a cycle. They fail no check.
	NewCycles []NewCycle `json:"new_cycles"`
	// BrokenRules has the sites that the change adds, and that a rule forbids. They fail the judge, and no check.
	BrokenRules []BrokenRule `json:"broken_rules"`
	// Notes has the features and requirements that the change reaches.
	Notes []ReachedNote `json:"notes"`
	// Silenced has the findings that a comment leaves out.
	Silenced []Finding `json:"silenced"`
	// Spread is that of the findings, in the order of repair.
	Spread
	Entries  []EntryPoint `json:"entry_points"`
	Coverage *Coverage    `json:"coverage,omitempty"`
}

// Change is a declaration that differs from the baseline. One that is gone is
// placed where it was in the baseline.
type Change struct {
	Declaration
	Kind  impact.ChangeKind `json:"kind"`
	Score impact.Score      `json:"score"`
	// Detail says what it now does otherwise, as in "now returns a generator".
	Detail string `json:"detail,omitempty"`
	// Now is the id of what was renamed or moved, or the route that the handler of a changed one has instead.
	Now string `json:"now,omitempty"`
	// Fields has each way in which the contract of a route changed, at the field that says so.
	Fields []Step `json:"fields,omitempty"`
}

// Finding is a site that fails, or may. Its cause is the id of a change.
type Finding struct {
	File    string       `json:"file"`
	Line    int          `json:"line"`
	Column  int          `json:"column"` // from 1, in UTF-16 code units
	Score   impact.Score `json:"score"`
	Code    string       `json:"code"`
	Message string       `json:"message"`
	Cause   string       `json:"cause"`
	// Steps lead from the cause to a site that does not name it.
	Steps []Step `json:"steps"`
	// The end is the place after its last character.
	EndLine   int `json:"end_line"`
	EndColumn int `json:"end_column"`
	// Owner is the id of the declaration that it is in.
	Owner string `json:"owner"`
	// Reason is why it is silenced.
	Reason string `json:"reason,omitempty"`
	Repair
	// Fix is set where the site can be mended mechanically.
	Fix *Fix `json:"fix,omitempty"`
}

// Step is one place that a changed value or an error passes.
type Step struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// ScoredRoute is a route that runs a finding or a change.
type ScoredRoute struct {
	Method string       `json:"method"`
	Path   string       `json:"path"`
	Score  impact.Score `json:"score"`
}

// Clean reports whether nothing is proven to fail, and everything could be parsed.
func (r *CheckResult) Clean() bool {
	return len(r.Unparsed) == 0 && !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Score == impact.Hard })
}

// Report compares the present with the baseline of a ref, which may be empty.
func (s *Service) Report(ctx context.Context, base string) (*impact.Report, error) {
	before, now, err := s.Workspace.Compare(ctx, base)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.last == nil || s.last.Before != before || s.last.Now != now {
		report, err := impact.Compare(ctx, before, now)
		if err != nil {
			return nil, err
		}
		if s.last = report; s.described != now {
			s.described, s.dossiers = nil, nil // or they would keep an old graph alive
		}
	}
	return s.last, nil
}

// Check says what the pending change breaks.
func (s *Service) Check(ctx context.Context, request CheckRequest) (*CheckResult, error) {
	report, err := s.Report(ctx, request.Base)
	if err != nil {
		return nil, err
	}
	spread, repairs, err := s.RepairOf(ctx, report)
	if err != nil {
		return nil, err
	}
	contracts, err := report.ContractChanges(ctx)
	if err != nil {
		return nil, err
	}
	result := Summarise(report)
	result.addContracts(report.Now.Graph(), contracts)
	result.Spread, result.Entries, result.NewCycles = spread, EntryPointsOf(report), s.NewCycles(report)
	result.Notes, result.BrokenRules = s.NotesReached(report, report.Changes...), s.brokenRules(report)
	if request.Tests {
		result.Coverage = CoverageOf(report)
	}
	for i, repair := range repairs {
		result.Findings[i].Repair = repair
	}
	planner := fix.NewPlanner(ctx, report)
	for i, f := range report.Findings {
		result.Findings[i].Fix = summariseFix(planner.For(f))
	}
	return result, nil
}

// Summarise returns the result of Check for a report.
func Summarise(report *impact.Report) *CheckResult {
	g := report.Now.Graph()
	result := &CheckResult{
		Changes: []Change{}, Findings: []Finding{}, Routes: []ScoredRoute{},
		Base: report.Before.Name(), Unparsed: append([]string{}, report.Unparsed...), Skipped: SkippedIn(g), Bounded: []string{},
	}
	for _, c := range report.Bounded {
		result.Bounded = append(result.Bounded, c.ID)
	}
	counted := map[string]bool{}
	for _, c := range report.Changes {
		declaration := Declare(c.Subject())
		declaration.ID = c.ID
		change := Change{Declaration: declaration, Kind: c.Kind, Score: c.Score, Detail: c.Detail, Now: c.Successor}
		if c.Heir.Exists() {
			change.Now = c.Heir.ID()
		}
		result.Changes = append(result.Changes, change)
		if c.Score == impact.Hard && c.Kind != impact.Rerouted && c.Before.Exists() && !counted[c.Before.Name()] {
			counted[c.Before.Name()] = true
			result.Unresolved += UnknownUses(g, c.Before).Unresolved
		}
	}
	for _, f := range report.Findings {
		result.Findings = append(result.Findings, summariseFinding(f))
		if call := unresolvedCallAt(f); call != 0 && counted[f.File.Facts.Name(f.File.Facts.NameOf(call))] {
			result.Unresolved-- // it has been checked
		}
	}
	result.Silenced = []Finding{}
	for _, f := range report.Silenced {
		result.Silenced = append(result.Silenced, summariseFinding(f))
	}
	for _, r := range report.Routes {
		result.Routes = append(result.Routes, ScoredRoute{r.Method, r.Path, r.Score})
	}
	return result
}

// unresolvedCallAt returns the call without a target of which a finding's site is the callee, or none.
func unresolvedCallAt(f *impact.Finding) facts.ExprID {
	for _, call := range f.File.Unresolved {
		if f.File.Facts.Exprs[call].Operand() == f.Site {
			return call
		}
	}
	return 0
}

func summariseFinding(f *impact.Finding) Finding {
	steps := []Step{}
	for _, s := range f.Steps {
		steps = append(steps, Step{s.Source.Path, s.Line(), s.Text})
	}
	layout, span := &f.File.Facts.Layout, f.Span()
	return Finding{
		File: f.File.Path, Line: f.Line(), Column: layout.Column(span.Start) + 1, EndLine: layout.Line(span.End), EndColumn: layout.Column(span.End) + 1,
		Score: f.Score, Code: f.Code, Message: f.Message, Cause: f.Cause.ID, Steps: steps, Owner: f.Owner().ID(), Reason: f.Reason,
	}
}
