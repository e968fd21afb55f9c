package intent

import (
	"context"
	"fmt"
	"slices"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/explore"
	"github.com/faultline/faultline/internal/graph"
)

// Relation says how two pieces of work stand to each other.
type Relation string

// The relations.
const (
	Parallel Relation = "parallel"
	// Ordered means that the first should land before the second is done.
	Ordered Relation = "ordered"
	// Conflicting means that they cannot go together, and that neither order is better.
	Conflicting Relation = "conflict"
)

// Pair is two pieces of work, by their positions.
type Pair struct {
	First, Second int
	Relation      Relation
	Grounds       []Ground
}

// Ground is a reason for a relation.
type Ground struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// relate makes a pair of what ties two pieces of work, and of why each should go before the other.
func relate(i, j int, ties, iFirst, jFirst []Ground) Pair {
	switch {
	case len(ties) > 0 || len(iFirst) > 0 && len(jFirst) > 0:
		return Pair{i, j, Conflicting, slices.Concat(ties, iFirst, jFirst)}
	case len(iFirst) > 0:
		return Pair{i, j, Ordered, iFirst}
	case len(jFirst) > 0:
		return Pair{j, i, Ordered, jFirst}
	}
	return Pair{i, j, Parallel, []Ground{}}
}

// CompareTasks relates each two of some tasks, given what each will edit. One that uses what another edits comes after it.
func CompareTasks(g *graph.Graph, tasks [][]graph.Symbol) (pairs []Pair) {
	edits, reaches := make([][]graph.Key, len(tasks)), make([]*graph.Reach, len(tasks))
	for i, symbols := range tasks {
		for _, s := range symbols {
			edits[i] = append(edits[i], explore.Keys(s)...)
		}
		reaches[i] = g.Reach(0, edits[i]...)
	}
	// nearest returns the ground on which one task stands nearest to the edits of another.
	nearest := func(user, used int) (ties, depends []Ground) {
		var chain []graph.Symbol
		for _, key := range edits[user] {
			if found := reaches[used].ChainFrom(key); found != nil && (chain == nil || len(found) < len(chain)) {
				chain = found
			}
		}
		if chain == nil {
			return nil, nil
		}
		from, to := chain[0], chain[len(chain)-1]
		ground := Ground{from.Source.Path, from.Line(), from.QualifiedName() + " uses " + to.QualifiedName()}
		if len(chain) == 1 {
			ground.Message = "both edit " + from.QualifiedName()
			return []Ground{ground}, nil
		} else if len(chain) > 2 {
			ground.Message += ", through " + chain[1].QualifiedName()
		}
		return nil, []Ground{ground}
	}
	for j := range tasks {
		for i := range j {
			ties, iFirst := nearest(j, i)
			var jFirst []Ground
			if ties == nil {
				_, jFirst = nearest(i, j)
			}
			pairs = append(pairs, relate(i, j, ties, iFirst, jFirst))
		}
	}
	return pairs
}

// CompareBranches relates each two of some branches, by what is broken only once they are merged.
// The one whose change breaks the other's code goes first, so that the other can be mended on top of it.
func CompareBranches(ctx context.Context, w *index.Workspace, branches []string) (pairs []Pair, err error) {
	for j := range branches {
		for i := range j {
			m, err := w.Meet(ctx, branches[i], branches[j])
			if err != nil {
				return nil, err
			}
			var ties []Ground
			for _, file := range m.Clashes {
				ties = append(ties, Ground{file, 1, "git cannot merge this file"})
			}
			iFirst, err := breaks(ctx, m, m.First, m.Second)
			if err != nil {
				return nil, err
			}
			jFirst, err := breaks(ctx, m, m.Second, m.First)
			if err != nil {
				return nil, err
			}
			pairs = append(pairs, relate(i, j, ties, iFirst, jFirst))
		}
	}
	return pairs, nil
}

// breaks returns what one branch breaks when it is merged into another, and does not by itself.
func breaks(ctx context.Context, m *index.Meeting, branch, into *index.Snapshot) (grounds []Ground, err error) {
	if m.Merged == nil {
		return nil, nil
	}
	alone, err := impact.Compare(ctx, m.Base, branch)
	if err != nil {
		return nil, err
	}
	merged, err := impact.Compare(ctx, into, m.Merged)
	if err != nil {
		return nil, err
	}
	type identity struct {
		owner graph.Key
		code  string
	}
	known := map[identity]int{}
	for _, f := range slices.Concat(alone.Findings, alone.Mistakes()) {
		known[identity{f.Owner().Key(), f.Code}]++
	}
	for _, f := range merged.Findings {
		if id := (identity{f.Owner().Key(), f.Code}); known[id] > 0 {
			known[id]--
		} else if f.Score == impact.Hard {
			grounds = append(grounds, Ground{f.File.Path, f.Line(), fmt.Sprintf("once merged, %s, by a change in %s", f.Message, branch.Name())})
		}
	}
	return grounds, nil
}

// Waves returns the positions of some pieces of work in groups, each of which can go in parallel after those before it.
func Waves(count int, pairs []Pair) (waves [][]int) {
	placed := make([]bool, count)
	for left := count; left > 0; left -= len(waves[len(waves)-1]) {
		var wave []int
		for i := range count {
			if !placed[i] && !slices.ContainsFunc(pairs, func(p Pair) bool {
				waits := p.Relation == Ordered && p.Second == i && !placed[p.First]
				return waits || p.Relation == Conflicting && p.Second == i && slices.Contains(wave, p.First)
			}) {
				wave = append(wave, i)
			}
		}
		if wave == nil { // they wait for one another in a ring
			wave = []int{slices.Index(placed, false)}
		}
		for _, i := range wave {
			placed[i] = true
		}
		waves = append(waves, wave)
	}
	return waves
}
