package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/faultline/faultline/internal/explore"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
)

func traceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trace TARGET",
		Short: "Show what is above, below or beside something in the graph",
		Long: `Show what is above, below or beside something in the graph. By default a route is traced
down to its tables, a table or a column up to its routes, and all else two edges each way.

` + targetHelp,
		Example: `  faultline trace 'POST /orders'
  faultline trace products
  faultline trace line_total --direction up --kind calls --depth 4
  faultline trace line_total --direction side`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("trace takes one TARGET.\n" + targetHelp)
			}
			return nil
		},
	}
	var request ops.TraceRequest
	flags := cmd.Flags()
	flags.StringVar(&request.Direction, "direction", "", "the `way` to go: up, down, both, side (what its callers also call), routes or tables")
	flags.StringSliceVar(&request.Kinds, "kind", nil, fmt.Sprint("follow only these `kinds` of edge, of ", explore.Kinds))
	flags.IntVar(&request.Depth, "depth", 0, "go at most `n` edges away (default 2; to routes or tables, 50)")
	flags.IntVar(&request.Limit, "limit", 0, "show at most `n` edges (default 200)")
	reporting(cmd, func(s *ops.Service, args []string) (*ops.TraceResult, error) {
		request.Target = args[0]
		return ask(cmd, s, session.Trace, request)
	}, showTrace)
	return drawing(cmd, func(args []string) ops.PictureRequest {
		request.Target = args[0]
		return ops.PictureRequest{Trace: &request}
	})
}

func showTrace(p *printer, r *ops.TraceResult) {
	p.line(cell{bold, shortName(r.Target)}, cell{plain, "  "}, p.place(r.Nodes[0].File, r.Nodes[0].Line))
	p.branches("Used by", r.Above())
	if r.Direction == "side" {
		p.branches("Which also use", r.Below())
	} else {
		p.branches("Uses", r.Below())
	}
	if len(r.Edges) == 0 && !r.Further {
		p.linef(plain, "There are no such edges.")
	} else if r.Full || r.Further || len(r.Gaps()) > 0 {
		p.line()
	}
	if r.Full {
		p.linef(yellow, "Cut at %d edges; --limit gives more.", len(r.Edges))
	} else if r.Further {
		p.linef(dim, "There is more further out; --depth gives it.")
	}
	p.doubts(r.Unknown)
	p.skipped(r.Skipped)
}

func (p *printer) branches(title string, all []ops.Branch) {
	var rows [][]cell
	for _, b := range all {
		name := strings.Repeat("  ", b.Level) + shortName(b.Node)
		if b.Again {
			name += " …"
		}
		rows = append(rows, []cell{{plain, name}, {cyan, b.Kind}, p.place(b.File, b.Line)})
	}
	p.section(title, rows)
}

func (p *printer) doubts(u ops.Unknown) {
	if gaps := u.Gaps(); len(gaps) > 0 {
		p.linef(yellow, "Not followed: %s.", strings.Join(gaps, " and "))
	}
}

func pathCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "path FROM TO",
		Short:   "Show a shortest chain by which one thing uses another",
		Long:    "Show a shortest chain by which one thing uses another. Each is a TARGET, or the name of a table.\n\n" + targetHelp,
		Example: "  faultline path 'POST /orders' Product.price_cents\n  faultline path app/api.py app/mail.py",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("path takes FROM and TO. Put a route in quotes.\n" + targetHelp)
			}
			return nil
		},
	}
	return reporting(cmd, func(s *ops.Service, args []string) (*ops.PathResult, error) {
		return ask(cmd, s, session.Path, ops.PathRequest{Subject: ops.Subject{Target: args[0]}, To: args[1]})
	}, showPath)
}

func showPath(p *printer, r *ops.PathResult) {
	var rows [][]cell
	for _, step := range r.Steps {
		rows = append(rows, []cell{{plain, shortName(step.From)}, {cyan, step.Kind}, {bold, shortName(step.To)}, p.place(step.File, step.Line)})
	}
	switch p.table("", rows); {
	case r.Reverse:
		p.linef(plain, "None. There is one the other way.")
	case len(r.Path) == 0:
		p.linef(plain, "None.")
	case len(rows) == 0:
		p.linef(plain, "Both are %s.", r.Path[0])
	}
	if len(r.Path) == 0 {
		p.doubts(r.Unknown)
		p.skipped(r.Skipped)
	}
}
