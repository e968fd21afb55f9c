package ops

import (
	"cmp"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// run is a test as a runner lists it: under the suite that has it, by inheritance or not.
type run struct{ suite, test graph.Symbol }

func (r run) declaration() Declaration {
	if r.test == r.suite || r.test.Parent() == r.suite {
		return Declare(r.test)
	}
	return Declaration{r.suite.ID() + "." + r.test.Name(), r.suite.Source.Path, r.suite.Line()}
}

// runsIn returns the tests of a file, in order.
func runsIn(g *graph.Graph, file *graph.File) (runs []run) {
	if file.Kind != graph.TestCode {
		return nil
	}
	runner := runnerOf(file)
	hasTests := make([]bool, len(file.Keys))
	for id := len(file.Keys) - 1; id > 0; id-- {
		s := file.Symbol(facts.DeclID(id))
		switch d := s.Decl(); {
		case s.IsTest() && runner.finds(file, s):
			runs, hasTests[id] = append(runs, run{s.Parent(), s}), true
		case d.Flags&facts.Suite != 0 && !hasTests[id]:
			runs, hasTests[id] = append(runs, run{s, s}), true // its tests are made as it runs
		case d.Kind == facts.Class && isCollected(file, s):
			runs = append(runs, inherited(g, s)...)
		}
		hasTests[s.Decl().Parent] = hasTests[s.Decl().Parent] || hasTests[id]
	}
	slices.SortFunc(runs, func(a, b run) int {
		x, y := a.declaration(), b.declaration()
		return cmp.Or(cmp.Compare(x.Line, y.Line), cmp.Compare(x.ID, y.ID))
	})
	return runs
}

// inherited returns the tests that a class has from its bases.
func inherited(g *graph.Graph, class graph.Symbol) (runs []run) {
	lineage, seen := []graph.Symbol{class}, map[string]bool{}
	for i := 0; i < len(lineage); i++ {
		base := lineage[i]
		f := base.Source.Facts
		for _, b := range f.BindingsOf(base.Index) {
			if member := base.Source.Symbol(b.Decl); i > 0 && !seen[f.Name(b.Name)] && member.Decl().Flags&facts.Test != 0 {
				runs = append(runs, run{class, member})
			}
			seen[f.Name(b.Name)] = true
		}
		for _, use := range g.UsesBy(base.Key()) {
			if next := g.Symbol(use.To); use.Kind == graph.Extends && next.Exists() && !slices.Contains(lineage, next) {
				lineage = append(lineage, next)
			}
		}
	}
	return runs
}

// isCollected reports whether a runner looks for tests in a module or class, and in all that is around it.
func isCollected(file *graph.File, s graph.Symbol) bool {
	role, has := file.Role(s.Index)
	return has && role.Kind == graph.Collected && (s.Index == facts.Module || isCollected(file, s.Parent()))
}
