package cluster

import (
	"bytes"
	"encoding/gob"

	"github.com/faultline/faultline/internal/graph"
)

// stored is a Map with keys in place of symbols.
type stored struct {
	Clusters   []storedCluster
	Loose      []graph.Key
	LooseCount int
	Modularity float64
}

type storedCluster struct {
	Name               string
	Internal, External int
	Members            []graph.Key
	Edges              []int
}

// Bytes returns what Restore takes.
func (m *Map) Bytes() []byte {
	s := stored{LooseCount: m.Loose, Modularity: m.Modularity}
	for _, c := range m.Clusters {
		own := storedCluster{Name: c.Name, Internal: c.Internal, External: c.External}
		for _, member := range c.Members {
			own.Members, own.Edges = append(own.Members, member.Key()), append(own.Edges, member.Edges)
		}
		s.Clusters = append(s.Clusters, own)
	}
	for key, c := range m.byUnit {
		if c == nil {
			s.Loose = append(s.Loose, key)
		}
	}
	var out bytes.Buffer
	_ = gob.NewEncoder(&out).Encode(s) // the types are ours
	return out.Bytes()
}

// Restore returns the Map that was found for the same code as that of g, or nil.
func Restore(data []byte, g *graph.Graph) *Map {
	var s stored
	if gob.NewDecoder(bytes.NewReader(data)).Decode(&s) != nil {
		return nil
	}
	units := len(s.Loose)
	for _, own := range s.Clusters {
		units += len(own.Members)
	}
	m := &Map{Modularity: s.Modularity, Loose: s.LooseCount, byUnit: make(map[graph.Key]*Cluster, units), byFile: map[string]*Cluster{}}
	for _, own := range s.Clusters {
		c := &Cluster{Name: own.Name, Internal: own.Internal, External: own.External, Members: make([]Member, len(own.Members))}
		for i, key := range own.Members {
			if c.Members[i] = (Member{g.Symbol(key), own.Edges[i]}); !c.Members[i].Exists() {
				return nil
			}
		}
		m.Clusters = append(m.Clusters, c)
	}
	for _, key := range s.Loose {
		m.byUnit[key] = nil
	}
	m.locateMembers()
	return m
}
