package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

func sliceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "slice [TARGET]...",
		Short: "Print the few lines needed to understand or fix something",
		Long: `Print the few lines needed to understand or fix something, as a block of Markdown.
A path:line that has a finding gives what is needed to fix it. Lines such as path:10-24,40
give those, with what they use and feed. With no TARGET, the subject is the pending change.

` + targetHelp,
		Example: `  faultline slice
  faultline slice app/orders.py:42
  faultline slice 'POST /orders' --budget 4000
  faultline slice app/models.py --mode skeleton
  faultline slice place preview --direction down --depth 3
  faultline slice app/orders.py:10-24,40 --mode custom`,
	}
	var request ops.SliceRequest
	cmd.Flags().StringVar(&request.Mode, "mode", "", "the `mode`: auto (the default) follows the data, full keeps whole functions, skeleton signatures and documentation, custom just the given lines")
	cmd.Flags().StringVar(&request.Direction, "direction", "", "the `way` to go: both (the default), up to users, down to what is used, or none")
	cmd.Flags().IntVar(&request.Depth, "depth", 0, "go at most this many `edges` from the subject (default 2)")
	cmd.Flags().IntVar(&request.Budget, "budget", 0, "print at most this many `tokens` (default: 400 for a finding, else 2000)")
	cmd.Flags().StringVar(&request.Base, "base", "", "compare with this `ref` (default: as for check)")
	return reporting(cmd, func(s *ops.Service, args []string) (*ops.SliceResult, error) {
		request.Targets = args
		return ask(cmd, s, session.Slice, request)
	}, func(p *printer, r *ops.SliceResult) {
		if !isTerminal(cmd.OutOrStdout()) {
			fmt.Fprint(p.out, r.Text) // exactly, for an agent to quote in an edit
			return
		}
		showSlice(p, r)
	})
}

// showSlice writes a slice for a terminal, with all but the code dimmed.
func showSlice(p *printer, r *ops.SliceResult) {
	for line := range strings.Lines(r.Text) {
		line = strings.TrimSuffix(line, "\n")
		switch number, code, isCode := strings.Cut(line, "\t"); {
		case isCode:
			p.line(cell{dim, fmt.Sprintf("%5s  ", number)}, cell{plain, strings.ReplaceAll(code, "\t", "    ")})
		case strings.HasPrefix(line, "[") || strings.HasPrefix(line, "```"):
			p.line(cell{dim, line})
		default:
			p.line(cell{bold, line})
		}
	}
	if len(r.Files) > 0 {
		p.linef(dim, "%s, out of %d in %s.", words.Count(r.Tokens, "token"), r.WholeTokens, words.Count(len(r.Files), "file"))
	}
}
