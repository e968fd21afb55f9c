package slice

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// A helper with over commonplace uses says little about any one of its callers. One with no more than particular is a part of them.
const (
	commonplace = 40
	particular  = 2
)

// proposeCallees proposes the signatures of what a function passes its data to, or takes its result from, and then
// their work. Only the callees that are most its own have that at the given rank. Those that they call in turn are far hops.
func (c *cutter) proposeCallees(function graph.Symbol, r, work rank, hops int) {
	if hops == 0 || !function.Decl().Kind.Callable() {
		return
	}
	var callees []graph.Symbol
	uses, fewest := map[graph.Symbol]int{}, commonplace
	for _, use := range c.callsWithData(function) {
		callee := c.graph.Symbol(use.To)
		switch kind := callee.Decl().Kind; {
		case c.isModel(callee):
			c.proposeType(callee, max(work, otherUsers))
		case c.buildsModel(use.Edge):
		case kind == facts.Class:
			c.proposeType(callee, max(work, details))
		case kind.Callable() && c.first(callee, aCallee):
			callees, uses[callee] = append(callees, callee), c.usesOutsideTests(callee)
			fewest = min(fewest, uses[callee])
		}
	}
	slices.SortStableFunc(callees, func(a, b graph.Symbol) int { return cmp.Compare(uses[a], uses[b]) })
	for _, callee := range callees {
		switch n := uses[callee]; {
		case n <= max(fewest, particular):
			c.proposeCallee(callee, function, r, work, hops)
		case n <= commonplace:
			c.proposeCallee(callee, function, max(r, manyUsers), max(work, details), hops)
		default:
			c.proposeCallee(callee, function, max(r, details), max(work, farHops), hops)
		}
	}
}

// callsWithData returns the calls to which a function passes what it was given, or whose result it gives back.
func (c *cutter) callsWithData(function graph.Symbol) []graph.Use {
	given := flowOfParameters(function)
	return slices.DeleteFunc(c.graph.UsesBy(function.Key()), func(use graph.Use) bool {
		callee := c.graph.Symbol(use.To)
		return use.Kind != graph.Calls || !callee.Exists() || callee == function || statementOf(function.Source, use.Site).stmt().Kind == facts.Declare ||
			!given.reaches(operands(function.Source, use.Site)) && !flowOfResult(function.Source, use.Site).leaves()
	})
}

// buildsModel reports whether an edge is to a model's constructor, which says less than its fields.
func (c *cutter) buildsModel(e graph.Edge) bool {
	return e.Flags&graph.Implicit != 0 && e.Kind == graph.Calls && c.isModel(c.graph.Symbol(e.To).Parent())
}

func (c *cutter) usesOutsideTests(s graph.Symbol) (n int) {
	for _, use := range c.graph.Uses(s.Key()) {
		if use.Kind != graph.Imports && use.File.Kind == graph.Code {
			n++
		}
	}
	return n
}

func (c *cutter) proposeCallee(callee, caller graph.Symbol, r, work rank, hops int) {
	c.propose(piece{
		rank: r, role: aCallee, of: callee,
		cut: func(e *excerpt) {
			e.signature(callee)
			reason := "called by " + caller.QualifiedName()
			if n := c.overriders(callee); n > 0 {
				reason += fmt.Sprintf("; %s may run in its place", words.Count(n, "override"))
			}
			e.explain(callee, reason)
		},
		then: func() {
			c.proposeModels(callee, work)
			c.proposeWork(callee, max(work, otherUsers))
			if hops > 1 {
				c.later(farHops, func() { c.proposeCallees(callee, farHops, farHops, hops-1) })
			}
		},
	})
}

// proposeWork proposes what a function does with what it is given, and what it gives back.
// A detail has all of that or none, since its first two statements would say nothing.
func (c *cutter) proposeWork(function graph.Symbol, r rank) {
	if r < details && c.Mode != Skeleton {
		c.follow(r, workOf(function))
	} else {
		c.propose(piece{rank: r, role: someFlow, cut: func(e *excerpt) { c.cutWork(e, function) }})
	}
}

func (c *cutter) cutWork(e *excerpt, function graph.Symbol) {
	if c.Mode == Skeleton {
		e.keep(c.documentation(function)...)
		return
	}
	for _, s := range workOf(function) {
		c.cutStep(e, s)
	}
}

func workOf(function graph.Symbol) []statement {
	return append(flowOfParameters(function).steps(), exits(function)...)
}

func (c *cutter) overriders(method graph.Symbol) (n int) {
	if method.Decl().Kind != facts.Method {
		return 0
	}
	for _, use := range c.graph.Uses(method.Key()) {
		if use.Kind == graph.Overrides {
			n++
		}
	}
	return n
}
