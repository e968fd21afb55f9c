package source

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// gitWatch follows the files in which repositories keep their refs, and those that decide what they ignore.
type gitWatch struct {
	watches *watchSet
	// folders gives, for each watched folder by its absolute path, the git
	// directory that it is part of.
	folders map[string]string
	indexes map[string]*indexWatch // by git directory
	// settings has git's configuration and the user's own ignore files. They are looked at with each batch,
	// as they lie in busy folders. One that does not exist is nil.
	settings map[string]fs.FileInfo
}

// indexWatch follows the files that are tracked although they are ignored: no others are listed for the index's sake.
type indexWatch struct {
	top            string
	forced         string
	known, written bool
}

func newGitWatch(watches *watchSet) *gitWatch {
	return &gitWatch{watches: watches, folders: map[string]string{}, indexes: map[string]*indexWatch{}, settings: map[string]fs.FileInfo{}}
}

// addWorkTree watches the repository of the work tree whose top is given.
// A linked work tree has its own HEAD, and shares the other refs.
func (g *gitWatch) addWorkTree(ctx context.Context, top string) {
	own := filepath.Join(top, ".git")
	if pointer, ok := readPointer(own, "gitdir: "); ok {
		own = pointer
	}
	g.add(own, own)
	g.indexes[own] = &indexWatch{top: top}
	common, ok := readPointer(filepath.Join(own, "commondir"), "")
	if ok {
		g.add(common, common)
	} else {
		common = own
	}

	home, _ := os.UserHomeDir()
	shared := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	ignores, _ := git(top).run(ctx, "config", "--path", "--get", "core.excludesFile")
	if ignores = cmp.Or(ignores, filepath.Join(shared, "ignore")); !filepath.IsAbs(ignores) {
		ignores = filepath.Join(top, ignores)
	}
	for _, name := range []string{ignores, filepath.Join(common, "config"), filepath.Join(shared, "config"), filepath.Join(home, ".gitconfig")} {
		if _, known := g.settings[name]; !known {
			g.settings[name], _ = os.Stat(name)
		}
	}
}

// add watches dir and the folders below it that hold refs or ignore rules.
func (g *gitWatch) add(gitDir, dir string) {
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

// judge notes what an event at name means. It reports false if name is in no git directory.
func (g *gitWatch) judge(name string, v *verdict) (ours bool) {
	gitDir, ours := g.folders[filepath.Dir(name)]
	if !ours || strings.HasSuffix(name, ".lock") {
		return ours
	}
	switch section(gitDir, name) {
	case "HEAD", "packed-refs", "shallow", "refs", "reftable":
		g.add(gitDir, name)
		v.Git = true
	case "index":
		if index := g.indexes[gitDir]; index != nil {
			index.written = true
		}
	case "info":
		g.add(gitDir, name)
		base := filepath.Base(name)
		v.rewatch = v.rewatch || base == "info" || base == "exclude" || base == "sparse-checkout"
	}
	return true
}

// ruleFiles returns git's own files that bear on a listing.
func (g *gitWatch) ruleFiles() []string {
	names := slices.Collect(maps.Keys(g.settings))
	for dir, gitDir := range g.folders {
		if dir == gitDir {
			names = append(names, filepath.Join(dir, "index"), filepath.Join(dir, "info", "exclude"))
		}
	}
	return names
}

func (g *gitWatch) settingsChanged() (changed bool) {
	for name, before := range g.settings {
		now, _ := os.Stat(name)
		if (now == nil) != (before == nil) || now != nil && (now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime())) {
			g.settings[name], changed = now, true
		}
	}
	return changed
}

// forcedChanged reports whether a write of an index may have added or removed an ignored file.
func (g *gitWatch) forcedChanged(ctx context.Context) (changed bool) {
	for _, index := range g.indexes {
		if index.written {
			forced, err := git(index.top).forced(ctx)
			changed = changed || err != nil || !index.known || forced != index.forced
			index.forced, index.known, index.written = forced, err == nil, false
		}
	}
	return changed
}

// forgetIndexes is for when a listing is due in any case.
func (g *gitWatch) forgetIndexes() {
	for _, index := range g.indexes {
		index.known, index.written = index.known && !index.written, false
	}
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
