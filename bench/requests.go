package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/faultline/faultline/internal/lsptest"
)

// requests times hovers and lenses. A file serves one request only, so each is the first about it.
func (s session) requests(ctx context.Context, sample int) error {
	random := rand.New(rand.NewPCG(1, 1))
	files := slices.Clone(s.sources)
	random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })

	var hovers, lenses, resolved []time.Duration
	var anyHover, anyLens bool
	for _, file := range files {
		if len(lenses) == sample {
			break
		}
		names, err := s.declarations(file)
		if err != nil {
			return err
		}
		if len(names) == 0 {
			continue
		}
		if err := s.Open(ctx, file); err != nil {
			return err
		}
		if len(hovers) == len(lenses) {
			elapsed, text, err := s.hover(ctx, file, names[random.IntN(len(names))])
			if err != nil {
				return err
			}
			hovers, anyHover = append(hovers, elapsed), anyHover || text != ""
		} else {
			// An editor asks for lenses as it opens a file, so the opening is part of the wait.
			began := time.Now()
			got, err := s.Lenses(ctx, file)
			lenses, anyLens = append(lenses, time.Since(began)), anyLens || len(got) > 0
			if err := errors.Join(err, s.Resolve(ctx, got)); err != nil {
				return err
			}
			resolved = append(resolved, time.Since(began))
		}
		if err := errors.Join(s.CloseFile(ctx, file), s.expectClean(ctx)); err != nil {
			return err
		}
	}
	if !anyHover || !anyLens {
		return errors.New("every hover, or every list of lenses, was empty")
	}
	s.figures.addTimes(faultline, hoverP95, hovers...)
	s.figures.addTimes(faultline, lensesP95, lenses...)
	s.figures.addTimes(faultline, resolvedP95, resolved...)
	return nil
}

func (s session) hover(ctx context.Context, file string, at lsptest.Position) (time.Duration, string, error) {
	// People hover in a file that has been open for a while.
	if err := s.expectClean(ctx); err != nil {
		return 0, "", err
	}
	began := time.Now()
	text, err := s.Hover(ctx, file, at)
	return time.Since(began), text, err
}

// declarations finds the names that a file declares without asking the server, which would warm it.
func (w *workspace) declarations(file string) ([]lsptest.Position, error) {
	content, err := os.ReadFile(w.path(file))
	text := string(content)
	var names []lsptest.Position
	for _, match := range w.language.Declaration.FindAllStringSubmatchIndex(text, -1) {
		names = append(names, lsptest.PositionOf(text, match[2]))
	}
	return names, err
}
