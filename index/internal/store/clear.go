package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Usage is the caches of some roots, and their size on disk.
type Usage struct {
	Roots int
	Bytes int64
}

// Measure returns what the caches under dir take.
func Measure(dir string) (total Usage) {
	for s := range labelled(dir) {
		total.Roots++
		total.Bytes += s.size()
	}
	return total
}

// ClearAll removes every cache under dir and nothing else. It goes on past one that it cannot remove.
func ClearAll(ctx context.Context, dir string) (freed Usage, err error) {
	if _, err := os.ReadDir(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Usage{}, fmt.Errorf("clear cache: %w", err)
	}
	for s, l := range labelled(dir) {
		one, failure := s.clear(ctx, l)
		freed, err = Usage{freed.Roots + one.Roots, freed.Bytes + one.Bytes}, errors.Join(err, failure)
	}
	return freed, err
}

// Clear removes this cache.
func (s *Store) Clear(ctx context.Context) (freed Usage, err error) {
	if l, ours := s.readLabel(); ours {
		return s.clear(ctx, l)
	}
	return Usage{}, nil
}

func (s *Store) clear(ctx context.Context, l label) (Usage, error) {
	switch size, err := s.remove(ctx); {
	case errors.Is(err, errCleared):
		return Usage{}, nil
	case err != nil:
		return Usage{}, fmt.Errorf("clear the cache of %s: %w", l.root, err)
	default:
		return Usage{1, size}, nil
	}
}

// remove waits for readers and writers. The label goes last, so that a removal that is cut short can be taken up.
func (s *Store) remove(ctx context.Context) (size int64, err error) {
	unlock, err := s.lock(ctx, (*flock.Flock).TryLockContext)
	if err != nil {
		return 0, err
	}
	defer unlock()

	size = s.size()
	children, err := os.ReadDir(s.home)
	for _, child := range children {
		if name := child.Name(); name != labelName && name != lockName {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.home, name)))
		}
	}
	if err == nil {
		err = os.RemoveAll(s.labelFile())
	}
	if err == nil {
		// Once the lock is gone, another process may already be filling the folder again.
		_ = os.Remove(filepath.Join(s.home, lockName))
		_ = os.Remove(s.home)
	}
	return size, err
}

func (s *Store) size() (bytes int64) {
	_ = filepath.WalkDir(s.home, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil // a writer may remove files meanwhile
	})
	return bytes
}
