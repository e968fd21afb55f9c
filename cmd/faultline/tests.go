package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

func testsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tests [TARGET]",
		Short: "Show the tests that reach the pending change, or something else",
		Long: `Show the tests that reach the pending change or a target, and the affected routes that none reaches.

With --runner it prints only that runner's arguments, quoted for xargs or a shell, for the tests
below the current folder. It prints nothing if there are none, and a runner without arguments
runs every test: "xargs -r" then does not start it.

` + targetHelp,
		Example: `  faultline tests
  faultline tests Product.price_cents
  faultline tests --runner pytest | xargs -r pytest
  faultline tests --runner go --base origin/main | xargs -r go test`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 || len(args) == 1 && strings.TrimSpace(args[0]) == "" {
				return errors.New("tests takes one TARGET, or none.\n" + targetHelp)
			}
			return nil
		},
	}
	var request ops.TestsRequest
	cmd.Flags().StringVar(&request.Base, "base", "", "compare with this `ref` (default: as configured, else the remote's default branch, else HEAD)")
	name := cmd.Flags().String("runner", "", "print only the arguments for this `runner`: pytest, jest, vitest or go")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		runner := ops.Runner(strings.ToLower(*name))
		switch {
		case cmd.Flags().Changed("runner") && !slices.Contains(ops.Runners, runner):
			return fmt.Errorf("--runner %q: it takes pytest, jest, vitest or go", *name)
		case runner != "" && *asJSON:
			return errors.New("--json and --runner ask for different things: give one. The JSON has the arguments of every runner")
		case len(args) > 0 && request.Base != "":
			return errors.New("--base is for the pending change, and a TARGET takes its place: give one")
		case len(args) > 0:
			request.Target = args[0]
		}
		return withService(cmd, func(s *ops.Service) error {
			result, err := vettedTests(cmd, s, request)
			if err != nil {
				return err
			}
			p := newPrinter(cmd.OutOrStdout(), s.Workspace.Root())
			switch {
			case *asJSON:
				return newEncoder(cmd.OutOrStdout()).Encode(result)
			case runner != "":
				return writeArguments(p, cmd.ErrOrStderr(), result, runner)
			}
			showTests(p, result)
			return p.flush()
		})
	}
	return cmd
}

func vettedTests(cmd *cobra.Command, s *ops.Service, request ops.TestsRequest) (*ops.TestsResult, error) {
	if !request.Given() {
		if err := vet(cmd, s, request.Base); err != nil {
			return nil, err
		}
	}
	return ask(cmd, s, session.Tests, request)
}

// writeArguments leaves standard output to the arguments, and says all else on log.
func writeArguments(p *printer, log io.Writer, r *ops.TestsResult, runner ops.Runner) error {
	tests := slices.DeleteFunc(slices.Clone(r.Tests), func(t ops.Test) bool { return !runner.Runs(t) })
	notes := testDoubts(r)
	// Each project of a workspace has its own runner, which is started in its folder.
	if here, err := filepath.Rel(p.root, p.here); err == nil && filepath.IsLocal(here) && here != "." {
		all := len(tests)
		if tests = slices.DeleteFunc(tests, func(t ops.Test) bool { return !strings.HasPrefix(t.File, filepath.ToSlash(here)+"/") }); len(tests) < all {
			notes = append(notes, words.Count(all-len(tests), "test")+" outside this folder")
		}
	}
	if len(notes) > 0 {
		fmt.Fprintf(log, "faultline: left out: %s\n", strings.Join(notes, "; "))
	}
	if len(r.Untested) > 0 {
		fmt.Fprintf(log, "faultline: no test reaches %s, which \"faultline tests\" lists\n", words.Count(len(r.Untested), "affected route"))
	}
	arguments := runner.Arguments(tests, func(file string) string { return filepath.ToSlash(p.path(file)) })
	if len(arguments) == 0 {
		fmt.Fprintf(log, "faultline: there is no test for %s to run\n", runner)
		return nil
	}
	for i, argument := range arguments {
		arguments[i] = shellWord(argument)
	}
	fmt.Fprintln(p.out, strings.Join(arguments, " "))
	return p.flush()
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:+,-]+$`)

// shellWord quotes in the one way that both a shell and xargs read.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func showTests(p *printer, r *ops.TestsResult) {
	subject := "the changes since " + r.Base
	if r.Target != "" {
		subject = shortName(r.Target)
	}
	switch len(r.Tests) {
	case 0:
		p.linef(bold, "No test is seen to reach %s.", subject)
	case 1:
		p.linef(bold, "1 test reaches %s", subject)
	default:
		p.linef(bold, "%d tests reach %s", len(r.Tests), subject)
	}
	tests := make([]ops.Reached, len(r.Tests))
	for i, test := range r.Tests {
		tests[i] = test.Reached
	}
	p.table("  ", p.reached(tests))
	p.untested(r.Gaps, len(r.Untested))
	if doubts := testDoubts(r); len(doubts) > 0 {
		p.line()
		p.linef(yellow, "Not followed: %s.", strings.Join(doubts, "; "))
	}
	p.skipped(r.Skipped)
}

func (p *printer) untested(gaps ops.Gaps, limit int) {
	var rows [][]cell
	for _, route := range gaps.Untested[:min(limit, len(gaps.Untested))] {
		rows = append(rows, []cell{{cyan, route.Method}, {plain, route.Path}, p.place(route.Handler.File, route.Handler.Line)})
	}
	p.section(gaps.Title(), rows)
	if more := len(gaps.Untested) - len(rows); more > 0 {
		p.linef(dim, "  and %d more, which \"faultline tests\" lists", more)
	}
}

// testDoubts words the ways by which a test that is not listed may reach the subject.
func testDoubts(r *ops.TestsResult) (doubts []string) {
	if unknown := r.UnknownRequests; len(unknown) > 0 {
		doubts = append(doubts, fmt.Sprintf("%s that could not be matched to a route, as at %s:%d", words.Count(len(unknown), "request"), unknown[0].File, unknown[0].Line))
	}
	if r.Unresolved > 0 {
		doubts = append(doubts, words.Count(r.Unresolved, "unresolved call")+" of the same name")
	}
	if len(r.Unparsed) > 0 {
		doubts = append(doubts, words.Count(len(r.Unparsed), "file")+" with a new syntax error")
	}
	return doubts
}
