package ops

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"weak"

	"github.com/faultline/faultline/internal/cluster"
	"github.com/faultline/faultline/internal/graph"
)

// ClustersRequest asks for all clusters, or for one with its members. Its subject
// is the name of that one, or something in it.
type ClustersRequest struct {
	Subject
	Limit int `json:"limit"` // on the clusters, or on the members of one; zero is none
}

// ClustersResult lists clusters, largest first.
type ClustersResult struct {
	Clusters []ListedCluster `json:"clusters"`
	// Members is empty unless one cluster was asked for. Those with most edges come first.
	Members     []Member  `json:"members"`
	Modularity  float64   `json:"modularity"`
	Unclustered int       `json:"unclustered"` // declarations outside tests that are joined to nothing
	Omitted     int       `json:"omitted"`     // by the limit
	Skipped     []Skipped `json:"skipped"`
}

// Cluster is a set of declarations that use each other more than they use the rest.
type Cluster struct {
	Name     string           `json:"name"`
	Size     int              `json:"size"`
	Cohesion float64          `json:"cohesion"`
	Strength cluster.Strength `json:"strength"`
}

// ListedCluster is a cluster with its edges, and the members that have most of them.
type ListedCluster struct {
	Cluster
	InternalEdges int           `json:"internal_edges"`
	ExternalEdges int           `json:"external_edges"`
	Hubs          []Declaration `json:"hubs"`
}

const hubs = 3

// Member is a declaration, with the number of others in its cluster that it is joined to.
type Member struct {
	Declaration
	Edges int `json:"edges"`
}

// clustering is the clusters of one graph.
type clustering struct {
	*cluster.Map
	graph weak.Pointer[graph.Graph]
}

// slowToCluster is the number of files from which clusters take longer to find than the cache to write.
const slowToCluster = 2000

// FindClusters returns the clusters of a graph, and keeps them as the last ones.
func (s *Service) FindClusters(ctx context.Context, g *graph.Graph) (*cluster.Map, error) {
	if last, current := s.LastClusters(g); current {
		return last, nil
	}
	const name = "clusters"
	found := cluster.Restore(s.Workspace.Kept(name, g), g)
	if found == nil {
		var err error
		if found, err = cluster.Find(ctx, g); err != nil {
			return nil, err
		} else if len(g.Files()) >= slowToCluster {
			s.Workspace.Keep(name, g, found.Bytes())
		}
	}
	s.clusters.Store(&clustering{found, weak.Make(g)})
	return found, nil
}

// LastClusters returns at once those that were last found, and whether they are those of g.
func (s *Service) LastClusters(g *graph.Graph) (last *cluster.Map, current bool) {
	if c := s.clusters.Load(); c != nil {
		return c.Map, c.graph.Value() == g
	}
	return new(cluster.Map), false
}

// clustersFor returns the clusters that an answer about something else goes by.
func (s *Service) clustersFor(ctx context.Context, g *graph.Graph) (m *cluster.Map, current bool, err error) {
	if s.ClustersInBackground {
		m, current = s.LastClusters(g)
		return m, current, nil
	}
	m, err = s.FindClusters(ctx, g)
	return m, true, err
}

// Clusters lists the clusters, or the members of one.
func (s *Service) Clusters(ctx context.Context, request ClustersRequest) (*ClustersResult, error) {
	if request.Limit < 0 {
		return nil, fmt.Errorf("the limit cannot be negative, as %d is", request.Limit)
	}
	snapshot, err := s.Workspace.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	g := snapshot.Graph()
	m, err := s.FindClusters(ctx, g)
	if err != nil {
		return nil, err
	}
	result := &ClustersResult{Clusters: []ListedCluster{}, Members: []Member{}, Modularity: shorten(m.Modularity), Unclustered: m.Loose, Skipped: SkippedIn(g)}
	limit := func(length int) int {
		if request.Limit > 0 {
			result.Omitted = max(length-request.Limit, 0)
		}
		return length - result.Omitted
	}
	if !request.Given() {
		for _, c := range m.Clusters[:limit(len(m.Clusters))] {
			result.Clusters = append(result.Clusters, listCluster(c))
		}
		return result, nil
	}
	c, err := s.chooseCluster(g, m, request.Subject)
	if err != nil {
		return nil, err
	}
	result.Clusters = append(result.Clusters, listCluster(c))
	for _, member := range c.Members[:limit(len(c.Members))] {
		result.Members = append(result.Members, Member{Declare(member.Symbol), member.Edges})
	}
	return result, nil
}

// chooseCluster takes a cluster's name, else a target, else a part of a name.
func (s *Service) chooseCluster(g *graph.Graph, m *cluster.Map, subject Subject) (*cluster.Cluster, error) {
	typed := strings.TrimSpace(subject.Target)
	if i := slices.IndexFunc(m.Clusters, func(c *cluster.Cluster) bool { return c.Name == typed }); i >= 0 {
		return m.Clusters[i], nil
	}
	target, err := s.Resolve(g, subject)
	if err == nil {
		if c := clusterOfTarget(m, target.Symbol); c != nil {
			return c, nil
		}
		if target.Symbol.Source.Kind == graph.TestCode {
			return nil, fmt.Errorf("%s is in no cluster, as tests are left out", target.Symbol.ID())
		}
		return nil, fmt.Errorf("%s is in no cluster: outside tests, it has no known use and uses nothing", target.Symbol.ID())
	}
	var match *cluster.Cluster
	var names []string
	for _, c := range m.Clusters {
		if typed != "" && strings.Contains(strings.ToLower(c.Name), strings.ToLower(typed)) {
			match, names = c, append(names, c.Name)
		}
	}
	switch len(names) {
	case 0:
		return nil, err
	case 1:
		return match, nil
	}
	return nil, ambiguous(typed, names)
}

func describeCluster(c *cluster.Cluster) Cluster {
	return Cluster{c.Name, len(c.Members), shorten(c.Cohesion()), c.Strength()}
}

func listCluster(c *cluster.Cluster) ListedCluster {
	listed := ListedCluster{Cluster: describeCluster(c), InternalEdges: c.Internal, ExternalEdges: c.External}
	for _, member := range c.Members[:min(hubs, len(c.Members))] {
		listed.Hubs = append(listed.Hubs, Declare(member.Symbol))
	}
	return listed
}

func shorten(ratio float64) float64 { return math.Round(ratio*1e4) / 1e4 }
