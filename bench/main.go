// Command bench measures Faultline on real repositories, beside a bare parse
// and its peers, and prints Markdown. README.md describes the method.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"time"
)

type bench struct {
	options
	checkouts, scratch string
	programs           map[tool]string // without the peers that are not measured
	versions           []string
	notes              []string
}

// A step takes some of the figures of one workspace.
type step struct {
	names   []string // in -steps
	what    string
	measure func(*bench, context.Context, *workspace) error
}

// ty comes last, after every corpus has had the rest: its replies make this
// process large, which would spoil later figures of memory.
var steps = []step{
	{[]string{"index"}, "cold index", (*bench).coldIndex},
	{[]string{"impact"}, "impact", (*bench).impact},
	{[]string{"editor"}, "Faultline's server", (*bench).editor},
	{[]string{"editor"}, "codegraph sync", (*bench).codegraphEdits},
	{[]string{"editor"}, "ty's server", (*bench).tyEdits},
}

// For the same reason, growth comes before the session and its thousands of diagnostics.
var largeSteps = []step{
	{[]string{"index"}, "cold index", (*bench).coldIndex},
	{[]string{"first"}, "first lens", (*bench).firstLens},
	{[]string{"warm"}, "warm starts", (*bench).warmStarts},
	{[]string{"growth"}, "growth", (*bench).growth},
	{[]string{"body", "signature"}, "keystrokes in the small corpus", (*bench).smallKeystrokes},
	{activityNames(), "a session", (*bench).longSession},
}

func stepNames() (names []string) {
	for _, s := range slices.Concat(steps, largeSteps) {
		names = append(names, s.names...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func main() {
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := (&bench{options: parseFlags()}).run(ctx); err != nil {
		log.Fatal("bench: ", err)
	}
}

func (b *bench) run(ctx context.Context) error {
	corpora, err := b.chosenCorpora()
	if err := errors.Join(err, b.validate()); err != nil {
		return err
	}
	home, _ := os.UserHomeDir()
	b.checkouts = cmp.Or(os.Getenv("CORPORA"), filepath.Join(home, "corpora"))
	if b.keep != "" {
		b.scratch, err = filepath.Abs(b.keep)
	} else {
		b.scratch, err = os.MkdirTemp("", "faultline-bench-")
		defer os.RemoveAll(b.scratch)
	}
	if err != nil {
		return err
	}

	var workspaces []*workspace
	for _, c := range corpora {
		w, err := newWorkspace(ctx, c, b.checkouts, b.scratch)
		if err != nil {
			return err
		}
		workspaces = append(workspaces, w)
	}
	if err := b.findPrograms(ctx); err != nil {
		return err
	}
	err = errors.Join(
		b.takeSteps(ctx, steps, slices.DeleteFunc(slices.Clone(workspaces), (*workspace).isLarge)),
		b.takeSteps(ctx, largeSteps, slices.DeleteFunc(slices.Clone(workspaces), func(w *workspace) bool { return !w.isLarge() })),
	)
	b.report(os.Stdout, workspaces)
	for _, w := range workspaces {
		if b.chart != "" && len(w.grown) > 1 {
			err = errors.Join(err, os.WriteFile(b.chart, []byte(drawChart(w)), 0o644))
		}
	}
	return err
}

// takeSteps goes on after a failure, so that one fault does not cost a long run.
func (b *bench) takeSteps(ctx context.Context, steps []step, workspaces []*workspace) error {
	var failures []error
	for _, s := range steps {
		if !b.takes(s.names...) {
			continue
		}
		for _, w := range workspaces {
			log.Printf("%s: %s", w.Name, s.what)
			limited, cancel := context.WithTimeout(ctx, 30*time.Minute)
			err := s.measure(b, limited, w)
			cancel()
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err != nil {
				b.note("**Failed** on %s: %s.", w.Name, s.what)
				failures = append(failures, fmt.Errorf("%s: %s: %w", w.Name, s.what, err))
			}
		}
	}
	return errors.Join(failures...)
}

// note adds a remark to the report, once.
func (b *bench) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(b.notes, note) {
		b.notes = append(b.notes, note)
	}
}
