package slice

import (
	"cmp"
	"slices"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// Change is the pending one: what changed, what that breaks, and what else uses it.
func Change(report *impact.Report) Subject {
	return Subject{defaultBudget, func(c *cutter) { c.proposeReport(report) }}
}

func (c *cutter) proposeReport(report *impact.Report) {
	c.before, c.broken = report.Before, map[*graph.Source][]label{}
	for _, f := range report.Findings {
		at := run{f.File.Source, f.Line(), f.Line()}
		c.broken[at.source] = append(c.broken[at.source], label{at, severity(f) + ": " + f.Message})
	}
	c.propose(piece{cut: func(e *excerpt) { c.noteReport(e, report) }})

	// The edit that changed a route is listed by itself.
	changes := slices.DeleteFunc(slices.Clone(report.Changes), func(c *impact.Change) bool { return c.Kind == impact.Rerouted })
	slices.SortStableFunc(changes, func(a, b *impact.Change) int {
		return cmp.Or(
			cmp.Compare(min(len(b.Findings), 1), min(len(a.Findings), 1)),
			cmp.Compare(a.Subject().Source.Kind, b.Subject().Source.Kind),
			cmp.Compare(b.Score, a.Score),
		)
	})
	for i, change := range changes {
		r := edits
		switch {
		case i == 0:
			r = essential
		case len(change.Findings) > 0:
			r = firstBreaks
		}
		c.proposeChange(r, change, func() { c.proposeEffects(r, change) }, func(change *impact.Change) { c.keepWhole(change.After, body) })
	}
}

func (c *cutter) noteReport(e *excerpt, report *impact.Report) {
	if len(report.Changes) == 0 {
		e.note("Nothing has changed since %s.", report.Before.Name())
	} else {
		e.note("%s since %s, with %s.", words.Count(len(report.Changes), "change"), report.Before.Name(), words.Count(len(report.Findings), "finding"))
	}
	noteBrokenRoutes(e, report)
	switch unparsed := report.Unparsed; {
	case len(unparsed) == 1:
		e.note("%s has a new syntax error.", unparsed[0])
	case len(unparsed) > 1:
		e.note("%s and %s have new syntax errors.", unparsed[0], words.Count(len(unparsed)-1, "other file"))
	}
	c.noteSkipped(e)
}

func noteBrokenRoutes(e *excerpt, report *impact.Report) {
	switch broken := slices.DeleteFunc(slices.Clone(report.Routes), func(r impact.Route) bool { return r.Score < impact.Hard }); len(broken) {
	case 0:
	case 1:
		e.note("It breaks %s.", broken[0].Route)
	default:
		e.note("It breaks %s and %s.", broken[0].Route, words.Count(len(broken)-1, "other route"))
	}
}

// proposeChange proposes the two signatures of a change, and then its effects, its edits and the rest of it.
func (c *cutter) proposeChange(r rank, change *impact.Change, effects func(), rest func(*impact.Change)) {
	if !c.first(change.Subject(), role(change.ID)) && effects == nil {
		return // another subject has brought it
	}
	c.propose(piece{
		rank: r, role: aChange, of: change.Subject(), id: change.ID,
		cut: func(e *excerpt) {
			e.notes = append(e.notes, c.history(change)...)
			if shown := cmp.Or(change.After, change.At); change.After.Exists() || shown.Exists() && shown.Decl().Kind == facts.Class {
				e.signature(shown)
			}
		},
		then: func() {
			if effects != nil {
				effects()
			}
			if !change.After.Exists() {
				return
			}
			c.proposeEdits(change)
			// The declarations of a module are changes of their own.
			if change.After.Index != facts.Module {
				rest(change)
			}
		},
	})
}

// proposeEffects proposes the findings of a change, and the users that have none.
func (c *cutter) proposeEffects(r rank, change *impact.Change) {
	broken := map[graph.Symbol]bool{}
	for _, f := range change.Findings {
		broken[f.Owner()] = true
	}
	shown, listed := c.byInterest(change.Findings)
	for i, f := range shown {
		if i > 0 {
			r = otherBreaks
		}
		c.propose(piece{
			rank: r, role: aFinding, of: f.Owner(), site: f.Site,
			cut:  func(e *excerpt) { c.cutFinding(e, f) },
			then: func() { c.followFinding(f, 1) },
		})
	}
	for _, alike := range listed {
		c.proposeList(alike)
	}
	if change.Score == impact.Hard && change.Before.Exists() {
		c.propose(piece{rank: edits, role: someFlow, cut: func(e *excerpt) { c.noteUnknownUsers(e, change.Before) }})
	}
	if s := change.After; s.Exists() && s.Index != facts.Module {
		c.proposeUsers(slices.DeleteFunc(c.usersOf(s), func(uses []graph.Use) bool { return broken[uses[0].User()] }), resultRank(change))
	}
}

// resultRank returns the rank of the statements that use the result of what changed.
func resultRank(change *impact.Change) rank {
	if change.Kind == impact.Result || change.Kind == impact.Annotation || change.Kind == impact.Redeclared {
		return firstUsers
	}
	return details
}
