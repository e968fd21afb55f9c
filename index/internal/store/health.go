package store

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
)

// Health is what the next Load and Write would find.
type Health string

// The states of a cache.
const (
	Empty      Health = "empty"
	Intact     Health = "intact"
	Outdated   Health = "outdated" // another build wrote it
	Damaged    Health = "damaged"
	Busy       Health = "busy"
	Unwritable Health = "unwritable"
)

// Examine returns the size and health of the cache, and if that is Unwritable, the cause.
func (s *Store) Examine(ctx context.Context) (bytes int64, health Health, cause error) {
	if err := s.tryWriting(); err != nil {
		return s.size(), Unwritable, err
	}
	unlock, err := s.lock(ctx, (*flock.Flock).TryRLockContext)
	switch {
	case errors.Is(err, errCleared):
		return 0, Empty, nil
	case errors.Is(err, ErrBusy):
		return s.size(), Busy, nil
	case err != nil:
		return s.size(), Unwritable, err
	}
	defer unlock()
	// Without this, the folder that was made just now would never be known as ours.
	if err := s.writeLabel(); err != nil {
		return s.size(), Unwritable, err
	}

	if _, err := os.Lstat(s.database()); errors.Is(err, fs.ErrNotExist) {
		return 0, Empty, nil
	}
	if _, intact := s.checkSeal(); intact {
		return s.size(), Intact, nil
	}
	if last, err := s.readSeal(); err == nil && last.Owner != s.owner.asSaved() {
		return s.size(), Outdated, nil
	}
	return s.size(), Damaged, nil
}

func (s *Store) tryWriting() error {
	if err := os.MkdirAll(s.home, 0o700); err != nil {
		return err
	}
	probe, err := os.CreateTemp(s.home, "probe")
	if err != nil {
		return err
	}
	return errors.Join(probe.Close(), os.RemoveAll(probe.Name()), requireSpace(s.home, 0))
}
