package ops

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/cluster"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// Spread is the clusters that a blast radius covers: those of the change first,
// then the others by how much of it they have.
type Spread struct {
	Clusters []AffectedCluster `json:"clusters"`
	Crosses  bool              `json:"crosses_clusters"`
	// Stale is set where a server has not yet found the clusters since the last edit.
	Stale bool `json:"clusters_stale"`
}

// AffectedCluster is a cluster in a blast radius.
type AffectedCluster struct {
	Cluster
	Own bool `json:"own"` // it has the change, or the target
	// Affected counts its findings in a check, and its dependents in an impact.
	Affected int `json:"affected"`
}

// Extent returns "stays in one cluster" or, say, "crosses 3 clusters". It is empty if there are none.
func (s Spread) Extent() string {
	switch {
	case s.Crosses:
		return "crosses " + words.Count(len(s.Clusters), "cluster")
	case len(s.Clusters) > 0:
		return "stays in one cluster"
	}
	return ""
}

// spreadOver takes the cluster of each cause and of each thing affected, which may be nil.
func spreadOver(own, affected []*cluster.Cluster) Spread {
	counts := map[*cluster.Cluster]int{}
	for _, c := range own {
		counts[c] = 0
	}
	for _, c := range affected {
		counts[c]++
	}
	delete(counts, nil)
	s := Spread{Clusters: []AffectedCluster{}, Crosses: len(counts) > 1}
	for c, count := range counts {
		s.Clusters = append(s.Clusters, AffectedCluster{describeCluster(c), slices.Contains(own, c), count})
	}
	slices.SortFunc(s.Clusters, func(a, b AffectedCluster) int {
		return cmp.Or(trueFirst(a.Own, b.Own), b.Affected-a.Affected, strings.Compare(a.Name, b.Name))
	})
	return s
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func clusterOfTarget(m *cluster.Map, s graph.Symbol) *cluster.Cluster {
	if s.Index == facts.Module {
		return m.OfFile(s.Source.Path)
	}
	return m.Of(s)
}

// clusterOfChange also has an answer for what is gone, which no cluster holds any more.
func clusterOfChange(m *cluster.Map, c *impact.Change) *cluster.Cluster {
	own := cmp.Or(m.Of(c.After), m.Of(c.Before))
	if own == nil && c.Before.Exists() {
		own = cmp.Or(m.Of(c.Before.Holder()), m.OfFile(c.Before.Source.Path))
	}
	return own
}

func nameOf(c *cluster.Cluster) string {
	if c == nil {
		return ""
	}
	return c.Name
}

// Repair is the place of a finding in the order of repair.
type Repair struct {
	Cluster string `json:"cluster"`      // empty in tests, and in code that has none
	Order   int    `json:"repair_order"` // from 1
}

// PlanRepair returns the clusters that some findings cover, and the place of each
// finding. They go by cluster, then come those in none, and last those in tests.
// Within each, errors come before warnings.
func PlanRepair(m *cluster.Map, findings []*impact.Finding) (Spread, []Repair) {
	var own []*cluster.Cluster
	affected := make([]*cluster.Cluster, len(findings))
	for i, f := range findings {
		if affected[i] = m.Around(f.Owner()); i == 0 || f.Cause != findings[i-1].Cause {
			own = append(own, clusterOfChange(m, f.Cause))
		}
	}
	spread := spreadOver(own, affected)

	ranks := map[string]int{"": len(spread.Clusters)}
	for rank, c := range spread.Clusters {
		ranks[c.Name] = rank
	}
	repairs, order := make([]Repair, len(findings)), make([]int, len(findings))
	for i := range findings {
		repairs[i].Cluster, order[i] = nameOf(affected[i]), i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := findings[i], findings[j]
		return cmp.Or(ranks[repairs[i].Cluster]-ranks[repairs[j].Cluster], cmp.Compare(a.File.Kind, b.File.Kind), cmp.Compare(b.Score, a.Score))
	})
	for place, i := range order {
		repairs[i].Order = place + 1
	}
	return spread, repairs
}

// RepairOf is PlanRepair for all the findings of a report. It looks for clusters only if there are any.
func (s *Service) RepairOf(ctx context.Context, report *impact.Report) (Spread, []Repair, error) {
	if len(report.Findings) == 0 {
		return spreadOver(nil, nil), nil, nil
	}
	m, current, err := s.clustersFor(ctx, report.Now.Graph())
	if err != nil {
		return Spread{}, nil, err
	}
	spread, repairs := PlanRepair(m, report.Findings)
	spread.Stale = !current
	return spread, repairs, nil
}
