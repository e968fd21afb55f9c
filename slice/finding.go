package slice

import (
	"context"
	"slices"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// FindingsAt returns the findings on a line, or else those of the statement that it is a part of.
func FindingsAt(report *impact.Report, at Place) []*impact.Finding {
	var onLine, inStatement []*impact.Finding
	s, _ := statementAt(at.File.Source, at.Line)
	for _, f := range report.Findings {
		switch {
		case f.File != at.File:
		case f.Line() == at.Line:
			onLine = append(onLine, f)
		case f.Site != 0 && statementOf(f.File.Source, f.Site) == s && s.lines().first <= at.Line && s.stmt().Kind != facts.Declare:
			inStatement = append(inStatement, f)
		}
	}
	if len(onLine) > 0 {
		return onLine
	}
	return inStatement
}

// OfFindings slices what is needed to mend some findings: their own functions, and what changed.
func OfFindings(ctx context.Context, report *impact.Report, findings []*impact.Finding, options Options) (*Slice, error) {
	c := newCutter(ctx, report.Now, options.Mode)
	c.before = report.Before
	for _, f := range findings {
		c.propose(piece{
			cut: func(e *excerpt) {
				e.note("%s:%d: %s: %s", f.File.Path, f.Line(), severity(f), f.Message)
				c.cutFinding(e, f)
			},
			then: func() { c.followFinding(f, maxHops) },
		})
	}
	for _, caused := range groupBy(findings, func(f *impact.Finding) *impact.Change { return f.Cause }) {
		change := caused[0].Cause
		c.proposeChange(essential, change, nil)
		c.proposeSuccessors(report, change)
	}
	if options.Mode == Full {
		return c.finish(options, defaultBudget)
	}
	return c.finish(options, findingBudget)
}

func severity(f *impact.Finding) string {
	if f.Score == impact.Hard {
		return "error"
	}
	return "warning"
}

func (c *cutter) cutFinding(e *excerpt, f *impact.Finding) {
	if s, ok := f.Declaration(); ok {
		e.signature(s)
		return
	}
	e.site(f.File.Source, f.Site, true)
	for _, step := range f.Steps {
		e.site(step.Source, step.Site, false)
	}
	if f.Cause.Before.Key() != f.Cause.After.Key() {
		e.importOf(f.File.Source, f.Site)
	}
	// After a move, or a change of bases, the callee is not the cause.
	for _, edge := range f.File.Edges {
		if edge.Site == f.Site && edge.Kind == graph.Calls {
			if callee := c.graph.Symbol(edge.To); callee.Exists() {
				e.signature(callee)
			}
		}
	}
}

func (c *cutter) followFinding(f *impact.Finding, hops int) {
	if c.mode != Skeleton && f.Site != 0 {
		c.followSite(f.File.Source, f.Site, hops, resultRank(f.Cause))
	}
}

// proposeSuccessors proposes what may take the place of a declaration that was
// removed: what was added beside it, and the other members of its class.
func (c *cutter) proposeSuccessors(report *impact.Report, removal *impact.Change) {
	if removal.Kind != impact.Removed || !removal.At.Exists() {
		return
	}
	for _, change := range report.Changes {
		if change.Kind == impact.Added && change.After.Parent() == removal.At {
			c.proposeChange(otherBreaks, change, nil)
		}
	}
	if removal.At.Decl().Kind == facts.Class {
		var runs []run
		for _, m := range slices.DeleteFunc(members(removal.At), func(m graph.Symbol) bool { return m.Decl().Kind != removal.Before.Decl().Kind }) {
			runs = append(runs, declaring(m).abridged()...)
		}
		c.gradually(piece{rank: farHops, role: aRemainder, of: removal.At}, runs, len(runs))
	}
}
