package source

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/fsnotify/fsnotify"
)

// tracker turns batches of events into Changes, and keeps a watch on every
// folder in which an admitted file could appear. One goroutine owns it.
//
// It judges a path by what is on disk when the batch ends, not by the events
// on the way, so a save by rename is a change like any other.
type tracker struct {
	tree    *Tree
	watches *watchSet
	git     gitWatch
	listed  map[string]bool // nil until the first Follow
	links   map[string]bool // the symbolic links seen among the files
}

func newTracker(ctx context.Context, t *Tree, watches *watchSet) *tracker {
	k := &tracker{tree: t, watches: watches, links: map[string]bool{}}
	k.watchAll(ctx)
	return k
}

// verdict gathers what one batch means.
type verdict struct {
	Change
	rewatch bool     // which folders deserve a watch may have changed
	files   []string // not listed, and perhaps ignored
	folders []string // not watched, and perhaps ignored
}

func (k *tracker) judge(ctx context.Context, b batch) Change {
	v := verdict{rewatch: b.lost, Change: Change{Git: b.lost}}
	if b.followed {
		k.follow(ctx, b.entries, &v)
	}
	k.dropVanished(b.events, &v)
	for name, op := range b.events {
		k.judgeEvent(name, op, &v)
	}
	k.judgeLinks(b.events, &v)

	if v.rewatch {
		k.watchAll(ctx)
		v.Rescan = true
	} else {
		k.explore(ctx, v.folders, &v)
	}
	// A commit or a switch can track a file that is ignored, and so unwatched.
	if v.Rescan = v.Rescan || v.Git; !v.Rescan {
		filter := k.tree.newFilter()
		files := slices.DeleteFunc(v.files, func(name string) bool { return !filter.file(name) })
		v.Rescan = len(k.tree.unignored(ctx, files, false)) > 0
	}
	slices.Sort(v.Paths)
	v.Paths = slices.Compact(v.Paths)
	return v.Change
}

func (k *tracker) follow(ctx context.Context, entries []Entry, v *verdict) {
	before := k.listed
	k.listed = make(map[string]bool, len(entries))
	for _, entry := range entries {
		k.listed[entry.Path] = true
	}
	if before == nil {
		k.catchUp(ctx, entries, v)
	}
	for name := range before {
		// A file that came back just after List was taken for one still listed.
		if !k.listed[name] && k.tree.exists(name) {
			v.files = append(v.files, name)
		}
	}
	for _, entry := range entries {
		// List sees folders that have no watch: an ignored one with a tracked
		// file, or one so new that it may have gone again unnoticed.
		for dir := range parents(entry.Path) {
			abs := k.tree.abs(dir)
			if k.watches.incomplete || k.watches.has(abs) || !k.watches.add(abs) && k.tree.exists(dir) {
				break
			}
			v.Rescan = true
		}
	}
}

// catchUp finds what changed since entries were listed, which may have been
// before the watching began.
func (k *tracker) catchUp(ctx context.Context, entries []Entry, v *verdict) {
	now, err := k.tree.List(ctx)
	if err != nil || !slices.EqualFunc(entries, now, func(a, b Entry) bool { return a.Path == b.Path }) {
		v.Rescan = true
		return
	}
	for i, entry := range entries {
		if entry.Stamp != now[i].Stamp || entry.Stamp == (Stamp{}) {
			v.Paths = append(v.Paths, entry.Path)
		}
	}
}

// dropVanished forgets the folders that were removed or renamed, even if
// others have taken their names.
func (k *tracker) dropVanished(events map[string]fsnotify.Op, v *verdict) {
	vanished := map[string]bool{}
	for name, op := range events {
		if k.watches.has(name) && op.Has(fsnotify.Remove|fsnotify.Rename|fsnotify.Create) {
			vanished[name] = true
			_, inGit := k.git.folders[name]
			v.Rescan = v.Rescan || !inGit
		}
	}
	k.watches.drop(vanished)
	if vanished[k.tree.realRoot] && !k.watches.add(k.tree.realRoot) {
		k.watches.incomplete = true // nothing would tell us of the root's return
	}
}

