package explore

import (
	"cmp"
	"slices"
	"strings"
)

// maxSiftings bounds the search for a better order.
const maxSiftings = 20

// fewestToCut returns imports without which the others have no cycle. The fewest are NP-hard to find. So units are
// put in an order with few imports that point backwards, and of those, each that closes no cycle is spared.
func fewestToCut(imports []Import) (cut []Import) {
	out, in := map[string][]Import{}, map[string][]Import{}
	var order []string
	for _, i := range imports {
		if out[i.from] == nil {
			order = append(order, i.from)
		}
		out[i.from], in[i.to] = append(out[i.from], i), append(in[i.to], i)
	}
	slices.SortFunc(order, func(a, b string) int {
		return cmp.Or(len(out[b])-len(in[b])-len(out[a])+len(in[a]), strings.Compare(a, b))
	})
	for round, moved := 0, true; moved && round < maxSiftings; round++ {
		moved = false
		for _, unit := range slices.Clone(order) {
			moved = sift(order, unit, out[unit], in[unit]) || moved
		}
	}

	position, kept := map[string]int{}, map[string][]string{}
	for at, unit := range order {
		position[unit] = at
	}
	var backward []Import
	for _, i := range imports {
		if position[i.from] < position[i.to] {
			kept[i.from] = append(kept[i.from], i.to)
		} else {
			backward = append(backward, i)
		}
	}
	for _, i := range backward {
		if leads(kept, i.to, i.from, map[string]bool{}) {
			cut = append(cut, i)
		} else {
			kept[i.from] = append(kept[i.from], i.to)
		}
	}
	slices.SortFunc(cut, func(a, b Import) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return cut
}

// cost is a little less for an import that binds less, which decides between cuts of one size.
func (i Import) cost() int { return 100 - int(i.Timing) }

// sift moves a unit to where fewest of its imports point backwards, and reports whether that is elsewhere.
func sift(order []string, unit string, out, in []Import) bool {
	passing := map[string]int{} // what it costs to stand after another unit
	for _, i := range out {
		passing[i.to] += i.cost()
	}
	for _, i := range in {
		passing[i.from] -= i.cost()
	}
	was := slices.Index(order, unit)
	others := slices.Delete(order, was, was+1)
	costs := make([]int, len(order))
	for at, other := range others {
		costs[at+1] = costs[at] + passing[other]
	}
	best := was
	for at, cost := range costs {
		if cost < costs[best] {
			best = at
		}
	}
	copy(order[best+1:], others[best:])
	order[best] = unit
	return best != was
}

func leads(imports map[string][]string, from, to string, seen map[string]bool) bool {
	if from == to || seen[from] {
		return from == to
	}
	seen[from] = true
	return slices.ContainsFunc(imports[from], func(next string) bool { return leads(imports, next, to, seen) })
}
