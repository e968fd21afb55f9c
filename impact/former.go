package impact

import (
	"cmp"
	"slices"
	"sort"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// callKey is all of a call that decides which calls in the baseline it may be.
type callKey struct {
	from, to graph.Key
	name     string
	shape    uint64
}

// formerCalls sums up the calls of one name and shape in one declaration of the baseline.
type formerCalls struct {
	first   *call
	byWords map[uint64]*call // those that have the same target
	// failed is set if any did not bind, and failedFirmly if no decorator may have made up for that.
	failed, failedFirmly bool
}

// formerCall returns the call in the baseline that now most likely is, or nil, and whether any that it may be failed.
func (c *comparison) formerCall(now call) (former *call, failed bool) {
	file := c.before.File(now.File.Path)
	if file == nil {
		return nil, false
	}
	key := callKey{now.File.Keys[now.From], now.To, now.name(), now.shape()}
	calls := c.formers[key]
	if file.Hash == now.File.Hash {
		calls = c.findFormerCalls(file, key, now.Site)
	} else if calls == nil {
		calls = c.findFormerCalls(file, key, anySite)
		c.formers[key] = calls
	}
	if former = calls.first; len(calls.byWords) > 0 {
		former = cmp.Or(calls.byWords[now.words()], former)
	}
	return former, calls.failedFirmly || calls.failed && now.Flags&graph.Loose != 0
}

const anySite facts.ExprID = -1

func (c *comparison) findFormerCalls(file *graph.File, key callKey, site facts.ExprID) *formerCalls {
	var calls []call
	for _, e := range c.edgesAround(file, key.from, site) {
		if site != anySite && e.Site != site || file.Keys[e.From] != key.from || !isChecked(e) {
			continue
		}
		old := call{graph.Use{File: file, Edge: e}, c.before.Symbol(e.To)}
		if old.callee.Exists() && old.name() == key.name && old.shape() == key.shape {
			calls = append(calls, old)
		}
	}
	sum := new(formerCalls)
	// Of the several targets that one site can have, only the same one speaks for this.
	if slices.ContainsFunc(calls, func(old call) bool { return old.To == key.to }) {
		if calls = slices.DeleteFunc(calls, func(old call) bool { return old.To != key.to }); len(calls) > 1 {
			sum.byWords = map[uint64]*call{}
		}
	}
	for i, old := range calls {
		if sum.first = &calls[0]; sum.byWords != nil {
			sum.byWords[old.words()] = &calls[i]
		}
		if _, failed := old.bind(); failed {
			sum.failed, sum.failedFirmly = true, sum.failedFirmly || old.Flags&graph.Loose == 0
		}
	}
	return sum
}

// fewEdges is the number up to which it costs less to look at each than to sort them.
const fewEdges = 1000

// edgesAround returns some of a file's edges, among them all from a declaration at a site, which may be anySite.
func (c *comparison) edgesAround(file *graph.File, from graph.Key, site facts.ExprID) []graph.Edge {
	if len(file.Edges) <= fewEdges {
		return file.Edges
	}
	edges := c.sortedEdges[file]
	if edges == nil {
		edges = slices.Clone(file.Edges)
		slices.SortStableFunc(edges, func(a, b graph.Edge) int {
			return cmp.Or(cmp.Compare(file.Keys[a.From], file.Keys[b.From]), cmp.Compare(a.Site, b.Site))
		})
		c.sortedEdges[file] = edges
	}
	order := func(i int) int {
		if byUser := cmp.Compare(file.Keys[edges[i].From], from); byUser != 0 || site == anySite {
			return byUser
		}
		return cmp.Compare(edges[i].Site, site)
	}
	return edges[sort.Search(len(edges), func(i int) bool { return order(i) >= 0 }):sort.Search(len(edges), func(i int) bool { return order(i) > 0 })]
}
