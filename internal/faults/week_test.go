//go:build linux

package faults

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/lsptest"
)

// week is a programmer at work. Branches are given up as often as they are begun,
// so the pending change stays of one size, and whatever keeps growing is a leak.
type week struct {
	machine
	e      editor
	random *rand.Rand
	code   []string            // the files at the tag "start"
	open   []string            // the last opened comes last
	undo   map[string][]string // the earlier texts of open files
	done   map[string]int
}

const (
	maxOpen = 8
	topics  = 3
)

func newWeek(m machine) *week {
	w := &week{machine: m, random: seeded(), undo: map[string][]string{}, done: map[string]int{}}
	w.code = slices.DeleteFunc(m.files(), func(file string) bool {
		return !slices.Contains([]string{".py", ".ts", ".tsx", ".js", ".go"}, path.Ext(file))
	})
	m.git("tag", "start")
	for topic := range topics {
		m.git("checkout", "-qb", fmt.Sprint("topic", topic))
	}
	w.e = m.editor()
	return w
}

var habits = []struct {
	name    string
	percent int
	do      func(*week)
}{
	{"edits", 50, (*week).typeSomething},
	{"undos", 22, (*week).takeBack},
	{"saves", 10, func(w *week) { w.e.must(w.e.Save(w.Context(), w.current())) }},
	{"opens", 7, (*week).openAnother},
	{"writes", 4, (*week).writeFromOutside},
	{"renames", 3, (*week).renameFile},
	{"checkouts", 3, (*week).checkOut},
	{"rebases", 1, (*week).rebase},
}

// step does one thing, and asks what an editor then would.
func (w *week) step() {
	roll := w.random.IntN(100)
	for _, habit := range habits {
		if roll -= habit.percent; roll < 0 {
			habit.do(w)
			w.done[habit.name]++
			break
		}
	}
	file := w.current()
	w.e.settle()
	_, err := w.e.Lenses(w.Context(), file)
	w.e.must(err)
	text := w.e.Text(file)
	_, err = w.e.Hover(w.Context(), file, lsptest.PositionOf(text, w.match(declaration, text)[1]))
	w.e.must(err)
}

func pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

var (
	declaration = regexp.MustCompile(`\b(?:def|class|function|func|const|type) [A-Za-z_]\w*`)
	parameters  = regexp.MustCompile(`\b(?:def|function|func) \w+\(`)
	word        = regexp.MustCompile(`[A-Za-z_]\w*`)
	line        = regexp.MustCompile(`.+\n`)
)

// match returns the bounds of some match, or else the end of the text.
func (w *week) match(pattern *regexp.Regexp, text string) []int {
	if all := pattern.FindAllStringIndex(text, -1); len(all) > 0 {
		return pick(w.random, all)
	}
	return []int{len(text), len(text)}
}

// someFile returns a file of the start, under the name that it has now.
func (w *week) someFile() string {
	for {
		if file := pick(w.random, w.code); w.has(file) {
			return file
		} else if w.has(renamed(file)) {
			return renamed(file)
		}
	}
}

const moved = "moved_"

// renamed is its own inverse.
func renamed(file string) string {
	dir, name := path.Split(file)
	if former, was := strings.CutPrefix(name, moved); was {
		return dir + former
	}
	return dir + moved + name
}

func (w *week) current() string {
	if len(w.open) == 0 {
		w.openAnother()
	}
	return w.open[len(w.open)-1]
}

func (w *week) openAnother() { w.show(w.someFile()) }

func (w *week) show(file string) {
	if w.close(file); len(w.open) == maxOpen {
		w.close(w.open[0])
	}
	w.e.must(w.e.Open(w.Context(), file))
	w.open = append(w.open, file)
}

func (w *week) close(file string) {
	if i := slices.Index(w.open, file); i >= 0 {
		w.e.must(w.e.CloseFile(w.Context(), file))
		w.open = slices.Delete(w.open, i, i+1)
		delete(w.undo, file)
	}
}

