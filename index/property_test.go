package index

import (
	"context"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/faultline/faultline/internal/fingerprint"
)

var placeholder = regexp.MustCompile(`MODULE|PLAIN|NAME|FUNC|CLASS|MEMBER|OWNF|OWNT`)

// pick is even, where rapid's own sampling favours the first items.
func pick(t *rapid.T, items []string) string {
	return items[fingerprint.Mix(rapid.Uint64().Draw(t, "pick"), 0)%uint64(len(items))]
}

func (v vocabulary) draw(t *rapid.T) string {
	return placeholder.ReplaceAllStringFunc(pick(t, v.snippets), func(kind string) string {
		return pick(t, v.words[kind])
	})
}

// editor applies random edits to a workspace, and keeps what each file should hold.
type editor struct {
	vocabulary
	root  string
	w     *Workspace
	files map[string][]string
}

func (e *editor) set(t *rapid.T, path string, parts []string) {
	e.files[path] = parts
	text := pick(t, e.headers) + "\n" + strings.Join(parts, "\n") + "\n"
	if texts := e.manifests[filepath.Base(path)]; texts != nil {
		text = pick(t, texts) + "\n"
	}
	write(t, e.root, path, text)
	if rapid.Bool().Draw(t, "in a buffer") {
		e.w.SetBuffer(path, []byte(text))
	} else {
		e.w.CloseBuffer(path)
	}
}

func (e *editor) remove(t *rapid.T, path string) {
	delete(e.files, path)
	if err := os.Remove(filepath.Join(e.root, path)); err != nil {
		t.Fatal(err)
	}
	e.w.CloseBuffer(path)
}

func (e *editor) step(t *rapid.T) {
	path := rapid.SampledFrom(e.paths).Draw(t, "path")
	parts, exists := e.files[path]
	at := rapid.IntRange(0, len(parts)).Draw(t, "at")
	switch action := pick(t, []string{"remove", "rename", "cut", "cut", "cut", "add", "add", "add", "add", "add"}); {
	case action == "remove" && exists:
		e.remove(t, path)
	case action == "rename" && exists:
		e.remove(t, path)
		e.set(t, rapid.SampledFrom(e.paths).Draw(t, "new path"), parts)
	case action == "cut" && at < len(parts):
		e.set(t, path, slices.Delete(parts, at, at+1))
	default:
		e.set(t, path, slices.Insert(parts, at, e.draw(t)))
	}
}

// reword puts another word of its kind in place of one. Like most keystrokes, that seldom alters which names there are.
func (e *editor) reword(t *rapid.T) {
	if len(e.files) == 0 {
		return
	}
	path := pick(t, slices.Sorted(maps.Keys(e.files)))
	// Any but a plain word could make a syntax error.
	words := slices.DeleteFunc(slices.Clone(e.words[pick(t, slices.Sorted(maps.Keys(e.words)))]), regexp.MustCompile(`\W|^$`).MatchString)
	if len(words) == 0 {
		return
	}
	text := string(must(os.ReadFile(filepath.Join(e.root, path))))
	places := regexp.MustCompile(`[^\w.]`+regexp.QuoteMeta(pick(t, words))+`\b`).FindAllStringIndex(text, -1)
	if len(places) > 0 && e.manifests[filepath.Base(path)] == nil {
		at := places[rapid.IntRange(0, len(places)-1).Draw(t, "place")]
		text = text[:at[0]+1] + pick(t, words) + text[at[1]:]
	}
	write(t, e.root, path, text+"\n")
	e.w.SetBuffer(path, []byte(text+"\n"))
}

// rebuilt indexes a root without its cache.
func rebuilt(root string) *Snapshot {
	w := must(Open(root, Options{}))
	w.cache.store = nil
	defer w.Close()
	return must(w.Snapshot(context.Background()))
}

func TestUpdatedEqualsRebuilt(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "30", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = flag.Set(name, value)
		}
	}
	for name, v := range vocabularies {
		t.Run(name, func(t *testing.T) { checkUpdates(t, v) })
	}
}

func checkUpdates(t *testing.T, v vocabulary) {
	scratch := folder(t, nil)
	rapid.Check(t, func(t *rapid.T) {
		e := &editor{vocabulary: v, root: must(os.MkdirTemp(scratch, "")), files: map[string][]string{}}
		e.w = must(Open(e.root, Options{Lasting: true}))
		defer func() { _ = e.w.Close() }()
		for _, path := range e.paths[:5] {
			e.set(t, path, rapid.SliceOfN(rapid.Custom(e.draw), 6, 12).Draw(t, path))
		}
		for round := range 12 {
			for range rapid.IntRange(1, 3).Draw(t, "edits") {
				if round < 5 || round > 7 {
					e.step(t)
					continue
				}
				for range 3 {
					e.reword(t)
					must(e.w.Snapshot(t.Context()))
				}
			}
			if round == 8 { // the edits that it has not seen happened while it was down
				_ = e.w.Close()
				e.w = must(Open(e.root, Options{}))
			}
			updated := must(e.w.Snapshot(t.Context()))
			if diff := cmp.Diff(dump(rebuilt(e.root).Graph()), dump(updated.Graph())); diff != "" {
				for _, path := range slices.Sorted(maps.Keys(e.files)) {
					t.Logf("-- %s --\n%s", path, must(os.ReadFile(filepath.Join(e.root, path))))
				}
				t.Fatalf("round %d (-rebuilt +updated):\n%s", round, diff)
			}
			for _, file := range updated.Graph().Files() {
				if file.Skipped != "" {
					t.Fatalf("%s was skipped: %s", file.Path, file.Skipped)
				}
			}
		}
	})
}
