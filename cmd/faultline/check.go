package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/words"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Show what the pending change breaks",
		Long: `Show what the pending change breaks. That is all that differs from the merge base of
HEAD with --base, committed or not. It exits with 1 if a site is proven to fail, or if a
file has a new syntax error.`,
		Example: "  faultline check\n  faultline check --base HEAD\n  faultline check --base origin/release --json",
		Args:    cobra.NoArgs,
	}
	var request ops.CheckRequest
	cmd.Flags().StringVar(&request.Base, "base", "", "compare with this `ref` (default: as configured, else the remote's default branch, else HEAD)")
	return reporting(cmd, func(ctx context.Context, s *ops.Service, _ []string) (*ops.CheckResult, error) {
		result, err := s.Check(ctx, request)
		return result, explainNoBaseline(err, s)
	}, showCheck)
}

func explainNoBaseline(err error, s *ops.Service) error {
	if errors.Is(err, index.ErrNoBaseline) {
		return fmt.Errorf("there is no baseline to compare with: %s is not in a git repository", s.Workspace.Root())
	}
	return err
}

func showCheck(p *printer, r *ops.CheckResult) {
	byCause := map[string][][]cell{}
	scores := map[impact.Score]int{}
	for _, f := range r.Findings {
		byCause[f.Cause] = append(byCause[f.Cause], p.finding(f))
		scores[f.Score]++
	}

	p.linef(dim, "%s since %s", words.Count(len(r.Changes), "change"), r.Base)
	var rerouted [][]cell
	for _, c := range r.Changes {
		if c.Kind == impact.Rerouted && c.Now != "" {
			rerouted = append(rerouted, []cell{{bold, c.ID}, {plain, "is now " + c.Now}})
		} else if c.Kind == impact.Rerouted {
			rerouted = append(rerouted, []cell{{bold, c.ID}, {plain, "was removed"}})
		}
		if rows := byCause[c.ID]; rows != nil {
			p.line()
			p.line(cell{bold, shortName(c.ID)}, cell{plain, ": " + describeChange(c.Kind) + "  "}, p.place(c.File, c.Line))
			p.table("  ", rows)
			delete(byCause, c.ID)
		}
	}
	p.section(words.Count(len(rerouted), "route")+" gone for clients", rerouted)
	routes := map[impact.Score][][]cell{}
	for _, route := range r.Routes {
		routes[route.Score] = append(routes[route.Score], []cell{{cyan, route.Method}, {plain, route.Path}})
	}
	if rows := routes[impact.Hard]; rows != nil {
		p.heading("%s broken", words.Count(len(rows), "route"))
		p.table("  ", rows)
	}
	if rows := routes[impact.Medium]; rows != nil {
		p.heading("%s at risk", words.Count(len(rows), "route"))
		p.table("  ", rows)
	}
	if len(r.Unparsed) > 0 {
		p.heading("%s with a new syntax error, checked as last seen whole", words.Count(len(r.Unparsed), "file"))
		for _, file := range r.Unparsed {
			p.linef(plain, "  %s", p.path(file))
		}
	}
	p.skipped(r.Skipped)

	p.line()
	switch {
	case len(r.Findings) > 0:
		p.linef(bold, "%s, %s.", words.Count(scores[impact.Hard], "error"), words.Count(scores[impact.Medium], "warning"))
	case len(r.Unparsed) > 0:
		p.linef(yellow, "The change cannot be checked in full until it parses.")
	case len(rerouted) > 0:
		p.linef(yellow, "Nothing in this workspace is broken, but its clients may be.")
	default:
		p.linef(green, "Nothing is broken.")
	}
	if soft := len(routes[impact.Soft]); soft > 0 {
		p.linef(plain, "Changed code also runs in %s.", words.Count(soft, "route"))
	}
	if r.Unresolved > 0 {
		p.linef(yellow, "Not checked: %s with the name of something that changed.", words.Count(r.Unresolved, "unresolved call"))
	}
}

func (p *printer) finding(f ops.Finding) []cell {
	severity := cell{red, "error"}
	if f.Score < impact.Hard {
		severity = cell{yellow, "warning"}
	}
	return []cell{{plain, p.place(f.File, f.Line).text}, severity, {plain, f.Message}}
}

func describeChange(kind impact.ChangeKind) string {
	switch kind {
	case impact.Added, impact.Removed, impact.Renamed, impact.Moved, impact.Redeclared:
		return string(kind)
	}
	return string(kind) + " changed"
}
