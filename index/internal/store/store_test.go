package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

type entries = map[string][]byte

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) *Store {
	return New(filepath.Join(t.TempDir(), "my café"), t.TempDir(), "1")
}

// sample gives the same entries for the same prefix.
func sample(prefix string, count, size int) entries {
	var seed [32]byte
	copy(seed[:], prefix)
	random := rand.NewChaCha8(seed)
	all := entries{}
	for i := range count {
		value := make([]byte, size)
		_, _ = random.Read(value)
		all[fmt.Sprintf("%s/%05d", prefix, i)] = value
	}
	return all
}

func put(t testing.TB, s *Store, all entries) {
	t.Helper()
	must(t, s.Write(t.Context(), Batch{Put: all}))
}

func load(t testing.TB, s *Store) entries {
	t.Helper()
	all := entries{}
	var mu sync.Mutex
	must(t, s.Load(t.Context(), func(key string, value []byte) {
		mu.Lock()
		defer mu.Unlock()
		if _, seen := all[key]; seen {
			t.Errorf("key %q came twice", key)
		}
		all[key] = append([]byte{}, value...)
	}))
	return all
}

func expect(t testing.TB, s *Store, want entries) {
	t.Helper()
	if got := load(t, s); !maps.EqualFunc(got, want, bytes.Equal) {
		t.Fatalf("the %d entries loaded are not the %d wanted", len(got), len(want))
	}
}

func TestRoundTrip(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	expect(t, s, nil)
	if _, err := os.Stat(s.home); err == nil {
		t.Error("Load created the cache")
	}

	want := sample("a", 50, 1000)
	maps.Copy(want, entries{"empty": {}, "é \x00\xff": {1}, "too large": {2}})
	put(t, s, want)
	expect(t, s, want)

	must(t, s.Write(t.Context(), Batch{
		Put:    entries{"a/00001": {3}, "too large": make([]byte, maxValueSize+1)},
		Delete: []string{"a/00001", "a/00002", "unknown"},
	}))
	want["a/00001"] = []byte{3}
	delete(want, "a/00002")
	delete(want, "too large")
	expect(t, s, want)
}

func TestLargeBatches(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]entries{
		"more keys than a transaction holds": sample("a", 5000, 20),
		"more bytes than a sitting holds":    sample("a", 20, 1<<20),
		"the largest values":                 sample("a", 2, maxValueSize),
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			put(t, s, want)
			expect(t, s, want)
			must(t, s.Write(t.Context(), Batch{Delete: slices.Collect(maps.Keys(want))}))
			expect(t, s, nil)
		})
	}
}

func TestOwners(t *testing.T) {
	t.Parallel()
	dir, root := t.TempDir(), t.TempDir()
	first, second := sample("a", 3, 100), sample("b", 3, 100)
	put(t, New(dir, root, "1"), first)

	for _, other := range []*Store{New(dir, root+"2", "1"), New(dir, root+"\xff", "1")} {
		expect(t, other, nil)
		put(t, other, second)
		expect(t, other, second)
	}
	if link := filepath.Join(t.TempDir(), "link"); os.Symlink(root, link) == nil {
		expect(t, New(dir, link, "1"), first)
	}

	next := New(dir, root, "2")
	expect(t, next, nil)
	put(t, next, second)
	expect(t, next, second)
	expect(t, New(dir, root, "1"), nil)
}

func TestFilesDoNotPileUp(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ writes, size int }{
		"small writes": {maxWrites + 5, 100},
		"dead values":  {12, 1 << 20},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, want := newStore(t), sample("kept", 20, 100)
			put(t, s, want)
			for i := range test.writes {
				want["edited"] = bytes.Repeat([]byte{byte(i)}, test.size)
				put(t, s, entries{"edited": want["edited"]})
			}
			expect(t, s, want)
			files, err := describe(s.database())
			must(t, err)
			var size int64
			for _, file := range files {
				size += file.Size
			}
			if len(files) > maxWrites || size > 2*spareSize {
				t.Errorf("%d files of %d bytes", len(files), size)
			}
		})
	}
}

func TestUnwritableFolder(t *testing.T) {
	t.Parallel()
	// A file in the way stops root too, as permissions would not.
	file := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	s := New(filepath.Join(file, "cache"), t.TempDir(), "1")
	if err := s.Write(t.Context(), Batch{Put: sample("a", 1, 1)}); err == nil {
		t.Error("Write reported no error")
	}
	expect(t, s, nil)
}

func TestBusyAndCancelled(t *testing.T) {
	t.Parallel()
	s, want := newStore(t), sample("a", 3, 100)
	put(t, s, want)
	expectRefusal := func(ctx context.Context, want error) {
		t.Helper()
		for _, err := range []error{s.Write(ctx, Batch{Put: sample("b", 1, 1)}), s.Load(ctx, func(string, []byte) {})} {
			if !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	expectRefusal(cancelled, context.Canceled)

	unlock, err := s.lock(t.Context(), (*flock.Flock).TryLockContext)
	must(t, err)
	s.patience = 20 * time.Millisecond
	expectRefusal(t.Context(), ErrBusy)
	unlock()
	s.patience = lockPatience
	expect(t, s, want)
}

func TestDir(t *testing.T) {
	want := t.TempDir()
	t.Setenv("FAULTLINE_CACHE_DIR", want)
	if got, err := Dir(); got != want || err != nil {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}
