package impact

import (
	"slices"

	"github.com/faultline/faultline/internal/graph"
)

// Route is a route with the highest score of what it runs.
type Route struct {
	graph.Route
	Score Score
	reach *graph.Reach
}

// Chain returns a shortest chain from what the route runs down to what gives it its score.
func (r Route) Chain() []graph.Symbol { return r.reach.Chain(r.Route) }

// RoutesOf returns the routes that one change affects, by score and then path.
func (r *Report) RoutesOf(change *Change) []Route {
	if len(r.Routes) == 0 {
		return nil
	}
	return scoreRoutes(r.Now.Graph(), change.Findings, []*Change{change})
}

// BrokenBy returns the routes that run a hard finding of one change.
func (r *Report) BrokenBy(change *Change) (broken []graph.Route) {
	hard := slices.DeleteFunc(slices.Clone(change.Findings), func(f *Finding) bool { return f.Score != Hard })
	for _, route := range scoreRoutes(r.Now.Graph(), hard, nil) {
		broken = append(broken, route.Route)
	}
	return broken
}

func scoreRoutes(g *graph.Graph, findings []*Finding, changes []*Change) (scored []Route) {
	if len(g.Routes()) == 0 {
		return nil
	}
	origins := map[Score][]graph.Key{}
	for _, f := range findings {
		origins[f.Score] = append(origins[f.Score], f.Owner().Key())
	}
	for _, change := range changes {
		origins[Soft] = append(origins[Soft], change.After.Key())
	}
	taken := make([]bool, len(g.Routes()))
	for _, score := range []Score{Hard, Medium, Soft} {
		if len(origins[score]) == 0 {
			continue
		}
		reach := g.Reach(0, origins[score]...)
		for i, route := range g.Routes() {
			if !taken[i] && reach.Hits(route) {
				taken[i] = true
				scored = append(scored, Route{route, score, reach})
			}
		}
	}
	return scored
}
