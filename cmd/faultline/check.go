package main

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/gate"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Show what the pending change breaks",
		Long: `Show what the pending change breaks. That is all that differs from the merge base of
HEAD with --base, committed or not. It exits with 1 if a site is proven to fail, or if a
file has a new syntax error; --fail-on adds to that.

A comment on a finding's line, or alone on the line above, silences it:

  # faultline: ignore[missing-await] the reason, which is required`,
		Example: `  faultline check
  faultline check --staged
  faultline check --base origin/main --fail-on warning,route --format github`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	base := flags.String("base", "", "compare with this `ref` (default: as configured, else the remote's default branch, else HEAD)")
	flags.Bool("staged", false, "check what is in git's index, against HEAD unless --base is given")
	failOn := flags.StringSlice("fail-on", []string{"error"}, "`what` exits with 1: error; warning or route, as well as errors; or never")
	format := flags.String("format", "text", "print in this `format`: text, json, sarif, github or markdown")
	asJSON := jsonFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		policy, err := gate.ParsePolicy(*failOn)
		if err != nil {
			return fmt.Errorf("--fail-on %q: %w", strings.Join(*failOn, ","), err)
		}
		name := strings.ToLower(*format)
		if *asJSON && flags.Changed("format") && name != "json" {
			return fmt.Errorf("--json and --format %s ask for different things: give one", name)
		} else if *asJSON {
			name = "json"
		}
		write, known := checkFormats[name]
		if !known {
			return fmt.Errorf("--format %q: it takes text, json, sarif, github or markdown", *format)
		}
		return withService(cmd, func(s *ops.Service) error {
			result, err := vettedCheck(cmd, s, *base)
			if err != nil {
				return err
			}
			root := s.Workspace.Root()
			err = write(cmd.OutOrStdout(), gate.Check{CheckResult: result, Policy: policy, Root: root, Folder: folderInRepository(root), Version: currentVersion()})
			if err == nil && policy.Fails(result) {
				return errFound
			}
			return err
		})
	}
	return cmd
}

var checkFormats = map[string]func(io.Writer, gate.Check) error{
	"text":     writeCheck,
	"json":     func(w io.Writer, c gate.Check) error { return newEncoder(w).Encode(c.CheckResult) },
	"sarif":    gate.WriteSARIF,
	"github":   gate.WriteGitHub,
	"markdown": gate.WriteMarkdown,
}

func vettedCheck(cmd *cobra.Command, s *ops.Service, base string) (*ops.CheckResult, error) {
	if err := vet(cmd, s, base); err != nil {
		return nil, err
	}
	return ask(cmd, s, session.Check, ops.CheckRequest{Base: base, Tests: true})
}

func vet(cmd *cobra.Command, s *ops.Service, base string) error {
	notes, err := s.Workspace.Vet(cmd.Context(), base)
	for _, note := range notes {
		fmt.Fprintln(cmd.ErrOrStderr(), "faultline:", note)
	}
	return err
}

// folderInRepository returns the path from the top of the work tree to the root.
func folderInRepository(root string) string {
	root, _ = filepath.EvalSymlinks(root) // it has just been read
	top, _ := index.FindRoot(root)
	folder, _ := filepath.Rel(top, root)
	return filepath.ToSlash(folder)
}
