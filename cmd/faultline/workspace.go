package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
)

// withService runs work on the workspace that a command names.
func withService(cmd *cobra.Command, work func(*ops.Service) error) (err error) {
	root, err := rootOf(cmd)
	if err != nil {
		return err
	}
	defer sweep(cmd.Context())()
	// The base also decides which syntax errors are new. Most commands have neither flag.
	base, _ := cmd.Flags().GetString("base")
	staged, _ := cmd.Flags().GetBool("staged")
	workspace, err := index.Open(root, index.Options{Base: base, Staged: staged, Progress: progress(cmd.ErrOrStderr())})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, workspace.Close()) }()
	// An answer about other files than were meant would be worse than none.
	if mistake := workspace.ConfigError(); mistake != nil {
		return mistake
	}
	return work(&ops.Service{Workspace: workspace})
}

func rootOf(cmd *cobra.Command) (string, error) {
	if root, _ := cmd.Flags().GetString("root"); root != "" {
		return root, nil
	}
	return index.FindRoot(".")
}

// isDetached reports whether a command must leave editors out of it.
func isDetached(cmd *cobra.Command) bool {
	staged, _ := cmd.Flags().GetBool("staged")
	refused, _ := cmd.Flags().GetBool("no-attach")
	return staged || refused
}

// ask runs an operation in the server of an editor that has the workspace open, or else in s.
func ask[Request, Result any](cmd *cobra.Command, s *ops.Service, op session.Operation[Request, Result], request Request) (*Result, error) {
	result, origin, err := session.Ask(cmd.Context(), &session.Session{Service: s, Version: currentVersion(), Detached: isDetached(cmd)}, op, request)
	if err == nil && !isDetached(cmd) || origin.Editor != "" {
		p := newPrinter(cmd.ErrOrStderr(), "")
		p.linef(dim, "faultline: %s", origin)
		err = errors.Join(err, p.flush())
	}
	return result, explainNoBaseline(err, s)
}

func explainNoBaseline(err error, s *ops.Service) error {
	if errors.Is(err, index.ErrNoBaseline) {
		return fmt.Errorf("there is no baseline to compare with: %s is not in a git repository", s.Workspace.Root())
	}
	return err
}

// progress returns nil unless w is a terminal. A quick run draws nothing.
func progress(w io.Writer) func(done, total int) {
	if !isTerminal(w) {
		return nil
	}
	var bar *progressbar.ProgressBar
	began := time.Now()
	return func(done, total int) {
		if bar == nil && time.Since(began) > 200*time.Millisecond {
			bar = progressbar.NewOptions(total,
				progressbar.OptionSetWriter(w), progressbar.OptionSetDescription("Indexing"), progressbar.OptionShowCount(),
				progressbar.OptionSetPredictTime(false), progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		if bar != nil {
			_ = bar.Set(done) // a bar that cannot be drawn is no reason to stop
		}
	}
}

func jsonFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print JSON, for programs")
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// reporting makes cmd run an operation and print its result, as JSON or for people.
func reporting[Result any](
	cmd *cobra.Command,
	operation func(s *ops.Service, args []string) (Result, error),
	show func(*printer, Result),
) *cobra.Command {
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return withService(cmd, func(s *ops.Service) error {
			result, err := operation(s, args)
			if err != nil {
				return err
			}
			if *asJSON {
				err = newEncoder(cmd.OutOrStdout()).Encode(result)
			} else {
				p := newPrinter(cmd.OutOrStdout(), s.Workspace.Root())
				show(p, result)
				err = p.flush()
			}
			if verdict, judges := any(result).(interface{ Clean() bool }); err == nil && judges && !verdict.Clean() {
				return errFound
			}
			return err
		})
	}
	return cmd
}
