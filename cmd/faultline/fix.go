package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/words"
)

func fixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fix [CHANGE...]",
		Short: "Update the code that uses what was renamed or moved",
		Long: `Update the code that uses what the pending change renamed or moved. It prints a diff, and
writes nothing without --write. Name changes, as they were or are called, to fix only those.`,
		Example: `  faultline fix
  faultline fix --write
  faultline fix Cart.total --write`,
	}
	base := cmd.Flags().String("base", "", "compare with this `ref` (default: as for check)")
	write := cmd.Flags().Bool("write", false, "change the files")
	asJSON := jsonFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return withService(cmd, func(s *ops.Service) error {
			if err := vet(cmd, s, *base); err != nil {
				return err
			}
			result, err := s.Fix(cmd.Context(), ops.FixRequest{Base: *base, Causes: args})
			if err != nil {
				return explainNoBaseline(err, s)
			}
			if *write {
				if err := s.Save(result.Files); err != nil {
					return err
				}
			}
			if *asJSON {
				return newEncoder(cmd.OutOrStdout()).Encode(struct {
					*ops.FixResult
					Diff string `json:"diff"`
				}{result, diffOf(result.Files)})
			}
			if !*write {
				if err := writeDiff(cmd.OutOrStdout(), diffOf(result.Files)); err != nil {
					return err
				}
			}
			p := newPrinter(cmd.ErrOrStderr(), s.Workspace.Root())
			p.fixed(result, *write)
			return p.flush()
		})
	}
	return cmd
}

func diffOf(files []ops.FixedFile) string {
	var diff strings.Builder
	for _, f := range files {
		diff.WriteString(udiff.Unified("a/"+f.File, "b/"+f.File, string(f.Old), string(f.Fixed)))
	}
	return diff.String()
}

var diffStyles = map[byte]style{'+': green, '-': red, '@': cyan}

// writeDiff gives a terminal something to read, and anything else the exact bytes for "git apply".
func writeDiff(w io.Writer, diff string) error {
	if !isTerminal(w) {
		_, err := io.WriteString(w, diff)
		return err
	}
	p := newPrinter(w, "")
	for line := range strings.Lines(diff) {
		p.line(cell{diffStyles[line[0]], strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")})
	}
	return p.flush()
}

func (p *printer) fixed(r *ops.FixResult, written bool) {
	what := fmt.Sprintf("%s in %s", words.Count(r.Fixed, "finding"), words.Count(len(r.Files), "file"))
	switch {
	case r.Fixed == 0:
		p.linef(plain, "There is nothing that can be fixed with certainty.")
	case written:
		p.linef(green, "Fixed %s.", what)
	default:
		p.linef(plain, "This fixes %s. Add --write to make it so.", what)
	}
	var rows [][]cell
	for _, f := range r.Left {
		rows = append(rows, p.finding(f))
	}
	p.section(words.Count(len(rows), "finding")+" left for you", rows)
}
