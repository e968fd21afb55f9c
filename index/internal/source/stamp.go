package source

import (
	"io/fs"
	"os"
	"time"
)

// A second write within one tick of the file system's clock leaves a file's
// times as they were, so they prove nothing until the tick is over.
const (
	fineTick   = 40 * time.Millisecond    // kernels advance the clock for files every 1 to 16 ms
	coarseTick = 2*time.Second + fineTick // FAT counts in twos of seconds
)

// Stamp stands for a file's bytes: while a Stamp taken before a Read stays the
// same, so do they. The zero Stamp promises nothing.
type Stamp struct {
	Size int64
	// ModTime is only for comparing. Where the system has them it mixes in the
	// inode and the time of its last change, which "cp -p" and "mv" cannot keep.
	ModTime int64
}

// Entry is one file of a Tree.
type Entry struct {
	Path  string
	Stamp Stamp
}

// Stat returns the present Entry for path, and false if the file is gone.
func (t *Tree) Stat(path string) (Entry, bool) {
	if !isLocal(path) {
		return Entry{}, false
	}
	now := time.Now()
	info, err := os.Stat(t.abs(path))
	switch {
	case isGone(err), err == nil && info.IsDir():
		return Entry{}, false
	case err != nil:
		return Entry{Path: path}, true // Read will name the cause
	}
	return Entry{Path: path, Stamp: stampOf(info, now)}, true
}

func stampOf(info fs.FileInfo, now time.Time) Stamp {
	changed, inode := lastChange(info)
	tick := fineTick
	if changed.Nanosecond() == 0 {
		tick = coarseTick
	}
	if now.Sub(changed) < tick {
		return Stamp{}
	}
	const prime = 1099511628211
	mixed := (info.ModTime().UnixNano()*prime+changed.UnixNano())*prime + int64(inode)
	return Stamp{Size: info.Size(), ModTime: mixed}
}

// LastWritten returns when a file last changed, and false if it is gone.
func (t *Tree) LastWritten(path string) (time.Time, bool) {
	info, err := os.Stat(t.abs(path))
	if err != nil {
		return time.Time{}, false
	}
	changed, _ := lastChange(info)
	return changed, true
}
