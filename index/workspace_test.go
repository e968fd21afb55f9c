package index

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/faultline/faultline/internal/graph"
)

var shop = map[string]string{
	"shop/__init__.py": "",
	"shop/cart.py":     "class Cart:\n    def total(self):\n        return 0\n\ndef load(key):\n    return Cart()\n",
	"shop/pay.py":      "from shop.cart import load\n\ndef pay():\n    return load(1).total()\n",
	"shop/other.py":    "def other():\n    pass\n",
}

func wantUsers(t *testing.T, s *Snapshot, id string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, users(s.Graph(), id)); diff != "" {
		t.Errorf("callers of %s (-want +got):\n%s", id, diff)
	}
}

func wantWork(t *testing.T, s *Snapshot, parsed, linked int) {
	t.Helper()
	if gotParsed, gotLinked := s.Work(); gotParsed != parsed || gotLinked != linked {
		t.Errorf("parsed %d and linked %d files, want %d and %d", gotParsed, gotLinked, parsed, linked)
	}
}

func TestAnEditRelinksOnlyWhatReadsIt(t *testing.T) {
	w := open(t, folder(t, shop), Options{})
	wantWork(t, must(w.Snapshot(t.Context())), 4, 4)
	for _, edit := range []struct {
		old, new string
		linked   int
	}{
		{"return 0", "return 1 + 1", 1},
		{"(key)", "(key, tenant)", 1},
		{"def load", "# a remark\n\ndef load", 1},
		{"return Cart()", "return None", 2},
	} {
		w.CloseBuffer("shop/cart.py")
		must(w.Snapshot(t.Context()))
		w.SetBuffer("shop/cart.py", []byte(strings.Replace(shop["shop/cart.py"], edit.old, edit.new, 1)))
		wantWork(t, must(w.Snapshot(t.Context())), 1, edit.linked)
	}
}

func TestBuffersLieOverTheDisk(t *testing.T) {
	root := repository(t, shop)
	write(t, root, ".gitignore", "ignored.py\n")
	w := open(t, root, Options{})
	call := []byte("from shop.cart import load\nload(2)\n")
	w.SetBuffer("shop/pay.py", nil)
	w.SetBuffer("unsaved.py", call)
	w.SetBuffer("ignored.py", call)
	w.SetBuffer("notes.txt", call)
	edited := must(w.Snapshot(t.Context()))
	wantUsers(t, edited, "shop/cart.py::load", "unsaved.py:2")

	w.Refresh()
	wantUsers(t, must(w.Snapshot(t.Context())), "shop/cart.py::load", "unsaved.py:2")

	w.CloseBuffer("shop/pay.py")
	w.CloseBuffer("unsaved.py")
	wantUsers(t, must(w.Snapshot(t.Context())), "shop/cart.py::load", "shop/pay.py::pay:4")
	wantUsers(t, edited, "shop/cart.py::load", "unsaved.py:2")
	if text := must(edited.Text(t.Context(), "unsaved.py")); !slices.Equal(text, call) {
		t.Errorf("the older snapshot has the text %q", text)
	}
}

func TestRestartParsesOnlyWhatChanged(t *testing.T) {
	root := folder(t, shop)
	cold := once(root)
	warm := once(root)
	wantWork(t, warm, 0, 0)
	if diff := cmp.Diff(dump(cold.Graph()), dump(warm.Graph())); diff != "" {
		t.Errorf("(-cold +warm):\n%s", diff)
	}

	write(t, root, "shop/cart.py", "def load(key):\n    pass\n")
	wantWork(t, once(root), 1, 2)
	write(t, root, "shop/cart.py", shop["shop/cart.py"])
	wantWork(t, once(root), 0, 2)
}

