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
	scratch  string
	programs map[tool]string // without the peers that are not measured
	versions []string
	notes    []string
}

// A step takes some of the figures of one workspace.
type step struct {
	name    string // in -steps
	what    string
	measure func(*bench, context.Context, *workspace) error
}

// ty comes last, after every corpus has had the rest: its replies make this
// process large, which would spoil later figures of memory.
var steps = []step{
	{"index", "cold index", (*bench).coldIndex},
	{"impact", "impact", (*bench).impact},
	{"editor", "Faultline's server", (*bench).editor},
	{"editor", "codegraph sync", (*bench).codegraphEdits},
	{"editor", "ty's server", (*bench).tyEdits},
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
	checkouts := cmp.Or(os.Getenv("CORPORA"), filepath.Join(home, "corpora"))
	if b.scratch, err = os.MkdirTemp("", "faultline-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)

	var workspaces []*workspace
	for _, c := range corpora {
		w, err := newWorkspace(ctx, c, checkouts, b.scratch)
		if err != nil {
			return err
		}
		workspaces = append(workspaces, w)
	}
	if err := b.findPrograms(ctx); err != nil {
		return err
	}
	err = b.takeSteps(ctx, workspaces)
	b.report(os.Stdout, workspaces)
	return err
}

// takeSteps goes on after a failure, so that one fault does not cost a long run.
func (b *bench) takeSteps(ctx context.Context, workspaces []*workspace) error {
	var failures []error
	for _, s := range steps {
		if !listed(b.steps, s.name) {
			continue
		}
		for _, w := range workspaces {
			log.Printf("%s: %s", w.Name, s.what)
			limited, cancel := context.WithTimeout(ctx, 15*time.Minute)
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
