package ops

import (
	"cmp"
	"slices"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/graph"
)

// addContracts lists the routes whose clients break. Such a route is at risk, and not broken: its own code still runs.
func (r *CheckResult) addContracts(g *graph.Graph, changes []impact.ContractChange) {
	for _, c := range changes {
		change := Change{Declaration: Declare(g.Symbol(c.Handler)), Kind: impact.Contract, Score: c.Score, Detail: c.Detail()}
		change.ID = c.String()
		for _, b := range c.Breaches {
			change.Fields = append(change.Fields, Step{b.At.Source.Path, b.At.Line(), b.Text})
		}
		r.Changes = append(r.Changes, change)
		if i := slices.IndexFunc(r.Routes, func(s ScoredRoute) bool { return s.Method == c.Method && s.Path == c.Path }); i >= 0 {
			r.Routes[i].Score = max(r.Routes[i].Score, impact.Medium)
		} else {
			r.Routes = append(r.Routes, ScoredRoute{c.Method, c.Path, impact.Medium})
		}
	}
	slices.SortStableFunc(r.Routes, func(a, b ScoredRoute) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Method, b.Method))
	})
}
