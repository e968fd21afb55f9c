package main

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/faultline/faultline/internal/lsptest"
)

const (
	codegraphIndex = ".codegraph"
	// Each of these starts a process, and takes seconds.
	codegraphRounds = 5
)

// codegraphEdits times "codegraph sync" after the edit is saved, as it sees no buffers.
func (b *bench) codegraphEdits(ctx context.Context, w *workspace) (err error) {
	if !b.compares(w, codegraph) {
		return nil
	}
	if _, err := os.Stat(w.path(codegraphIndex)); err != nil {
		if _, err := b.index(ctx, w, codegraph); err != nil {
			return err
		}
	}
	path := w.path(w.Edit.File)
	original, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, writeAged(path, original)) }()
	text := string(original)
	at, err := w.Edit.offset(text)
	if err != nil {
		return err
	}

	var times []time.Duration
	for round := range min(b.rounds, codegraphRounds) {
		if err := os.WriteFile(path, []byte(text[:at]+w.Edit.typed(round)+text[at:]), 0o644); err != nil {
			return err
		}
		used, err := run(b.command(ctx, codegraph, w, "sync"))
		if err != nil {
			return err
		}
		times = append(times, used.wall)
	}
	w.figures.addKeystrokes(codegraph, times)
	return nil
}

// tyEdits times "ty server", which reports on closed files only when it is asked.
func (b *bench) tyEdits(ctx context.Context, w *workspace) error {
	if !b.compares(w, ty) {
		return nil
	}
	hello := lsptest.Object{
		"initializationOptions": lsptest.Object{"diagnosticMode": "workspace"},
		"capabilities":          lsptest.Object{"textDocument": lsptest.Object{"diagnostic": lsptest.Object{}}},
	}
	return b.serve(ctx, w, ty, "server", hello, func(s session) error {
		reports := pulled{}
		pull := func() error { return reports.update(ctx, s.Client) }
		if err := errors.Join(s.Open(ctx, w.Edit.File), pull()); err != nil {
			return err
		}
		standing := reports.problems()

		var times []time.Duration
		for round := range b.rounds + 1 {
			elapsed, err := s.typeEdit(ctx, w.Edit, round, pull)
			if err != nil {
				return err
			}
			if found := len(newPlaces(standing, reports.problems())); found != w.Edit.Breaks {
				b.note("The edit breaks %d lines of %s, and ty found %d.", w.Edit.Breaks, w.Name, found)
			}
			if err := pull(); err != nil {
				return err
			}
			times = append(times, elapsed)
		}
		w.figures.addKeystrokes(ty, times[1:]) // Faultline's first round is not timed either.
		return nil
	})
}

// pulled holds the last report on each URI.
type pulled map[string]pulledReport

type pulledReport struct {
	URI, Kind, ResultID string
	Items               []lsptest.Diagnostic
}

// update asks for the reports that differ from those it has, as an editor does.
func (p pulled) update(ctx context.Context, client *lsptest.Client) error {
	known := []lsptest.Object{}
	for uri, report := range p {
		if report.ResultID != "" {
			known = append(known, lsptest.Object{"uri": uri, "value": report.ResultID})
		}
	}
	var reply struct{ Items []pulledReport }
	err := client.Call(ctx, "workspace/diagnostic", lsptest.Object{"previousResultIds": known}, &reply)
	for _, report := range reply.Items {
		if report.Kind == "full" {
			p[report.URI] = report
		}
	}
	return err
}

type problem struct {
	lsptest.Place
	code string
}

func (p pulled) problems() map[problem]int {
	counts := map[problem]int{}
	for uri, report := range p {
		for _, item := range report.Items {
			if item.Severity == lsptest.Error {
				counts[problem{lsptest.Place{File: uri, Line: item.Range.Start.Line + 1}, item.Code}]++
			}
		}
	}
	return counts
}

func newPlaces(before, after map[problem]int) []lsptest.Place {
	var places []lsptest.Place
	for p, count := range after {
		if count > before[p] {
			places = append(places, p.Place)
		}
	}
	return lsptest.SortedPlaces(places)
}
