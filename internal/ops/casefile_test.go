package ops_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

var (
	markerComment = regexp.MustCompile(`[ \t]*(?:#|//)@ ([^\r\n]*)`)
	markerSyntax  = regexp.MustCompile(`(\w+)(?:\(([^)]*)\))?`)
	markerArity   = map[string]int{"def": 1, "call": 2, "break": 0, "warn": 0, "maybe": 0, "keep": 0, "prune": 0, "unmatched": 0}
	headerKeys    = []string{"routes:", "reaches ", "needs ", "takes ", "gives ", "changes:", "remarks:", "delete:", "broken:", "slice:", "tests ", "untested ", "entries ", "rerun:"}
)

// caseFile is a workspace, an edit and their right answers, as
// testdata/cases/README.md describes them.
type caseFile struct {
	header        map[string][]string
	before, after caseTree
}

// caseTree has the text of each file, with its markers.
type caseTree map[string]string

type marker struct {
	place, kind string
	args        []string
}

func readCase(t *testing.T, path string) caseFile {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	c := caseFile{header: map[string][]string{}, before: caseTree{}}
	for line := range strings.Lines(string(archive.Comment)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		i := slices.IndexFunc(headerKeys, func(key string) bool { return strings.HasPrefix(line, key) })
		if i < 0 {
			t.Fatalf("unknown header line %q", line)
		}
		key := headerKeys[i]
		c.header[key] = append(c.header[key], strings.TrimSpace(line[len(key):]))
	}
	edit := caseTree{}
	for _, file := range archive.Files {
		if name, edited := strings.CutPrefix(file.Name, "after/"); edited {
			edit[name] = string(file.Data)
		} else {
			c.before[name] = string(file.Data)
		}
	}
	c.after = maps.Clone(c.before)
	maps.Copy(c.after, edit)
	for _, name := range c.header["delete:"] {
		if _, exists := c.after[name]; !exists {
			t.Fatalf("cannot delete %s: the case has no such file", name)
		}
		delete(c.after, name)
	}
	for _, m := range slices.Concat(c.before.markers(), edit.markers()) {
		if arity, known := markerArity[m.kind]; !known || arity != len(m.args) {
			t.Fatalf("%s: unknown marker %s%q", m.place, m.kind, m.args)
		}
	}
	return c
}

func placeOf(file string, line int) string { return fmt.Sprintf("%s:%d", file, line) }

func (tree caseTree) markers() []marker {
	var all []marker
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		for i, line := range strings.Split(tree[name], "\n") {
			comment := markerComment.FindStringSubmatch(line)
			if comment == nil {
				continue
			}
			for _, m := range markerSyntax.FindAllStringSubmatch(comment[1], -1) {
				all = append(all, marker{placeOf(name, i+1), m[1], strings.Fields(strings.ReplaceAll(m[2], ",", " "))})
			}
		}
	}
	return all
}

// marked returns the places that have a marker of one kind.
func (tree caseTree) marked(kind string) []string {
	var places []string
	for _, m := range tree.markers() {
		if m.kind == kind {
			places = append(places, m.place)
		}
	}
	return places
}

// write turns the files under root from those of old into those of tree, without their markers.
func (tree caseTree) write(t *testing.T, root string, old caseTree) {
	t.Helper()
	for name := range old {
		if _, kept := tree[name]; !kept {
			if err := os.Remove(filepath.Join(root, name)); err != nil {
				t.Fatal(err)
			}
		}
	}
	for name, text := range tree {
		if was, existed := old[name]; existed && was == text {
			continue
		}
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(markerComment.ReplaceAllString(text, "")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// commit returns the root of a new repository, with the files in its only commit.
func (tree caseTree) commit(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	tree.write(t, root, nil)
	for _, args := range []string{"init -q", "add -A", "-c user.name=case -c user.email=case@example.com commit -qm case"} {
		git := exec.CommandContext(t.Context(), "git", strings.Fields(args)...)
		git.Dir = root
		git.Env = append(git.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		if output, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, output)
		}
	}
	return root
}
