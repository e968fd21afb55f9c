package intent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/graph"
)

// Reached is a feature or a requirement, with the highest score of what its code runs.
type Reached struct {
	*Note
	Score impact.Score
}

// Reached returns the features and requirements that some changes of a report bear on, the gravest first.
func (b *Book) Reached(report *impact.Report, changes ...*impact.Change) (reached []Reached) {
	if !slices.ContainsFunc(b.Notes, isPurpose) {
		return nil
	}
	before, now := report.Before.Graph(), report.Now.Graph()
	origins, direct := map[impact.Score][]graph.Key{}, map[impact.Score][]*Note{}
	for _, change := range changes {
		for _, f := range change.Findings {
			origins[f.Score] = append(origins[f.Score], f.Owner().Key())
		}
		switch method, path, _ := strings.Cut(change.ID, " "); {
		case change.Kind == impact.Rerouted:
			direct[change.Score] = append(direct[change.Score], b.byTarget[address(method, path)]...)
		case change.After.Exists():
			origins[impact.Soft] = append(origins[impact.Soft], change.After.Key())
		default:
			direct[impact.Soft] = append(direct[impact.Soft], b.Covering(before, change.Before)...)
		}
	}
	r, seen := b.Against(report.Now), map[*Note]bool{}
	for _, score := range []impact.Score{impact.Hard, impact.Medium, impact.Soft} {
		notes := direct[score]
		if len(origins[score]) > 0 {
			notes = append(notes, r.within(now.Reach(0, origins[score]...))...)
		}
		for _, n := range b.Upward(notes...) {
			if isPurpose(n) && !seen[n] {
				seen[n], reached = true, append(reached, Reached{n, score})
			}
		}
	}
	slices.SortFunc(reached, func(x, y Reached) int {
		return cmp.Or(cmp.Compare(y.Score, x.Score), x.rank()-y.rank(), strings.Compare(x.Path, y.Path))
	})
	return reached
}

func isPurpose(n *Note) bool { return n.Kind == Feature || n.Kind == Requirement }

// within returns the notes that cover anything in a reach, other than tests.
func (r *Reading) within(reach *graph.Reach) (notes []*Note) {
	for _, file := range reach.Files() {
		if file.Kind == graph.Code {
			notes = append(notes, r.coveringFile(file.Path)...)
		}
	}
	isReached := func(key graph.Key) bool {
		_, reached := reach.Distance(key)
		return reached
	}
	for _, n := range r.Notes {
		if r.Holds(n) && (isPurpose(n) || len(r.serves[n]) > 0) && slices.ContainsFunc(n.Covers, func(t Target) bool {
			if t.IsPlace() {
				return false
			}
			code := r.find(t)
			return slices.ContainsFunc(code.Routes, reach.Hits) || slices.ContainsFunc(code.Keys(), isReached)
		}) {
			notes = append(notes, n)
		}
	}
	return notes
}

// Unmet returns the requirements that have no code.
func (r *Reading) Unmet() (requirements []*Note) {
	for _, n := range r.Notes {
		if n.Kind == Requirement && r.Holds(n) && r.CodeOf(n).Empty() {
			requirements = append(requirements, n)
		}
	}
	return requirements
}

// Featureless returns the routes that no feature covers, by itself or through what serves it.
func (r *Reading) Featureless() (routes []graph.Route) {
	for _, route := range r.graph.Routes() {
		if !slices.ContainsFunc(r.Upward(r.CoveringRoute(r.graph, route)...), func(n *Note) bool { return n.Kind == Feature }) {
			routes = append(routes, route)
		}
	}
	return routes
}
