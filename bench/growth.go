package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"slices"
)

// growing are the measures that are taken at each size.
var growing = []measure{coldCPU, coldWall, warmServer, signatureP95, coldMemory}

// growth measures samples of the workspace, the whole, and copies of it side by side.
func (b *bench) growth(ctx context.Context, w *workspace) error {
	var failures []error
	for _, size := range slices.Sorted(slices.Values(b.sizes)) {
		log.Printf("  about %d files", size)
		if err := b.growTo(ctx, w, size); err != nil {
			failures = append(failures, fmt.Errorf("about %d files: %w", size, err))
		}
	}
	return errors.Join(failures...)
}

func (b *bench) growTo(ctx context.Context, w *workspace, size int) (err error) {
	var sized *workspace
	share := float64(size) / float64(len(w.sources))
	copies := int(math.Round(share))
	if share < 0.9 {
		copies = 0
		sized, err = w.sampled(ctx, b.scratch, size)
	} else {
		sized, err = w.copied(ctx, b.scratch, copies)
	}
	if err != nil {
		return err
	}
	w.grown = append(w.grown, sized)
	for range b.runs {
		if err := b.timeIndex(ctx, sized, faultline); err != nil {
			return err
		}
	}
	if err := b.warmStarts(ctx, sized); err != nil {
		return err
	}
	err = b.edit(ctx, sized, func(s session) error {
		return errors.Join(s.expectClean(ctx), s.timeKeystrokes(ctx, signatureP95, s.corpus.Edit, b.rounds))
	})
	if err != nil || copies < 2 {
		return err
	}

	var whole struct{ Edges int }
	if _, err := b.ask(ctx, w, &whole, "index"); err != nil {
		return err
	}
	linked := float64(sized.edges) / float64(copies*whole.Edges)
	b.note("%d copies of %s have %.1f%% of the edges that they would have apart.", copies, w.Name, 100*linked)
	if math.Abs(linked-1) > 0.05 {
		return errors.New("the copies do not link as the original does")
	}
	return nil
}

func writeGrowth(out io.Writer, grown []*workspace) {
	line := func(name string, of func(*workspace) string) []string {
		cells := []string{name}
		for _, w := range grown {
			cells = append(cells, of(w))
		}
		return cells
	}
	writeHeader(out, line("Files", func(w *workspace) string { return fmt.Sprint(len(w.sources)) })...)
	writeRow(out, line("lines", func(w *workspace) string { return fmt.Sprint(w.lines) })...)
	writeRow(out, line("edges", func(w *workspace) string { return fmt.Sprint(w.edges) })...)
	for _, m := range append(slices.Clone(growing), serverMemory) {
		writeRow(out, line(string(m), func(w *workspace) string { return cell(w.figures, faultline, m) })...)
	}
}
