package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/faultline/faultline/internal/lsptest"
)

// firstLens times a server with an empty cache, from its start to the first lens in the open file.
func (b *bench) firstLens(ctx context.Context, w *workspace) error {
	cold := *w
	cold.cache += "-cold" // The steps that follow need theirs.
	var bare float64
	for range b.runs {
		err := b.edit(ctx, &cold, func(s session) error {
			if err := s.Open(ctx, w.Edit.File); err != nil {
				return err
			}
			for {
				lenses, err := s.lenses(ctx, w.Edit.File)
				if err != nil {
					return err
				}
				if len(lenses) > 0 {
					s.figures.addTimes(faultline, firstLens, time.Since(s.began))
					if slices.ContainsFunc(lenses, func(l lsptest.Lens) bool { return !isPartial(l) }) {
						bare++
					}
					return nil
				}
				time.Sleep(10 * time.Millisecond)
			}
		})
		if err := errors.Join(err, cold.dropCache()); err != nil {
			return err
		}
	}
	w.figures.add(faultline, unmarked, bare)
	return nil
}

func isPartial(l lsptest.Lens) bool {
	return l.Command != nil && strings.Contains(strings.ToLower(l.Command.Title), "partial")
}

// warmStarts times commands and servers that start on a full cache. All must give the answer of the run that filled it.
func (b *bench) warmStarts(ctx context.Context, w *workspace) error {
	var want dependents
	if _, err := b.ask(ctx, w, &want, "impact", w.Subject); err != nil {
		return err
	}
	for range b.runs {
		if _, err := b.commands(ctx, w, want, warmImpact, warmCheck); err != nil {
			return err
		}
		if err := b.edit(ctx, w, func(s session) error { return s.firstAnswer(ctx, want) }); err != nil {
			return err
		}
	}
	return nil
}

// firstAnswer times a server from its start to an answer for which it needs the whole graph.
func (s session) firstAnswer(ctx context.Context, want dependents) error {
	got, err := s.dependents(ctx)
	if err != nil {
		return err
	}
	s.figures.addTimes(faultline, warmServer, time.Since(s.began))
	if err := s.Open(ctx, s.corpus.Edit.File); err != nil {
		return err
	}
	lenses, err := s.lenses(ctx, s.corpus.Edit.File)
	if err == nil && (len(lenses) == 0 || slices.ContainsFunc(lenses, isPartial)) {
		err = errors.New("the index is complete, and lenses are missing or partial")
	}
	return errors.Join(err, got.expect(want), s.CloseFile(ctx, s.corpus.Edit.File))
}

func (s session) dependents(ctx context.Context) (d dependents, err error) {
	err = s.Command(ctx, "faultline.impact", lsptest.Object{"target": s.Subject}, &d)
	return d, err
}

// commands times "impact" and "check", and reports whether a server answered both.
func (b *bench) commands(ctx context.Context, w *workspace, want dependents, ofImpact, ofCheck measure) (attached bool, err error) {
	var got dependents
	var pending struct{ Changes []struct{} }
	impact, impactErr := b.ask(ctx, w, &got, "impact", w.Subject)
	check, checkErr := b.ask(ctx, w, &pending, "check")
	if err := errors.Join(impactErr, checkErr, got.expect(want)); err != nil {
		return false, err
	}
	if len(pending.Changes) > 0 {
		return false, fmt.Errorf("%d changes without an edit", len(pending.Changes))
	}
	w.figures.addTimes(faultline, ofImpact, impact.wall)
	w.figures.addTimes(faultline, ofCheck, check.wall)
	return strings.Contains(impact.stderr, editorName) && strings.Contains(check.stderr, editorName), nil
}

// attachedCommands times the commands while a server is there to answer them.
func (b *bench) attachedCommands(ctx context.Context, s session) error {
	want, err := s.dependents(ctx)
	if err != nil {
		return err
	}
	for range b.rounds {
		attached, err := b.commands(ctx, s.workspace, want, attachedImpact, attachedCheck)
		if err != nil {
			return err
		}
		if !attached {
			return errors.New("a command did not ask the server")
		}
	}
	return nil
}
