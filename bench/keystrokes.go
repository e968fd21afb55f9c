package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/faultline/faultline/internal/lsptest"
)

const (
	// pace is the pause of a very fast typist.
	pace = 50 * time.Millisecond
	// regret is how soon a keystroke that is to be cancelled is taken back.
	regret = 10 * time.Millisecond
)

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

// keystrokes times an edit until the status counts it, and the last of its errors, or of its remarks on routes, is published.
func (s session) keystrokes(ctx context.Context, e edit, rounds int) (times []time.Duration, err error) {
	if err := s.Open(ctx, e.File); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.CloseFile(ctx, e.File), s.expectClean(ctx)) }()
	var due []lsptest.Place
	severity, standing := lsptest.Error, len(s.Findings(lsptest.Information))
	if e.Warns {
		severity = lsptest.Warning
	}
	learn := func() (err error) {
		switch due, err = s.check(ctx, !e.Warns); {
		case err != nil:
			return err
		case len(due) != e.Breaks:
			return fmt.Errorf("the edit of %s breaks %d lines, but Faultline found %d", e.File, e.Breaks, len(due))
		case len(due) == 0 && !e.Quiet:
			if severity, due = lsptest.Information, s.Findings(lsptest.Information); len(due) == standing {
				return fmt.Errorf("the edit of %s changes no route", e.File)
			}
		}
		return nil
	}
	published := func() error {
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		// The status comes first, as to sort thousands of findings at each message would slow the server.
		if err := s.WaitUntil(ctx, func() bool { return s.status().Changes > 0 }); err != nil {
			return fmt.Errorf("the edit of %s was not counted as a change: %w", e.File, err)
		}
		return s.WaitForFindings(ctx, severity, due...)
	}

	if _, err := s.typeEdit(ctx, e, 0, learn); err != nil {
		return nil, err
	}
	for round := range rounds {
		if err := s.expectClean(ctx); err != nil {
			return nil, err
		}
		time.Sleep(s.pace)
		elapsed, err := s.typeEdit(ctx, e, round+1, published)
		if err != nil {
			return nil, err
		}
		times = append(times, elapsed)
	}
	return times, nil
}

// timeKeystrokes records the keystrokes of an edit under one measure.
func (s session) timeKeystrokes(ctx context.Context, m measure, e edit, rounds int) error {
	times, err := s.keystrokes(ctx, e, rounds)
	s.figures.addTimes(faultline, m, times...)
	return err
}

// cancellations times a keystroke that takes back a costly one, which the server is still working on.
func (s session) cancellations(ctx context.Context, e edit, rounds int) (err error) {
	if err := s.Open(ctx, e.File); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.CloseFile(ctx, e.File)) }()
	var shown float64
	for round := range rounds {
		time.Sleep(s.pace)
		before := s.updates()
		if _, err := s.typeEdit(ctx, e, rounds+1+round, func() error { time.Sleep(regret); return nil }); err != nil {
			return err
		}
		began := time.Now()
		if err := s.expectClean(ctx); err != nil {
			return err
		}
		s.figures.addTimes(faultline, cancelP95, time.Since(began))
		if slices.ContainsFunc(s.statuses(before), func(seen status) bool { return seen.Errors+seen.Warnings > 0 }) {
			shown++
		}
	}
	s.figures.add(faultline, uncancelled, shown)
	return nil
}
