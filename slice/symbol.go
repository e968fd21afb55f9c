package slice

import (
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
	users := c.usersOf(s)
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
	c.proposeUsers(users, details)
	if !c.Direction.down() {
		return
	}
	for _, base := range c.targets(s, graph.Extends) {
		c.proposeType(base, body)
	}
	c.proposeVariablesIn(s)
	// Callees that were asked for go as deep as callers. Otherwise they are an afterthought.
	if c.Direction == Down {
		c.proposeCallees(s, otherUsers, c.Depth)
	} else {
		c.proposeCallees(s, farHops, max(c.Depth-1, 1))
	}
	c.proposeTypesIn(s, farHops)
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