func (k *tracker) judgeEvent(abs string, op fsnotify.Op, v *verdict) {
	if moved, ignoresChanged, ours := k.git.judge(abs); ours {
		v.Git = v.Git || moved
		v.rewatch = v.rewatch || ignoresChanged
		return
	}
	name, inside := k.tree.rel(abs)
	edited := op != fsnotify.Chmod
	switch base := filepath.Base(abs); {
	case base == ignoreFile && edited:
		v.rewatch = true
	case !inside:
		return
	case name == ConfigFile && edited:
		v.Rescan, v.Config = true, true
	case base == ".git" && op.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename):
		v.rewatch, v.Git = true, true
	case isMarker(name) && edited:
		v.rewatch = true
	}

	info, err := os.Lstat(abs)
	isFolder := err == nil && info.IsDir()
	if err == nil {
		k.noteLink(name, info.Mode())
	}
	switch {
	case k.listed[name] && (err != nil || isFolder):
		v.Rescan = true
	case k.listed[name]:
		v.Paths = append(v.Paths, name)
	case !isFolder:
		// Even if it is gone: List may have seen it, with Follow still to come.
		v.files = append(v.files, name)
	}
	if isFolder && (name == "." && edited || !k.watches.has(abs)) {
		v.folders = append(v.folders, name)
	}
}

func (k *tracker) noteLink(name string, mode fs.FileMode) {
	if mode&fs.ModeSymlink != 0 && k.tree.rules.file(name) {
		k.links[name] = true
	} else {
		delete(k.links, name)
	}
}

// judgeLinks passes a change of a file on to the links that lead to it, as the
// system reports only the file.
func (k *tracker) judgeLinks(events map[string]fsnotify.Op, v *verdict) {
	for name := range k.links {
		target, err := filepath.EvalSymlinks(k.tree.abs(name))
		switch {
		case err != nil:
			// Not on Follow alone: a link that loops stays listed.
			v.Rescan = v.Rescan || k.listed[name] && len(events) > 0
		case events[target] == 0:
		case k.listed[name]:
			v.Paths = append(v.Paths, name)
		default:
			v.files = append(v.files, name)
		}
	}
}

// watchAll starts afresh. Events are missed meanwhile, so a rescan must follow.
func (k *tracker) watchAll(ctx context.Context) {
	k.watches.clear()
	k.git = gitWatch{watches: k.watches, folders: map[string]string{}}
	if top := k.tree.outer; top != "" {
		k.git.addWorkTree(top)
		// The ignore files above the root count too.
		for dir := k.tree.realRoot; dir != top; {
			dir = filepath.Dir(dir)
			k.watches.add(dir)
		}
	}
	k.explore(ctx, []string{"."}, &verdict{})
}

// explore watches folders and those below them, and notes the files in them.
// Each is watched before it is read, so a new file is seen in one way or the
// other. It goes level by level to ask git about many folders at once.
func (k *tracker) explore(ctx context.Context, folders []string, v *verdict) {
	filter := k.tree.newFilter()
	for len(folders) > 0 && ctx.Err() == nil {
		level := slices.DeleteFunc(folders, func(dir string) bool { return !filter.folder(dir) })
		if slices.Contains(level, ".") {
			level = []string{"."}
		} else {
			level = k.tree.unignored(ctx, level, true)
		}
		folders = nil
		for _, dir := range level {
			if k.watches.add(k.tree.abs(dir)) {
				folders = append(folders, k.readFolder(dir, v)...)
			}
		}
	}
}

// readFolder notes what dir holds, and returns its folders.
func (k *tracker) readFolder(dir string, v *verdict) (folders []string) {
	children, _ := os.ReadDir(k.tree.abs(dir))
	for _, child := range children {
		switch name := path.Join(dir, child.Name()); {
		case child.Name() == ".git":
			k.git.addWorkTree(k.tree.abs(dir))
			v.Git = true
		case child.IsDir():
			folders = append(folders, name)
		default:
			k.noteLink(name, child.Type())
			v.files = append(v.files, name)
		}
	}
	return folders
}
