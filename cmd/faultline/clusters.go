package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

func clustersCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "clusters [NAME | TARGET]",
		Short: "List the parts of the code that belong together",
		Long: `List the parts of the code that use each other more than they use the rest. With a
cluster's name, a part of it, or a target in the cluster, list its members.

` + targetHelp,
		Example: "  faultline clusters --limit 20\n  faultline clusters 'billing: invoice, tax'\n  faultline clusters create_user --json",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return errors.New("clusters takes one NAME or TARGET. Put quotes around a name with spaces")
			}
			return nil
		},
	}
	var request ops.ClustersRequest
	cmd.Flags().IntVar(&request.Limit, "limit", 0, "list at most `n` clusters or members (default: all)")
	return reporting(cmd, func(s *ops.Service, args []string) (*ops.ClustersResult, error) {
		request.Target = strings.Join(args, "")
		return ask(cmd, s, session.Clusters, request)
	}, showClusters)
}

func showClusters(p *printer, r *ops.ClustersResult) {
	switch {
	case len(r.Members) > 0:
		p.members(r.Clusters[0], r.Members)
	case len(r.Clusters) > 0:
		p.clusters(r)
	default:
		p.linef(plain, "No clusters: outside tests, no declaration is known to use another.")
	}
	if r.Omitted > 0 {
		p.linef(dim, "  %d left out by --limit", r.Omitted)
	}
	p.skipped(r.Skipped)
}

func (p *printer) clusters(r *ops.ClustersResult) {
	p.line(cell{bold, words.Count(len(r.Clusters)+r.Omitted, "cluster")},
		cell{dim, fmt.Sprintf("  modularity %.2f, %s in none", r.Modularity, words.Count(r.Unclustered, "declaration"))})
	p.line()
	rows := [][]cell{{{dim, "name"}, {dim, "size"}, {dim, "cohesion"}, {dim, "hubs"}}}
	for _, c := range r.Clusters {
		var hubs []string
		for _, hub := range c.Hubs {
			hubs = append(hubs, briefName(hub.ID))
		}
		rows = append(rows, []cell{{bold, c.Name}, {plain, strconv.Itoa(c.Size)}, {plain, cohesion(c.Cluster)}, {dim, strings.Join(hubs, ", ")}})
	}
	p.table("  ", rows)
}

func (p *printer) members(c ops.ListedCluster, members []ops.Member) {
	p.linef(bold, "%s", c.Name)
	p.linef(plain, "%s, cohesion %s, %s within and %d to other clusters",
		words.Count(c.Size, "member"), cohesion(c.Cluster), words.Count(c.InternalEdges, "edge"), c.ExternalEdges)
	p.line()
	var rows [][]cell
	for _, m := range members {
		rows = append(rows, []cell{{dim, words.Count(m.Edges, "edge")}, {plain, shortName(m.ID)}, p.place(m.File, m.Line)})
	}
	p.table("  ", rows)
}

func cohesion(c ops.Cluster) string { return fmt.Sprintf("%.3f %s", c.Cohesion, c.Strength) }
