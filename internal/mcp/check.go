package mcp

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/gate"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

type checkArguments struct {
	Base  string            `json:"base,omitempty" jsonschema:"git ref"`
	Edits []ops.Replacement `json:"edits,omitempty" jsonschema:"without old_text, new_text is the whole file"`
	common
}

func checkTool(ctx context.Context, w *session.Session, a checkArguments) (*reply, error) {
	if len(a.Edits) > 0 {
		return propose(ctx, w, a)
	}
	notes, err := w.Workspace.Vet(ctx, a.Base)
	if err != nil {
		return nil, err
	}
	result, r, err := ask(ctx, w, session.Check, ops.CheckRequest{Base: a.Base})
	if err != nil {
		return nil, err
	}
	r.say("%s since %s: %s.", words.Count(len(result.Changes), "change"), result.Base, verdict(result))
	r.head = append(r.head, notes...)
	r.findings(result)
	return r, nil
}

func propose(ctx context.Context, w *session.Session, a checkArguments) (*reply, error) {
	result, r, err := ask(ctx, w, session.Propose, ops.ProposalRequest{Edits: a.Edits, Base: a.Base})
	if err != nil {
		return nil, err
	}
	r.say("Nothing was written. After these edits, and by their lines: %s.", verdict(result.CheckResult))
	if result.Pending > 0 {
		r.say("The pending change has %s now, and would have %d.", words.Count(result.Pending, "finding"), result.Remaining)
	}
	r.findings(result.CheckResult)
	return r, nil
}

func verdict(c *ops.CheckResult) string {
	switch broken := len(gate.RoutesAt(c, impact.Hard)); {
	case len(c.Findings) > 0:
		return gate.Tally(c) + ", " + words.Count(broken, "route") + " broken"
	case len(c.Unparsed) > 0:
		return "not clean, as it does not parse"
	case len(c.BrokenRules) > 0:
		return "no code is broken, but a rule is"
	case len(gate.RouteChanges(c)) > 0:
		return "nothing here is broken, but clients of routes may be"
	}
	return "nothing is broken"
}

func (r *reply) findings(c *ops.CheckResult) {
	r.admit(gate.Gaps(c), c.Skipped)
	r.list("New syntax errors, in files that are checked as last seen whole:", c.Unparsed...)
	for _, cause := range gate.Causes(c) {
		r.list("", fmt.Sprintf("%s (line %d) %s.", cause.ID, cause.Line, gate.Describe(cause.Change)))
		for rest := cause.Findings; len(rest) > 0; {
			first := rest[0]
			isAlike := func(f ops.Finding) bool { return f.Message == first.Message && f.Score == first.Score }
			alike := slices.DeleteFunc(slices.Clone(rest), func(f ops.Finding) bool { return !isAlike(f) })
			rest = slices.DeleteFunc(rest, isAlike)
			r.list(gate.Severity(first.Score)+": "+first.Message, byFile(alike, func(f ops.Finding) (string, string) { return f.File + ":", strconv.Itoa(f.Line) })...)
		}
	}
	for _, change := range gate.RouteChanges(c) {
		r.list("Changes for clients:", change.ID+" "+gate.Describe(change))
	}
	for _, rule := range c.BrokenRules {
		r.list("Broken rules:", fmt.Sprintf("%s:%d %s", rule.File, rule.Line, rule.Message))
	}
	for _, n := range c.Notes[:min(len(c.Notes), fewRoutes)] {
		r.list(words.Count(len(c.Notes), "note")+" reached:", fmt.Sprintf("%s (%s, %s): %s", n.File, n.Kind, n.State(), n.Title))
	}
	for _, cycle := range c.NewCycles {
		r.list("Hints:", fmt.Sprintf("%s:%d %s", cycle.File, cycle.Line, cycle.Message()))
	}
	r.routes("Broken routes:", gate.RoutesAt(c, impact.Hard))
	r.routes("Routes at risk:", gate.RoutesAt(c, impact.Medium))
	for _, entry := range gate.EntriesFrom(c, impact.Medium) {
		r.list("Other entry points, broken or at risk:", entry.Kind+" "+entry.ID)
	}
}

// fewRoutes is how many a check names. What there is to mend is the findings.
const fewRoutes = 10

func (r *reply) routes(heading string, all []ops.ScoredRoute) {
	for _, route := range all[:min(len(all), fewRoutes)] {
		r.list(heading, route.Method+" "+route.Path)
	}
	if len(all) > fewRoutes {
		r.list(heading, fmt.Sprintf("and %d more, which impact lists", len(all)-fewRoutes))
	}
}
