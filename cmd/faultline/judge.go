package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/faultline/faultline/internal/intent"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

func judgeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "judge",
		Short: "Pass or fail the pending change, for CI or an agent's loop",
		Long: `Pass or fail the pending change. It fails, with the exit status 1, on what is proven: a hard finding, a
syntax error, a new call that does not bind or names nothing, a broken rule, an edit outside --scope, or an
accepted note gone stale. All else is advice. Rules and acceptances are read from the baseline.`,
		Example: "  faultline judge --base origin/main\n  faultline judge --scope 'app/billing/**' --scope 'tests/**'",
		Args:    cobra.NoArgs,
	}
	var request ops.JudgeRequest
	cmd.Flags().StringVar(&request.Base, "base", "", "compare with this `ref` (default: as for check)")
	cmd.Flags().StringArrayVar(&request.Scope, "scope", nil, "a `glob` of the files that may be edited; may be repeated")
	allowed := cmd.Flags().StringSlice("allow", nil, "let these `checks` only advise: finding, syntax, new-call, rule, scope or stale-note")
	return reporting(cmd, func(s *ops.Service, _ []string) (*ops.JudgeResult, error) {
		for _, check := range *allowed {
			request.Allow = append(request.Allow, intent.Check(check))
		}
		if err := vet(cmd, s, request.Base); err != nil {
			return nil, err
		}
		return ask(cmd, s, session.Judge, request)
	}, (*printer).judgement)
}

func (p *printer) judgement(r *ops.JudgeResult) {
	p.linef(dim, "%s since %s", words.Count(r.Changes, "change"), r.Base)
	p.reasons("Proven", red, r.Reasons)
	p.reasons("Advice", yellow, r.Advice)
	if r.Slice != "" {
		p.heading("To mend it")
		showSlice(p, &ops.SliceResult{Text: r.Slice})
	}
	var rows [][]cell
	for _, test := range r.Tests[:min(len(r.Tests), longList)] {
		rows = append(rows, []cell{{plain, shortName(test.ID)}, p.place(test.File, test.Line)})
	}
	if left := len(r.Tests) - len(rows); left > 0 {
		rows = append(rows, []cell{{dim, fmt.Sprintf(`and %d more, which "faultline tests" lists`, left)}})
	}
	p.section(words.Count(len(r.Tests), "test")+" to run", rows)
	p.skipped(r.Skipped)
	if p.line(); r.Clean() {
		p.linef(green, "Pass.")
	} else {
		p.linef(red, "Fail, for %s.", words.Count(len(r.Reasons), "reason"))
	}
	if r.Unresolved > 0 {
		p.linef(yellow, "Not checked: %s of a changed name.", words.Count(r.Unresolved, "unresolved call"))
	}
}

func (p *printer) reasons(title string, colour style, all []intent.Reason) {
	var rows [][]cell
	for _, r := range all {
		rows = append(rows, []cell{{plain, p.place(r.File, r.Line).text}, {colour, string(r.Check)}, {plain, r.Message}})
	}
	p.section(title, rows)
}

func conflictsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "conflicts TASK TASK...",
		Short: "Say which tasks or branches can go in parallel, and which must be in order",
		Long: `Say which tasks can go in parallel, which must be in order, and why. A TASK is the targets that it will
edit, with commas between them. With --branches each is a branch, and each two are merged in memory to find
what only then breaks. It exits with 1 unless all can go in parallel.`,
		Example: "  faultline conflicts line_total 'POST /orders,history' app/images.py\n  faultline conflicts --branches currency discounts",
		Args:    cobra.MinimumNArgs(2),
	}
	branches := cmd.Flags().Bool("branches", false, "take git refs in place of tasks")
	return reporting(cmd, func(s *ops.Service, args []string) (*ops.ConflictsResult, error) {
		return ask(cmd, s, session.Conflicts, ops.ConflictsRequest{Work: args, Branches: *branches})
	}, func(p *printer, r *ops.ConflictsResult) {
		if r.Clean() {
			p.linef(green, "All can go in parallel.")
		}
		for i := 0; i < len(r.Waves) && !r.Clean(); i++ {
			p.linef(plain, "%d. %s", i+1, strings.Join(r.Waves[i], "  |  "))
		}
		for _, pair := range r.Pairs {
			var rows [][]cell
			for _, reason := range pair.Reasons {
				rows = append(rows, []cell{p.place(reason.File, reason.Line), {plain, reason.Message}})
			}
			p.section(pair.First+map[intent.Relation]string{intent.Ordered: " before ", intent.Conflicting: " conflicts with "}[pair.Relation]+pair.Second, rows)
		}
		if r.Unresolved > 0 {
			p.linef(yellow, "Not followed: %s of these names.", words.Count(r.Unresolved, "unresolved call"))
		}
		p.skipped(r.Skipped)
	})
}
