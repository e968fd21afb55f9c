package impact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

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
		origins[f.Score] = append(origins[f.Score], cmp.Or(f.entry, f.Owner()).Key())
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

var pathParameter = regexp.MustCompile(`\{[^{}?]*\}`)

// address is what a client knows of a route.
func address(route graph.Route) string {
	return route.Method + " " + pathParameter.ReplaceAllString(route.Path, "{}")
}

// compareRoutes records each route that clients can no longer reach.
func (c *comparison) compareRoutes() {
	old, fresh := c.before.Routes(), c.now.Routes()
	if slices.EqualFunc(old, fresh, func(a, b graph.Route) bool { return a.Method == b.Method && a.Path == b.Path }) || len(c.Unparsed) > 0 {
		return
	}
	had, has := map[string]bool{}, map[string]bool{}
	for _, route := range old {
		had[address(route)] = true
	}
	successors := map[graph.Key]graph.Route{}
	for _, route := range slices.Backward(fresh) {
		if has[address(route)] = true; !had[address(route)] {
			successors[route.Handler] = route
		}
	}
	for _, route := range old {
		was := c.before.Symbol(route.Handler)
		if has[address(route)] || has[address(graph.Route{Method: "ANY", Path: route.Path})] || !was.Exists() {
			continue
		}
		if file := c.now.File(was.Source.Path); file != nil && file.Skipped != "" {
			continue
		}
		has[address(route)] = true
		change := &Change{ID: route.String(), Kind: Rerouted, Score: Hard, Before: was, At: c.now.Symbol(route.Handler)}
		if own := c.byKey[route.Handler]; own != nil {
			change.At = own.At
		}
		if successor, ok := successors[cmp.Or(change.At.Key(), route.Handler)]; ok {
			change.Successor, change.After = successor.String(), change.At
			// A path that can no longer be followed may well be the same.
			if strings.Contains(successor.Path+route.Path, graph.Hole) {
				change.Score = Medium
			}
		}
		c.Changes = append(c.Changes, change)
	}
}
