package cluster

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/simple"
)

// build leaves out the nodes without a link, as readCalls does, and returns the numbers that the rest had.
func build(pairs [][2]int32) (*network, []uint64) {
	numbers := map[int32]int32{}
	var labels []uint64
	pairs = slices.DeleteFunc(pairs, func(p [2]int32) bool { return p[0] == p[1] })
	for i, p := range pairs {
		for side, v := range p {
			if _, known := numbers[v]; !known {
				numbers[v], labels = int32(len(labels)), append(labels, uint64(v))
			}
			pairs[i][side] = numbers[v]
		}
	}
	return newNetwork(labels, pairs), labels
}

// planted joins the nodes of one group with one chance, and all others with another.
func planted(random *rand.Rand, groups, size int32, within, between float64) (pairs [][2]int32) {
	for a := range groups * size {
		for b := range a {
			if roll := random.Float64(); a/size == b/size && roll < within || roll < between {
				pairs = append(pairs, [2]int32{a, b})
			}
		}
	}
	return pairs
}

// hubbed grows as code does: what is used much is used more.
func hubbed(random *rand.Rand, size int32) [][2]int32 {
	pairs := [][2]int32{{0, 1}}
	for v := int32(2); v < size; v++ {
		for range 1 + random.IntN(3) {
			pairs = append(pairs, [2]int32{v, pairs[random.IntN(len(pairs))][random.IntN(2)]})
		}
	}
	return pairs
}

func solve(t testing.TB, n *network) partition {
	p, err := leiden(t.Context(), n, seed)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func forGonum(n *network) *simple.UndirectedGraph {
	g := simple.NewUndirectedGraph()
	for v := range n.size() {
		for _, l := range n.linksOf(v) {
			g.SetEdge(simple.Edge{F: simple.Node(v), T: simple.Node(l.to)})
		}
	}
	return g
}

func louvain(g gonum.Graph) [][]gonum.Node {
	return community.Modularize(g, 1, rand.NewPCG(1, 1)).Communities()
}

func TestPlantedCommunitiesAreFound(t *testing.T) {
	for round := range uint64(10) {
		const size = 20
		n, original := build(planted(rand.New(rand.NewPCG(round, 0)), 8, size, 0.6, 0.02))
		p := solve(t, n)
		for a := range p {
			for b := range a {
				if together := original[a]/size == original[b]/size; together != (p[a] == p[b]) {
					t.Fatalf("round %d: %d and %d were planted together: %t, but not so found", round, original[a], original[b], together)
				}
			}
		}
	}
}

func eachNetwork(t *testing.T, check func(*testing.T, *network)) {
	for round := range uint64(4) {
		random := rand.New(rand.NewPCG(round, 1))
		for kind, pairs := range [][][2]int32{
			planted(random, 6, 15, 0.5, 0.03), planted(random, 12, 25, 0.15, 0.015), planted(random, 1, 300, 0.006, 0), hubbed(random, 400),
		} {
			n, _ := build(pairs)
			t.Run(fmt.Sprint(kind, "/", round), func(t *testing.T) { check(t, n) })
		}
	}
}

func TestEachCommunityIsConnected(t *testing.T) {
	eachNetwork(t, func(t *testing.T, n *network) {
		p := solve(t, n)
		for _, nodes := range p.groups(p.renumber(n.size())) {
			reached := []int32{nodes[0]}
			for i := 0; i < len(reached); i++ {
				for _, l := range n.linksOf(reached[i]) {
					if p[l.to] == p[nodes[0]] && !slices.Contains(reached, l.to) {
						reached = append(reached, l.to)
					}
				}
			}
			if len(reached) != len(nodes) || len(nodes) < 2 {
				t.Errorf("%d of a community's %d nodes are connected", len(reached), len(nodes))
			}
		}
	})
}

func TestModularityIsNoLowerThanLouvains(t *testing.T) {
	eachNetwork(t, func(t *testing.T, n *network) {
		const rounding = 1e-9
		g, p := forGonum(n), solve(t, n)
		communities := make([][]gonum.Node, p.renumber(n.size()))
		for v, c := range p {
			communities[c] = append(communities[c], simple.Node(v))
		}
		ours := community.Q(g, communities, 1)
		if math.Abs(ours-n.modularity(p)) > rounding {
			t.Errorf("modularity is given as %f, but is %f", n.modularity(p), ours)
		}
		if theirs := community.Q(g, louvain(g), 1); ours < theirs-rounding {
			t.Errorf("modularity is %f, and Louvain's %f", ours, theirs)
		}
	})
}

func TestTheSearchIsRepeatable(t *testing.T) {
	eachNetwork(t, func(t *testing.T, n *network) {
		if !slices.Equal(solve(t, n), solve(t, n)) {
			t.Error("two searches differ")
		}
	})
}

func TestTheSearchCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	n, _ := build([][2]int32{{0, 1}})
	if _, err := leiden(ctx, n, seed); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
