package ops

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// traffic joins a reach to the tests that request the routes which it hits.
type traffic struct {
	graph    *graph.Graph
	requests []graph.Request
	// depths has the distance of each affected route from the subject, by its position.
	depths map[int]int
	// direct is from the subject, and onwards from the code that requests those routes.
	direct, onwards *graph.Reach
	nearest         map[graph.Key]int // the route of each requester
}

func trafficOf(snapshot *index.Snapshot, reach *graph.Reach) *traffic {
	t := &traffic{graph: snapshot.Graph(), depths: map[int]int{}, direct: reach, nearest: map[graph.Key]int{}}
	for i, route := range t.graph.Routes() {
		if chain := reach.Chain(route); chain != nil {
			t.depths[i] = len(chain) - 1
		}
	}
	if len(t.depths) > 0 {
		t.requests = snapshot.Requests()
	}
	var requesters []graph.Key
	for _, request := range t.requests {
		for _, i := range request.Routes {
			depth, affected := t.depths[i]
			if best, seen := t.nearest[request.By]; affected && (!seen || depth < t.depths[best]) {
				t.nearest[request.By], requesters = i, append(requesters, request.By)
			}
		}
	}
	t.onwards = t.graph.Reach(0, requesters...)
	return t
}

// tests returns those that the reach includes, and those that request a route that it hits.
func (t *traffic) tests() []Test {
	tests := []Test{}
	files := slices.Concat(t.direct.Files(), t.onwards.Files())
	slices.SortFunc(files, func(a, b *graph.File) int { return strings.Compare(a.Path, b.Path) })
	for _, file := range slices.Compact(files) {
		runs, first := runsIn(t.graph, file), len(tests)
		for _, r := range runs {
			if reached, ok := t.reaches(r); ok {
				tests = append(tests, Test{Reached: reached, Runner: runnerOf(file)})
			}
		}
		for i := first; i < len(tests); i++ {
			tests[i].WholeFile = len(tests)-first == len(runs)
		}
	}
	return tests
}

// reaches returns the shortest way by which a test reaches the subject, if there is any.
func (t *traffic) reaches(r run) (best Reached, found bool) {
	consider := func(depth int, route string) {
		if !found || depth < best.Depth {
			best, found = Reached{Declaration: r.declaration(), Depth: depth, Route: route}, true
		}
	}
	for steps, s := range []graph.Symbol{r.test, r.suite} {
		if chain := t.direct.ChainFrom(s.Key()); chain != nil {
			consider(steps+len(chain)-1, "")
		}
		if chain := t.onwards.ChainFrom(s.Key()); chain != nil {
			i := t.nearest[chain[len(chain)-1].Key()]
			consider(steps+len(chain)+t.depths[i], t.graph.Routes()[i].String())
		}
	}
	return best, found
}

func (t *traffic) gaps() Gaps {
	gaps := Gaps{Untested: []HandledRoute{}, UnknownRequests: []Place{}}
	requesters := make([]graph.Key, len(t.requests))
	for i, request := range t.requests {
		requesters[i] = request.By
	}
	isRun := t.runByTests(requesters)
	requested := map[int]bool{}
	for _, request := range t.requests {
		for _, i := range request.Routes {
			requested[i] = requested[i] || isRun[request.By]
		}
		if len(request.Routes) == 0 {
			gaps.UnknownRequests = append(gaps.UnknownRequests, Place{request.Path, t.graph.File(request.Path).Line(request.Site)})
		}
	}
	slices.SortFunc(gaps.UnknownRequests, func(a, b Place) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	gaps.UnknownRequests = slices.Compact(gaps.UnknownRequests)
	for i, route := range t.graph.Routes() {
		if _, affected := t.depths[i]; affected && !requested[i] && !slices.ContainsFunc(t.graph.Dependents(route.Handler), runsInTest) {
			gaps.Untested = append(gaps.Untested, HandledRoute{route.Method, route.Path, Declare(t.graph.Symbol(route.Handler))})
		}
	}
	return gaps
}

// runByTests says which of some declarations a test runs. A helper may be left over from one that is gone.
func (t *traffic) runByTests(keys []graph.Key) map[graph.Key]bool {
	isRun := map[graph.Key]bool{}
	var helpers []graph.Key
	for _, key := range keys {
		if _, seen := isRun[key]; seen {
			continue
		}
		s := t.graph.Symbol(key)
		if isRun[key] = s.IsTest() || s.IsSuite() || s.Decl().Kind == facts.Class; !isRun[key] {
			helpers = append(helpers, key)
		}
	}
	for i, counts := range t.graph.Count(helpers) {
		isRun[helpers[i]] = counts.Tests > 0
	}
	return isRun
}

// runsInTest reports whether test code calls something or hands it on. A patch only names it.
func runsInTest(use graph.Use) bool {
	return use.File.Kind == graph.TestCode && use.File.Facts.Exprs[use.Site].Kind != facts.String
}
