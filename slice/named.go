package slice

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// proposeType proposes the fields of a class, if it has any, and then those of its bases.
func (c *cutter) proposeType(class graph.Symbol, r rank) {
	if !c.first(class, aType) {
		return
	}
	fields := slices.DeleteFunc(members(class), func(m graph.Symbol) bool { return m.Parent() != class || m.Decl().Kind != facts.Field })
	bases := c.targets(class, graph.Extends)
	if len(fields)+len(bases) == 0 {
		return
	}
	var all excerpt
	for _, field := range fields {
		all.signature(field)
	}
	c.propose(piece{
		rank: r, role: aType, of: class,
		cut: func(e *excerpt) {
			e.signature(class)
			e.keep(all.runs...)
		},
		// The first fields of a wide model still say what it is.
		instead: func() {
			if r >= details {
				c.drop(piece{rank: r, role: aType, of: class})
				return
			}
			c.propose(piece{
				rank: r, role: aType, of: class,
				cut:  func(e *excerpt) { e.signature(class) },
				then: func() { c.gradually(piece{rank: r, role: aRemainder, of: class}, all.runs, len(all.runs)/2) },
			})
		},
		then: func() {
			for _, base := range bases {
				// A base from another file is most often that of every model.
				if base.Source == class.Source {
					c.proposeType(base, r)
				} else {
					c.proposeType(base, max(r, details))
				}
			}
			// The types of a far type's fields would lead on through every model.
			for _, field := range fields {
				if r < details {
					c.proposeTypesIn(field, farHops)
				}
			}
		},
	})
}

// proposeTypesIn proposes the classes that the signature of a declaration names.
func (c *cutter) proposeTypesIn(s graph.Symbol, r rank) {
	for _, named := range c.namedInSignature(s) {
		if named.Decl().Kind == facts.Class {
			c.proposeType(named, r)
		}
	}
}

// proposeVariablesIn proposes the variables of modules that a declaration reads.
func (c *cutter) proposeVariablesIn(s graph.Symbol) {
	for _, variable := range c.targets(s, graph.Reads) {
		if variable.Decl().Kind == facts.Variable {
			c.proposeVariable(variable)
		}
	}
}

func (c *cutter) proposeVariable(s graph.Symbol) {
	if !c.graph.IsRouter(s.Key()) && c.first(s, aVariable) {
		c.propose(piece{rank: details, role: aVariable, of: s, cut: func(e *excerpt) { e.signature(s) }})
	}
}

// proposeModels proposes those that a function names, or whose columns it does. The written ones come first,
// and one of which it only reads a column in passing is a far hop.
func (c *cutter) proposeModels(function graph.Symbol, r rank) {
	f, uses := function.Source.Facts, c.graph.UsesBy(function.Key())
	for _, kind := range []graph.EdgeKind{graph.Writes, graph.Calls, graph.References, graph.Reads} {
		for _, use := range uses {
			used := c.graph.Symbol(use.To)
			if use.Kind != kind || !used.Exists() || f.Name(f.NameOf(use.Site)) != used.Name() {
				continue
			}
			if used.Decl().Kind == facts.Field {
				used = used.Parent()
			}
			if c.isModel(used) && kind == graph.Reads {
				c.proposeType(used, max(r, farHops))
			} else if c.isModel(used) {
				c.proposeType(used, max(r, otherUsers))
			}
		}
	}
}

func (c *cutter) isModel(s graph.Symbol) bool {
	return s.Decl().Kind == facts.Class && len(c.graph.Stores(s.Key())) > 0
}

func (c *cutter) namedInSignature(s graph.Symbol) (all []graph.Symbol) {
	for _, use := range c.graph.UsesBy(s.Key()) {
		named := c.graph.Symbol(use.To)
		if named.Exists() && use.Site != 0 && statementOf(s.Source, use.Site) == declaring(s) && !slices.Contains(all, named) {
			all = append(all, named)
		}
	}
	return all
}
