// Command traced requests every route of the examples and of microblog under a tracer, compares
// the functions that ran with the routes in their impact, and prints a Markdown table.
// "make traced" installs what the applications need, and runs it from the repository's root.
//
//	go run ./bench/traced [-v] [-only NAME] MICROBLOG_CHECKOUT
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/faultline/faultline/index"
)

func main() {
	verbose := flag.Bool("v", false, "also list the pairs that were missed, needless or left out")
	only := flag.String("only", "", "run this application alone")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: traced [-v] [-only NAME] MICROBLOG_CHECKOUT")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Stdout, flag.Arg(0), *only, *verbose)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "traced:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, microblog, only string, verbose bool) (err error) {
	repository, err := realPath(".")
	if err != nil {
		return err
	}
	if microblog, err = realPath(microblog); err != nil {
		return err
	}
	chosen := slices.DeleteFunc(applications(repository, microblog), func(a application) bool { return only != "" && a.name != only })
	if len(chosen) == 0 {
		return fmt.Errorf("no application is called %s", only)
	}
	var results []result
	for _, a := range chosen {
		r, err := measure(ctx, a)
		if err != nil {
			return fmt.Errorf("%s: %w", a.name, err)
		}
		results = append(results, r)
	}
	report := table(results)
	if verbose {
		report += "\n" + differences(results)
	}
	_, err = io.WriteString(out, report)
	return err
}

// realPath spells a path as the stacks do.
func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func measure(ctx context.Context, a application) (_ result, err error) {
	scratch, err := os.MkdirTemp("", "faultline-traced-")
	if err != nil {
		return result{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	trace := filepath.Join(scratch, "trace.jsonl")
	if err := errors.Join(os.WriteFile(trace, nil, 0o600), os.Setenv("TRACE_FILE", trace), os.Setenv("FAULTLINE_CACHE_DIR", filepath.Join(scratch, "cache"))); err != nil {
		return result{}, err
	}
	files, err := filesOf(ctx, a.root)
	if err != nil {
		return result{}, err
	}
	workspace, err := index.Open(a.root, index.Options{})
	if err != nil {
		return result{}, err
	}
	defer func() { err = errors.Join(err, workspace.Close()) }()
	p, err := predict(ctx, workspace)
	if err != nil {
		return result{}, err
	}

	start, err := a.prepare(ctx, scratch)
	if err != nil {
		return result{}, err
	}
	r := &recorder{layout: layout{files, a.extension, a.framework}, product: p, trace: trace, ran: map[pair]entrance{}, served: map[string]bool{}}
	if err := a.request(ctx, r, start, scratch); err != nil {
		return result{}, err
	}
	for _, route := range p.snapshot.Graph().Routes() {
		if !r.served[route.String()] {
			return result{}, fmt.Errorf("no request of %s succeeded", route)
		}
	}
	return result{a.name, len(r.served), r.requests, r.ran, p.predicted}, nil
}

func filesOf(ctx context.Context, root string) (map[string]bool, error) {
	listing, err := exec.CommandContext(ctx, "git", "-C", root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").Output()
	if err != nil {
		return nil, fmt.Errorf("listing the files of %s with git: %w", root, err)
	}
	files := map[string]bool{}
	for name := range strings.SplitSeq(string(listing), "\x00") {
		files[filepath.Join(root, name)] = true
	}
	return files, nil
}
