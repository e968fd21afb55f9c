package index

import (
	"context"
	"maps"
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/source"
)

// Meeting is two branches, where they parted, and what merging them gives.
type Meeting struct {
	Base, First, Second *Snapshot
	// Merged is nil if there are Clashes, the files that git cannot merge.
	Merged  *Snapshot
	Clashes []string
}

// Meet tries the merge of two branches. It writes nothing into the repository.
func (w *Workspace) Meet(ctx context.Context, first, second string) (*Meeting, error) {
	if err := w.acquire(ctx); err != nil {
		return nil, err
	}
	defer w.release()
	if err := w.update(ctx); err != nil {
		return nil, err
	}
	found, err := w.surveyed.Meet(ctx, first, second)
	if err != nil {
		return nil, err
	}
	m := &Meeting{Clashes: found.Clashes}
	if m.Base, err = w.rewind(ctx, found.Base); err != nil {
		return nil, err
	}
	if m.First, err = w.layOver(ctx, m.Base, first, found.First); err != nil {
		return nil, err
	}
	if m.Second, err = w.layOver(ctx, m.Base, second, found.Second); err != nil || found.Merged == nil {
		return m, err
	}
	m.Merged, err = w.layOver(ctx, m.Base, "their merge", found.Merged)
	return m, err
}

func (w *Workspace) layOver(ctx context.Context, base *Snapshot, name string, contents map[string]*source.Content) (*Snapshot, error) {
	var jobs []*job
	for _, path := range slices.Sorted(maps.Keys(contents)) {
		jobs = append(jobs, &job{Change: link.Change{Path: path}, content: contents[path]})
	}
	if _, err := w.read(ctx, jobs, false, nil); err != nil {
		return nil, err
	}
	changes := make([]link.Change, len(jobs))
	for i, j := range jobs {
		changes[i] = link.Change{Path: j.Path, Source: j.Source}
	}
	state, err := base.state.Update(ctx, changes)
	return &Snapshot{state: state, tree: base.tree, past: base.past, name: name}, err
}

// Touched returns every file on disk that differs from a baseline in git, whether it is indexed or not.
func (s *Snapshot) Touched(ctx context.Context) ([]string, error) {
	if s.past == nil {
		return nil, nil
	}
	return s.past.Touched(ctx)
}

// Has reports whether a file or a folder is on disk, whether it is indexed or not.
func (s *Snapshot) Has(path string) bool { return s.tree.Has(path) }
