package index

import (
	"log/slog"

	"github.com/faultline/faultline/index/internal/source"
)

// Touch says that a file may have been written, made or deleted.
func (w *Workspace) Touch(path string) {
	w.note(func(p *pending) {
		p.paths = append(p.paths, path)
		p.reopen = p.reopen || path == ConfigFile
	})
}

// Refresh says that anything on disk or in git may have changed.
func (w *Workspace) Refresh() { w.note(func(p *pending) { p.rescan, p.git = true, true }) }

// watch follows the present tree, if the options ask for that.
func (w *Workspace) watch(options Options) {
	_ = w.stopWatching() // a new watcher takes its place either way
	if options.Changed == nil {
		return
	}
	watcher, err := w.tree.Watch(func(c source.Change) {
		w.note(func(p *pending) {
			p.paths = append(p.paths, c.Paths...)
			p.reopen, p.rescan, p.git = p.reopen || c.Config, p.rescan || c.Rescan, p.git || c.Git
		})
		options.Changed()
	})
	if err != nil {
		slog.Warn("changes made outside the editor will not be noticed", "error", err)
	}
	w.watcher.Store(watcher)
}

func (w *Workspace) stopWatching() error {
	if watcher := w.watcher.Swap(nil); watcher != nil {
		return watcher.Close()
	}
	return nil
}
