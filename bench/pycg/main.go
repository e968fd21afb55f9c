// Command pycg scores Faultline's Python call edges against the answers of the
// PyCG micro-benchmark, and prints a Markdown table.
//
//	go run ./bench/pycg [-v] CHECKOUT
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
	verbose := flag.Bool("v", false, "also list each edge that is false, missed or out of scope")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: pycg [-v] CHECKOUT")
		os.Exit(2)
	}
	if err := run(context.Background(), os.Stdout, flag.Arg(0), *verbose); err != nil {
		fmt.Fprintln(os.Stderr, "pycg:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, checkout string, verbose bool) (err error) {
	cache, err := os.MkdirTemp("", "faultline-pycg-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(cache)) }()
	if err := os.Setenv("FAULTLINE_CACHE_DIR", cache); err != nil {
		return err
	}

	snippets, err := readSnippets(ctx, filepath.Join(checkout, "micro-benchmark", "snippets"))
	if err != nil {
		return err
	}
	report := table(snippets)
	if verbose {
		report += "\n" + differences(snippets)
	}
	_, err = io.WriteString(out, report)
	return err
}
