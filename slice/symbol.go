package slice

import (
	"path"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// Place is a line of a file, from 1. The zero Place is none.
type Place struct {
	File *graph.File
	Line int
}

// Symbol is a declaration, with what uses it and what it uses. If it was asked for from a
// place, the statement there is kept before any other.
func Symbol(s graph.Symbol, from Place) Subject {
	return Subject{defaultBudget, func(c *cutter) { c.proposeSymbol(s, from) }}
}

func (c *cutter) proposeSymbol(s graph.Symbol, from Place) {
	users, methods := c.usersAndMethodsOf(s)
	c.propose(piece{cut: func(e *excerpt) {
		e.note("%s, a %s%s.", s.ID(), c.describe(s), withUsers(len(users)))
		if unknown, skipped := c.noteUnknownUsers(e, s), c.noteSkipped(e); !unknown && !skipped && len(users) == 0 && !c.isServed(s) {
			e.note("Nothing in the workspace uses it.")
		}
		c.noteRoutes(e, s)
		e.signature(s)
	}})
	c.proposePlace(from)
	c.admitDispatch(s)
	c.keepWhole(s, body)
	c.proposeMethods(methods)
	c.proposeUsers(users, details)
	if !c.Direction.down() {
		return
	}
	for _, base := range c.targets(s, graph.Extends) {
		c.proposeType(base, body)
	}
	c.proposeVariablesIn(s)
	// Callees that were asked for go as deep as callers. Otherwise their work is an afterthought.
	if c.Direction == Down {
		c.proposeCallees(s, otherUsers, otherUsers, c.Depth)
	} else {
		c.proposeCallees(s, otherUsers, farHops, max(c.Depth-1, 1))
	}
	c.proposeTypesIn(s, farHops)
	if s.Decl().Kind == facts.Class {
		c.later(farHops, func() { c.proposeNeedsOf(append(members(s), methods...)) })
	}
}

// usersAndMethodsOf sets apart the methods that are declared outside a class, which name it and are no users of it.
func (c *cutter) usersAndMethodsOf(s graph.Symbol) (users [][]graph.Use, methods []graph.Symbol) {
	for _, uses := range c.usersOf(s) {
		user := uses[0].User()
		receiver := user.Source.Facts.Name(user.Decl().Receiver)
		if s.Decl().Kind == facts.Class && receiver == s.Name() && path.Dir(user.Source.Path) == path.Dir(s.Source.Path) {
			methods = append(methods, user)
		} else {
			users = append(users, uses)
		}
	}
	return users, methods
}

// proposeMethods proposes the signatures of some, and their bodies once the class has had its first users.
func (c *cutter) proposeMethods(methods []graph.Symbol) {
	for _, m := range methods {
		c.propose(piece{
			rank: outline, role: aMethod, of: m,
			cut:  func(e *excerpt) { e.signature(m) },
			then: func() { c.keepWhole(m, manyUsers) },
		})
	}
}

// proposeNeedsOf proposes what the members of a class use from outside it.
func (c *cutter) proposeNeedsOf(members []graph.Symbol) {
	for _, m := range members {
		c.first(m, aCallee)
	}
	for _, m := range members {
		c.later(farHops, func() {
			c.proposeCallees(m, farHops, surroundings, 1)
			c.proposeTypesIn(m, farHops)
		})
	}
}

func withUsers(n int) string {
	if n == 0 {
		return ""
	}
	return " with " + words.Count(n, "user")
}

func (c *cutter) describe(s graph.Symbol) string {
	switch stores := c.graph.Stores(s.Key()); {
	case len(stores) > 0 && stores[0].Column != "":
		return "column"
	case len(stores) > 0:
		return "model"
	case s.Decl().Form == facts.Interface || s.Decl().Form == facts.Struct:
		return "type"
	}
	return s.Decl().Kind.String()
}

func (c *cutter) proposePlace(at Place) {
	if at.File == nil || c.Mode == Skeleton {
		return
	}
	if s, ok := statementAt(at.File.Source, at.Line); ok {
		c.propose(piece{rank: edits, role: someFlow, cut: func(e *excerpt) {
			e.keep(s.around(at.Line, at.Line)...)
			e.keep(s.headers()...)
		}})
	}
}

// keepWhole proposes all of a declaration whose signature is kept, as far as
// the mode goes. The members of a long class say more than its first methods.
func (c *cutter) keepWhole(s graph.Symbol, r rank) {
	if !c.first(s, aRemainder) {
		return
	}
	c.first(s, aCallee) // it need not come again in a lesser form
	c.first(s, aType)
	var overview excerpt
	if c.Mode == Skeleton {
		overview.keep(c.documentation(s)...)
	}
	for _, m := range members(s) {
		if overview.keep(declaring(m).headers()...); c.Mode == Skeleton {
			overview.keep(c.documentation(m)...)
		}
		overview.keep(declaring(m).abridged()...)
	}
	rest := piece{rank: min(r, outline), role: aRemainder, of: s}
	if c.gradually(rest, overview.runs, len(overview.runs)); c.Mode == Skeleton {
		return
	}
	rest.rank = r
	runs := slices.Concat(portions(s), reassignments(s), c.documentation(s))
	c.gradually(rest, runs, len(runs))
}

// reassignments returns the later statements that give a variable or field a value.
func reassignments(s graph.Symbol) (runs []run) {
	if kind := s.Decl().Kind; kind != facts.Variable && kind != facts.Field {
		return nil
	}
	for _, d := range s.Source.Facts.Defs {
		if later := (statement{s.Source, d.Stmt}); d.Decl == s.Index && assigns(&d) {
			runs = append(append(runs, later.headers()...), later.lines())
		}
	}
	return runs
}
