package impact

import (
	"fmt"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// findUnfilledRecords reports the sites that list a record's fields, and lack one that is newly required.
func (c *comparison) findUnfilledRecords() {
	for _, change := range c.Changes {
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

func (c *comparison) checkFilled(use graph.Use, change *Change, required bool) {
	f, field := use.File.Facts, change.After
	name, positional := f.Name(f.NameOf(use.Site)), 0
	for _, id := range f.Parts(&f.Exprs[use.Site]) {
		switch x := &f.Exprs[id]; {
		case x.Kind == facts.SpreadKeywords, x.Kind == facts.Keyword && f.Name(facts.NameID(x.A)) == field.Name():
			return
		case x.Kind != facts.Keyword:
			positional++
		}
	}
	fields := slices.DeleteFunc(slices.Clone(field.Source.Facts.BindingsOf(field.Decl().Parent)), func(b facts.Binding) bool { return b.Decl == 0 })
	score, message := Hard, fmt.Sprintf("<%s> lacks %q, which is now required", name, field.Name())
	switch {
	case positional > 0 && positional < len(fields):
		message = fmt.Sprintf("this %s lists its fields in order, and lacks the new %q", field.Parent().Name(), field.Name())
	case !required || positional > 0:
		return
	case f.Dialect&facts.Lenient != 0:
		score = Medium
	}
	c.Findings = append(c.Findings, &Finding{use.File, use.Site, score, "missing-field", message, change})
}
