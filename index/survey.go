package index

import (
	"context"
	"maps"
	"slices"

	"github.com/faultline/faultline/index/internal/source"
)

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
	if watcher := w.watcher.Load(); watcher != nil {
		watcher.Follow(entries)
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
