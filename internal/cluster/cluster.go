// Package cluster finds the parts of a workspace that call each other more than
// they call the rest, and names them from their code.
//
// Invariant: the same files give the same clusters, and a Map never changes.
package cluster

import (
	"cmp"
	"context"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

const seed = 1

// Cluster is a connected set of at least two declarations.
type Cluster struct {
	Name    string   // no other cluster of its Map has it
	Members []Member // those with most edges first
	// Internal counts the pairs of members that are joined, and External the edges to other clusters.
	Internal, External int
}

// Member is a declaration, with the number of others in its cluster that it is joined to.
type Member struct {
	graph.Symbol
	Edges int
}

// Cohesion is the share of the pairs of members that are joined.
func (c *Cluster) Cohesion() float64 {
	size := len(c.Members)
	return float64(2*c.Internal) / float64(size*(size-1))
}

// Strength is cohesion in a word.
type Strength string

// The strengths.
const (
	Strong   Strength = "strong"
	Moderate Strength = "moderate"
	Weak     Strength = "weak"
)

// Strength is strong from a cohesion of 0.7, and weak under 0.3.
func (c *Cluster) Strength() Strength {
	switch cohesion := c.Cohesion(); {
	case cohesion >= 0.7:
		return Strong
	case cohesion < 0.3:
		return Weak
	}
	return Moderate
}

// Map has the clusters of one graph. It also answers for the symbols of a later
// one, by their keys. The zero Map has none.
type Map struct {
	Clusters   []*Cluster // largest first
	Modularity float64
	// Loose counts the declarations outside tests that are joined to nothing.
	Loose int

	byUnit map[graph.Key]*Cluster // nil for a loose one
	byFile map[string]*Cluster    // the one that has most of its declarations
}

// Find returns the clusters of the code outside tests.
func Find(ctx context.Context, g *graph.Graph) (*Map, error) {
	calls := readCalls(g)
	communities, err := leiden(ctx, calls.network, seed)
	if err != nil {
		return nil, err
	}
	m := &Map{
		Modularity: calls.modularity(communities),
		byUnit:     make(map[graph.Key]*Cluster, len(calls.units)+len(calls.loose)),
		byFile:     map[string]*Cluster{},
	}
	for _, nodes := range communities.groups(communities.renumber(calls.size())) {
		m.Clusters = append(m.Clusters, calls.cluster(nodes, communities))
	}
	slices.SortStableFunc(m.Clusters, func(a, b *Cluster) int { return len(b.Members) - len(a.Members) })
	for _, unit := range calls.loose {
		if m.byUnit[unit.Key()] = nil; unit.Index != facts.Module {
			m.Loose++
		}
	}
	m.locateMembers()
	name(m.Clusters)
	return m, nil
}

func (calls callGraph) cluster(nodes []int32, communities partition) *Cluster {
	c := &Cluster{Members: make([]Member, len(nodes))}
	for i, v := range nodes {
		c.Members[i].Symbol = calls.units[v]
		for _, l := range calls.linksOf(v) {
			if communities[l.to] != communities[v] {
				c.External++
			} else if c.Members[i].Edges++; l.to > v {
				c.Internal++
			}
		}
	}
	slices.SortStableFunc(c.Members, func(a, b Member) int { return b.Edges - a.Edges })
	return c
}

func (m *Map) locateMembers() {
	most := map[*graph.Source]int{}
	for _, c := range m.Clusters {
		counts := map[*graph.Source]int{}
		for _, member := range c.Members {
			m.byUnit[member.Key()] = c
			counts[member.Source]++
		}
		for file, count := range counts {
			if count > most[file] {
				most[file], m.byFile[file.Path] = count, c
			}
		}
	}
}

// Of returns the cluster that a symbol is in, or nil.
func (m *Map) Of(s graph.Symbol) *Cluster {
	if !s.Exists() {
		return nil
	}
	return m.byUnit[unitOf(s).Key()]
}

// Around is like Of, but a symbol that is joined to nothing goes with most of its
// file. A break often cuts the only edge that a symbol had. A new one has no cluster yet.
func (m *Map) Around(s graph.Symbol) *Cluster {
	if !s.Exists() {
		return nil
	}
	c, known := m.byUnit[unitOf(s).Key()]
	if !known {
		return nil
	}
	return cmp.Or(c, m.OfFile(s.Source.Path))
}

// OfFile returns the cluster that has most of a file's declarations, or nil.
func (m *Map) OfFile(path string) *Cluster { return m.byFile[path] }
