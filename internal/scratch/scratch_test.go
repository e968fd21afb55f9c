package scratch

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyAbandonedFoldersAreSwept(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	held, err := New()
	must(err)
	defer held.Remove()
	abandoned, err := New()
	must(err)
	must(abandoned.lock.Unlock())
	unfinished, foreign := filepath.Join(temp, prefix+"1"), filepath.Join(temp, prefix+"notes", "today")
	must(os.Mkdir(unfinished, 0o700))
	must(os.MkdirAll(foreign, 0o700))

	last, err := New()
	must(err)
	last.Remove()
	for path, kept := range map[string]bool{held.Path: true, foreign: true, abandoned.Path: false, unfinished: false, last.Path: false} {
		if _, err := os.Stat(path); (err == nil) != kept {
			t.Errorf("%s: kept is %t, want %t", path, !kept, kept)
		}
	}
}
