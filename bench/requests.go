package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/faultline/faultline/internal/lsptest"
)

func (s session) requestsAtRest(ctx context.Context, sample int) error {
	hovers, lenses, resolved, err := s.requests(ctx, sample, 1, s.expectClean)
	s.figures.addTimes(faultline, hoverP95, hovers...)
	s.figures.addTimes(faultline, lensesP95, lenses...)
	s.figures.addTimes(faultline, resolvedP95, resolved...)
	return err
}

// requestsWhileTyping keeps the server in updates, by typing each edit and taking it back with no pause.
func (s session) requestsWhileTyping(ctx context.Context, sample int, edits ...edit) (err error) {
	for _, e := range edits {
		if err := s.Open(ctx, e.File); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, s.CloseFile(ctx, e.File)) }()
	}
	var done atomic.Bool
	typist := make(chan error)
	go func() {
		var err error
		for round := 0; err == nil && !done.Load(); round++ {
			_, err = s.typeEdit(ctx, edits[round%len(edits)], round, func() error { return s.catchUp(ctx) })
			err = errors.Join(err, s.catchUp(ctx))
		}
		typist <- err
	}()
	// The pauses spread the requests over all phases of many updates.
	hovers, lenses, _, err := s.requests(ctx, sample, 2, func(context.Context) error { time.Sleep(20 * time.Millisecond); return nil })
	done.Store(true)
	s.figures.addTimes(faultline, busyHoverP95, hovers...)
	s.figures.addTimes(faultline, busyLensesP95, lenses...)
	return errors.Join(err, <-typist)
}

// requests times hovers and lenses, with a pause before each. A file serves one request only, so each is the first about it.
func (s session) requests(ctx context.Context, sample int, seed uint64, pause func(context.Context) error) (hovers, lenses, resolved []time.Duration, err error) {
	random := rand.New(rand.NewPCG(seed, seed))
	files := slices.Clone(s.sources)
	random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })

	var anyHover, anyLens bool
	for _, file := range files {
		if len(lenses) == sample {
			break
		}
		names, err := s.declarations(file)
		if err != nil {
			return nil, nil, nil, err
		}
		if len(names) == 0 || s.Text(file) != "" {
			continue
		}
		if err := s.Open(ctx, file); err != nil {
			return nil, nil, nil, err
		}
		if len(hovers) == len(lenses) {
			// People hover in a file that has been open for a while.
			if err := pause(ctx); err != nil {
				return nil, nil, nil, err
			}
			at, began := names[random.IntN(len(names))], time.Now()
			var text string
			text, err = insist(func() (string, error) { return s.Hover(ctx, file, at) })
			hovers, anyHover = append(hovers, time.Since(began)), anyHover || text != ""
		} else {
			// An editor asks for lenses as it opens a file, so the opening is part of the wait.
			began := time.Now()
			var got []lsptest.Lens
			got, err = s.lenses(ctx, file)
			lenses, anyLens = append(lenses, time.Since(began)), anyLens || len(got) > 0
			err = errors.Join(err, s.Resolve(ctx, got))
			resolved = append(resolved, time.Since(began))
		}
		if err := errors.Join(err, s.CloseFile(ctx, file), pause(ctx)); err != nil {
			return nil, nil, nil, err
		}
	}
	if !anyHover || !anyLens {
		return nil, nil, nil, errors.New("every hover, or every list of lenses, was empty")
	}
	return hovers, lenses, resolved, nil
}

func (s session) lenses(ctx context.Context, file string) ([]lsptest.Lens, error) {
	return insist(func() ([]lsptest.Lens, error) { return s.Lenses(ctx, file) })
}

// insist asks again for as long as the server says that it has not caught up.
func insist[T any](ask func() (T, error)) (T, error) {
	const contentModified = -32801
	for {
		answer, err := ask()
		if refusal, ok := errors.AsType[*jsonrpc2.Error](err); !ok || refusal.Code != contentModified {
			return answer, err
		}
	}
}

// declarations finds the names that a file declares without asking the server, which would warm it.
func (w *workspace) declarations(file string) ([]lsptest.Position, error) {
	content, err := os.ReadFile(w.path(file))
	text := string(content)
	var names []lsptest.Position
	for _, match := range w.languageOf(file).Declaration.FindAllStringSubmatchIndex(text, -1) {
		names = append(names, lsptest.PositionOf(text, match[2]))
	}
	return names, err
}
