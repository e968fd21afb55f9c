// Package store keeps a disposable key-value cache in Badger, one database for
// each root, shared by every process that works on that root.
//
// Invariant: Load yields only what Write was given. Whatever happens to the
// files or to a writer, entries can go missing but cannot come back wrong.
package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
	"github.com/zeebo/xxh3"
)

const (
	lockName  = "lock"
	maxTries  = 8 // of a write whose cache is cleared under it
	lockRetry = 5 * time.Millisecond
	// lockPatience outlasts another process's largest write, as waiting for its
	// result is cheaper than working it out again.
	lockPatience = 2 * time.Second
)

// ErrBusy means that another process kept the database for too long.
var ErrBusy = errors.New("another process is using the cache")

// errCleared means that the cache was removed while its lock was being taken.
var errCleared = errors.New("the cache was cleared")

// Dir returns the folder that holds the databases.
func Dir() (string, error) {
	if dir := os.Getenv("FAULTLINE_CACHE_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder, set FAULTLINE_CACHE_DIR: %w", err)
	}
	return filepath.Join(dir, "faultline"), nil
}

// Store is the cache of one root. Badger admits one process at a time, so a
// Store holds nothing open between calls. It is safe for concurrent use.
type Store struct {
	home     string // holds the lock, the label, the seal and the database
	owner    owner
	patience time.Duration
}

// New returns the Store for root under dir, without touching it. What another
// version wrote there is never loaded, and the first Write wipes it.
func New(dir, root, version string) *Store {
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved
	}
	return &Store{
		home:     filepath.Join(dir, homeName(root)),
		owner:    owner{Format: format, Version: version, Root: root},
		patience: lockPatience,
	}
}

func homeName(root string) string { return fmt.Sprintf("%016x", xxh3.HashString(root)) }

func (s *Store) database() string { return filepath.Join(s.home, "badger") }

// Load calls visit, from several goroutines, for each entry that is intact.
// The value is valid only during its visit. A missing or damaged database is empty.
// Writers wait while visit runs.
func (s *Store) Load(ctx context.Context, visit func(key string, value []byte)) error {
	if _, err := os.Stat(s.home); err != nil {
		return nil // Write will name the cause
	}
	unlock, err := s.lock(ctx, (*flock.Flock).TryRLockContext)
	if errors.Is(err, errCleared) {
		return nil
	} else if err != nil {
		return fmt.Errorf("load cache: %w", err)
	}
	defer unlock()

	if _, intact := s.checkSeal(); !intact {
		return nil
	}
	err = scan(ctx, s.database(), runtime.GOMAXPROCS(0), func(key string, value []byte) error {
		visit(key, value)
		return nil
	})
	if err != nil && ctx.Err() == nil {
		// What Badger cannot read, the next Write must not build on.
		err = s.breakSeal()
	}
	if err != nil {
		return fmt.Errorf("load cache: %w", err)
	}
	return nil
}

// Batch is a set of changes. A key in both Put and Delete is put.
type Batch struct {
	Put    map[string][]byte
	Delete []string
}

// Write applies b. One that is cancelled may have applied a part of it.
// A value of more than 15 MiB is not kept.
func (s *Store) Write(ctx context.Context, b Batch) error {
	if len(b.Put) == 0 && len(b.Delete) == 0 {
		return nil
	}
	err := s.write(ctx, b)
	for tries := 1; errors.Is(err, errCleared) && tries < maxTries; tries++ {
		err = s.write(ctx, b)
	}
	if err != nil {
		return fmt.Errorf("write cache: %w", err)
	}
	return nil
}

func (s *Store) write(ctx context.Context, b Batch) error {
	// The cache holds parts of the user's code, so it is as private as can be.
	if err := os.MkdirAll(s.home, 0o700); err != nil {
		return err
	}
	unlock, err := s.lock(ctx, (*flock.Flock).TryLockContext)
	if err != nil {
		return err
	}
	defer unlock()

	if err := requireSpace(s.home, b.size()); err != nil {
		return err
	}
	if err := s.writeLabel(); err != nil {
		return err
	}
	last, intact := s.checkSeal()
	if err := s.breakSeal(); err != nil {
		return err
	}
	var w *writer
	if intact {
		w, _ = openWriter(s.database())
	}
	if w == nil {
		last = seal{}
		if w, err = createWriter(s.database()); err != nil {
			return err
		}
	}

	applyErr := w.apply(ctx, b)
	live, err := w.finish()
	if err != nil {
		return errors.Join(applyErr, err)
	}
	writes := last.Writes + 1
	if applyErr == nil && s.isCluttered(writes, live) && s.rewrite(ctx, live) == nil {
		writes = 0
	}
	return errors.Join(applyErr, s.writeSeal(writes))
}

func (b Batch) size() (bytes int64) {
	for key, value := range b.Put {
		bytes += int64(len(key) + len(value) + entryOverhead)
	}
	return bytes
}

// lock takes the lock that every process respects, in the way that try says.
func (s *Store) lock(ctx context.Context, try func(*flock.Flock, context.Context, time.Duration) (bool, error)) (unlock func(), err error) {
	waiting, cancel := context.WithTimeoutCause(ctx, s.patience, ErrBusy)
	defer cancel()
	lock := flock.New(filepath.Join(s.home, lockName))
	if _, err := try(lock, waiting, lockRetry); err != nil {
		if waiting.Err() != nil {
			err = context.Cause(waiting)
		} else if errors.Is(err, fs.ErrNotExist) {
			err = errCleared
		}
		return nil, err
	}
	unlock = func() { _ = lock.Unlock() }
	// A lock on a file that has been removed keeps nobody out.
	held, _ := lock.Stat()
	if named, _ := os.Stat(lock.Path()); !os.SameFile(held, named) {
		unlock()
		return nil, errCleared
	}
	return unlock, nil
}
