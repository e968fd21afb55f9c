package cluster

import (
	"os"
	"testing"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/community"

	"github.com/faultline/faultline/index"
)

// BenchmarkRepository sets Leiden beside gonum's Louvain, on the call graph of the repository FAULTLINE_BENCH_ROOT.
func BenchmarkRepository(b *testing.B) {
	root := os.Getenv("FAULTLINE_BENCH_ROOT")
	if root == "" {
		b.Skip("no repository is named")
	}
	w, err := index.Open(root, index.Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer w.Close()
	snapshot, err := w.Snapshot(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	n := readCalls(snapshot.Graph()).network

	b.Run("named-clusters", func(b *testing.B) {
		for b.Loop() {
			if _, err := Find(b.Context(), snapshot.Graph()); err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric(float64(n.size()), "nodes")
		b.ReportMetric(float64(len(n.links)/2), "edges")
	})
	b.Run("leiden", func(b *testing.B) {
		var p partition
		for b.Loop() {
			p = solve(b, n)
		}
		b.ReportMetric(n.modularity(p), "modularity")
	})
	b.Run("louvain", func(b *testing.B) {
		g := forGonum(n)
		var communities [][]gonum.Node
		for b.Loop() {
			communities = louvain(g)
		}
		b.ReportMetric(community.Q(g, communities, 1), "modularity")
	})
}
