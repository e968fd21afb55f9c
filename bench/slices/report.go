package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"
)

// longFile is the number of lines past which a file has a target of its own.
const longFile = 2000

func (b *bench) report(out io.Writer, verbose bool) {
	heading := func(first string) {
		fmt.Fprintf(out, "\n| %s | Findings | Enough | Complete | Tokens, median | p95 | Saving, median | With a file over %d lines |\n|---|%s\n", first, longFile, strings.Repeat("--:|", 7))
	}
	fmt.Fprintf(out, "Seed %d.\n", b.seed)
	heading("Context")
	for _, m := range methods {
		sizeRow(out, string(m), b.trials, m)
	}
	heading("Slices in")
	for _, group := range groupBy(b.trials, func(t *trial) string { return t.corpus }) {
		sizeRow(out, group[0].corpus, group, sliced)
	}
	heading("Slices after a")
	for _, group := range groupBy(b.trials, func(t *trial) string { return t.kind }) {
		sizeRow(out, group[0].kind, group, sliced)
	}

	fmt.Fprint(out, "\n| Time in | Subject | Slices | Median, ms | p95 | Most | Server's CPU, median | p95 |\n|---|---|--:|--:|--:|--:|--:|--:|\n")
	for _, group := range groupBy(b.timings, func(t timing) string { return t.corpus + t.subject }) {
		timeRow(out, group[0].corpus, group[0].subject, group)
	}
	timeRow(out, "all", "all", b.timings)
	b.details(out, verbose)
}

func sizeRow(out io.Writer, title string, trials []*trial, m method) {
	var tokens, savings, longSavings []float64
	enough, complete := 0, 0
	for _, t := range trials {
		s, measured := t.scores[m]
		if !measured {
			continue
		}
		if len(s.lacks) == 0 {
			enough++
		}
		if len(s.lacks)+len(s.gaps) == 0 {
			complete++
		}
		saving := 100 - 100*float64(s.tokens)/float64(t.scores[wholeFiles].tokens)
		tokens, savings = append(tokens, float64(s.tokens)), append(savings, saving)
		if max(len(t.failing.lines), len(t.changed.lines)) > longFile {
			longSavings = append(longSavings, saving)
		}
	}
	if len(tokens) == 0 {
		return
	}
	long := "none"
	if len(longSavings) > 0 {
		long = fmt.Sprintf("%.1f%% (of %d)", quantile(longSavings, 0.5), len(longSavings))
	}
	share := func(n int) float64 { return 100 * float64(n) / float64(len(tokens)) }
	fmt.Fprintf(out, "| %s | %d | %.1f%% | %.1f%% | %.0f | %.0f | %.1f%% | %s |\n",
		title, len(tokens), share(enough), share(complete), quantile(tokens, 0.5), quantile(tokens, 0.95), quantile(savings, 0.5), long)
}

func timeRow(out io.Writer, corpus, subject string, timings []timing) {
	if len(timings) == 0 {
		return
	}
	var wall, cpu []float64
	for _, t := range timings {
		wall, cpu = append(wall, t.wall.Seconds()*1e3), append(cpu, t.cpu.Seconds()*1e3)
	}
	fmt.Fprintf(out, "| %s | %s | %d | %.1f | %.1f | %.1f | %.1f | %.1f |\n",
		corpus, subject, len(wall), quantile(wall, 0.5), quantile(wall, 0.95), quantile(wall, 1), quantile(cpu, 0.5), quantile(cpu, 0.95))
}

// details names each slice that fell short.
func (b *bench) details(out io.Writer, verbose bool) {
	fmt.Fprintln(out)
	for _, t := range b.trials {
		s := t.scores[sliced]
		if verbose || len(s.lacks) > 0 {
			fmt.Fprintf(out, "- %s, %s `%s`: `%s:%d` has %d tokens, lacks %q, and is not complete without %q.\n", t.corpus, t.kind, t.declaration.Name, t.failing.path, t.line, s.tokens, s.lacks, s.gaps)
		}
		if verbose {
			fmt.Fprintf(out, "\n%s\n", t.text)
		}
	}
	if verbose {
		slowest := slices.SortedFunc(slices.Values(b.timings), func(a, b timing) int { return cmp.Compare(b.cpu, a.cpu) })
		for _, t := range slowest[:len(slowest)/20] {
			fmt.Fprintf(out, "- %s, %s `%s` took %s of CPU.\n", t.corpus, t.subject, t.target, t.cpu.Round(time.Millisecond))
		}
	}
}

// quantile is by nearest rank, so that a figure is always one that was seen.
func quantile(samples []float64, q float64) float64 {
	return slices.Sorted(slices.Values(samples))[int(math.Ceil(q*float64(len(samples))))-1]
}

func groupBy[T any](items []T, key func(T) string) (groups [][]T) {
	for _, item := range items {
		if i := slices.IndexFunc(groups, func(group []T) bool { return key(group[0]) == key(item) }); i >= 0 {
			groups[i] = append(groups[i], item)
		} else {
			groups = append(groups, []T{item})
		}
	}
	return groups
}
