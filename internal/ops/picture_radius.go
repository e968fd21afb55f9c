package ops

import (
	"cmp"
	"context"
	"slices"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/explore"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/picture"
)

// pictureLimit bounds the changes, findings, routes, entry points and other dependents of a picture, each.
const pictureLimit = 1000

// scores are from the gravest down.
var scores = []impact.Score{impact.Hard, impact.Medium, impact.Soft}

func (c *canvas) drawTarget(target graph.Symbol, report *impact.Report, bounds ImpactRequest) {
	keys := explore.Keys(target)
	subject := c.symbol(target, impact.Soft)
	changes := slices.DeleteFunc(slices.Clone(report.Changes), func(change *impact.Change) bool {
		return change.Kind == impact.Rerouted || !slices.Contains(keys, cmp.Or(change.Heir, change.At).Key())
	})
	// A module or class stands with those of its members that are used.
	c.drawRadius(changes, keys, bounds)
	for _, key := range keys {
		if i, drawn := c.nodes[Declare(c.graph.Symbol(key)).ID]; drawn {
			c.Nodes[i].Subject = true
		}
	}
	c.Title = c.Nodes[subject].Name
	c.summarise("Blast radius", "dependent")
	c.doubt(UnknownUses(c.graph, target))
}

func (c *canvas) drawPendingChange(ctx context.Context, report *impact.Report, bounds ImpactRequest) error {
	contracts, err := report.ContractChanges(ctx)
	if err != nil {
		return err
	}
	changes := slices.Clone(report.Changes)
	slices.SortStableFunc(changes, func(a, b *impact.Change) int { return cmp.Compare(b.Score, a.Score) })
	c.cut(len(changes)-pictureLimit, "change", "Left out: %s.")
	changes = changes[:min(len(changes), pictureLimit)]
	c.drawRadius(changes, editedKeys(changes), bounds)
	for _, contract := range contracts {
		if i, drawn := c.nodes[contract.String()]; drawn {
			c.Nodes[i].Score, c.Nodes[i].Detail = max(c.Nodes[i].Score, impact.Medium), contract.Detail()
		}
	}
	c.Title = "Pending change"
	if c.summarise("Blast radius", "dependent"); len(changes) == 0 {
		c.Summary = "Nothing differs from " + report.Before.Name() + "."
	}
	c.cut(Summarise(report).Unresolved, "unresolved call", "Not checked: %s of a changed name.")
	c.cut(len(report.Bounded), "change", "Not followed to the end: the values of %s.")
	return nil
}

// editedKeys leaves out the handler of a route that moved, which runs as it did.
func editedKeys(changes []*impact.Change) (keys []graph.Key) {
	for _, change := range changes {
		if change.Kind != impact.Rerouted {
			keys = append(keys, change.After.Key())
		}
	}
	return keys
}

// drawRadius draws changes with their findings, and all that depends on those or on some keys. Each
// dependent gets one chain: a shortest to what gives it its score.
func (c *canvas) drawRadius(changes []*impact.Change, keys []graph.Key, bounds ImpactRequest) {
	b := budget{depth: bounds.Depth, limit: cmp.Or(bounds.Limit, pictureLimit), seen: map[string]bool{}, taken: map[string]int{}, refused: map[string]int{}}
	from := map[impact.Score][]graph.Key{impact.Soft: keys}
	for _, change := range changes {
		cause := c.change(change)
		for _, f := range change.Findings {
			if from[f.Score] = append(from[f.Score], f.Origin().Key()); b.take("finding", 1) {
				c.finding(f, cause)
			}
		}
	}
	tests := map[graph.Key]bool{}
	for _, score := range scores {
		reach := c.graph.Reach(0, from[score]...)
		admits := func(noun, id string, chain []graph.Symbol) bool {
			if len(chain) == 0 || b.seen[id] {
				return false
			}
			b.seen[id] = true
			if score == impact.Soft {
				return b.take(noun, len(chain)-1)
			}
			return b.take(noun, len(chain)) // a finding is one edge from its cause
		}
		for _, route := range c.graph.Routes() {
			if chain := reach.Chain(route); admits(picture.Route, route.String(), chain) {
				c.routeChain(route, chain, score)
			}
		}
		for _, entry := range c.graph.EntryPoints() {
			if chain := reach.ChainOf(entry.EntryPoint); admits(picture.Entry, entryID(c.graph, entry), chain) {
				c.entryChain(entry, chain, score)
			}
		}
		for _, r := range reach.Symbols() {
			i, drawn := c.nodes[r.ID()]
			switch {
			case drawn && c.Nodes[i].Score >= score:
			case r.Source.Kind == graph.TestCode:
				if r.IsTest() {
					tests[r.Key()] = true
				}
			default:
				if chain := reach.ChainFrom(r.Key()); admits("dependent", r.ID(), chain) {
					c.chain(chain, score)
				}
			}
		}
	}
	for _, noun := range []string{"finding", picture.Route, picture.Entry, "dependent"} {
		c.cut(b.refused[noun], noun, "Past the depth or limit: %s.")
	}
	c.cut(len(tests), "test", "Not drawn: %s.")
}

func entryID(g *graph.Graph, entry graph.Registered) string {
	return entry.String() + " in " + Declare(g.Symbol(entry.Handler)).ID
}

func (c *canvas) entryChain(entry graph.Registered, chain []graph.Symbol, score impact.Score) {
	point := entryPoint(c.graph, entry, nil)
	from := c.node(entryID(c.graph, entry), entry.String(), picture.Entry, c.graph.Symbol(entry.Handler), score)
	site := picture.Site{Place: picture.Place{File: point.File, Line: point.Line}}
	if entry.Site != 0 {
		site = siteAt(entry.File.Source, entry.File.Line(entry.Site))
	}
	c.edge(from, c.chain(chain, score), "runs", score, site)
}

// budget counts what a picture takes of each kind, and what it does not.
type budget struct {
	depth, limit   int
	seen           map[string]bool
	taken, refused map[string]int
}

func (b budget) take(noun string, depth int) bool {
	if b.depth > 0 && depth > b.depth || b.taken[noun] == b.limit {
		b.refused[noun]++
		return false
	}
	b.taken[noun]++
	return true
}
