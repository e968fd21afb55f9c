//go:build linux

package faults

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/faultline/faultline/internal/testenv"
)

var (
	steps    = flag.Int("steps", 200, "the length of the soak")
	checkout = flag.String("checkout", "", "the git `folder` to soak a copy of, in place of the examples")
)

// stretch is the number of steps between two rebuilds, and after which memory has found its level.
const stretch = 1000

func TestSoak(t *testing.T) {
	t.Parallel()
	w := newWeek(newMachine(t, cmp.Or(*checkout, examples())))
	w.answers(w.e) // so that what only these need is in memory from the start

	var levels []int
	for left := *steps; left > 0; left -= stretch {
		// The collector makes a sawtooth of the resident size.
		var sizes []int
		for range min(left, stretch) {
			w.step()
			sizes = append(sizes, memoryOf(w.e.Pid(), "VmRSS"))
		}
		sizes = sizes[len(sizes)/2:]
		slices.Sort(sizes)
		levels = append(levels, sizes[len(sizes)/2])
		w.compareWithRebuild()
		descriptors, err := os.ReadDir(fmt.Sprint("/proc/", w.e.Pid(), "/fd"))
		w.must(err)
		t.Logf("%d MiB resident, %d open files, after %v", levels[len(levels)-1]>>10, len(descriptors), w.done)
	}
	if first, last := levels[0], levels[len(levels)-1]; first == 0 || last > first+first/10 && !testenv.Racing() {
		t.Errorf("memory grew from %d to %d MiB", first>>10, last>>10)
	}
	w.e.quitQuietly()
}

func (w *week) compareWithRebuild() {
	// Half-typed code is the one thing that depends on what came before.
	var check struct{ Unparsed []string }
	w.must(json.Unmarshal([]byte(w.e.ask("check")), &check))
	for _, file := range check.Unparsed {
		w.restore(file)
	}
	// So that the cache has something to be written for.
	w.write("novelty.py", "name"+w.novelty()+" = 1\n")
	edited := time.Now()

	clean := w.elsewhere()
	rebuilt := clean.editor()
	for _, file := range w.open {
		rebuilt.must(rebuilt.OpenText(w.Context(), file, w.e.Text(file)))
	}
	got, want := w.answers(w.e), w.answers(rebuilt)
	rebuilt.quitQuietly()
	for question := range want {
		w.same(question, got[question], want[question])
	}

	// A command takes over the links that the server has stored, and so shows them edge by edge.
	w.eventually("the cache is written", func() bool { return w.lastWrite().After(edited) })
	w.same("the graph", w.graph(), clean.graph())
}

// answers returns what a server says of the whole workspace, by question.
func (w *week) answers(e editor) map[string]string {
	all := map[string]string{}
	e.ask("check") // it looks at the disk
	for _, command := range []string{"clusters", "check", "routes", "unused", "cycles", "overview", "tests"} {
		all[command] = e.ask(command)
	}
	note := func(question string, answer any, err error) {
		e.must(err)
		text, err := json.Marshal(answer)
		e.must(err)
		all[question] = string(text)
	}
	for _, file := range w.code {
		if !w.has(file) {
			file = renamed(file)
		}
		lenses, err := e.Lenses(w.Context(), file)
		note("the lenses of "+file, lenses, err)
	}
	note("the diagnostics", e.Diagnostics(), nil)
	return all
}
