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
	c.propose(piece{
		rank: r, role: aType, of: class,
		cut: func(e *excerpt) {
			e.signature(class)
			for _, field := range fields {
				e.signature(field)
			}
		},
		then: func() {
			for _, base := range bases {
				c.proposeType(base, r)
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
		if variable.Decl().Kind == facts.Variable && !c.isRouter(variable) && c.first(variable, aVariable) {
			c.propose(piece{rank: details, role: aVariable, of: variable, cut: func(e *excerpt) { e.signature(variable) }})
		}
	}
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
