package source

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// follow takes a new listing for the truth, and finds what has overtaken it.
func (k *tracker) follow(ctx context.Context, l *Listing, v *verdict) {
	before := k.listed
	k.listed = make(map[string]Stamp, len(l.Entries))
	checked := ""
	for _, entry := range l.Entries {
		k.listed[entry.Path] = entry.Stamp
		if _, known := before[entry.Path]; known || !k.ready {
			continue
		}
		if !k.tree.exists(entry.Path) {
			v.files = append(v.files, entry.Path)
		} else if dir := parent(entry.Path); dir != checked && !k.watches.full() {
			// As an ignored folder in which a file has come to be tracked.
			checked, k.ready = dir, k.watches.has(k.tree.abs(dir))
		}
	}
	if !k.ready {
		k.setUp(ctx, l, v)
		return
	}
	for name := range before {
		if _, listed := k.listed[name]; !listed && k.tree.exists(name) {
			v.files = append(v.files, name)
		}
	}
}

// setUp watches all that deserves it, and then finds what has changed since the listing, without making another.
func (k *tracker) setUp(ctx context.Context, l *Listing, v *verdict) {
	k.watches.retry()
	k.git = newGitWatch(k.watches)
	clear(k.unheard)
	var err error
	if k.root, err = os.Stat(k.tree.realRoot); err != nil {
		k.watches.fallShort(rootGone)
		v.Rescan = true
		return
	}
	above := map[string]bool{}
	if top := k.tree.outer; top != "" {
		k.git.addWorkTree(ctx, top)
		// The ignore files above the root count too.
		for dir := k.tree.realRoot; dir != top; {
			dir = filepath.Dir(dir)
			above[dir] = k.watches.add(dir)
		}
	}
	var found verdict
	explored := k.explore(ctx, []string{"."}, l.survey.unignoredFolders(), &found)
	k.watches.keep(func(dir string) bool {
		name, _ := k.tree.rel(dir)
		_, read := explored[name]
		return read || above[dir] || k.git.folders[dir] != ""
	})
	k.ready = true

	rules := k.git.ruleFiles()
	for dir := range above {
		rules = append(rules, filepath.Join(dir, ignoreFile))
	}
	for dir, rule := range explored {
		if rule != "" {
			rules = append(rules, k.tree.abs(join(dir, rule)))
		}
	}
	k.doubted = slices.ContainsFunc(rules, func(name string) bool { return mayHaveChangedSince(name, l.survey.began) })
	v.Git, v.Config = true, k.configChanged()
	v.Rescan = v.Rescan || v.Config || slices.ContainsFunc(l.survey.repositories, func(dir string) bool { return !k.tree.isRepository(dir) }) ||
		slices.ContainsFunc(found.repositories, func(dir string) bool { return k.tree.isRepository(dir) && !slices.Contains(l.survey.repositories, dir) })
	for _, name := range found.files {
		if _, listed := k.listed[name]; !listed {
			v.files = append(v.files, name)
		}
	}
	k.catchUp(l.Entries, explored, v)
}

func mayHaveChangedSince(name string, then time.Time) bool {
	info, err := os.Stat(name)
	return err == nil && stampOf(info, then) == Stamp{}
}

// catchUp finds the listed files that changed before their folders were watched.
func (k *tracker) catchUp(entries []Entry, explored map[string]string, v *verdict) {
	for _, entry := range entries {
		now, _ := k.tree.Stat(entry.Path)
		if now != entry || now.Stamp == (Stamp{}) {
			v.files = append(v.files, entry.Path)
		}
		if _, watched := explored[parent(entry.Path)]; !watched && !k.watches.full() {
			k.unheard[entry.Path], k.doubted = now, true
		}
	}
}

// explore watches folders and those below them, and notes the files in them. Each is watched before it is
// read, so a new file is seen in one way or the other. Git is asked only about the folders that are not
// known to be unignored, and about many at once.
// The result gives for each folder the name of its marker or ignore file, if it has one.
func (k *tracker) explore(ctx context.Context, folders []string, known map[string]bool, v *verdict) (explored map[string]string) {
	explored = map[string]string{}
	filter := k.tree.newFilter()
	for len(folders) > 0 && ctx.Err() == nil {
		var sure, unsure []string
		for _, dir := range folders {
			if known[dir] || dir == "." {
				sure = append(sure, dir)
			} else if !k.watches.full() && k.tree.rules.folder(dir) && filter.folder(parent(dir)) {
				unsure = append(unsure, dir)
			}
		}
		if len(sure) == 0 {
			sure, unsure = k.tree.unignored(ctx, unsure, true), nil
		}
		folders = unsure
		for _, dir := range sure {
			if !k.tree.rules.folder(dir) && dir != "." || !k.watches.add(k.tree.abs(dir)) {
				continue
			}
			children, _ := os.ReadDir(k.tree.abs(dir))
			if explored[dir] = firstOf(children, markersFor(dir)...); explored[dir] != "" && dir != "." {
				continue // it is watched only for its marker to go
			}
			explored[dir] = firstOf(children, ignoreFile)
			folders = append(folders, k.noteChildren(ctx, dir, children, v)...)
		}
	}
	return explored
}

func firstOf(children []fs.DirEntry, names ...string) string {
	for _, child := range children {
		if slices.Contains(names, child.Name()) {
			return child.Name()
		}
	}
	return ""
}

// noteChildren notes what dir holds, and returns its folders.
func (k *tracker) noteChildren(ctx context.Context, dir string, children []fs.DirEntry, v *verdict) (folders []string) {
	for _, child := range children {
		switch name := join(dir, child.Name()); {
		case child.Name() == ".git":
			k.git.addWorkTree(ctx, k.tree.abs(dir))
			v.repositories = append(v.repositories, dir)
		case child.IsDir():
			folders = append(folders, name)
		default:
			k.noteFile(name, child.Type()&fs.ModeSymlink != 0, v)
		}
	}
	return folders
}
