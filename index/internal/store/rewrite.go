package store

import (
	"context"
	"errors"
	"os"
)

const (
	// maxWrites bounds the files: each write leaves two, and slows every open.
	maxWrites = 48
	// spareSize is the waste that is not worth a rewrite, however small the
	// database. Badger's own files make up 1 MiB of it.
	spareSize = 4 << 20
)

// isCluttered reports whether files or dead values have piled up.
func (s *Store) isCluttered(writes int, live int64) bool {
	entries, _ := os.ReadDir(s.database())
	var size int64
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
	}
	return writes > maxWrites || size > live+live/10+spareSize
}

// rewrite replaces the database with a copy of its live entries. If the copy
// fails, the database stays as it was.
func (s *Store) rewrite(ctx context.Context, live int64) error {
	if err := requireSpace(s.home, live); err != nil {
		return err
	}
	fresh := s.database() + ".new"
	defer func() { _ = os.RemoveAll(fresh) }()
	w, err := createWriter(fresh)
	if err != nil {
		return err
	}
	copyErr := scan(ctx, s.database(), 1, w.put)
	if _, err := w.finish(); copyErr != nil || err != nil {
		return errors.Join(copyErr, err)
	}
	if err := os.RemoveAll(s.database()); err != nil {
		return err
	}
	return os.Rename(fresh, s.database())
}
