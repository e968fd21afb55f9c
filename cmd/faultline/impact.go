package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

const targetHelp = `TARGET is a symbol id (app/crud.py::create_user), a bare or dotted name (User.email),
a file, a path:line, or a route ('POST /users')`

func impactCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "impact TARGET",
		Short: "Show the routes, entry points, functions and tests that depend on something",
		Long:  "Show the routes, entry points, functions and tests that depend on something.\n\n" + targetHelp,
		Example: `  faultline impact Product.price_cents
  faultline impact app/crud.py::create_user --depth 1
  faultline impact app/crud.py:42 --json
  faultline impact --format html > change.html  # with no TARGET, the pending change`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 || len(args) == 0 && !isDrawing(cmd) {
				return errors.New("impact takes one TARGET.\n" + targetHelp)
			}
			return nil
		},
	}
	var request ops.ImpactRequest
	cmd.Flags().IntVar(&request.Depth, "depth", 0, "follow at most `n` edges (default: all)")
	cmd.Flags().IntVar(&request.Limit, "limit", 0, "list at most `n` of each kind (default: all)")
	all := cmd.Flags().Bool("all", false, "list distant dependents one by one, not by cluster")
	reporting(cmd, func(s *ops.Service, args []string) (*ops.ImpactResult, error) {
		request.Target = args[0]
		return ask(cmd, s, session.Impact, request)
	}, func(p *printer, r *ops.ImpactResult) {
		showImpact(p, r, *all || request.Depth > 0 || request.Limit > 0)
	})
	return drawing(cmd, func(args []string) ops.PictureRequest {
		request.Target = strings.Join(args, "")
		return ops.PictureRequest{ImpactRequest: request}
	})
}

func showImpact(p *printer, r *ops.ImpactResult, oneByOne bool) {
	p.line(cell{bold, shortName(r.Target)}, cell{plain, "  "}, p.place(r.File, r.Line))
	p.extent(r.Spread)

	var routes, entries [][]cell
	for _, route := range r.Routes {
		routes = append(routes, []cell{{cyan, route.Method}, {bold, route.Path}, chainOf(route.Via)})
	}
	for _, entry := range r.Entries {
		entries = append(entries, []cell{{cyan, entry.Kind}, {bold, entry.Name}, chainOf(entry.Via)})
	}
	section := func(noun string, rows [][]cell, omitted int) {
		if len(rows)+omitted > 0 {
			p.heading("%s", words.Count(len(rows)+omitted, noun))
			p.table("  ", rows)
		}
		if omitted > 0 {
			p.linef(dim, "  %d left out by --depth or --limit", omitted)
		}
	}
	section("route", routes, r.Omitted.Routes)
	section("entry point", entries, r.Omitted.Entries)
	direct := slices.IndexFunc(r.Functions, func(f ops.Reached) bool { return f.Depth > 1 })
	if oneByOne || direct < 0 || len(r.Functions)-direct <= longList {
		section("dependent", p.reached(r.Functions), r.Omitted.Functions)
	} else {
		p.dependentsByCluster(r, direct)
	}
	section("test", p.reached(r.Tests), r.Omitted.Tests)

	nothing := len(r.Routes)+len(r.Entries)+len(r.Functions)+len(r.Tests)+r.Omitted.Routes+r.Omitted.Entries+r.Omitted.Functions+r.Omitted.Tests == 0
	switch {
	case r.Unknown != ops.Unknown{}:
		p.line()
		p.doubts(r.Unknown)
	case nothing && len(r.Skipped) == 0:
		p.linef(plain, "No callers.")
	case nothing:
		p.linef(plain, "Nothing uses it in the files that could be read.")
	}
	p.skipped(r.Skipped)
}

func chainOf(ids []string) cell {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = shortName(id)
	}
	return cell{dim, strings.Join(names, " → ")}
}

func (p *printer) reached(all []ops.Reached) (rows [][]cell) {
	for _, r := range all {
		distance := "direct"
		if r.Depth > 1 {
			distance = fmt.Sprintf("%d steps", r.Depth)
		} else if r.Depth == 0 {
			distance = "itself"
		}
		row := []cell{{dim, distance}, {plain, shortName(r.ID)}, p.place(r.File, r.Line)}
		if r.Route != "" {
			row = append(row, cell{cyan, r.Route})
		}
		rows = append(rows, row)
	}
	return rows
}
