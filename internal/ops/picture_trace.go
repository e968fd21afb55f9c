package ops

import (
	"slices"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/explore"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/picture"
)

// drawTrace draws a trace, with the findings in its declarations.
func (c *canvas) drawTrace(t *explore.Trace, result *TraceResult, report *impact.Report) {
	scoreOf, nodes := scorer(report), map[explore.Node]int{}
	for _, n := range t.Nodes {
		switch {
		case n.Route != "":
			nodes[n] = c.node(n.Route, n.Route, picture.Route, n.Symbol, scoreOf(n))
		case n.Table != "":
			nodes[n] = c.table(n.Table)
		default:
			nodes[n] = c.symbol(n.Symbol, scoreOf(n))
		}
	}
	for _, e := range t.Edges {
		from, to := nodes[e.From], nodes[e.To]
		edge := c.edge(from, to, e.Kind, min(c.Nodes[from].Score, c.Nodes[to].Score))
		if file := c.graph.File(e.File); file != nil {
			edge.Sites = append(edge.Sites, siteAt(file.Source, e.Line))
		}
	}
	for _, f := range report.Findings {
		if _, traced := nodes[explore.Node{Symbol: f.Origin()}]; traced {
			c.finding(f, c.change(f.Cause))
		}
	}
	c.Title, c.Nodes[0].Subject = c.Nodes[0].Name, true
	c.Downward = slices.Contains([]explore.Direction{explore.Down, explore.Both, toTables}, explore.Direction(result.Direction))
	c.summarise("Trace", "declaration")
	if t.Full {
		c.cut(len(t.Edges), "edge", "Cut at %s.")
	} else if t.Further {
		c.Cut = append(c.Cut, "There is more further out.")
	}
	c.doubt(result.Unknown)
}

// scorer returns a function that gives a declaration or a route the highest score of what it runs.
func scorer(report *impact.Report) func(explore.Node) impact.Score {
	from, routes := map[impact.Score][]graph.Key{impact.Soft: editedKeys(report.Changes)}, map[string]impact.Score{}
	for _, f := range report.Findings {
		from[f.Score] = append(from[f.Score], f.Origin().Key())
	}
	for _, route := range report.Routes {
		routes[route.String()] = max(routes[route.String()], route.Score)
	}
	reaches := map[impact.Score]*graph.Reach{}
	for _, score := range scores {
		reaches[score] = report.Now.Graph().Reach(0, from[score]...)
	}
	return func(n explore.Node) impact.Score {
		for _, score := range scores {
			if n.Route == "" && reaches[score].ChainFrom(n.Key()) != nil {
				return score
			}
		}
		return routes[n.Route]
	}
}
