package index

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/graph"
)

// failer is what a test and a property have in common.
type failer interface {
	Helper()
	Fatal(args ...any)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func write(t failer, root, path, text string) {
	t.Helper()
	full := filepath.Join(root, filepath.FromSlash(path))
	if err := os.MkdirAll(filepath.Dir(full), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(full, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func git(t *testing.T, root string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", append([]string{"-C", root, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// folder returns a new root with files, and gives the test a cache of its own.
func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
	root := t.TempDir()
	for path, text := range files {
		write(t, root, path, text)
	}
	return root
}

func repository(t *testing.T, files map[string]string) string {
	t.Helper()
	root := folder(t, files)
	git(t, root, "init", "-q", "-b", "main")
	git(t, root, "add", "-A")
	git(t, root, "commit", "-qm", "start")
	return root
}

func open(t *testing.T, root string, options Options) *Workspace {
	t.Helper()
	w := must(Open(root, options))
	t.Cleanup(func() { _ = w.Close() })
	return w
}

// once indexes a root as a command would.
func once(root string) *Snapshot {
	w := must(Open(root, Options{}))
	defer w.Close()
	return must(w.Snapshot(context.Background()))
}

func symbol(g *graph.Graph, id string) graph.Symbol {
	path, name, _ := strings.Cut(id, "::")
	key := graph.ModuleKey(path)
	for part := range strings.SplitSeq(name, ".") {
		key = key.Child(part)
	}
	return g.Symbol(key)
}

// users returns the ids of what calls a symbol, with the line of each call.
func users(g *graph.Graph, id string) (all []string) {
	for _, use := range g.Uses(symbol(g, id).Key()) {
		if use.Kind == graph.Calls {
			all = append(all, fmt.Sprintf("%s:%d", use.User().ID(), use.File.Line(use.Site)))
		}
	}
	return all
}

// dump describes all that a graph can tell.
func dump(g *graph.Graph) (lines []string) {
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	for _, file := range g.Files() {
		add("%s %x skipped=%q unparsed=%t", file.Path, file.Hash, file.Skipped, file.Unparsed)
		for _, e := range file.Edges {
			add("%s:%d %s %s %x %b %v", file.Path, file.Line(e.Site), file.Symbol(e.From).ID(), e.Kind, e.To, e.Flags, e.Part)
		}
		add("%s misses=%v unresolved=%v roles=%v set-up=%v", file.Path, file.Misses, file.Unresolved, file.Roles, file.SetUp)
		add("%s answers=%x", file.Path, file.Answers)
		for i, counts := range g.Count(file.Keys) {
			s, reach := g.Symbol(file.Keys[i]), g.Reach(0, file.Keys[i])
			add("%s %+v uses=%d unresolved=%d", s.ID(), counts, len(g.Uses(s.Key())), g.Unresolved(s.Name()))
			add("%s stores %v", s.ID(), g.Stores(s.Key()))
			for _, r := range reach.Symbols() {
				add("%s reaches %s at %d", s.ID(), r.ID(), r.Depth)
			}
			for _, route := range g.Routes() {
				for _, link := range reach.Chain(route) {
					add("%s reaches %s by %s", s.ID(), route, link.ID())
				}
			}
		}
	}
	for _, route := range g.Routes() {
		add("%s %s %v %v", route, g.Symbol(route.Handler).ID(), route.Before, route.Catches)
	}
	add("remarks %v", g.Routing().Remarks)
	return lines
}
