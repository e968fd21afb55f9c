package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// gitWatch follows the files in which repositories keep their refs.
type gitWatch struct {
	watches *watchSet
	// folders gives, for each watched folder by its absolute path, the git
	// directory that it is part of.
	folders map[string]string
}

// addWorkTree watches the repository of the work tree whose top is given.
// A linked work tree has its own HEAD, and shares the other refs.
func (g gitWatch) addWorkTree(top string) {
	own := filepath.Join(top, ".git")
	if pointer, ok := readPointer(own, "gitdir: "); ok {
		own = pointer
	}
	g.add(own, own)
	if common, ok := readPointer(filepath.Join(own, "commondir"), ""); ok {
		g.add(common, common)
	}
}

// add watches dir and the folders below it that hold refs or ignore rules.
func (g gitWatch) add(gitDir, dir string) {
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil
		}
		switch section(gitDir, name) {
		case ".", "refs", "reftable", "info":
			if g.watches.add(name) {
				g.folders[name] = gitDir
				return nil
			}
		}
		return fs.SkipDir
	})
}

// judge reports what an event at name means. ours is false if name is in no
// git directory.
func (g gitWatch) judge(name string) (moved, ignoresChanged, ours bool) {
	gitDir, ours := g.folders[filepath.Dir(name)]
	if !ours || strings.HasSuffix(name, ".lock") {
		return false, false, ours
	}
	switch section(gitDir, name) {
	case "HEAD", "packed-refs", "shallow", "refs", "reftable":
		g.add(gitDir, name)
		return true, false, true
	case "info":
		g.add(gitDir, name)
		base := filepath.Base(name)
		return false, base == "info" || base == "exclude" || base == "sparse-checkout", true
	}
	return false, false, true
}

// section returns the first part of name's path under gitDir.
func section(gitDir, name string) string {
	relative, _ := filepath.Rel(gitDir, name)
	first, _, _ := strings.Cut(filepath.ToSlash(relative), "/")
	return first
}

// readPointer reads one of git's small files that name another folder.
func readPointer(file, prefix string) (string, bool) {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > MaxFileSize {
		return "", false
	}
	text, _ := os.ReadFile(file)
	target, ok := strings.CutPrefix(strings.TrimSpace(string(text)), prefix)
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	target, err := filepath.EvalSymlinks(target)
	return target, ok && err == nil
}
