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

// The vocabulary is small, so that names collide, shadow and form cycles.
var (
	paths = []string{
		"a.py", "b.py", "pkg/__init__.py", "pkg/a.py", "pkg/b.py", "pkg/b/__init__.py", "ns/a.py", "src/b.py",
		"other/pyproject.toml", "other/lib/__init__.py", "tests/test_a.py", "templates/page.html",
	}
	words = map[string][]string{
		"MODULE": {"a", "b", "pkg", "pkg.a", "pkg.b", "ns.a", "lib", ".", ".a", ".b", "json"},
		"PLAIN":  {"a", "b", "pkg", "pkg.a", "ns.a", "lib"},
		"NAME":   {"f", "g", "A", "B", "x", "router", "a", "b"},
		"FUNC":   {"f", "g"},
		"CLASS":  {"A", "B"},
		"MEMBER": {"m", "n"},
	}
	snippets = []string{
		"from MODULE import NAME", "from MODULE import NAME as NAME", "from MODULE import f, g, A, B", "from MODULE import *", "import PLAIN",
		"__all__ = ['NAME', 'NAME']",
		"x = NAME", "x = NAME()", "x = PLAIN.NAME()", "x = [CLASS(), FUNC()]", "x.MEMBER().MEMBER()", "FUNC().MEMBER()",
		"def FUNC(): return NAME()", "def FUNC(): return PLAIN.FUNC() or CLASS()", "def FUNC(p): return p", "def FUNC(q, p=1): return p",
		"def FUNC() -> 'CLASS': return FUNC(CLASS()).MEMBER()",
		"def FUNC(p: CLASS):\n    for i in x:\n        p = p.MEMBER() if i else FUNC(i)\n    return p",
		"def test_it(): FUNC(x).MEMBER",
		"@FUNC\ndef FUNC(): return FUNC().MEMBER()",
		"class CLASS:\n    def MEMBER(self): return FUNC()",
		"class CLASS(CLASS):\n    def MEMBER(self): return super().MEMBER()",
		"class CLASS(PLAIN.CLASS, NAME):\n    def __init__(self, p): self.MEMBER = FUNC(p)",
		"class CLASS:\n    @property\n    def MEMBER(self): return self.MEMBER or x",
		"class CLASS[T]:\n    def __init__(self, p: T): self.m = p\n    def n(self) -> T: ...",
		"from sqlalchemy import orm, Column\nclass CLASS(orm.declarative_base()):\n    m = Column()\n    n = orm.relationship('CLASS')",
		"def FUNC(db): return db.query(CLASS).filter_by(MEMBER=1).one().n.MEMBER",
		"from fastapi import APIRouter\nrouter = APIRouter(prefix=x)", "from fastapi import FastAPI\nrouter = FastAPI()", "x = '/NAME'",
		"router.include_router(PLAIN.router, prefix='/NAME')", "@router.get('/NAME')\ndef FUNC(): FUNC()",
		"FUNC(router)", "def FUNC(r): r.add_api_route('/NAME', FUNC)",
		"'{{ x.MEMBER }}'",
	}
	placeholder = regexp.MustCompile(`MODULE|PLAIN|NAME|FUNC|CLASS|MEMBER`)
)

// pick is even, where rapid's own sampling favours the first items.
func pick(t *rapid.T, items []string) string {
	return items[fingerprint.Mix(rapid.Uint64().Draw(t, "pick"), 0)%uint64(len(items))]
}

func drawSnippet(t *rapid.T) string {
	return placeholder.ReplaceAllStringFunc(pick(t, snippets), func(kind string) string {
		return pick(t, words[kind])
	})
}

// editor applies random edits to a workspace, and keeps what each file should hold.
type editor struct {
	root  string
	w     *Workspace
	files map[string][]string
}

func (e *editor) set(t *rapid.T, path string, parts []string) {
	e.files[path] = parts
	text := strings.Join(parts, "\n") + "\n"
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
	path := rapid.SampledFrom(paths).Draw(t, "path")
	parts, exists := e.files[path]
	at := rapid.IntRange(0, len(parts)).Draw(t, "at")
	switch action := pick(t, []string{"remove", "rename", "cut", "cut", "cut", "add", "add", "add", "add", "add"}); {
	case action == "remove" && exists:
		e.remove(t, path)
	case action == "rename" && exists:
		e.remove(t, path)
		e.set(t, rapid.SampledFrom(paths).Draw(t, "new path"), parts)
	case action == "cut" && at < len(parts):
		e.set(t, path, slices.Delete(parts, at, at+1))
	default:
		e.set(t, path, slices.Insert(parts, at, drawSnippet(t)))
	}
}

// rebuilt indexes a root without its cache.
func rebuilt(root string) *Snapshot {
	w := must(Open(root, Options{}))
	w.cache.store = nil
	defer w.Close()
	return must(w.Snapshot(context.Background()))
}

func TestUpdatedEqualsRebuilt(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "60", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = flag.Set(name, value)
		}
	}
	scratch := folder(t, nil)
	rapid.Check(t, func(t *rapid.T) {
		e := &editor{root: must(os.MkdirTemp(scratch, "")), files: map[string][]string{}}
		e.w = must(Open(e.root, Options{}))
		defer func() { _ = e.w.Close() }()
		for _, path := range paths[:5] {
			e.set(t, path, rapid.SliceOfN(rapid.Custom(drawSnippet), 6, 12).Draw(t, path))
		}
		for round := range 12 {
			for range rapid.IntRange(1, 3).Draw(t, "edits") {
				e.step(t)
			}
			if round == 8 { // the edits that it has not seen happened while it was down
				_ = e.w.Close()
				e.w = must(Open(e.root, Options{}))
			}
			updated := must(e.w.Snapshot(t.Context()))
			if diff := cmp.Diff(dump(rebuilt(e.root).Graph()), dump(updated.Graph())); diff != "" {
				for _, path := range slices.Sorted(maps.Keys(e.files)) {
					t.Logf("-- %s --\n%s", path, strings.Join(e.files[path], "\n"))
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
