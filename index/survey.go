package index

import (
	"context"
	"maps"
	"slices"

	"github.com/faultline/faultline/index/internal/source"
)

// manyUnknown is the number of files from which one listing is cheaper than asking git about each.
const manyUnknown = 20

// survey returns a job for each file that may have changed, by path.
func (w *Workspace) survey(ctx context.Context, p pending) ([]*job, error) {
	w.updates.Add(1)
	jobs := map[string]*job{}
	var unknown []string
	for _, path := range p.paths {
		if jobs[path] != nil || !isRead(path) {
			continue
		}
		_, listed := w.stamps[path]
		b := w.buffers[path]
		entry, exists := w.tree.Stat(path)
		if known := listed || b != nil && b.admitted || w.state.Graph.File(path) != nil; known || exists || b != nil {
			if jobs[path] = w.newJob(path, entry.Stamp, exists, true); !known {
				unknown = append(unknown, path)
			}
		}
	}
	if p.rescan || p.reopen || len(unknown) >= manyUnknown {
		if err := w.rescan(ctx, jobs); err != nil {
			return nil, err
		}
	} else {
		for _, path := range unknown {
			if !w.tree.Admits(ctx, path) {
				delete(jobs, path)
			}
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
	surveyed, err := w.tree.Survey(ctx)
	if err != nil {
		return err
	}
	listing, err := surveyed.List(ctx)
	if err != nil {
		return err
	}
	w.surveyed, w.unfollowed = surveyed, listing
	listed := make(map[string]bool, len(listing.Entries))
	for _, e := range listing.Entries {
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
