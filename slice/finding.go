package slice

import (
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

// Findings is what is needed to mend some: their own functions, and what changed.
func Findings(report *impact.Report, findings []*impact.Finding) Subject {
	return Subject{findingBudget, func(c *cutter) { c.proposeFindings(report, findings) }}
}

func (c *cutter) proposeFindings(report *impact.Report, findings []*impact.Finding) {
	c.before = report.Before
	for _, f := range findings {
		c.propose(piece{
			cut: func(e *excerpt) {
				e.note("%s:%d: %s: %s", f.File.Path, f.Line(), severity(f), f.Message)
				c.cutFinding(e, f)
			},
			then: func() { c.followFinding(f, c.Depth) },
		})
	}
	for _, caused := range groupBy(findings, func(f *impact.Finding) *impact.Change { return f.Cause }) {
		change := caused[0].Cause
		c.proposeChange(essential, change, nil)
		c.proposeSuccessors(report, change)
		c.proposeNewTypes(change)
	}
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
	if c.Mode != Skeleton && f.Site != 0 {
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

// proposeNewTypes proposes the classes that a signature has come to name, of which a caller must now have one.
func (c *cutter) proposeNewTypes(change *impact.Change) {
	if !change.After.Exists() || !change.Before.Exists() || !c.Direction.down() {
		return
	}
	former := c.before.Graph().UsesBy(change.Before.Key())
	for _, named := range c.namedInSignature(change.After) {
		if named.Decl().Kind == facts.Class && !slices.ContainsFunc(former, func(use graph.Use) bool { return use.To == named.Key() }) {
			c.proposeType(named, details)
		}
	}
}
