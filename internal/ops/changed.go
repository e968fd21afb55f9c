package ops

import (
	"slices"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/explore"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// changed returns the declarations that the pending change makes behave otherwise.
func changed(report *impact.Report) (keys []graph.Key) {
	before, now := report.Before.Graph(), report.Now.Graph()
	keys = formerRequesters(report)
	for _, f := range slices.Concat(report.Findings, report.Silenced) {
		keys = append(keys, f.Owner().Key())
	}
	for _, c := range report.Changes {
		switch {
		case c.Kind == impact.Rerouted:
		case !c.After.Exists():
			// What used it may now get something else, such as an inherited method.
			for _, key := range explore.Keys(c.Before) {
				for _, use := range before.Dependents(key) {
					keys = append(keys, use.User().Key())
				}
			}
		case c.Kind == impact.Added:
			keys = append(keys, explore.Keys(c.After)...)
		case c.After.Index == facts.Module && c.Kind != impact.Settings:
			// A new import alone is no reason to run all the tests of a file.
			if c.Kind != impact.Imports {
				keys = append(keys, c.After.Key())
			}
			keys = append(keys, relinked(before.File(c.After.Source.Path), now.File(c.After.Source.Path))...)
		default:
			keys = append(keys, c.After.Key())
		}
	}
	return keys
}

// relinked returns the declarations of a file that use others than they did, as when an import takes a name from elsewhere.
func relinked(was, is *graph.File) (keys []graph.Key) {
	used := map[[2]graph.Key]bool{}
	for _, e := range was.Edges {
		used[[2]graph.Key{was.Keys[e.From], e.To}] = true
	}
	for _, e := range is.Edges {
		if e.Kind.Spreads() && !used[[2]graph.Key{is.Keys[e.From], e.To}] {
			keys = append(keys, is.Keys[e.From])
		}
	}
	return keys
}

// formerRequesters returns the test code that requested a route which is now gone or has moved.
func formerRequesters(report *impact.Report) (keys []graph.Key) {
	gone := map[string]bool{}
	for _, c := range report.Changes {
		if c.Kind == impact.Rerouted {
			gone[c.ID] = true
		}
	}
	if len(gone) == 0 {
		return nil
	}
	routes := report.Before.Graph().Routes()
	for _, request := range report.Before.Requests() {
		if slices.ContainsFunc(request.Routes, func(i int) bool { return gone[routes[i].String()] }) {
			keys = append(keys, request.By)
		}
	}
	return keys
}

func unresolvedUses(report *impact.Report) (count int) {
	counted := map[string]bool{}
	for _, c := range report.Changes {
		if s := c.Subject(); c.Kind != impact.Added && !counted[s.Name()] {
			counted[s.Name()] = true
			count += report.Now.Graph().Unresolved(s.Name())
		}
	}
	return count
}
