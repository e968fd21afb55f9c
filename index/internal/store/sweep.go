package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// abandonedAfter spares a root that is only out of sight, as on a disk that is
// unplugged or in another container.
const abandonedAfter = 7 * 24 * time.Hour

// sweep removes the caches of roots that are gone: work trees come and go, and
// each has its own. It touches only a folder whose seal proves it to be one.
func sweep(dir string) {
	children, _ := os.ReadDir(dir)
	for _, child := range children {
		s := &Store{home: filepath.Join(dir, child.Name())}
		if info, err := os.Stat(s.sealFile()); err != nil || time.Since(info.ModTime()) < abandonedAfter {
			continue
		}
		last, err := s.readSeal()
		if err != nil || child.Name() != homeName(last.Owner.Root) {
			continue
		}
		if _, err := os.Stat(last.Owner.Root); errors.Is(err, fs.ErrNotExist) {
			_ = os.RemoveAll(s.home)
		}
	}
}
