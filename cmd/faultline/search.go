package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/search"
	"github.com/faultline/faultline/internal/session"
)

func searchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "search WORDS",
		Short:   "Find the code for some words",
		Long:    "Find the code for some words, among names, paths, comments, routes and columns. The best comes first.",
		Example: "  faultline search reset password token\n  faultline search price --kind column,route",
		Args:    cobra.MinimumNArgs(1),
	}
	var request ops.SearchRequest
	cmd.Flags().StringSliceVar(&request.Kinds, "kind", nil, fmt.Sprint("find only these `kinds`, of ", search.Kinds))
	cmd.Flags().IntVar(&request.Limit, "limit", 0, "list the best `n` (default 10)")
	return reporting(cmd, func(s *ops.Service, args []string) (*ops.SearchResult, error) {
		request.Query = strings.Join(args, " ")
		return ask(cmd, s, session.Search, request)
	}, func(p *printer, r *ops.SearchResult) {
		var rows [][]cell
		for _, m := range r.Results {
			rows = append(rows, []cell{{dim, string(m.Kind)}, {bold, shortName(m.ID)}, p.place(m.File, m.Line), {cyan, m.Name}})
		}
		if p.table("", rows); len(rows) == 0 {
			p.linef(plain, "Nothing has these words.")
		} else if r.Omitted > 0 {
			p.linef(dim, "%d more have some of the words; --limit lists more.", r.Omitted)
		}
		p.skipped(r.Skipped)
	})
}

func overviewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "overview",
		Short: "Sum up the workspace in under 1,000 tokens",
		Long:  "Sum up the workspace in under 1,000 tokens: its languages, clusters, entry points, tables and most depended-on code.",
		Args:  cobra.NoArgs,
	}
	return reporting(cmd, func(s *ops.Service, _ []string) (*ops.OverviewResult, error) {
		return ask(cmd, s, session.Overview, struct{}{})
	}, func(p *printer, r *ops.OverviewResult) {
		for line := range strings.SplitSeq(strings.TrimSuffix(r.Text, "\n"), "\n") {
			if strings.HasPrefix(line, " ") {
				p.line(cell{plain, line})
			} else {
				p.line(cell{bold, line})
			}
		}
	})
}