func (w *week) typeSomething() {
	file := w.current()
	text := w.e.Text(file)
	w.undo[file] = append(w.undo[file], text)
	after := func(pattern *regexp.Regexp, typed string) {
		at := w.match(pattern, text)[1]
		w.e.must(w.e.Edit(w.Context(), file, at, at, typed))
	}
	switch some := w.match(line, text); w.random.IntN(8) {
	case 0, 1:
		after(declaration, w.novelty())
	case 2:
		after(parameters, "extra"+w.novelty()+", ")
	case 3, 4:
		after(word, w.novelty())
	case 5:
		after(word, pick(w.random, []string{"(", ".", `"`, " = ", "["}))
	case 6:
		w.e.must(w.e.Edit(w.Context(), file, some[0], some[1], ""))
	case 7:
		w.e.must(w.e.Edit(w.Context(), file, some[1], some[1], text[some[0]:some[1]]))
	}
}

// novelty makes a name that has not been seen, for whatever keeps all names.
func (w *week) novelty() string { return fmt.Sprint("_", w.random.Uint32()) }

func (w *week) takeBack() {
	file := w.current()
	if texts := w.undo[file]; len(texts) > 0 {
		w.retype(file, texts[len(texts)-1])
		w.undo[file] = texts[:len(texts)-1]
	} else {
		w.typeSomething()
	}
}

func (w *week) retype(file, text string) {
	if old := w.e.Text(file); old != text {
		w.e.must(w.e.Edit(w.Context(), file, 0, len(old), text))
	}
}

// renameDeclaration changes a file on disk, and leaves its syntax sound.
func (w *week) renameDeclaration(file string) {
	text := w.read(file)
	if at := w.match(declaration, text); at[0] < at[1] {
		w.write(file, text[:at[1]]+w.novelty()+text[at[1]:])
	}
}

func (w *week) writeFromOutside() {
	file := w.someFile()
	if w.renameDeclaration(file); slices.Contains(w.open, file) {
		w.retype(file, w.read(file))
	}
}

func (w *week) renameFile() {
	file := w.someFile()
	w.close(file)
	w.must(os.Rename(w.path(file), w.path(renamed(file))))
	w.show(renamed(file))
}

// useGit commits all buffers first, and loads them again afterwards.
func (w *week) useGit(use func()) {
	for _, file := range w.open {
		if w.e.Text(file) != w.read(file) {
			w.e.must(w.e.Save(w.Context(), file))
		}
	}
	w.commit()
	use()
	clear(w.undo)
	for _, file := range slices.Clone(w.open) {
		if w.has(file) {
			w.retype(file, w.read(file))
		} else {
			w.close(file)
		}
	}
}

func (w *week) checkOut() {
	w.useGit(func() {
		if topic := fmt.Sprint("topic", w.random.IntN(topics)); w.random.IntN(2) == 0 {
			w.git("checkout", "-q", topic)
		} else {
			w.git("checkout", "-qB", topic, "main")
		}
	})
}

// rebase moves main, and with it the baseline. A conflict ends in an abort.
func (w *week) rebase() {
	w.useGit(func() {
		w.git("checkout", "-q", "main")
		w.git("read-tree", "-u", "--reset", "start")
		for range 5 {
			w.renameDeclaration(w.someFile())
		}
		w.commit()
		w.git("checkout", "-q", "-")
		if _, err := w.tryGit("rebase", "-q", "main"); err != nil {
			w.git("rebase", "--abort")
		}
	})
}

// restore gives a file the text that it had at the start.
func (w *week) restore(file string) {
	former := file
	if !slices.Contains(w.code, file) {
		former = renamed(file)
	}
	if w.write(file, w.git("show", "start:"+former)); slices.Contains(w.open, file) {
		w.retype(file, w.read(file))
		delete(w.undo, file)
	}
}
