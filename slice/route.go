package slice

import (
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// Route is what one runs, from its schemas through its handler to its models. The handler must be in the workspace.
func Route(route graph.Route) Subject {
	return Subject{defaultBudget, func(c *cutter) { c.proposeRoute(route) }}
}

func (c *cutter) proposeRoute(route graph.Route) {
	handler := c.graph.Symbol(route.Handler)
	c.propose(piece{cut: func(e *excerpt) {
		e.note("%s, handled by %s.", route, handler.ID())
		e.signature(handler)
	}})
	c.admitDispatch(handler)
	c.keepWhole(handler, outline)
	if c.Direction.down() {
		c.proposeSchemas(handler)
		c.proposeCallees(handler, firstUsers, firstUsers, c.Depth)
		c.proposeModels(handler, otherUsers)
		c.proposeDependencies(handler, details)
	}
	if c.Direction.up() {
		c.proposeMiddleware(route)
	}
}

// proposeSchemas proposes the classes that a handler names, which without decorators it does in its body.
func (c *cutter) proposeSchemas(handler graph.Symbol) {
	for _, kind := range []graph.EdgeKind{graph.Calls, graph.References} {
		for _, named := range c.targets(handler, kind) {
			if named.Decl().Kind == facts.Class && !c.isModel(named) && named != handler.Parent() {
				c.proposeType(named, firstUsers)
			}
		}
	}
	c.proposeVariablesIn(handler)
}

// proposeMiddleware names it before it shows any, and shows the innermost first: what many routes share says the least about this one.
func (c *cutter) proposeMiddleware(route graph.Route) {
	var names []string
	for _, key := range slices.Backward(route.Before) {
		s := c.graph.Symbol(key)
		if !s.Exists() || s.Decl().Kind == facts.Class {
			continue
		}
		if c.proposeDependency(s, "runs before the handler", farHops); s.Decl().Flags&facts.Anonymous != 0 {
			names = append(names, s.Source.Path+":"+strconv.Itoa(s.Line()))
		} else {
			names = append(names, s.QualifiedName())
		}
	}
	if slices.Reverse(names); len(names) > 0 {
		c.propose(piece{rank: outline, role: someFlow, cut: func(e *excerpt) { e.note("Before it run %s.", strings.Join(names, ", ")) }})
	}
}

// proposeDependencies proposes what runs before s, also by way of an alias in its signature.
func (c *cutter) proposeDependencies(s graph.Symbol, work rank) {
	reason := "dependency of " + s.QualifiedName()
	for _, dependency := range c.targets(s, graph.RunsBefore) {
		c.proposeDependency(dependency, reason, work)
	}
	for _, alias := range c.namedInSignature(s) {
		if alias.Decl().Kind == facts.Variable && !c.graph.IsRouter(alias.Key()) && len(c.targets(alias, graph.RunsBefore)) > 0 {
			c.proposeDependency(alias, reason, work)
		}
	}
}

// proposeDependency proposes the signature of s with its work: the one says nothing without the other.
func (c *cutter) proposeDependency(s graph.Symbol, reason string, work rank) {
	if !c.first(s, aDependency) {
		return
	}
	c.propose(piece{
		rank: work, role: aDependency, of: s,
		cut: func(e *excerpt) {
			if e.signature(s); s.Decl().Kind.Callable() {
				e.explain(s, reason)
				c.cutWork(e, s)
			}
		},
		then: func() {
			c.proposeDependencies(s, work)
			if work < farHops {
				c.proposeCallees(s, farHops, farHops, 1)
			}
		},
	})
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
