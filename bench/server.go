package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/faultline/faultline/internal/lsptest"
)

// A session is an editor's time with one server on one workspace.
type session struct {
	*lsptest.Client
	*workspace
}

// serve runs a tool's language server for as long as work takes, and records its peak memory.
func (b *bench) serve(ctx context.Context, w *workspace, t tool, subcommand string, hello lsptest.Object, work func(session) error) (err error) {
	var stderr strings.Builder
	cmd := b.command(ctx, t, w.root, subcommand)
	cmd.Stderr = &stderr
	server, err := lsptest.Spawn(cmd, w.root)
	if err != nil {
		return err
	}
	defer func() {
		server.Kill()
		if err != nil {
			err = fmt.Errorf("%w\n%s", err, strings.TrimSpace(stderr.String()))
		}
	}()

	if _, err := server.Initialize(ctx, hello); err != nil {
		return err
	}
	if err := work(session{server.Client, w}); err != nil {
		return err
	}
	if err := server.Shutdown(ctx); err != nil {
		return err
	}
	state, err := server.Wait(ctx)
	if err != nil {
		return err
	}
	w.figures.addMemory(t, serverMemory, state)
	return nil
}

// editor measures Faultline's server, started on an empty cache.
func (b *bench) editor(ctx context.Context, w *workspace) error {
	if err := b.dropCache(); err != nil {
		return err
	}
	return b.serve(ctx, w, faultline, "lsp", nil, func(s session) error {
		if err := s.expectClean(ctx); err != nil {
			return err
		}
		times, err := s.keystrokes(ctx, w.Edit, b.rounds)
		if err != nil {
			return err
		}
		s.figures.addKeystrokes(faultline, times)
		for m, e := range map[measure]*edit{routerP95: w.Router, columnP95: w.Column} {
			if e == nil {
				continue
			}
			if times, err = s.keystrokes(ctx, *e, b.rounds); err != nil {
				return err
			}
			s.figures.addTimes(faultline, m, times...)
		}
		if err := s.requests(ctx, b.sample); err != nil {
			return err
		}
		return s.explore(ctx, b.sample)
	})
}

// check waits until the server has caught up, and returns the places that it holds to be broken.
func (s session) check(ctx context.Context) ([]lsptest.Place, error) {
	var report struct {
		Findings []struct {
			lsptest.Place
			Score float64
		}
	}
	err := s.Command(ctx, "faultline.check", nil, &report)
	var broken []lsptest.Place
	for _, finding := range report.Findings {
		if finding.Score == 1 {
			broken = append(broken, finding.Place)
		}
	}
	return lsptest.SortedPlaces(broken), err
}

// expectClean also makes sure that no error of one round is left to be counted in the next.
func (s session) expectClean(ctx context.Context) error {
	if _, err := s.check(ctx); err != nil {
		return err
	}
	if shown := s.Findings(lsptest.Error); len(shown) > 0 {
		return fmt.Errorf("errors without an edit, at %v", shown)
	}
	return nil
}

// typeEdit types one round's text into the open buffer, times the wait for its effect, and takes it back.
func (s session) typeEdit(ctx context.Context, e edit, round int, wait func() error) (time.Duration, error) {
	at, err := e.offset(s.Text(e.File))
	if err != nil {
		return 0, err
	}
	text := e.typed(round)
	began := time.Now()
	if err := s.Edit(ctx, e.File, at, at, text); err != nil {
		return 0, err
	}
	if err := wait(); err != nil {
		return 0, err
	}
	elapsed := time.Since(began)
	return elapsed, s.Edit(ctx, e.File, at, at+len(text), "")
}

// keystrokes times an edit until the last of its errors, or of its remarks on routes, is published.
func (s session) keystrokes(ctx context.Context, e edit, rounds int) (times []time.Duration, err error) {
	if err := s.Open(ctx, e.File); err != nil {
		return nil, err
	}
	var due []lsptest.Place
	severity, standing := lsptest.Error, len(s.Findings(lsptest.Information))
	learn := func() (err error) {
		switch due, err = s.check(ctx); {
		case err != nil:
			return err
		case len(due) != e.Breaks:
			return fmt.Errorf("the edit of %s breaks %d lines, but Faultline found %d", e.File, e.Breaks, len(due))
		case len(due) == 0:
			if severity, due = lsptest.Information, s.Findings(lsptest.Information); len(due) == standing {
				return fmt.Errorf("the edit of %s changes no route", e.File)
			}
		}
		return nil
	}
	published := func() error {
		ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		return s.WaitForFindings(ctx, severity, due...)
	}

	if _, err := s.typeEdit(ctx, e, 0, learn); err != nil {
		return nil, err
	}
	for round := range rounds {
		if err := s.expectClean(ctx); err != nil {
			return nil, err
		}
		elapsed, err := s.typeEdit(ctx, e, round+1, published)
		if err != nil {
			return nil, err
		}
		times = append(times, elapsed)
	}
	return times, errors.Join(s.expectClean(ctx), s.CloseFile(ctx, e.File))
}
