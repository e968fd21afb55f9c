package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

func expectPresent(t *testing.T, paths map[string]bool) {
	t.Helper()
	for path, stays := range paths {
		if _, err := os.Lstat(path); (err == nil) != stays {
			t.Errorf("%s: %v, want it to stay: %v", path, err, stays)
		}
	}
}

// filled returns the cache of a new root, which has been written.
func filled(t *testing.T, dir string) *Store {
	root := filepath.Join(t.TempDir(), "trees", "my café")
	must(t, os.MkdirAll(root, 0o700))
	s := New(dir, root, "1")
	put(t, s, sample("a", 1, 100))
	return s
}

func TestCachesOfVanishedRootsAreRemoved(t *testing.T) {
	t.Parallel()
	dir, longAgo := t.TempDir(), time.Now().Add(-2*abandonedAfter)
	idle, removed, killed, inUse, unplugged, forgotten := filled(t, dir), filled(t, dir), filled(t, dir), filled(t, dir), filled(t, dir), filled(t, dir)
	for _, s := range []*Store{removed, killed, inUse, unplugged, forgotten} {
		must(t, os.RemoveAll(filepath.Dir(s.owner.Root)))
	}
	must(t, killed.breakSeal())
	for _, s := range []*Store{unplugged, forgotten} {
		_, disk := locate(s.owner.Root)
		must(t, os.WriteFile(s.labelFile(), fmt.Appendf(nil, "%d %s", disk+1, s.owner.Root), 0o600))
	}
	for _, s := range []*Store{idle, forgotten} {
		must(t, os.Chtimes(s.labelFile(), time.Time{}, longAgo))
	}
	unlock, err := inUse.lock(t.Context(), (*flock.Flock).TryRLockContext)
	must(t, err)

	Sweep(t.Context(), dir)
	expectPresent(t, map[string]bool{
		idle.home: true, inUse.home: true, unplugged.home: true, removed.home: false, killed.home: false, forgotten.home: false,
	})
	unlock()
	Sweep(t.Context(), dir)
	expectPresent(t, map[string]bool{inUse.home: false})
}

func TestClearRemovesOnlyWhatIsOurs(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	one, unsealed, unlabelled := filled(t, dir), filled(t, dir), filled(t, dir)
	must(t, unsealed.breakSeal())
	must(t, os.Truncate(unlabelled.labelFile(), 3))
	backup, letter := filepath.Join(dir, "0123456789abcdef"), filepath.Join(dir, "letter.txt")
	must(t, os.CopyFS(backup, os.DirFS(one.home)))
	must(t, os.WriteFile(letter, []byte("Dear"), 0o600))

	all := Measure(dir)
	first, err := one.Clear(t.Context())
	must(t, err)
	expectPresent(t, map[string]bool{one.home: false, unsealed.home: true})
	rest, err := ClearAll(t.Context(), dir)
	must(t, err)
	if first.Roots != 1 || rest.Roots != 2 || first.Bytes == 0 || first.Bytes+rest.Bytes != all.Bytes {
		t.Errorf("freed %v and %v of %v", first, rest, all)
	}
	expectPresent(t, map[string]bool{unsealed.home: false, unlabelled.home: false, filepath.Join(backup, sealName): true, letter: true})
}

func TestClearSaysWhatItHadToLeave(t *testing.T) {
	t.Parallel()
	s := filled(t, t.TempDir())
	unlock, err := s.lock(t.Context(), (*flock.Flock).TryRLockContext)
	must(t, err)
	defer unlock()
	s.patience = lockRetry
	if freed, err := s.Clear(t.Context()); !errors.Is(err, ErrBusy) || freed != (Usage{}) {
		t.Errorf("freed %v, with the error %v", freed, err)
	}
	expect(t, s, sample("a", 1, 100))
}

func TestClearWhileOthersWrite(t *testing.T) {
	t.Parallel()
	s, written := newStore(t), sample("a", 20, 1000)
	s.patience = time.Minute
	var writers sync.WaitGroup
	for range 3 {
		writers.Go(func() {
			for range 6 {
				if err := errors.Join(s.Write(t.Context(), Batch{Put: written}), s.Load(t.Context(), func(string, []byte) {})); err != nil {
					t.Error(err)
				}
			}
		})
	}
	done := make(chan struct{})
	go func() { writers.Wait(); close(done) }()
	for writing := true; writing; {
		select {
		case <-done:
			writing = false
		case <-time.After(lockRetry):
		}
		if _, err := s.Clear(t.Context()); err != nil {
			t.Error(err)
		}
	}
	expect(t, s, nil)
	put(t, s, written)
	expect(t, s, written)
}

func TestHealth(t *testing.T) {
	t.Parallel()
	expectHealth := func(s *Store, want Health) {
		t.Helper()
		size, got, cause := s.Examine(t.Context())
		if got != want || (cause != nil) != (want == Unwritable) || (size == 0) != (want == Empty || want == Unwritable) {
			t.Errorf("%d bytes, %s (%v), want %s", size, got, cause, want)
		}
	}
	s := newStore(t)
	expectHealth(s, Empty)
	put(t, s, sample("a", 1, 100))
	expectHealth(s, Intact)
	expectHealth(New(filepath.Dir(s.home), s.owner.Root, "2"), Outdated)
	expectHealth(New(s.labelFile(), s.owner.Root, "1"), Unwritable)
	must(t, s.breakSeal())
	expectHealth(s, Damaged)

	unlock, err := s.lock(t.Context(), (*flock.Flock).TryLockContext)
	must(t, err)
	defer unlock()
	s.patience = lockRetry
	expectHealth(s, Busy)
}
