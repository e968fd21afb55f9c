package index

import (
	"context"
	"log/slog"
	"maps"
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/source"
	"github.com/faultline/faultline/internal/syntax"
)

// buffer is the text of a file in an editor.
type buffer struct {
	typed
	parser    *syntax.Parser
	admitted  bool // it would be indexed if it were saved
	changed   bool // since it was opened
	wasOnDisk bool
}

// update applies what is pending. If it fails, all of that is still pending.
func (w *Workspace) update(ctx context.Context) error {
	w.mu.Lock()
	p, options := w.pending, w.options
	w.pending = pending{}
	w.mu.Unlock()
	if p.empty() {
		return nil
	}

	// Buffers take effect at once, so that a later version is never undone by a retry.
	for path, version := range p.buffers {
		p.paths = append(p.paths, path)
		w.setBuffer(path, version)
	}
	applied := false
	defer func() {
		if !applied {
			w.note(func(again *pending) {
				again.paths = append(again.paths, p.paths...)
				again.reopen, again.rescan, again.git = again.reopen || p.reopen, again.rescan || p.rescan, again.git || p.git
			})
		}
	}()
	err := w.apply(ctx, p, options)
	applied = err == nil
	return err
}

func (w *Workspace) setBuffer(path string, version typed) {
	switch b := w.buffers[path]; {
	case b != nil && version.text == nil:
		b.parser.Close()
		delete(w.buffers, path)
	case b != nil:
		b.typed, b.changed = version, true
	case version.text != nil && isRead(path):
		w.buffers[path] = &buffer{typed: version, parser: syntax.NewIncrementalParser()}
	}
}

func (w *Workspace) apply(ctx context.Context, p pending, options Options) error {
	if p.reopen {
		if err := w.reopen(options); err != nil {
			return err
		}
	}
	if p.git {
		for _, b := range w.baselines {
			b.doubtful = true
		}
	}
	first := w.latest.Load() == nil
	if first {
		w.cache.startLoading(ctx)
	}
	jobs, err := w.survey(ctx, p)
	if err != nil {
		return err
	}
	parsed, err := w.read(ctx, jobs, first, options.Progress)
	if err != nil {
		return err
	}
	var changes []link.Change
	for _, j := range jobs {
		if w.mend(ctx, j, options.Base); j.differs() {
			changes = append(changes, j.Change)
		}
	}
	state := w.state
	if len(changes) > 0 {
		if state, err = state.Update(ctx, changes); err != nil {
			return err
		}
	}
	w.commit(jobs, state)
	if len(changes) > 0 || p.reopen {
		w.latest.Store(&Snapshot{state: state, tree: w.tree, parsed: parsed})
	}
	w.cache.remember(state, jobs, options.Lasting)
	return nil
}

// reopen reads the configuration, which decides what is listed and watched.
func (w *Workspace) reopen(options Options) (err error) {
	tree, mistake, err := openTree(w.root, options)
	if err != nil {
		return err
	}
	w.tree = tree
	w.configErr.Store(mistake)
	clear(w.baselines)
	if w.watcher != nil {
		_ = w.watcher.Close() // a new one takes its place either way
	}
	if options.Changed == nil {
		return nil
	}
	w.watcher, err = tree.Watch(func(c source.Change) {
		w.note(func(p *pending) {
			p.paths = append(p.paths, c.Paths...)
			p.reopen, p.rescan, p.git = p.reopen || c.Config, p.rescan || c.Rescan, p.git || c.Git
		})
		options.Changed()
	})
	if err != nil {
		slog.Warn("changes made outside the editor will not be noticed", "error", err)
	}
	return nil
}

// survey returns a job for each file that may have changed, by path.
func (w *Workspace) survey(ctx context.Context, p pending) ([]*job, error) {
	jobs := map[string]*job{}
	for _, path := range p.paths {
		if jobs[path] != nil || !isRead(path) {
			continue
		}
		_, listed := w.stamps[path]
		b := w.buffers[path]
		if p.rescan || p.reopen || listed || b != nil && b.admitted || w.state.Graph.File(path) != nil || w.tree.Admits(ctx, path) {
			entry, exists := w.tree.Stat(path)
			jobs[path] = w.newJob(path, entry.Stamp, exists, true)
		}
	}
	if p.rescan || p.reopen {
		if err := w.rescan(ctx, jobs); err != nil {
			return nil, err
		}
	}
	sorted := make([]*job, 0, len(jobs))
	for _, path := range slices.Sorted(maps.Keys(jobs)) {
		sorted = append(sorted, jobs[path])
	}
	return sorted, ctx.Err()
}

// rescan lists the disk, which overrules what jobs says about which files are admitted.
func (w *Workspace) rescan(ctx context.Context, jobs map[string]*job) error {
	entries, err := w.tree.List(ctx)
	if err != nil {
		return err
	}
	if w.watcher != nil {
		w.watcher.Follow(entries)
	}
	listed := make(map[string]bool, len(entries))
	for _, e := range entries {
		listed[e.Path] = true
		if old, known := w.stamps[e.Path]; !known || old != e.Stamp || e.Stamp == (source.Stamp{}) {
			jobs[e.Path] = w.newJob(e.Path, e.Stamp, true, true)
		}
	}
	for _, paths := range [][]string{slices.Collect(maps.Keys(w.stamps)), slices.Collect(maps.Keys(w.buffers)), slices.Collect(maps.Keys(jobs))} {
		for _, path := range paths {
			if !listed[path] {
				jobs[path] = w.newJob(path, source.Stamp{}, false, w.buffers[path] != nil && w.tree.Admits(ctx, path))
			}
		}
	}
	return nil
}

// commit records what an update has read, once nothing can fail.
func (w *Workspace) commit(jobs []*job, state *link.State) {
	w.state = state
	for _, j := range jobs {
		if delete(w.stamps, j.Path); j.onDisk {
			w.stamps[j.Path] = j.stamp
		}
		if b := w.buffers[j.Path]; b != nil {
			b.admitted = j.buffer != nil
			// A file that is typed in after it was deleted is meant to come back.
			b.wasOnDisk = j.onDisk || b.wasOnDisk && !j.differs()
		}
		switch {
		case j.Source == nil || !j.Source.Unparsed:
			delete(w.lastGood, j.Path)
		case j.good != nil:
			w.lastGood[j.Path] = j.good
		}
		if !w.tree.InGit() && j.Source != nil {
			w.see(j.Source)
		}
	}
}
