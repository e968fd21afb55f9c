package main

import (
	"context"
	"errors"
	"fmt"
	"log"
)

// An activity is a step that shares its server with the others, so that memory is measured after all of them.
type activity struct {
	name string // in -steps
	do   func(*bench, context.Context, session) error
}

var activities = []activity{
	{"attached", (*bench).attachedCommands},
	{"body", func(b *bench, ctx context.Context, s session) error {
		return errors.Join(s.timeKeystrokes(ctx, bodyP95, s.Body, b.rounds), s.timeKeystrokes(ctx, scriptBodyP95, s.ScriptBody, b.rounds))
	}},
	{"signature", func(b *bench, ctx context.Context, s session) error {
		return errors.Join(s.timeKeystrokes(ctx, signatureP95, s.corpus.Edit, b.rounds), s.timeKeystrokes(ctx, scriptSignatureP95, s.ScriptEdit, b.rounds))
	}},
	{"long", func(b *bench, ctx context.Context, s session) error {
		return errors.Join(s.timeKeystrokes(ctx, longP95, s.Long, b.rounds), s.timeKeystrokes(ctx, longestP95, s.Longest, b.rounds))
	}},
	{"wide", func(b *bench, ctx context.Context, s session) error {
		return errors.Join(s.timeKeystrokes(ctx, wideP95, s.Wide, b.rounds), s.timeKeystrokes(ctx, widestP95, s.Widest, b.rounds))
	}},
	{"cancel", func(b *bench, ctx context.Context, s session) error { return s.cancellations(ctx, s.Widest, b.rounds) }},
	{"requests", func(b *bench, ctx context.Context, s session) error { return s.requestsAtRest(ctx, b.sample) }},
	{"busy", func(b *bench, ctx context.Context, s session) error {
		return s.requestsWhileTyping(ctx, b.sample, s.Body, s.ScriptEdit, s.Widest)
	}},
	{"switch", (*bench).switchBranches},
	{"rest", func(_ *bench, _ context.Context, s session) error { return s.rest() }},
	{"notes", (*bench).keystrokesAmongNotes},
}

func activityNames() (names []string) {
	for _, a := range activities {
		names = append(names, a.name)
	}
	return names
}

// longSession starts on an empty cache if its memory is to be measured, as that is when a server needs the most.
func (b *bench) longSession(ctx context.Context, w *workspace) error {
	if b.takes("rest") {
		if err := w.dropCache(); err != nil {
			return err
		}
	}
	var failures []error
	err := b.edit(ctx, w, func(s session) error {
		for _, a := range activities {
			if !b.takes(a.name) {
				continue
			}
			if err := s.expectClean(ctx); err != nil {
				return err
			}
			log.Printf("  %s", a.name)
			if err := a.do(b, ctx, s); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", a.name, err))
			}
		}
		return nil
	})
	return errors.Join(append(failures, err, w.weighCache())...)
}

// smallKeystrokes times in the small corpus what those in the large one are compared with.
func (b *bench) smallKeystrokes(ctx context.Context, w *workspace) error {
	alone, err := newWorkspace(ctx, *w.small, b.checkouts, b.scratch)
	if err != nil {
		return err
	}
	err = b.edit(ctx, alone, func(s session) error {
		return errors.Join(s.expectClean(ctx), s.timeKeystrokes(ctx, bodyP95, s.Body, b.rounds), s.timeKeystrokes(ctx, signatureP95, s.corpus.Edit, b.rounds))
	})
	for theirs, ours := range map[measure][]measure{bodyP95: {bodyP95, scriptBodyP95}, signatureP95: {signatureP95, scriptSignatureP95}} {
		for _, m := range ours {
			w.figures[series{small, m}] = alone.figures[series{faultline, theirs}]
		}
	}
	return err
}
