// Command history checks each of a repository's last commits against its parent, and prints a
// Markdown table. Those commits were merged, so an Error is false unless verdicts.toml says otherwise.
//
//	go run ./bench/history [-commits N] [-skip N] [-v] CHECKOUT...
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

func main() {
	var r span
	flag.IntVar(&r.commits, "commits", 200, "replay this many commits")
	flag.IntVar(&r.skip, "skip", 0, "leave out this many of the latest")
	verbose := flag.Bool("v", false, "also list each finding")
	flag.Parse()
	if flag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: history [-commits N] [-skip N] [-v] CHECKOUT...")
		os.Exit(2)
	}
	if err := run(context.Background(), os.Stdout, flag.Args(), r, *verbose); err != nil {
		fmt.Fprintln(os.Stderr, "history:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, checkouts []string, r span, verbose bool) (err error) {
	verdicts, err := loadVerdicts()
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "faultline-history-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	if err := os.Setenv("FAULTLINE_CACHE_DIR", filepath.Join(scratch, "cache")); err != nil {
		return err
	}
	var histories []history
	for _, checkout := range checkouts {
		h, err := replay(ctx, checkout, filepath.Join(scratch, "clones", filepath.Base(checkout)), r)
		if err != nil {
			return fmt.Errorf("%s: %w", checkout, err)
		}
		histories = append(histories, h)
	}
	_, err = io.WriteString(out, report(histories, verdicts, verbose))
	return err
}
