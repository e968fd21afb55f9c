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
		c.proposeChange(essential, change, nil, c.proposeCause)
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
		e.failing = append(e.failing, declaring(s))
	} else {
		c.cutFailure(e, f)
	}
	for _, counterpart := range c.counterparts(f) {
		e.signature(counterpart)
	}
}

// cutFailure keeps the statement of a finding, and the way by which the change reaches it.
func (c *cutter) cutFailure(e *excerpt, f *impact.Finding) {
	e.site(f.File.Source, f.Site, true)
	if s := statementOf(f.File.Source, f.Site); !s.imports() {
		if e.failing = append(e.failing, s.fragments()...); s.size() <= vastStatement {
			e.keep(s.whole()...)
		}
	}
	for _, step := range f.Steps {
		e.site(step.Source, step.Site, false)
	}
	// A member that was only renamed is still where its holder's import finds it.
	isMember := f.File.Facts.Exprs[f.Site].Kind == facts.Member
	if f.Cause.Before.Key() != f.Cause.After.Key() && (!isMember || f.Cause.Kind != impact.Renamed) {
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

// The codes of findings that are about a contract, and not about any data.
const (
	unfitOverride  = "unfit-override"
	unmetInterface = "missing-implementation"
)

func breaksContract(f *impact.Finding) bool {
	return f.Code == unfitOverride || f.Code == unmetInterface
}

// counterparts returns the other side of a contract that a finding says is broken: what the changed method had
// to fit, or the methods in the finding's file that had to fit it. The edge between them may be gone by now.
func (c *cutter) counterparts(f *impact.Finding) (all []graph.Symbol) {
	if !breaksContract(f) || !f.Cause.Before.Exists() {
		return nil
	}
	before, changed := c.before.Graph(), f.Cause.Before.Key()
	for _, use := range before.UsesBy(changed) {
		if use.Kind == graph.Overrides {
			all = append(all, c.graph.Symbol(use.To))
		}
	}
	for _, use := range before.Uses(changed) {
		if use.Kind == graph.Overrides && use.File.Path == f.File.Path && f.Code == unmetInterface {
			all = append(all, c.graph.Symbol(use.User().Key()))
		}
	}
	return slices.DeleteFunc(all, func(s graph.Symbol) bool { return !s.Exists() })
}

func (c *cutter) followFinding(f *impact.Finding, hops int) {
	if c.Mode == Skeleton || f.Site == 0 || breaksContract(f) {
		return
	}
	s := statementOf(f.File.Source, f.Site)
	if s.size() > vastStatement && !s.imports() {
		c.propose(piece{rank: body, role: someFlow, cut: func(e *excerpt) { e.keep(s.whole()...) }})
	}
	c.followSite(f.File.Source, f.Site, hops, resultRank(f.Cause))
	c.follow(details, definitionsFor([]statement{s}))
}

// proposeCause proposes a changed declaration for the sake of a finding: all of it, or else what tells
// a caller how to use it. The start of a long body would only take the room of the finding's own function.
func (c *cutter) proposeCause(change *impact.Change) {
	s := change.After
	if c.Mode == Skeleton || c.Mode == Full || !s.Decl().Kind.Callable() {
		c.keepWhole(s, body)
		return
	}
	rest := piece{rank: body, role: aRemainder, of: s}
	whole := rest
	whole.cut = func(e *excerpt) { e.keep(append(c.documentation(s), extent(s))...) }
	whole.instead = func() {
		c.drop(rest)
		if resultRank(change) < details {
			c.follow(body, exits(s))
		}
		c.complete(details, c.documentation(s)...)
	}
	c.propose(whole)
}

// proposeSuccessors proposes what may take the place of a declaration that was
// removed: what was added beside it, and the other members of its class.
func (c *cutter) proposeSuccessors(report *impact.Report, removal *impact.Change) {
	if removal.Kind != impact.Removed || !removal.At.Exists() {
		return
	}
	for _, change := range report.Changes {
		if change.Kind == impact.Added && change.After.Parent() == removal.At {
			c.proposeChange(otherBreaks, change, nil, c.proposeCause)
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
