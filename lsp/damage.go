package lsp

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// damage sums up the findings of one change.
type damage struct {
	noun           string // for its sites
	broken, atRisk int
	routes         []graph.Route // that run a broken site
}

func assess(report *impact.Report, change *impact.Change) damage {
	d := damage{noun: "call", routes: report.BrokenBy(change)}
	for _, f := range change.Findings {
		if f.File.Facts.Exprs[f.Site].Kind != facts.Call {
			d.noun = "use"
		}
		if f.Score == impact.Hard {
			d.broken++
		} else {
			d.atRisk++
		}
	}
	return d
}

// describe returns, say, "17 calls and 4 routes broken, 2 calls at risk".
func (d damage) describe() string {
	var parts []string
	switch {
	case len(d.routes) > 0:
		parts = append(parts, words.Count(d.broken, d.noun)+" and "+words.Count(len(d.routes), "route")+" broken")
	case d.broken > 0:
		parts = append(parts, words.Count(d.broken, d.noun)+" broken")
	}
	if d.atRisk > 0 {
		parts = append(parts, words.Count(d.atRisk, d.noun)+" at risk")
	}
	return strings.Join(parts, ", ")
}

// figures is like describe, with the sites and the routes apart.
func (d damage) figures() (figures []figure) {
	if sites := (damage{noun: d.noun, broken: d.broken, atRisk: d.atRisk}).describe(); sites != "" {
		figures = append(figures, figure{sites, findingsList})
	}
	if len(d.routes) > 0 {
		figures = append(figures, figure{words.Count(len(d.routes), "route") + " broken", brokenList})
	}
	return figures
}

// nameOf goes by the id, which also names an import that was dropped, and so no symbol.
func nameOf(c *impact.Change) string {
	return strings.TrimPrefix(c.ID, cmp.Or(c.Before, c.After).Source.Path+"::")
}

// describeChange says what was done, in the reader's terms.
func describeChange(c *impact.Change) string {
	name := nameOf(c)
	if c.Kind == impact.Moved && c.Heir.Exists() {
		return name + " " + c.Fate()
	}
	if c.Detail != "" && c.Kind != impact.Signature {
		return name + " " + c.Detail
	}
	switch c.Kind {
	case impact.Added, impact.Removed, impact.Moved:
		return fmt.Sprintf("%s was %s", name, c.Kind)
	case impact.Rerouted:
		if c.Successor != "" {
			return fmt.Sprintf("%s is now %s", name, c.Successor)
		}
		return name + " was removed"
	case impact.Renamed:
		return fmt.Sprintf("%s was renamed to %s", name, c.After.Name())
	case impact.Redeclared:
		return fmt.Sprintf("%s is now a %s", name, c.After.Decl().Kind)
	case impact.Header:
		return fmt.Sprintf("the decorators or bases of %s changed", name)
	}
	return fmt.Sprintf("the %s of %s changed", c.Kind, name)
}
