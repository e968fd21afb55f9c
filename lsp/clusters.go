package lsp

import (
	"context"
	"time"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/ops"
)

// A graph must have stood for a while before its clusters are looked for, and longer where that is more work.
const (
	clusterPause        = 500 * time.Millisecond
	clusterPausePerFile = 150 * time.Microsecond
)

// clusterLater finds the clusters of a view in the background, unless it is stopped first.
func (f *folder) clusterLater(v *view) (stop func()) {
	pause := clusterPause
	if last, _ := f.LastClusters(v.graph); len(last.Clusters) > 0 {
		pause = max(pause, time.Duration(len(v.graph.Files()))*clusterPausePerFile)
	}
	return f.later(pause, "clusters", func(ctx context.Context) error {
		_, err := f.FindClusters(ctx, v.graph)
		if err == nil && len(f.latest().damage) > 0 {
			f.server.announce() // so that the client asks for the blast radius again
		}
		return err
	})
}

// clusters is the one command that waits for them. With no subject, it takes the folder last worked in.
func (s *server) clusters(ctx context.Context, a argument) (any, error) {
	v, subject, err := s.subject(ctx, a)
	if err != nil {
		return nil, err
	}
	return v.folder.Clusters(ctx, ops.ClustersRequest{Subject: subject, Limit: a.Limit})
}

// repairOf goes by the last clusters that were found.
func (v *view) repairOf(change *impact.Change) (ops.Spread, []ops.Repair) {
	last, _ := v.folder.LastClusters(v.graph)
	return ops.PlanRepair(last, change.Findings)
}
