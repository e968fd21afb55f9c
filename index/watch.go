package index

import (
	"context"
	"slices"

	"github.com/faultline/faultline/index/internal/source"
)

// Watching is how well a workspace sees changes on disk.
type Watching = source.Watching

// Watching returns the zero value for a workspace that does not watch. The watches
// are set up in the background after the first snapshot; one that follows Refresh waits for that.
func (w *Workspace) Watching() Watching {
	if watcher := w.watcher.Load(); watcher != nil {
		return watcher.Watching()
	}
	return Watching{}
}

// Touch says that files may have been written, made or deleted. While git is
// rewriting the work tree they wait, so that all of its work comes as one update.
func (w *Workspace) Touch(paths ...string) {
	if watcher := w.watcher.Load(); watcher != nil && watcher.Withhold(paths) {
		return
	}
	w.note(func(p *pending) {
		p.reopen = p.reopen || slices.Contains(paths, ConfigFile)
		if len(paths) >= manyUnknown {
			p.refresh = true
		} else {
			p.paths = append(p.paths, paths...)
		}
	})
}

// Refresh says that anything on disk or in git may have changed. The next
// snapshot lists the files again, unless the watcher is sure to have missed nothing.
func (w *Workspace) Refresh() { w.note(func(p *pending) { p.refresh = true }) }

// catchUp turns a Refresh into what has changed.
func (w *Workspace) catchUp(ctx context.Context) {
	var refresh, typing bool
	w.note(func(p *pending) { refresh, typing, p.refresh = p.refresh, len(p.buffers) > 0, false })
	watcher := w.watcher.Load()
	if typing && watcher != nil {
		watcher.Stir()
	}
	if refresh && (watcher == nil || !watcher.Sync(ctx)) {
		w.note(func(p *pending) { p.rescan, p.git = true, true })
	}
}

// watch follows the present tree, if the options ask for that.
func (w *Workspace) watch(options Options) {
	_ = w.stopWatching() // a new watcher takes its place either way
	if options.Changed == nil {
		return
	}
	w.watcher.Store(w.tree.Watch(func(c source.Change) {
		w.note(func(p *pending) {
			// No one may ask for a snapshot for hours.
			p.paths = slices.Compact(slices.Sorted(slices.Values(append(p.paths, c.Paths...))))
			p.reopen, p.rescan, p.git = p.reopen || c.Config, p.rescan || c.Rescan, p.git || c.Git
		})
		options.Changed()
	}))
}

// follow gives the watcher the listing of an update that is done, so that what it does with that delays no answer.
func (w *Workspace) follow() {
	if watcher := w.watcher.Load(); watcher != nil && w.unfollowed != nil {
		watcher.Follow(w.unfollowed)
	}
	w.unfollowed = nil
}

func (w *Workspace) stopWatching() error {
	if watcher := w.watcher.Swap(nil); watcher != nil {
		return watcher.Close()
	}
	return nil
}
