package main

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"
)

func (b *bench) report(out io.Writer, workspaces []*workspace) {
	fmt.Fprintf(out, "%s, %d cores, %s/%s, %s.\n", cmp.Or(cpuid.CPU.BrandName, "Unknown processor"),
		runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	fmt.Fprintf(out, "%s.\n", strings.Join(b.versions, ", "))
	fmt.Fprintf(out, "Medians of %d runs (peers: 1), %d keystrokes (codegraph: %d), up to %d hovers and as many files' lenses.\n",
		b.runs, b.rounds, min(b.rounds, codegraphRounds), b.sample)
	fmt.Fprintln(out, "In brackets: Faultline's figure as a multiple of that one. A dash: not measured.")

	for _, w := range workspaces {
		fmt.Fprintf(out, "\n## %s\n\n", w.Name)
		for _, r := range w.repositories() {
			fmt.Fprintf(out, "%s, ", r)
		}
		fmt.Fprintf(out, "%d files, %d lines. The edit breaks %d lines.\n", len(w.sources), w.lines, w.Edit.Breaks)
		if w.isLarge() {
			fmt.Fprintf(out, "That in TypeScript breaks %d, that with many callers %d, and that with the most %d. The small corpus is %s.\n",
				w.ScriptEdit.Breaks, w.Wide.Breaks, w.Widest.Breaks, w.Beside)
		}
		fmt.Fprintln(out)
		writeFigures(out, w.figures)
		fmt.Fprintln(out)
		targets := w.Targets
		if b.steps != "" {
			targets = slices.DeleteFunc(slices.Clone(targets), func(t target) bool { return w.figures[series{faultline, t.Measure}] == nil })
		}
		writeTargets(out, w.figures, targets)
		if len(w.grown) > 0 {
			fmt.Fprintln(out)
			writeGrowth(out, w.grown)
		}
	}

	if len(b.notes) > 0 {
		fmt.Fprint(out, "\n## Notes\n\n- ", strings.Join(b.notes, "\n- "), "\n")
	}
}

func writeFigures(out io.Writer, f figures) {
	measured := slices.DeleteFunc(slices.Clone(columns), func(t tool) bool {
		return !slices.ContainsFunc(rows, func(r row) bool { return f[series{t, r.measure}] != nil })
	})
	header := []string{""}
	for _, t := range measured {
		header = append(header, string(t))
	}
	writeHeader(out, header...)
	for _, r := range rows {
		if f[series{faultline, r.measure}] == nil {
			continue
		}
		cells := []string{string(r.measure)}
		for _, t := range measured {
			cells = append(cells, cell(f, t, r.measure))
		}
		writeRow(out, cells...)
	}
}

func cell(f figures, t tool, m measure) string {
	value, measured := f.value(t, m)
	if !measured {
		return "–"
	}
	if ours, measured := f.value(faultline, m); measured && t != faultline {
		return fmt.Sprintf("%s (%s)", m.unit().format(value), ratio.format(ours/value))
	}
	return m.unit().format(value)
}

func writeTargets(out io.Writer, f figures, targets []target) {
	writeHeader(out, "Target", "Bound", "Measured", "Holds")
	for _, t := range targets {
		value, measured := f.value(faultline, t.Measure)
		name, unit := string(t.Measure), t.Measure.unit()
		if t.Times != "" {
			theirs, compared := f.value(t.Times, t.Measure)
			name, unit = name+", against "+string(t.Times), ratio
			value, measured = value/theirs, measured && compared
		}
		shown, holds := unit.format(value), "yes"
		switch {
		case !measured:
			shown, holds = "–", "not measured"
		case t.AtLeast == 0 && value > t.AtMost, value < t.AtLeast:
			holds = "**no**"
		}
		bound := fmt.Sprintf("%g%s", t.AtMost, unit.suffix())
		if t.AtLeast > 0 {
			bound = fmt.Sprintf("at least %g%s", t.AtLeast, unit.suffix())
		}
		writeRow(out, name, bound, shown, holds)
	}
}

// format keeps about three digits.
func (u unit) format(value float64) string {
	if value >= 100 {
		return fmt.Sprintf("%.0f%s", value, u.suffix())
	}
	return fmt.Sprintf("%.3g%s", value, u.suffix())
}

func (u unit) suffix() string {
	switch u {
	case count:
		return ""
	case ratio:
		return string(u)
	}
	return " " + string(u)
}

func writeHeader(out io.Writer, cells ...string) {
	writeRow(out, cells...)
	fmt.Fprintf(out, "|---%s|\n", strings.Repeat("|--:", len(cells)-1))
}

func writeRow(out io.Writer, cells ...string) {
	fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | "))
}
