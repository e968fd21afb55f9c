package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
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
			used, err := b.index(ctx, w, t)
			if err != nil {
				return err
			}
			w.figures.addTimes(t, coldCPU, used.cpu())
			w.figures.addTimes(t, coldWall, used.wall)
			w.figures.addMemory(t, coldMemory, used.state)
		}
	}
	return nil
}

// index has one tool read the whole workspace, with nothing cached.
func (b *bench) index(ctx context.Context, w *workspace, t tool) (usage, error) {
	switch t {
	case bareParse:
		cmd := b.command(ctx, t, w.root)
		cmd.Stdin = strings.NewReader(strings.Join(w.sources, "\n"))
		return run(cmd)
	case codegraph:
		if err := os.RemoveAll(w.path(codegraphIndex)); err != nil {
			return usage{}, err
		}
		return run(b.command(ctx, t, w.root, "init", "-y", "."))
	case ty:
		return run(b.command(ctx, t, w.root, "check", "--exit-zero", "--output-format", "concise"))
	}

	if err := b.dropCache(); err != nil {
		return usage{}, err
	}
	var report struct{ Files int }
	used, err := b.ask(ctx, w, &report, "index")
	if err == nil && report.Files < len(w.sources) {
		b.note("Faultline indexed %d of the %d source files of %s.", report.Files, len(w.sources), w.Name)
	}
	return used, err
}

// impact times the same question on an empty cache, and then on the cache that this left.
func (b *bench) impact(ctx context.Context, w *workspace) error {
	for range b.runs {
		if err := b.dropCache(); err != nil {
			return err
		}
		var first, second struct{ Functions []struct{ ID string } }
		cold, coldErr := b.ask(ctx, w, &first, "impact", w.Subject)
		warm, warmErr := b.ask(ctx, w, &second, "impact", w.Subject)
		if err := errors.Join(coldErr, warmErr); err != nil {
			return err
		}
		if len(first.Functions) == 0 || !slices.Equal(first.Functions, second.Functions) {
			return fmt.Errorf("want the same functions twice, got %d cold and %d warm", len(first.Functions), len(second.Functions))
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
	cmd := b.command(ctx, faultline, w.root, append(args, "--json")...)
	cmd.Stdout = &stdout
	used, err := run(cmd)
	if err != nil {
		return usage{}, err
	}
	return used, json.Unmarshal(stdout.Bytes(), report)
}
