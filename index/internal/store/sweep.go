package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// abandonedAfter spares a root that is only out of sight, as on a disk that is
// unplugged or in another container.
const abandonedAfter = 30 * 24 * time.Hour

// Sweep removes the caches under dir whose roots are gone: work trees come and
// go, and each has its own. What it cannot remove is left for the next time.
func Sweep(ctx context.Context, dir string) {
	for s, l := range labelled(dir) {
		if l.isAbandoned() {
			s.patience = lockRetry
			_, _ = s.remove(ctx)
		}
	}
}

// isAbandoned knows a root to be deleted if the disk that held it is still in its place.
func (l label) isAbandoned() bool {
	missing, disk := locate(l.root)
	return missing && (disk == l.disk && disk != 0 || time.Since(l.written) > abandonedAfter)
}

// locate returns the disk of a folder, or if it is missing, that of the nearest one above it.
func locate(dir string) (missing bool, disk uint64) {
	for {
		info, err := os.Stat(dir)
		switch {
		case err == nil:
			return missing || !info.IsDir(), diskOf(info)
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR):
			return false, 0
		case dir == filepath.Dir(dir):
			return true, 0
		}
		missing, dir = true, filepath.Dir(dir)
	}
}
