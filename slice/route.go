package slice

import (
	"context"
	"fmt"
	"slices"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// OfRoute slices what a route runs: its handler, what comes before that, and
// what the handler passes its data to.
func OfRoute(ctx context.Context, snapshot *index.Snapshot, route graph.Route, options Options) (*Slice, error) {
	c := newCutter(ctx, snapshot, options.Mode)
	handler := c.graph.Symbol(route.Handler)
	if !handler.Exists() {
		return nil, fmt.Errorf("the handler of %s is not in the workspace", route)
	}
	c.propose(piece{cut: func(e *excerpt) {
		e.note("%s, handled by %s.", route, handler.ID())
		e.signature(handler)
	}})
	c.admitDispatch(handler)
	c.keepWhole(handler, outline)
	c.proposeCallees(handler, firstUsers, maxHops)
	c.proposeTypesIn(handler, otherUsers)
	c.proposeDependencies(handler, details)
	for _, key := range route.Before {
		// What many routes share says the least about this one.
		if s := c.graph.Symbol(key); s.Exists() {
			c.proposeDependency(s, "runs before the handler", farHops)
		}
	}
	return c.finish(options, defaultBudget)
}

// proposeDependencies proposes what runs before s, also by way of an alias in its signature.
func (c *cutter) proposeDependencies(s graph.Symbol, work rank) {
	reason := "dependency of " + s.QualifiedName()
	for _, dependency := range c.targets(s, graph.RunsBefore) {
		c.proposeDependency(dependency, reason, work)
	}
	for _, alias := range c.namedInSignature(s) {
		if alias.Decl().Kind == facts.Variable && !c.isRouter(alias) && len(c.targets(alias, graph.RunsBefore)) > 0 {
			c.proposeDependency(alias, reason, work)
		}
	}
}

// proposeDependency proposes the signature of s, and its statements at the rank work.
func (c *cutter) proposeDependency(s graph.Symbol, reason string, work rank) {
	if !c.first(s, aDependency) {
		return
	}
	callable := s.Decl().Kind.Callable()
	c.propose(piece{
		rank: body, role: aDependency, of: s,
		cut: func(e *excerpt) {
			if e.signature(s); callable {
				e.explain(s, reason)
			}
		},
		then: func() {
			if c.proposeDependencies(s, work); callable {
				c.proposeWork(s, work)
			}
			if work < farHops {
				c.proposeCallees(s, farHops, 1)
			}
		},
	})
}

func (c *cutter) isRouter(s graph.Symbol) bool {
	role, ok := c.graph.Role(s.Key())
	return ok && role.Kind == graph.Router
}

// noteRoutes names the route that a symbol handles, if it handles any.
func (c *cutter) noteRoutes(e *excerpt, s graph.Symbol) {
	handled := slices.DeleteFunc(slices.Clone(c.graph.Routes()), func(r graph.Route) bool { return r.Handler != s.Key() })
	switch len(handled) {
	case 0:
	case 1:
		e.note("It handles %s.", handled[0])
	default:
		e.note("It handles %s and %s.", handled[0], words.Count(len(handled)-1, "other route"))
	}
}

// isServed reports whether a route runs s without an edge to it.
func (c *cutter) isServed(s graph.Symbol) bool {
	return slices.ContainsFunc(c.graph.Routes(), func(r graph.Route) bool {
		return r.Handler == s.Key() || slices.Contains(r.Before, s.Key())
	})
}
