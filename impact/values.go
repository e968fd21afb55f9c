package impact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// findLostValues reports the calls that ask an enumeration for a member by a literal value that it no longer has.
func (c *comparison) findLostValues() {
	for _, change := range c.Changes {
		old := change.Before
		if !old.Exists() || old.Decl().Kind != facts.Field {
			continue
		}
		was, class := c.was(old.Source), c.now.Symbol(old.Parent().Key())
		value := spelled(old.Source.Facts, old.Source.Facts.Assigned(old.Index))
		if was.Compiled || value == "" || !class.Exists() || !was.Enumeration(was, old).Exists() || c.mayTake(class, value) {
			continue
		}
		for _, use := range c.now.Uses(class.Key()) {
			if f := use.File.Facts; use.Kind == graph.Calls && f.Exprs[use.Site].Kind == facts.Call && spelled(f, f.Argument(use.Site, 0, "value")) == value {
				c.report(use.File, use.Site, Hard, "missing-member", fmt.Sprintf("%s no longer has the value %s", class.Name(), value), change)
			}
		}
	}
}

// mayTake reports whether an enumeration may have a member for a value.
func (c *comparison) mayTake(class graph.Symbol, value string) bool {
	f, in := class.Source.Facts, c.is(class.Source)
	mayHold := func(b facts.Binding) bool {
		held := spelled(f, f.Assigned(b.Decl))
		return b.Decl != 0 && in.Enumeration(in, class.Source.Symbol(b.Decl)).Exists() && (held == "" || held == value)
	}
	sumsValues := func(base int32) bool { return strings.HasSuffix(f.Name(f.NameOf(facts.ExprID(base))), "Flag") }
	return slices.ContainsFunc(f.BindingsOf(class.Index), mayHold) || slices.ContainsFunc(f.List(class.Decl().Bases), sumsValues) ||
		in.Has(class, "_missing_") || in.Has(class, "__new__")
}
