package source

import (
	"fmt"
	"os"
	"path/filepath"
)

// limits bound a workspace, whose whole index is kept in memory.
type limits struct {
	files  int   // that are read
	bytes  int64 // in those
	walked int64 // files and folders of any kind, outside git
}

var defaultLimits = limits{files: 200_000, bytes: 1 << 30, walked: 500_000}

// RefusalError says why none of a root is read, and what to do. Trying again does not help.
type RefusalError struct{ reason string }

func (e *RefusalError) Error() string { return e.reason }

func (t *Tree) tooLarge(format string, limit any) error {
	return &RefusalError{fmt.Sprintf("%s holds more than %s: open a folder within it, or set include or exclude in %s",
		t.root, fmt.Sprintf(format, limit), ConfigFile)}
}

func (t *Tree) checkWalked(count int64) error {
	if count > t.limits.walked {
		return t.tooLarge("%d files and folders outside git", t.limits.walked)
	}
	return nil
}

func (t *Tree) checkCount(files int) error {
	if files > t.limits.files {
		return t.tooLarge("%d source files", t.limits.files)
	}
	return nil
}

func (t *Tree) checkSize(entries []Entry) error {
	var total int64
	for _, entry := range entries {
		if entry.Stamp.Size <= MaxFileSize {
			total += entry.Stamp.Size
		}
	}
	if total > t.limits.bytes {
		return t.tooLarge("%d MiB of source", t.limits.bytes>>20)
	}
	return t.checkCount(len(entries))
}

// checkRoot refuses the folders in which a program starts when nobody has chosen one.
// A home folder may be a work tree, of dotfiles, and is no project for that.
func (t *Tree) checkRoot() error {
	var what string
	switch home, _ := os.UserHomeDir(); {
	case t.exists(ConfigFile):
		return nil
	case t.realRoot == filepath.Dir(t.realRoot):
		what = "the top of a disk"
	case !filepath.IsAbs(home):
		return nil
	case isSameFolder(t.realRoot, home):
		what = "your home folder"
	case isSameFolder(t.realRoot, filepath.Join(home, "..")) && !isWorkTree(t.realRoot):
		what = "the folder above your home"
	default:
		return nil
	}
	return &RefusalError{fmt.Sprintf("%s is %s, not a project: open a project's folder, or name one with --root. To index it all the same, put a %s in it",
		t.root, what, ConfigFile)}
}

func isSameFolder(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
