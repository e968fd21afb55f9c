package store

import (
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

const childVariable = "STORE_TEST_CHILD"

// child prepares a process that runs only the present test, where asChild is true.
func child(t *testing.T, dir, name string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), childVariable+"="+name, "FAULTLINE_CACHE_DIR="+dir, "GORACE=atexit_sleep_ms=0")
	return cmd
}

func asChild() (s *Store, name string, ok bool) {
	name, ok = os.LookupEnv(childVariable)
	return sharedStore(os.Getenv("FAULTLINE_CACHE_DIR")), name, ok
}

func sharedStore(dir string) *Store {
	s := New(dir, filepath.Dir(dir), "1")
	s.patience = time.Minute
	return s
}

func TestProcessesAtOnce(t *testing.T) {
	t.Parallel()
	const rounds = 5
	batch := func(name string, round int) entries { return sample(fmt.Sprint(name, round), 20, 500) }
	if s, name, ok := asChild(); ok {
		for round := range rounds {
			put(t, s, batch(name, round))
			if len(load(t, s)) < 20*(round+1) {
				t.Fatal("entries were lost")
			}
		}
		return
	}

	dir, want := t.TempDir(), entries{}
	names, failures := []string{"a", "b", "c"}, make(chan error, 3)
	for _, name := range names {
		for round := range rounds {
			maps.Copy(want, batch(name, round))
		}
		go func() {
			out, err := child(t, dir, name).CombinedOutput()
			if err != nil {
				err = fmt.Errorf("%w: %s", err, out)
			}
			failures <- err
		}()
	}
	for range names {
		must(t, <-failures)
	}
	expect(t, sharedStore(dir), want)
}

func TestKilledWriter(t *testing.T) {
	t.Parallel()
	want := sample("a", 20, 500)
	if s, _, ok := asChild(); ok {
		_, err := s.lock(t.Context(), (*flock.Flock).TryLockContext)
		must(t, err)
		must(t, s.breakSeal())
		w, err := openWriter(s.database())
		must(t, err)
		must(t, w.apply(t.Context(), Batch{Put: sample("b", 20, 500)}))
		must(t, w.commit())
		fmt.Print("!")
		time.Sleep(time.Minute)
		return
	}

	dir := t.TempDir()
	s := sharedStore(dir)
	put(t, s, want)
	cmd := child(t, dir, "writer")
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	said, _ := io.ReadAll(io.LimitReader(stdout, 1))
	must(t, cmd.Process.Kill())
	if _ = cmd.Wait(); string(said) != "!" {
		t.Fatal("the writer failed before it was killed")
	}

	expect(t, s, nil)
	put(t, s, want)
	expect(t, s, want)
}
