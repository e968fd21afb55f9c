package impact_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/index"
)

// typist edits lib.py in a watched workspace, whose baseline is what it first saw.
type typist struct {
	t *testing.T
	w *index.Workspace
}

func newTypist(t *testing.T, lib, user string) typist {
	t.Helper()
	t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
	root := t.TempDir()
	for name, text := range map[string]string{"lib.py": lib, "user.py": user} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	w, err := index.Open(root, index.Options{Changed: func() {}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	ty := typist{t, w}
	ty.set(lib)
	return ty
}

func (ty typist) set(lib string) *impact.Report {
	ty.t.Helper()
	ty.w.SetBuffer("lib.py", []byte(lib))
	before, now, err := ty.w.Compare(ty.t.Context(), "")
	if err != nil {
		ty.t.Fatal(err)
	}
	return compare(ty.t, before, now)
}

func changes(r *impact.Report) string {
	var all []string
	for _, c := range r.Changes {
		all = append(all, fmt.Sprint(strings.TrimPrefix(c.ID, "lib.py::"), " ", c.Kind, " ", c.Score))
	}
	return strings.Join(all, "; ")
}

func findings(r *impact.Report) (all []string) {
	for _, f := range r.Findings {
		all = append(all, fmt.Sprintf("%s:%d %v %s", f.File.Path, f.Line(), f.Score, f.Message))
	}
	return all
}

func TestChanges(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"def f(a, b='x'): return a", "def f(\n  a,  # first\n  b=\"x\",\n):\n  'Doc.'\n  return (a)", ""},
		{"import a, b", "import b\nimport a", ""},
		{"def f(): return 1", "def f(): return 2", "f body 0.1"},
		{"def f(a):\n  if a:\n    g()\n    h()", "def f(a):\n  if a:\n    g()\n  h()", "f body 0.1"},
		{"X = 1", "X = 2", "X body 0.1"},
		{"def f(a): pass", "def f(a, b=1): pass", "f signature 0.5"},
		{"def f(a=1): pass", "def f(a=2): pass", "f signature 0.5"},
		{"def f(a): pass", "def f(a, b): pass", "f signature 1"},
		{"def f(a, b): pass", "def f(b, a): pass", "f signature 1"},
		{"def f(*, a, b): pass", "def f(*, b, a): pass", ""},
		{"def f() -> int: pass", "def f() -> str: pass", "f annotation 0.5"},
		{"def f(): pass", "async def f(): pass", "f result 1"},
		{"def f(): pass", "@cache\ndef f(): pass", "f header 0.1"},
		{"class A(B): pass", "class A: pass", "A header 1"},
		{"class A:\n  def m(self): pass", "", "A removed 1"},
		{"def f(): return 1", "def g(): return 1", "f renamed 1"},
		{"def f(): return 1", "from user import f", "lib.py imports 0.1; f moved 0.1"},
		{"def f(): pass", "f = 1", "f redeclared 1"},
		{"", "class A:\n  def m(self): pass", "A added 0.1"},
	} {
		if got := changes(newTypist(t, c.before+"\n", "").set(c.after + "\n")); got != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestMessages(t *testing.T) {
	for _, c := range []struct{ before, after, use, want string }{
		{"def f(): pass", "def f(a, *, b): pass", "lib.f()", `1 call to f lacks "a" and "b", which are now required`},
		{"def f(a): pass", "def f(b): pass", "lib.f(a=1)", `1 call to f passes "a", which is now called "b"`},
		{"def f(a): pass", "def f(*, a): pass", "lib.f(1)", `1 call to f passes 1 positional argument, but it now takes 0`},
		{"def f(a): pass", "def f(a, /): pass", "lib.f(a=1)", `1 call to f names "a", which is now positional only`},
		{"def f(a, b): pass", "def f(b, a=1): pass", "lib.f(1, b=2)", `1 call to f now gives "b" twice, by position and by name`},
		{"def f(a, b=1): pass", "def f(a, c=1, b=1): pass", "lib.f(1, 2)", `0.5 argument 2 of f was "b" and is now "c"`},
		{"class A: pass", "class A:\n  def __init__(self, a): pass", "lib.A()", `1 call to A.__init__ lacks "a", which is now required`},
		{"class A:\n  def m(self): pass", "class A:\n  def m(): pass", "lib.A().m()", "1 call to A.m passes its receiver, for which there is now no parameter"},
		{"def f(): return 1", "def g(): return 1", "lib.f", "1 f is now called g"},
		{"X = 1", "", "lib.X", "1 X was removed from lib.py"},
		{"from json import loads", "", "lib.loads", "1 loads is no longer exported by lib.py"},
		{"class B:\n  x = 1\nclass A(B): pass", "class B:\n  x = 1\nclass A: pass", "lib.A.x", "1 A no longer inherits x"},
		{
			"import far\nclass A(far.B):\n  x = 1", "import far\nclass A(far.B): pass", "lib.A.x",
			"0.5 A.x was removed; this fails unless code outside the workspace supplies it",
		},
		{
			"import far\n@far.d\ndef f(): pass", "import far\n@far.d\ndef f(a): pass", "lib.f()",
			`0.5 call to f lacks "a", which is now required; a decorator or a base may make up for it`,
		},
	} {
		report := newTypist(t, c.before+"\n", "import lib\n"+c.use+"\n").set(c.after + "\n")
		if diff := cmp.Diff([]string{"user.py:2 " + c.want}, findings(report)); diff != "" {
			t.Errorf("%q to %q (-want +got):\n%s", c.before, c.after, diff)
		}
	}
}

const (
	library = `import os

def first(a):
    return os.path.join(a, "x")

class Store:
    limit = 3

    def get(self, key):
        return first(key)

    def put(self, key):
        self.get(key)

def last():
    return Store()
`
	user = `from lib import Store, first, last

first(1)
last().get(1)
Store().put(Store.limit)
`
)

// Every prefix of an insertion is a state that an editor sends.
func TestHalfTypedCodeRaisesNoAlarm(t *testing.T) {
	for after, typed := range map[string]string{
		"import os\n":             "from collections import (\n    OrderedDict,\n)\n",
		"    limit = 3\n":         "\n    @property\n    def size(self) -> dict[str, int]:\n        \"\"\"Say how 'big'.\"\"\"\n        return {\"n\": len([self.limit])}\n",
		"def first(a):\n":         "    if a and (a.b or not a):\n        raise ValueError(f\"{a!r} is bad\")\n",
		"        self.get(key)\n": "\nclass Other(Store):\n    pass\n",
	} {
		ty := newTypist(t, library, user)
		for n := range len(typed) {
			// The line that is being typed is a new one.
			text := strings.Replace(library, after, after+typed[:n]+"\n", 1)
			if got := findings(ty.set(text)); got != nil {
				t.Errorf("after typing %q: %q", typed[:n], got)
			}
		}
	}
}

func TestASoundEditCountsBesideAnError(t *testing.T) {
	ty := newTypist(t, library, user)
	broken := strings.Replace(library, "def get(self, key):", "def get(self, key, ", 1)
	if report := ty.set(broken); len(report.Unparsed) != 1 || len(report.Changes) != 0 {
		t.Errorf("unparsed %q, changes %q", report.Unparsed, changes(report))
	}
	report := ty.set("\n\n" + strings.Replace(broken, "first(a)", "first(a, b)", 1))
	want := []string{
		`lib.py:12 1 call to first lacks "b", which is now required`,
		`user.py:3 1 call to first lacks "b", which is now required`,
	}
	if diff := cmp.Diff(want, findings(report)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if report := ty.set(library); len(report.Unparsed)+len(report.Changes) != 0 {
		t.Errorf("after undo: unparsed %q, changes %q", report.Unparsed, changes(report))
	}
}

func TestAHalfTypedMoveIsNoRemoval(t *testing.T) {
	moved := strings.Replace(library, "def first(a):\n    return os.path.join(a, \"x\")\n", "", 1) + "\ndef first(a:\n    return a\n"
	if got := findings(newTypist(t, library, user).set(moved)); got != nil {
		t.Error(got)
	}
}

func TestAnErrorInTheBaselineIsNotNew(t *testing.T) {
	const standing = "\nprint 'old', ,\n"
	report := newTypist(t, library+standing, user).set(strings.Replace(library, "last()", "last(a)", 1) + standing)
	if len(report.Unparsed) != 0 || len(report.Findings) != 1 {
		t.Errorf("unparsed %q, findings %q", report.Unparsed, findings(report))
	}
}

func TestAValueIsFollowedUpToABound(t *testing.T) {
	chain := func(length int) string {
		text := "from lib import f0\n"
		for i := 1; i <= length; i++ {
			text += fmt.Sprintf("def f%d(): return f%d()\n", i, i-1)
		}
		return text + fmt.Sprintf("def use(): return len(f%d())\n", length)
	}
	isHard := func(f *impact.Finding) bool { return f.Score == impact.Hard }

	near := newTypist(t, "def f0(): return [1]", chain(5)).set("def f0(): yield 1")
	i := slices.IndexFunc(near.Findings, isHard)
	if i < 0 || len(near.Bounded) > 0 {
		t.Fatalf("within the bound: found %q, and %d changes are bounded", findings(near), len(near.Bounded))
	}
	if steps := near.Findings[i].Steps; len(steps) != 11 || steps[0].Text != "f0 is called" || steps[9].Text != "f5 returns it" || steps[9].Line() != 6 {
		t.Errorf("the steps are %v", steps)
	}

	far := newTypist(t, "def f0(): return [1]", chain(6)).set("def f0(): yield 1")
	if slices.ContainsFunc(far.Findings, isHard) || len(far.Bounded) != 1 {
		t.Errorf("past the bound: found %q, and %d changes are bounded", findings(far), len(far.Bounded))
	}

	cycle := newTypist(t, "def f0(): return [1]", "from lib import f0\ndef again(n): return again(n - 1) if n else f0()").set("def f0(): yield 1")
	if len(cycle.Bounded) > 0 {
		t.Error("a recursion was followed up to the bound")
	}
}

func TestDetails(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"LIMIT = 10", "LIMIT = 20", "is now 20, not 10"},
		{"def f(mode='a'): pass", "def f(mode='b'): pass", `now has "b", not "a", as the default of "mode", which is used by 1 call`},
		{"def f(): return 1, 2", "def f(): return 1, 2, 3", "now returns a tuple of 3"},
		{"async def f(): return {'a': 1, 'b': 2}", "async def f(): return {'a': 1}", `now resolves to a dict without "b"`},
	} {
		report := newTypist(t, c.before, "from lib import *\nf()\nf('c')").set(c.after)
		if len(report.Changes) != 1 || report.Changes[0].Detail != c.want {
			t.Errorf("%q to %q: got %+v, want %q", c.before, c.after, report.Changes, c.want)
		}
	}
}

func compare(t interface{ Fatal(...any) }, before, now *index.Snapshot) *impact.Report {
	report, err := impact.Compare(context.Background(), before, now)
	if err != nil {
		t.Fatal(err)
	}
	return report
}
