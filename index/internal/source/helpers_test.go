package source

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestMain(m *testing.M) {
	// The user's own settings, such as signing and ignore files, must not count.
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "XDG_CONFIG_HOME": os.DevNull,
		"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com",
		"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// files gives the text of each path.
type files map[string]string

// folder is a place on disk that a test arranges.
type folder struct {
	*testing.T
	dir string
}

func newFolder(t *testing.T) folder {
	return folder{t, t.TempDir()}.in("my café")
}

func (f folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folder) path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

// in returns another folder, which it creates if need be.
func (f folder) in(name string) folder {
	f.must(os.MkdirAll(f.path(name), 0o755))
	return folder{f.T, f.path(name)}
}

func (f folder) write(texts files) folder {
	for name, text := range texts {
		f.in(parent(name))
		f.must(os.WriteFile(f.path(name), []byte(text), 0o644))
	}
	return f
}

// touch writes files whose text is their name.
func (f folder) touch(names ...string) folder {
	for _, name := range names {
		f.write(files{name: name})
	}
	return f
}

func (f folder) remove(name string)     { f.must(os.RemoveAll(f.path(name))) }
func (f folder) rename(from, to string) { f.must(os.Rename(f.path(from), f.path(to))) }

func (f folder) link(name, target string) folder {
	if err := os.Symlink(filepath.FromSlash(target), f.path(name)); err != nil {
		f.Skip("no symbolic links here:", err)
	}
	return f
}

func (f folder) git(args ...string) string {
	f.Helper()
	cmd := exec.Command("git", append([]string{"-c", "protocol.file.allow=always", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Dir = f.dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), isInherited)
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (f folder) init() folder {
	f.git("init", "--template=", "--initial-branch=main")
	return f
}

func (f folder) commit() folder {
	f.git("add", "--all")
	f.git("commit", "--allow-empty", "--message=work")
	return f
}

// repository makes the folder a repository with one commit of the named files.
func (f folder) repository(names ...string) folder { return f.init().touch(names...).commit() }

func (f folder) clone(flags ...string) folder {
	clone := newFolder(f.T)
	clone.git(slices.Concat([]string{"clone", "--no-local", "--template="}, flags, []string{f.dir, "."})...)
	return clone
}

func isSource(name string) bool {
	return strings.HasSuffix(name, ".py") || strings.HasSuffix(name, ".js")
}

func (f folder) open() *Tree {
	f.Helper()
	tree, err := Open(f.dir, Options{Wanted: isSource})
	f.must(err)
	return tree
}

func (f folder) list() []string {
	f.Helper()
	entries, err := f.open().List(f.Context())
	f.must(err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Path)
	}
	return names
}

func (f folder) baseline(ref string) *Baseline {
	f.Helper()
	b, err := f.open().Baseline(f.Context(), ref)
	f.must(err)
	return b
}

// textsOf reads every file of a baseline.
func (f folder) textsOf(b *Baseline) files {
	f.Helper()
	contents, err := b.Read(f.Context(), slices.Collect(maps.Keys(b.Files)))
	f.must(err)
	texts := files{}
	for name, content := range contents {
		texts[name] = string(content.Text)
	}
	return texts
}

func expect[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func expectError(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}
