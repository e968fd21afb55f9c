package ops

import (
	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/graph"
)

// EntryPoint is a job, a task or a command that runs the subject. Its id is that of its
// function, or of the declaration that its callback is written in.
type EntryPoint struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Framework string `json:"framework"`
	Declaration
	// Via is a shortest chain from what it runs down to the subject.
	Via []string `json:"via"`
	// Score is the highest among what it runs of the pending change.
	Score impact.Score `json:"score,omitempty"`
}

func entryPoint(g *graph.Graph, entry graph.Registered, chain []graph.Symbol) EntryPoint {
	point := EntryPoint{Kind: entry.Kind.String(), Name: entry.Name, Framework: entry.Framework, Declaration: Declare(g.Symbol(entry.Handler))}
	if entry.IsCallback() {
		point.Line = entry.File.Line(entry.Site)
	}
	for _, link := range chain {
		point.Via = append(point.Via, link.ID())
	}
	return point
}

func entryPointsIn(g *graph.Graph, reach *graph.Reach) (points []EntryPoint) {
	for _, entry := range g.EntryPoints() {
		if chain := reach.ChainOf(entry.EntryPoint); chain != nil {
			points = append(points, entryPoint(g, entry, chain))
		}
	}
	return points
}

// EntryPointsOf returns those that run a finding or a change, by score.
func EntryPointsOf(report *impact.Report) []EntryPoint {
	g, points := report.Now.Graph(), []EntryPoint{}
	origins := map[impact.Score][]graph.Key{}
	for _, f := range report.Findings {
		origins[f.Score] = append(origins[f.Score], f.Owner().Key())
	}
	for _, c := range report.Changes {
		origins[impact.Soft] = append(origins[impact.Soft], c.After.Key())
	}
	taken := make([]bool, len(g.EntryPoints()))
	for _, score := range []impact.Score{impact.Hard, impact.Medium, impact.Soft} {
		if len(origins[score]) == 0 || len(taken) == 0 {
			continue
		}
		reach := g.Reach(0, origins[score]...)
		for i, entry := range g.EntryPoints() {
			if chain := reach.ChainOf(entry.EntryPoint); chain != nil && !taken[i] {
				point := entryPoint(g, entry, chain)
				point.Score, taken[i] = score, true
				points = append(points, point)
			}
		}
	}
	return points
}
