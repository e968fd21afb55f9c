package explore

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/graph"
)

// Cycle is a set of files that import one another.
type Cycle struct {
	Files []string
	// Timing is the latest of the imports that it takes to close it.
	Timing Timing
	// Cut has few imports without which there would be no cycle. None of them could be spared.
	Cut []Import
}

// Cycles returns those that close as files load, and then those that need later imports. One may hold another.
func (m *Imports) Cycles(g *graph.Graph) (all []Cycle) {
	r := m.of(g)
	var units []string
	for _, file := range g.Files() {
		units = append(units, unitOf(file.Source))
	}
	for _, latest := range []Timing{AtLoad, InFunction, TypeOnly} {
		for _, inside := range r.tangles(units, latest) {
			cycle := Cycle{Timing: latest}
			for _, i := range inside {
				cycle.Files = append(cycle.Files, i.File)
			}
			slices.Sort(cycle.Files)
			cycle.Files = slices.Compact(cycle.Files)
			if !slices.ContainsFunc(all, func(earlier Cycle) bool { return slices.Equal(earlier.Files, cycle.Files) }) {
				cycle.Cut = fewestToCut(inside)
				all = append(all, cycle)
			}
		}
	}
	slices.SortFunc(all, func(a, b Cycle) int {
		return cmp.Or(cmp.Compare(a.Timing, b.Timing), len(b.Files)-len(a.Files), strings.Compare(a.Files[0], b.Files[0]))
	})
	return all
}

// NewCycles returns, for each new import in some files that closes a cycle as they load, a shortest one that begins with it.
func (m *Imports) NewCycles(before, now *graph.Graph, paths []string) (cycles [][]Import) {
	r := m.of(now)
	var fresh []Import
	var units []string
	for _, path := range paths {
		file, old := now.File(path), before.File(path)
		if file == nil {
			continue
		}
		var had []Import
		if old != nil {
			had = readImports(before, old)
		}
		for _, i := range r.ofFile(file) {
			if i.Timing == AtLoad && !slices.ContainsFunc(had, func(h Import) bool { return h.to == i.to && h.Timing == AtLoad }) {
				fresh, units = append(fresh, i), append(units, i.to)
			}
		}
	}
	for _, inside := range r.tangles(units, AtLoad) {
		for _, i := range fresh {
			if slices.Contains(inside, i) {
				cycles = append(cycles, append([]Import{i}, r.between(i.to, i.from, AtLoad)...))
			}
		}
	}
	return cycles
}

// tangles returns the imports within each strongly connected set that some units lead to. It is Tarjan's algorithm.
func (r importReader) tangles(from []string, latest Timing) (all [][]Import) {
	type visit struct {
		number, low int
		imports     []Import
		set         *visit // the first of its set, once that is known
	}
	visits := map[string]*visit{}
	var stack []*visit
	var walk func(unit string) *visit
	walk = func(unit string) *visit {
		if v := visits[unit]; v != nil {
			return v
		}
		v, base := &visit{number: len(visits), low: len(visits), imports: r.ofUnit(unit, latest)}, len(stack)
		visits[unit], stack = v, append(stack, v)
		for _, i := range v.imports {
			if next := walk(i.to); next.set == nil {
				v.low = min(v.low, next.low)
			}
		}
		if v.low < v.number {
			return v
		}
		var inside []Import
		for _, member := range stack[base:] {
			member.set = v
		}
		for _, member := range stack[base:] {
			inside = append(inside, slices.DeleteFunc(member.imports, func(i Import) bool { return visits[i.to].set != v })...)
		}
		if stack = stack[:base]; len(inside) > 0 {
			all = append(all, inside)
		}
		return v
	}
	for _, unit := range from {
		walk(unit)
	}
	return all
}
