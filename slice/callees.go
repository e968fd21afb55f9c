package slice

import (
	"fmt"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// commonplace is the number of uses past which a helper says little about any one of its callers.
const commonplace = 40

// proposeCallees proposes what a function passes its data to, or takes its
// result from. Those that they call in turn are far hops.
func (c *cutter) proposeCallees(function graph.Symbol, r rank, hops int) {
	if hops == 0 || !function.Decl().Kind.Callable() {
		return
	}
	given := flowOfParameters(function)
	for _, use := range c.graph.UsesBy(function.Key()) {
		callee, s := c.graph.Symbol(use.To), statementOf(function.Source, use.Site)
		if use.Kind != graph.Calls || !callee.Exists() || callee == function || s.stmt().Kind == facts.Declare {
			continue
		}
		if !given.reaches(operands(function.Source, use.Site)) && !flowOfResult(function.Source, use.Site).leaves() {
			continue
		}
		switch kind := callee.Decl().Kind; {
		case c.isModel(callee):
			c.proposeType(callee, max(r, otherUsers))
		case use.Flags&graph.Implicit != 0 && c.isModel(callee.Parent()): // its fields say more than its constructor
		case kind == facts.Class:
			c.proposeType(callee, max(r, details))
		case kind.Callable() && len(c.graph.Uses(callee.Key())) > commonplace && c.first(callee, aCallee):
			c.proposeCallee(callee, "called by "+function.QualifiedName(), max(r, details), hops)
		case kind.Callable() && c.first(callee, aCallee):
			c.proposeCallee(callee, "called by "+function.QualifiedName(), r, hops)
		}
	}
}

func (c *cutter) proposeCallee(callee graph.Symbol, reason string, r rank, hops int) {
	c.propose(piece{
		rank: r, role: aCallee, of: callee,
		cut: func(e *excerpt) {
			e.signature(callee)
			if n := c.overriders(callee); n > 0 {
				e.explain(callee, fmt.Sprintf("%s; %s may run in its place", reason, words.Count(n, "override")))
			} else {
				e.explain(callee, reason)
			}
		},
		then: func() {
			c.proposeWork(callee, r)
			c.proposeModels(callee, r)
			c.proposeCallees(callee, farHops, hops-1)
		},
	})
}

// proposeWork proposes what a function does with what it is given, and what it gives back.
func (c *cutter) proposeWork(function graph.Symbol, r rank) {
	if c.Mode == Skeleton {
		c.propose(piece{rank: r, role: someContext, cut: func(e *excerpt) { e.keep(c.documentation(function)...) }})
		return
	}
	c.follow(r, append(flowOfParameters(function).steps(), exits(function)...))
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
