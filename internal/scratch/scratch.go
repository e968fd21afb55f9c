// Package scratch gives a server private temporary folders that do not pile up
// when it is killed: each is locked for as long as its process lives, and
// whoever makes one removes those that nobody holds.
package scratch

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const (
	prefix   = "faultline-run-"
	lockName = "faultline.lock"
)

// Folder is open only to this user.
type Folder struct {
	Path string
	lock *flock.Flock
}

// New returns a folder that must be removed.
func New() (*Folder, error) {
	sweep()
	for {
		path, err := os.MkdirTemp("", prefix)
		if err != nil {
			return nil, err
		}
		f := &Folder{path, flock.New(filepath.Join(path, lockName))}
		if err = f.lock.Lock(); err == nil {
			_, err = os.Stat(f.lock.Path())
		}
		if err == nil {
			return f, nil
		}
		// Until it is locked, another process may sweep it away.
		if f.Remove(); !errors.Is(err, os.ErrNotExist) {
			return nil, err
		}
	}
}

// Remove may be called again. What it cannot remove is left to the next sweep.
func (f *Folder) Remove() {
	_ = os.RemoveAll(f.Path)
	_ = f.lock.Unlock()
	_ = os.RemoveAll(f.Path) // Windows keeps a file that is open
}

func sweep() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if entry.IsDir() {
			Reclaim(filepath.Join(os.TempDir(), entry.Name()))
		}
	}
}

// Reclaim removes a folder whose process has ended. It takes only one that is
// empty, or that a lock proves to be ours.
func Reclaim(path string) {
	if !strings.HasPrefix(filepath.Base(path), prefix) {
		return
	}
	f := &Folder{path, flock.New(filepath.Join(path, lockName), flock.SetFlag(os.O_RDONLY))}
	if info, err := os.Lstat(f.lock.Path()); err != nil || !info.Mode().IsRegular() {
		_ = os.Remove(path)
	} else if abandoned, _ := f.lock.TryLock(); abandoned {
		f.Remove()
	}
}
