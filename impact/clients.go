package impact

import (
	"cmp"
	"context"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// ContractChange is a route whose clients no longer get what they did for what they send.
type ContractChange struct {
	graph.Route
	Score    Score
	Breaches []Breach // the gravest first
}

// ContractChanges compares what each route that the change reaches takes and gives. It reads
// schemas that no update needs, so Compare leaves it until it is asked for.
func (r *Report) ContractChanges(ctx context.Context) ([]ContractChange, error) {
	if done := r.contracts.Load(); done != nil {
		return *done, nil
	}
	var changes []ContractChange
	was, is := r.Before.Describer(), r.Now.Describer()
	for old, route := range r.reachedRoutes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		b := breaches{Report: r, handler: r.Now.Graph().Symbol(route.Handler)}
		if b.compare(was(old), is(route)); len(b.all) > 0 {
			slices.SortStableFunc(b.all, func(a, b Breach) int { return cmp.Compare(b.Score, a.Score) })
			changes = append(changes, ContractChange{route, b.all[0].Score, b.all})
		}
	}
	r.contracts.Store(&changes)
	return changes, nil
}

// reachedRoutes yields, as each was and is, the routes whose contracts the change may have altered.
func (r *Report) reachedRoutes(yield func(old, route graph.Route) bool) {
	before, now := r.Before.Graph(), r.Now.Graph()
	if len(r.Changes) == 0 || len(now.Routes()) == 0 {
		return
	}
	var former, changed, unbound []graph.Symbol
	edited := map[string]bool{}
	for _, change := range r.Changes {
		former, changed = append(former, change.Before), append(changed, change.After)
		edited[change.Subject().Source.Path] = edited[change.Subject().Source.Path] || change.Subject().Index == facts.Module
	}
	// A schema whose base or type can no longer be found seems to have lost its fields.
	for _, f := range r.Findings {
		if f.Code == "missing-name" || f.Code == "missing-module" {
			unbound = append(unbound, f.Owner())
		}
	}
	was, is, unknown := reachOfSchemas(before, former), reachOfSchemas(now, changed), reachOfSchemas(now, unbound)
	olds := map[string]graph.Route{}
	for _, route := range slices.Backward(before.Routes()) {
		olds[address(route)] = route
	}
	for _, route := range now.Routes() {
		old, existed := olds[address(route)]
		delete(olds, address(route)) // only the first of one address is served
		reached := was(old) || is(route) || edited[route.Registered.Path] || old.Handler != route.Handler
		if existed && reached && !unknown(route) && now.Symbol(route.Handler).Exists() && !yield(old, route) {
			return
		}
	}
}

// reachOfSchemas returns a test for the routes that depend on some declarations. A class
// depends on its members here, and a route on the code that registers it.
func reachOfSchemas(g *graph.Graph, origins []graph.Symbol) func(graph.Route) bool {
	var keys []graph.Key
	reached := map[graph.Key]bool{}
	include := func(s graph.Symbol) {
		for ; s.Exists() && !reached[s.Key()]; s = s.Parent() {
			reached[s.Key()], keys = true, append(keys, s.Key())
			if s.Decl().Kind != facts.Field && s.Decl().Kind != facts.Class || s.Parent().Index == facts.Module {
				break
			}
		}
	}
	for _, s := range origins {
		include(s)
	}
	for known := 0; known < len(keys); {
		known = len(keys)
		for _, s := range g.Reach(0, keys...).Symbols() {
			include(s.Symbol)
		}
	}
	return func(route graph.Route) bool {
		registers := func(at graph.Place) bool {
			file := g.File(at.Path)
			return file != nil && reached[file.Keys[file.Facts.Owner(at.Site)]]
		}
		return reached[route.Handler] || slices.ContainsFunc(route.Before, func(key graph.Key) bool { return reached[key] }) ||
			registers(route.Registered) || slices.ContainsFunc(route.Through, registers)
	}
}
