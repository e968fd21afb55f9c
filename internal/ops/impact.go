package ops

import (
	"context"
	"errors"
	"slices"

	"github.com/faultline/faultline/internal/cluster"
	"github.com/faultline/faultline/internal/explore"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// ImpactRequest asks what depends on a symbol. A bound of zero is none.
type ImpactRequest struct {
	Subject
	Depth int `json:"depth"`
	Limit int `json:"limit"` // on the length of each list
}

// ImpactResult is all that a change to a symbol would reach.
type ImpactResult struct {
	Target    string         `json:"target"`
	File      string         `json:"file"`
	Line      int            `json:"line"`
	Functions []Reached      `json:"functions"` // all declarations but tests, nearest first
	Routes    []ReachedRoute `json:"routes"`
	Entries   []EntryPoint   `json:"entry_points"`
	Tests     []Reached      `json:"tests"` // nearest first
	Unknown
	// Spread is that of all dependents outside tests, whatever the bounds.
	Spread
	Skipped []Skipped `json:"skipped"`
	// Omitted counts what the depth and the limit left out of each list.
	Omitted struct {
		Functions int `json:"functions"`
		Routes    int `json:"routes"`
		Entries   int `json:"entry_points"`
		Tests     int `json:"tests"`
	} `json:"omitted"`
}

// Reached is a declaration that is some edges away from the subject.
type Reached struct {
	Declaration
	Depth   int    `json:"depth"`
	Cluster string `json:"cluster,omitempty"`
	// Route is the one that a test requests, if that is its way to the subject.
	Route string `json:"route,omitempty"`
}

// ReachedRoute is a route with a shortest chain from what it runs down to the subject.
type ReachedRoute struct {
	HandledRoute
	Via []string `json:"via"`
}

// Unknown counts the uses that a symbol may have beyond the graph.
type Unknown struct {
	Unresolved int `json:"unresolved"` // calls of its name whose target is not known
	Mentions   int `json:"template_mentions"`
}

// Gaps says them in words.
func (u Unknown) Gaps() (gaps []string) {
	if u.Unresolved > 0 {
		gaps = append(gaps, words.Count(u.Unresolved, "unresolved call")+" of this name")
	}
	if u.Mentions > 0 {
		gaps = append(gaps, words.Count(u.Mentions, "mention")+" in templates")
	}
	return gaps
}

// UnknownUses returns what is not known about the uses of a symbol.
func UnknownUses(g *graph.Graph, s graph.Symbol) Unknown {
	return Unknown{g.Unresolved(s.Name()), g.Mentions(s.Name())}
}

// Impact says what depends on a symbol, up to routes, entry points and tests.
func (s *Service) Impact(ctx context.Context, request ImpactRequest) (*ImpactResult, error) {
	if request.Depth < 0 || request.Limit < 0 {
		return nil, errors.New("depth and limit cannot be negative")
	}
	snapshot, err := s.Workspace.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	g := snapshot.Graph()
	target, err := s.Resolve(g, request.Subject)
	if err != nil {
		return nil, err
	}
	symbol := target.Symbol
	result := &ImpactResult{Target: symbol.ID(), File: symbol.Source.Path, Line: symbol.Line(), Unknown: UnknownUses(g, symbol), Skipped: SkippedIn(g)}
	reach := g.Reach(0, explore.Keys(symbol)...)
	clusters, current, err := s.clustersFor(ctx, g)
	if err != nil {
		return nil, err
	}
	var functions, tests []Reached
	var affected []*cluster.Cluster
	for _, r := range reach.Symbols() {
		if !r.IsTest() && !r.IsSuite() {
			c := clusters.Of(r.Symbol)
			functions, affected = append(functions, Reached{Declaration: Declare(r.Symbol), Depth: r.Depth, Cluster: nameOf(c)}), append(affected, c)
		}
	}
	for _, test := range trafficOf(snapshot, reach).tests() {
		if test.Depth > 0 {
			tests = append(tests, test.Reached)
		}
	}
	slices.SortStableFunc(tests, func(a, b Reached) int { return a.Depth - b.Depth })
	result.Spread = spreadOver([]*cluster.Cluster{clusterOfTarget(clusters, symbol)}, affected)
	result.Stale = !current
	var routes []ReachedRoute
	for _, route := range g.Routes() {
		if chain := reach.Chain(route); chain != nil {
			reached := ReachedRoute{HandledRoute: HandledRoute{route.Method, route.Path, Declare(g.Symbol(route.Handler))}}
			for _, link := range chain {
				reached.Via = append(reached.Via, link.ID())
			}
			routes = append(routes, reached)
		}
	}
	depth := func(r Reached) int { return r.Depth }
	result.Functions, result.Omitted.Functions = bounded(functions, request, depth)
	result.Tests, result.Omitted.Tests = bounded(tests, request, depth)
	result.Routes, result.Omitted.Routes = bounded(routes, request, func(r ReachedRoute) int { return len(r.Via) - 1 })
	result.Entries, result.Omitted.Entries = bounded(entryPointsIn(g, reach), request, func(e EntryPoint) int { return len(e.Via) - 1 })
	return result, nil
}

func bounded[T any](all []T, request ImpactRequest, depth func(T) int) (kept []T, omitted int) {
	kept = slices.DeleteFunc(append([]T{}, all...), func(item T) bool { return request.Depth > 0 && depth(item) > request.Depth })
	if request.Limit > 0 {
		kept = kept[:min(request.Limit, len(kept))]
	}
	return kept, len(all) - len(kept)
}
