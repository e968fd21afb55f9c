package source

import (
	"context"
	"fmt"
	"io/fs"
	"os"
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
	git     *gitWatch
	config  Hash
	listed  map[string]Stamp
	// unheard has the files that can change without an event: links, and those in folders that cannot be watched.
	unheard map[string]Entry
	root    fs.FileInfo

	ready   bool // the watches are set up for the present rules; if not, the next listing sees to that
	doubted bool // the listing may be out of date in a way that only another would show
	lost    bool // events, at any time
}

func newTracker(t *Tree, watches *watchSet) *tracker {
	config, _ := t.Read(ConfigFile)
	return &tracker{tree: t, watches: watches, git: newGitWatch(watches), config: config.Hash, listed: map[string]Stamp{}, unheard: map[string]Entry{}}
}

func (k *tracker) configChanged() bool {
	config, _ := k.tree.Read(ConfigFile)
	return config.Hash != k.config
}

func (k *tracker) watching() Watching {
	const meanwhile = "Answers stay right, but changes made outside the editor may show late."
	const exclude = "exclude folders in " + ConfigFile
	short := k.watches.short
	w := Watching{Folders: len(k.watches.costs), Budget: k.watches.budget.total, Polling: short != none, Exact: keepsOrder && k.ready && short == none}
	switch name := filepath.Base(k.tree.root); {
	case short == overBudget:
		w.Trouble = fmt.Sprintf("%s needs more than Faultline's share of the system's file watches, %d. %s To mend that, %s, or %s.", name, w.Budget, meanwhile, exclude, cureLimit)
	case short == exhausted:
		w.Trouble = fmt.Sprintf("the system has no file watches left for %s. %s To mend that, %s, or %s.", name, meanwhile, exclude, cureLimit)
	case short == refused:
		w.Trouble = fmt.Sprintf("the system refuses to watch %s. %s To mend that, %s.", name, meanwhile, cureRefused)
	case k.lost:
		w.Trouble = fmt.Sprintf("the system dropped file events in %s, so it was read again. Answers stay right. If that is slow, %s, or %s.", name, exclude, cureLost)
	}
	return w
}

// verdict gathers what one batch means.
type verdict struct {
	Change
	rewatch      bool     // which folders deserve a watch may have changed
	files        []string // that may have changed, and may be ignored
	folders      []string // not watched, and perhaps ignored
	repositories []string // that exploring came upon
}

func (k *tracker) judge(ctx context.Context, b batch) Change {
	if b.lost {
		k.lost = true
		k.watches.clear() // any of them may have been renamed
		k.ready = false
		return Change{Rescan: true, Git: true, Config: k.configChanged()}
	}
	var v verdict
	k.dropVanished(b.events, &v)
	if b.listing != nil {
		k.follow(ctx, b.listing, &v)
	}
	for name, op := range b.events {
		k.judgeEvent(name, op, &v)
	}
	k.judgeUnheard(&v)

	if v.rewatch {
		k.ready, v.Rescan = false, true
	} else {
		k.explore(ctx, v.folders, nil, &v)
	}
	if len(v.repositories) > 0 {
		v.Rescan, v.Git = true, true
	}
	// Git's folders are among the first to be watched, so they speak for those that are not.
	v.Rescan = v.Rescan || v.Git && len(b.events) > 0 && k.watches.short != none
	if v.Rescan {
		k.git.forgetIndexes()
	}
	k.judgeFiles(ctx, &v)
	slices.Sort(v.Paths)
	v.Paths = slices.Compact(v.Paths)
	return v.Change
}

// audit looks for what seldom happens and takes long to find, so that no batch waits for it.
func (k *tracker) audit(ctx context.Context) Change {
	if !k.git.forcedChanged(ctx) && !k.doubted {
		return Change{}
	}
	k.doubted = false
	return k.relist(ctx)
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

	// No event tells of a folder above the root that is renamed.
	if now, err := os.Stat(k.tree.realRoot); k.root != nil && (err != nil || !os.SameFile(k.root, now) || vanished[k.tree.realRoot]) {
		k.watches.clear()
		k.watches.fallShort(rootGone)
		k.root, v.rewatch, v.Git = nil, true, true
	}
}

func (k *tracker) judgeEvent(abs string, op fsnotify.Op, v *verdict) {
	if k.git.judge(abs, v) {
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
	switch {
	case err != nil, !info.IsDir():
		k.noteFile(name, err == nil && info.Mode()&fs.ModeSymlink != 0, v)
	case k.watches.has(abs):
		// Its files may have become unreadable, or readable again.
		k.doubted = k.doubted || op.Has(fsnotify.Chmod)
	default:
		if _, wasFile := k.listed[name]; wasFile {
			k.noteFile(name, false, v)
		}
		v.folders = append(v.folders, name)
	}
}

// noteFile also notes one that is gone and was never listed: a listing that is still to come may have it.
func (k *tracker) noteFile(name string, isLink bool, v *verdict) {
	if _, listed := k.listed[name]; !listed && !k.tree.rules.file(name) {
		return
	}
	v.files = append(v.files, name)
	if delete(k.unheard, name); isLink {
		k.unheard[name], _ = k.tree.Stat(name)
	}
}

func (k *tracker) judgeUnheard(v *verdict) {
	for name, before := range k.unheard {
		if now, exists := k.tree.Stat(name); now != before || exists && now.Stamp == (Stamp{}) {
			k.unheard[name] = now
			v.files = append(v.files, name)
		}
	}
	v.rewatch = k.git.settingsChanged() || v.rewatch
}

// judgeFiles passes on the files that are listed, or would be.
func (k *tracker) judgeFiles(ctx context.Context, v *verdict) {
	filter := k.tree.newFilter()
	var unlisted []string
	for _, name := range v.files {
		if _, listed := k.listed[name]; listed {
			v.Paths = append(v.Paths, name)
		} else if !v.Rescan && filter.file(name) {
			unlisted = append(unlisted, name)
		}
	}
	v.Paths = append(v.Paths, k.tree.unignored(ctx, unlisted, false)...)
	for _, name := range v.Paths {
		if entry, exists := k.tree.Stat(name); exists {
			k.listed[name] = entry.Stamp
		} else {
			delete(k.listed, name)
		}
	}
}
