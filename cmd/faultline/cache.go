package main

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

func cacheCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cache",
		Short: "Empty the cache",
		Long:  "The cache is in the user's cache folder, or in FAULTLINE_CACHE_DIR. 'faultline doctor' shows its place and size.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(clearCommand())
	return cmd
}

func clearCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "clear",
		Short: "Remove the caches of all workspaces, or of one",
		Long: `Remove the caches of all workspaces, or with --root of that one. Editors and agents may go on working
meanwhile. Other files in the cache folder are left alone.`,
		Example: "  faultline cache clear\n  faultline cache clear --root .",
		Args:    cobra.NoArgs,
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		root, _ := cmd.Flags().GetString("root")
		if cmd.Flags().Changed("root") {
			if root, err = filepath.Abs(root); err != nil {
				return err
			}
		}
		session.SweepBoards(cmd.Context())
		r, err := ops.ClearCache(cmd.Context(), root)
		if r == nil {
			return err
		} else if *asJSON {
			return errors.Join(err, newEncoder(cmd.OutOrStdout()).Encode(r))
		}
		p := newPrinter(cmd.OutOrStdout(), "")
		switch {
		case r.Roots > 0:
			p.linef(plain, "Freed %s in %s: the cache of %s.", size(r.Bytes), r.Dir, words.Count(r.Roots, "workspace"))
		case root != "":
			p.linef(plain, "There is no cache of %s in %s.", root, r.Dir)
		default:
			p.linef(plain, "There is no cache in %s.", r.Dir)
		}
		return errors.Join(err, p.flush())
	}
	return cmd
}

func size(bytes int64) string { return humanize.Bytes(uint64(bytes)) }

// sweepPatience bounds the wait for a sweep, which may be asking a network drive that does not answer.
const sweepPatience = 2 * time.Second

// sweep clears away, beside a command's own work, what deleted work trees and dead servers left in the cache folder.
func sweep(ctx context.Context) (wait func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		session.SweepBoards(ctx)
		index.SweepCache(ctx)
	}()
	return func() {
		select {
		case <-done:
		case <-time.After(sweepPatience):
		}
	}
}
