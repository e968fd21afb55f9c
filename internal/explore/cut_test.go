package explore

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func hasCycle(imports []Import) bool {
	targets := map[string][]string{}
	for _, i := range imports {
		targets[i.from] = append(targets[i.from], i.to)
	}
	return slices.ContainsFunc(imports, func(i Import) bool { return leads(targets, i.to, i.from, map[string]bool{}) })
}

func TestACutEndsEveryCycleAndNoneOfItIsSpare(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		var imports []Import
		size := 2 + random.IntN(12)
		for n := range size * 3 {
			from := n % size
			i := Import{from: strconv.Itoa(from), to: strconv.Itoa((from + 1 + random.IntN(size-1)*min(n/size, 1)) % size)}
			if !slices.Contains(imports, i) {
				imports = append(imports, i)
			}
		}
		cut := fewestToCut(imports)
		rest := slices.DeleteFunc(slices.Clone(imports), func(i Import) bool { return slices.Contains(cut, i) })
		if hasCycle(rest) || slices.ContainsFunc(cut, func(i Import) bool { return !hasCycle(append(slices.Clip(rest), i)) }) {
			t.Fatalf("of %v, it cuts %v", imports, cut)
		}
	}
}