func TestABufferIsCachedButDoesNotMisleadOthers(t *testing.T) {
	root := folder(t, shop)
	once(root)
	const edited = "def load(key):\n    pass\n"
	w := open(t, root, Options{})
	w.SetBuffer("shop/cart.py", []byte(edited))
	must(w.Snapshot(t.Context()))
	w.cache.flush()

	wantUsers(t, once(root), "shop/cart.py::Cart.total", "shop/pay.py::pay:4")
	write(t, root, "shop/cart.py", edited)
	if parsed, _ := once(root).Work(); parsed != 0 {
		t.Errorf("the saved buffer was parsed again")
	}
}

func TestWorkspacesShareACache(t *testing.T) {
	root := folder(t, shop)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { wantUsers(t, once(root), "shop/cart.py::Cart.total", "shop/pay.py::pay:4") })
	}
	group.Wait()
	wantWork(t, once(root), 0, 0)
}

func TestACancelledUpdateLosesNothing(t *testing.T) {
	files := map[string]string{}
	for i := range manyFiles {
		files[strings.Repeat("a", i+1)+".py"] = "def f(): f()\n"
	}
	ctx, cancel := context.WithCancel(t.Context())
	w := open(t, folder(t, files), Options{Progress: func(int, int) { cancel() }})
	w.SetBuffer("a.py", []byte("def g(): g()\n"))
	if _, err := w.Snapshot(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want it cancelled", err)
	}
	s := must(w.Snapshot(t.Context()))
	wantUsers(t, s, "a.py::g", "a.py::g:1")
	if got := len(s.Graph().Files()); got != manyFiles {
		t.Errorf("got %d files, want %d", got, manyFiles)
	}
}

