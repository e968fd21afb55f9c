package gate

import (
	"cmp"
	"slices"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/ops"
)

// The codes of what is shown on a line without being a finding.
const (
	routeChanged = "route-changed"
	syntaxError  = "syntax-error"
	forbidden    = "forbidden"
)

// remarks returns all that a review shows on a line, in the form of findings.
// Errors come first, as reviews show only so many.
func (c Check) remarks() []ops.Finding {
	all := slices.Clone(c.Findings)
	for _, change := range RouteChanges(c.CheckResult) {
		score, harm := impact.Medium, ", which breaks its clients"
		if c.Policy.refuses(change) {
			score = impact.Hard
		}
		if change.Score < impact.Hard {
			harm = ", which may break its clients"
		}
		all = append(all, ops.Finding{
			File: change.File, Line: change.Line, Score: score, Code: routeChanged, Owner: change.ID, Message: change.ID + " " + Describe(change) + harm,
			Steps: change.Fields,
		})
	}
	for _, rule := range c.BrokenRules {
		all = append(all, ops.Finding{File: rule.File, Line: rule.Line, Score: impact.Medium, Code: forbidden, Message: rule.Message})
	}
	for _, file := range c.Unparsed {
		all = append(all, ops.Finding{
			File: file, Line: 1, Score: impact.Hard, Code: syntaxError, Message: "this file has a new syntax error, so the change cannot be checked in full",
		})
	}
	slices.SortStableFunc(all, func(a, b ops.Finding) int { return cmp.Compare(b.Score, a.Score) })
	return all
}

func (c Check) changesByID() map[string]ops.Change {
	changes := map[string]ops.Change{}
	for _, change := range slices.Backward(c.Changes) {
		changes[change.ID] = change
	}
	return changes
}

// isGone reports whether the line of a change is one of the baseline.
func isGone(c ops.Change) bool { return c.Kind == impact.Removed || c.Kind == impact.Moved }
