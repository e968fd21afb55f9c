package intent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/intent"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

type workspace struct {
	*index.Workspace
	t testing.TB
}

func open(t testing.TB, archive string) workspace {
	t.Helper()
	t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
	root := t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	must(t, err)
	must(t, os.CopyFS(root, files))
	w, err := index.Open(root, index.Options{Lasting: true})
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	return workspace{w, t}
}

func (w workspace) write(file, text string) {
	w.t.Helper()
	must(w.t, os.WriteFile(filepath.Join(w.Root(), file), []byte(text), 0o644))
	w.Touch(file)
}

func (w workspace) read() *intent.Reading {
	w.t.Helper()
	snapshot, err := w.Snapshot(w.t.Context())
	must(w.t, err)
	return new(intent.Shelf).Book(snapshot.Graph()).Against(snapshot)
}

// note returns a file of an archive, with the keys of its front matter on one line.
func note(file, keys, body string) string {
	return "-- " + file + " --\n---\nfaultline: {" + keys + "}\n---\n" + body + "\n"
}

func paths(notes []*intent.Note) (all []string) {
	for _, n := range notes {
		all = append(all, n.Path)
	}
	return all
}

const payments = `
-- pay.py --
def charge(amount: int) -> bool:
    return round_up(amount) > 0

def round_up(amount):
    return amount

def spare():
    pass
`

func symbol(r *intent.Reading, id string) graph.Symbol {
	path, name, _ := strings.Cut(id, "::")
	g := r.Snapshot.Graph()
	return g.Symbol(g.File(path).Keys[facts.Module].Child(name))
}
