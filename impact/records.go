package impact

import (
	"fmt"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// findUnfilledRecords reports the sites that list a record's fields, and lack one that is newly required.
func (c *comparison) findUnfilledRecords() {
	for _, change := range c.Changes {
		if change.Kind == Removed && change.Before.Decl().Kind == facts.Field {
			c.findOverfilled(change)
		}
		field := change.After
		if !field.Exists() || field.Parent().Decl().Kind != facts.Class || field.Decl().Receiver != 0 {
			continue
		}
		required := field.Decl().Flags&facts.Optional == 0
		wasRequired := change.Before.Exists() && change.Kind != Renamed && change.Before.Decl().Flags&facts.Optional == 0
		if wasRequired || !required && change.Kind != Added || field.Source.Facts.Dialect&facts.Lenient != 0 {
			continue
		}
		for _, use := range c.now.Uses(field.Parent().Key()) {
			if use.Flags&graph.Fills != 0 {
				c.checkFilled(use, change, required)
			}
		}
	}
}

// findOverfilled reports the literals that list a record's fields in order, and so have one that is gone.
func (c *comparison) findOverfilled(change *Change) {
	was, is := change.Before.Parent(), c.now.Symbol(change.Before.Parent().Key())
	for _, use := range c.now.Uses(is.Key()) {
		if f := use.File.Facts; use.Flags&graph.Fills != 0 {
			values := f.Parts(&f.Exprs[use.Site])
			if len(values) == countFields(was) && len(values) > countFields(is) && f.Exprs[values[0]].Kind != facts.Keyword && f.Dialect&facts.Variadic != 0 {
				message := fmt.Sprintf("this %s lists its fields in order, and %q was removed", is.Name(), change.Before.Name())
				c.report(use.File, use.Site, Hard, "missing-member", message, change)
			}
		}
	}
}

func countFields(record graph.Symbol) (count int) {
	for _, b := range record.Source.Facts.BindingsOf(record.Index) {
		if b.Decl != 0 {
			count++
		}
	}
	return count
}

func (c *comparison) checkFilled(use graph.Use, change *Change, required bool) {
	f, field := use.File.Facts, change.After
	name, positional := f.Name(f.NameOf(use.Site)), 0
	for _, id := range f.Parts(&f.Exprs[use.Site]) {
		switch x := &f.Exprs[id]; {
		case x.Kind == facts.SpreadKeywords, x.Kind == facts.Keyword && f.Name(facts.NameID(x.A)) == field.Name():
			return
		case x.Kind == facts.Keyword && c.replaces(field, f.Name(facts.NameID(x.A))):
			return // that key has the finding
		case x.Kind != facts.Keyword:
			positional++
		}
	}
	score, message := Hard, fmt.Sprintf("<%s> lacks %q, which is now required", name, field.Name())
	if name == "" {
		message = fmt.Sprintf("this object lacks %q, which is now required", field.Name())
	}
	switch {
	case positional > 0 && positional < countFields(field.Parent()):
		message = fmt.Sprintf("this %s lists its fields in order, and lacks the new %q", field.Parent().Name(), field.Name())
	case !required || positional > 0:
		return
	case f.Dialect&facts.Lenient != 0:
		score = Medium
	}
	c.report(use.File, use.Site, score, "missing-field", message, change)
}

// replaces reports whether a new field stands where one of another name has gone.
func (c *comparison) replaces(field graph.Symbol, name string) bool {
	old := c.byKey[field.Holder().Key().Child(name)]
	return old != nil && old.gone() && (old.After == field || old.Before.Line() == field.Line())
}
