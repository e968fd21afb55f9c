package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// coldIndex has the tools take turns, so that a change in the machine's load falls on all of them.
func (b *bench) coldIndex(ctx context.Context, w *workspace) error {
	for turn := range b.runs {
		for _, t := range tools {
			if t.isPeer() && (turn > 0 || !b.compares(w, t)) {
				continue
			}
			if err := b.timeIndex(ctx, w, t); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) timeIndex(ctx context.Context, w *workspace, t tool) error {
	used, err := b.index(ctx, w, t)
	if err != nil {
		return err
	}
	w.figures.addTimes(t, coldCPU, used.cpu())
	w.figures.addTimes(t, coldWall, used.wall)
	w.figures.add(t, coldCores, used.cpu().Seconds()/used.wall.Seconds())
	w.figures.addMemory(t, coldMemory, used.state)
	return nil
}

// index has one tool read the whole workspace, with nothing cached.
func (b *bench) index(ctx context.Context, w *workspace, t tool) (usage, error) {
	switch t {
	case bareParse:
		cmd := b.command(ctx, t, w)
		cmd.Stdin = strings.NewReader(strings.Join(w.sources, "\n"))
		return run(cmd)
	case codegraph:
		if err := os.RemoveAll(w.path(codegraphIndex)); err != nil {
			return usage{}, err
		}
		return run(b.command(ctx, t, w, "init", "-y", "."))
	case ty:
		return run(b.command(ctx, t, w, "check", "--exit-zero", "--output-format", "concise"))
	}

	if err := w.dropCache(); err != nil {
		return usage{}, err
	}
	var report struct{ Files, Edges int }
	used, err := b.ask(ctx, w, &report, "index")
	if err != nil {
		return usage{}, err
	}
	if w.edges = report.Edges; report.Files < len(w.sources) {
		b.note("Faultline indexed %d of the %d source files of %s.", report.Files, len(w.sources), w.Name)
	}
	return used, w.weighCache()
}

// weighCache records the room that the cache takes, as a share of the sources' bytes.
func (w *workspace) weighCache() error {
	var total int64
	err := filepath.Walk(w.cache, func(_ string, file fs.FileInfo, err error) error {
		if err == nil {
			total += allocated(file)
		}
		return err
	})
	w.figures.add(faultline, cacheShare, float64(total)/float64(w.bytes))
	return err
}

// dependents is the part of an answer of "impact" by which two are compared.
type dependents struct{ Functions []struct{ ID string } }

func (d dependents) expect(want dependents) error {
	if len(d.Functions) == 0 || !slices.Equal(d.Functions, want.Functions) {
		return fmt.Errorf("want the same functions twice, got %d and then %d", len(want.Functions), len(d.Functions))
	}
	return nil
}

// impact times the same question on an empty cache, and then on the cache that this left.
func (b *bench) impact(ctx context.Context, w *workspace) error {
	for range b.runs {
		if err := w.dropCache(); err != nil {
			return err
		}
		var first, second dependents
		cold, coldErr := b.ask(ctx, w, &first, "impact", w.Subject)
		warm, warmErr := b.ask(ctx, w, &second, "impact", w.Subject)
		if err := errors.Join(coldErr, warmErr); err != nil {
			return err
		}
		if err := second.expect(first); err != nil {
			return err
		}
		w.figures.addTimes(faultline, impactCold, cold.wall)
		w.figures.addTimes(faultline, impactWarm, warm.wall)
		w.figures.add(faultline, impactRatio, warm.wall.Seconds()/cold.wall.Seconds())
	}
	return nil
}

// ask runs one of Faultline's commands, and decodes its report.
func (b *bench) ask(ctx context.Context, w *workspace, report any, args ...string) (usage, error) {
	var stdout bytes.Buffer
	cmd := b.command(ctx, faultline, w, append(args, "--json")...)
	cmd.Stdout = &stdout
	used, err := run(cmd)
	if err != nil {
		return usage{}, err
	}
	return used, json.Unmarshal(stdout.Bytes(), report)
}