func TestBadFilesAreSkippedWithAReason(t *testing.T) {
	files := map[string]string{
		"binary.py": "a = 1\x00\x01",
		"large.py":  strings.Repeat("a = 1\n", 400_000),
		"deep.py":   "a = " + strings.Repeat("(", 3000) + "1" + strings.Repeat(")", 3000),
		"long.py":   "a = 1\n" + strings.Repeat("a = a.b()\n", 20_000),
		"fine.py":   "from binary import a\nfrom long import a as b\ndef f(): f(b.c)\n",
	}
	root := folder(t, files)
	for range 2 { // cold and warm
		s := once(root)
		for path, reason := range map[string]string{"binary.py": "binary", "large.py": "2 MiB", "deep.py": "nested", "long.py": "", "fine.py": ""} {
			if got := s.Graph().File(path).Skipped; !strings.Contains(got, reason) || reason == "" && got != "" {
				t.Errorf("%s was skipped for %q, want %q", path, got, reason)
			}
		}
		wantUsers(t, s, "fine.py::f", "fine.py::f:3")
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const text = "def café(x):\n    return '🙂', x\n\ndef use():\n    if True:\n        return '🙂', café(1)\n"
	for name, saved := range map[string]string{
		"CRLF":       strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":         strings.ReplaceAll(text, "\n", "\r"),
		"BOM":        "\ufeff" + text,
		"tabs":       strings.ReplaceAll(text, "    ", "\t"),
		"decomposed": strings.Replace(text, "café(1)", "cafe\u0301(1)", 1),
	} {
		t.Run(name, func(t *testing.T) {
			s := once(folder(t, map[string]string{"mon dépôt/a b.py": saved}))
			wantUsers(t, s, "mon dépôt/a b.py::café", "mon dépôt/a b.py::use:6")
		})
	}
}

func TestBaselineSurvivesSavesAndCommits(t *testing.T) {
	root := repository(t, shop)
	git(t, root, "switch", "-qc", "work")
	write(t, root, "shop/pay.py", "")
	write(t, root, "new.py", "")
	git(t, root, "rm", "-q", "shop/other.py")
	git(t, root, "add", "-A")
	git(t, root, "commit", "-qm", "work")

	w := open(t, root, Options{Base: "main"})
	before, now, err := w.Compare(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	wantUsers(t, before, "shop/cart.py::load", "shop/pay.py::pay:4")
	wantUsers(t, now, "shop/cart.py::load")
	if before.Graph().File("new.py") != nil || before.Graph().File("shop/other.py") == nil || !strings.HasPrefix(before.Name(), "main (") {
		t.Errorf("%s has the wrong files", before.Name())
	}
	if before.Graph().File("shop/cart.py") != now.Graph().File("shop/cart.py") {
		t.Error("an unchanged file is not shared")
	}

	write(t, root, "shop/cart.py", "")
	if text := must(before.Text(t.Context(), "shop/cart.py")); string(text) != shop["shop/cart.py"] {
		t.Errorf("the baseline has the text %q", text)
	}
	if _, _, err := w.Compare(t.Context(), "no-such-branch"); err == nil || !strings.Contains(err.Error(), "no-such-branch") {
		t.Errorf("an unknown ref gave %v", err)
	}
}

func TestASyntaxErrorIsNotNewOnceTheBaselineHasIt(t *testing.T) {
	root := repository(t, shop)
	w := open(t, root, Options{Lasting: true})
	must(w.Snapshot(t.Context()))
	write(t, root, "shop/pay.py", strings.Replace(shop["shop/pay.py"], "import", "imprt", 1))
	w.Refresh()
	wantUsers(t, must(w.Snapshot(t.Context())), "shop/cart.py::load", "shop/pay.py::pay:4")

	git(t, root, "commit", "-qam", "Break it")
	w.Refresh()
	now := must(w.Snapshot(t.Context())).Graph()
	if diff := cmp.Diff(dump(once(root).Graph()), dump(now)); diff != "" || now.File("shop/pay.py").Unparsed {
		t.Errorf("it is still mended (-rebuilt +updated):\n%s", diff)
	}
}

func TestBaselineOutsideGit(t *testing.T) {
	root := folder(t, shop)
	if _, _, err := open(t, root, Options{}).Compare(t.Context(), ""); !errors.Is(err, ErrNoBaseline) {
		t.Errorf("a single reading gave %v", err)
	}
	w := open(t, root, Options{Changed: func() {}})
	must(w.Snapshot(t.Context()))
	w.SetBuffer("shop/pay.py", nil)
	before, _, err := w.Compare(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	wantUsers(t, before, "shop/cart.py::load", "shop/pay.py::pay:4")
}

func TestTheDiskAndGitAreFollowed(t *testing.T) {
	root := repository(t, shop)
	changed := make(chan struct{}, 1)
	w := open(t, root, Options{Changed: func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}})
	until := func(what string, holds func(before, now *graph.Graph) bool) {
		t.Helper()
		for {
			if before, now, err := w.Compare(t.Context(), ""); err == nil && holds(before.Graph(), now.Graph()) {
				return
			}
			select {
			case <-changed:
			case <-time.After(time.Minute):
				t.Fatalf("%s was not noticed", what)
			}
		}
	}
	until("the start", func(_, now *graph.Graph) bool { return len(now.Files()) == 4 })

	write(t, root, "a/b/new.py", "from shop.cart import load\nload()\n")
	until("a new folder", func(_, now *graph.Graph) bool { return len(users(now, "shop/cart.py::load")) == 2 })

	git(t, root, "add", "-A")
	git(t, root, "commit", "-qm", "more")
	until("a commit", func(before, _ *graph.Graph) bool { return before.File("a/b/new.py") != nil })

	if err := os.Rename(filepath.Join(root, "a"), filepath.Join(root, "c")); err != nil {
		t.Fatal(err)
	}
	until("a rename", func(_, now *graph.Graph) bool { return now.File("a/b/new.py") == nil && now.File("c/b/new.py") != nil })

	write(t, root, ConfigFile, "exclude = ['c/**']\n")
	until("an exclusion", func(_, now *graph.Graph) bool { return now.File("c/b/new.py") == nil })

	write(t, root, ConfigFile, "\nexclude = 3\n")
	until("a mistake", func(_, now *graph.Graph) bool { return w.ConfigError() != nil && w.ConfigError().Line == 2 })
}
