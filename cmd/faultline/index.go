package main

import (
	"github.com/spf13/cobra"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

func indexCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "index",
		Short: "Bring the index up to date, and sum it up",
		Long: `Bring the index up to date, and sum it up. Every other command does this by itself.
The index is kept in the user's cache folder, or in FAULTLINE_CACHE_DIR.`,
		Example: "  faultline index --root services/billing",
		Args:    cobra.NoArgs,
	}
	operation := func(s *ops.Service, _ []string) (*ops.IndexResult, error) { return s.Index(cmd.Context()) }
	return reporting(cmd, operation, func(p *printer, r *ops.IndexResult) {
		p.linef(bold, "%s indexed, %d parsed", words.Count(r.Files, "file"), r.Parsed)
		p.linef(plain, "%s, %s, %s, %s, %s", words.Count(r.Symbols, "symbol"), words.Count(r.Edges, "edge"),
			words.Count(r.Routes, "route"), words.Count(r.Models, "model"), words.Count(r.UnresolvedCalls, "unresolved call"))
		p.skipped(r.Skipped)
	})
}

func routesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "routes",
		Short:   "List the HTTP routes, with their full paths and handlers",
		Long:    "List the HTTP routes, with their full paths and handlers.\nA part of a path that cannot be known without running the program is shown as {?}.",
		Example: "  faultline routes\n  faultline routes --json",
		Args:    cobra.NoArgs,
	}
	operation := func(s *ops.Service, _ []string) (*ops.RoutesResult, error) {
		return ask(cmd, s, session.Routes, struct{}{})
	}
	return reporting(cmd, operation, func(p *printer, r *ops.RoutesResult) {
		var rows [][]cell
		for _, route := range r.Routes {
			rows = append(rows, []cell{{cyan, route.Method}, {bold, route.Path}, {plain, shortName(route.Handler.ID)}, p.place(route.Handler.File, route.Handler.Line)})
		}
		if p.table("", rows); len(rows) == 0 {
			p.linef(plain, "No routes were found.")
		}
		rows = nil
		for _, remark := range r.Remarks {
			rows = append(rows, []cell{{plain, p.place(remark.File, remark.Line).text}, {yellow, remark.Message}})
		}
		p.section("Routers", rows)
		p.skipped(r.Skipped)
	})
}
