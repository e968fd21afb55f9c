package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/source"
	"github.com/faultline/faultline/internal/graph"
)

// baseline is where the work began, by one ref.
type baseline struct {
	past     *source.Baseline // nil outside git
	err      error
	doubtful bool      // git may have moved since
	snapshot *Snapshot // made when it is first needed
}

// Compare is like Snapshot, and also returns the baseline: the merge base of
// HEAD with ref. An empty ref stands for the configured one. Outside git, a
// workspace that is Lasting has each file as it first saw it.
func (w *Workspace) Compare(ctx context.Context, ref string) (before, now *Snapshot, err error) {
	if err := w.acquire(ctx); err != nil {
		return nil, nil, err
	}
	defer w.release()
	if err := w.update(ctx); err != nil {
		return nil, nil, err
	}
	w.mu.Lock()
	options := w.options
	w.mu.Unlock()

	b := w.baseline(ctx, cmp.Or(ref, options.Base))
	if b.err != nil && (!options.Lasting || !errors.Is(b.err, ErrNoBaseline)) {
		return nil, nil, b.err
	}
	if b.snapshot == nil {
		if b.snapshot, err = w.rewind(ctx, b.past); err != nil {
			return nil, nil, err
		}
	}
	return b.snapshot, w.latest.Load(), nil
}

// maxBaselines bounds the memory that asking about many refs can take.
const maxBaselines = 4

func (w *Workspace) baseline(ctx context.Context, ref string) *baseline {
	old := w.baselines[ref]
	if old != nil && !old.doubtful {
		return old
	}
	b := new(baseline)
	b.past, b.err = w.surveyed.Baseline(ctx, ref, cmp.Or(old, b).past)
	if ctx.Err() != nil {
		return &baseline{err: ctx.Err()}
	}
	if old != nil && old.past.Same(b.past) {
		b.snapshot = old.snapshot
	}
	if old == nil && len(w.baselines) == maxBaselines {
		clear(w.baselines)
	}
	w.baselines[ref] = b
	return b
}

// see remembers the first version of a file outside git.
func (w *Workspace) see(s *graph.Source) {
	switch first := w.firstSeen[s.Path]; {
	case first == nil:
		for _, b := range w.baselines {
			if b.past == nil || !b.past.Covers(s.Path) {
				b.snapshot = nil
			}
		}
		fallthrough
	case first.Hash == s.Hash && first.Text == nil:
		w.firstSeen[s.Path] = s
	}
}

// rewind makes the baseline by taking the pending change back from the present,
// so that the two share all that did not change.
func (w *Workspace) rewind(ctx context.Context, past *source.Baseline) (*Snapshot, error) {
	present := w.state.Graph
	var changes []link.Change
	var differing []string
	for path, first := range w.firstSeen {
		if file := present.File(path); (past == nil || !past.Covers(path)) && (file == nil || file.Hash != first.Hash) {
			changes = append(changes, link.Change{Path: path, Source: first})
		}
	}
	if past != nil {
		for _, file := range present.Files() {
			if _, had := past.Files[file.Path]; !had && past.Covers(file.Path) {
				changes = append(changes, link.Change{Path: file.Path})
			}
		}
		for path, hash := range past.Files {
			if file := present.File(path); file == nil || file.Hash != hash && file.Kind != graph.Template {
				differing = append(differing, path)
			}
		}
		restored, err := w.readPast(ctx, past, differing)
		if err != nil {
			return nil, err
		}
		changes = append(changes, restored...)
	}

	s := &Snapshot{state: w.state, tree: w.tree, past: past, name: baselineName(past)}
	if len(changes) == 0 {
		return s, nil
	}
	var err error
	if s.state, err = w.state.Update(ctx, changes); err != nil {
		return nil, err
	}
	return s, nil
}

// readPast leaves out a file that git cannot give: nothing is known to have changed in it.
func (w *Workspace) readPast(ctx context.Context, past *source.Baseline, paths []string) (changes []link.Change, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	contents, err := past.Read(ctx, paths)
	if err != nil {
		return nil, err
	}
	var jobs []*job
	for _, path := range slices.Sorted(maps.Keys(contents)) {
		j := w.newJob(path, source.Stamp{}, false, false)
		j.content = new(contents[path])
		jobs = append(jobs, j)
	}
	if _, err := w.read(ctx, jobs, false, nil); err != nil {
		return nil, err
	}
	for _, j := range jobs {
		if j.differs() {
			changes = append(changes, link.Change{Path: j.Path, Source: j.Source})
		}
	}
	return changes, nil
}

func baselineName(past *source.Baseline) string {
	switch {
	case past == nil:
		return "the files as first seen"
	case past.Commit == "":
		return past.Ref
	}
	return fmt.Sprintf("%s (%.7s)", past.Ref, past.Commit)
}

// Vet fails, with the cause and the cure, if the state of the repository would
// make a verdict on the change since ref wrong: a merge in progress, or a clone
// that lacks the baseline. Its notes are worth showing beside a verdict.
func (w *Workspace) Vet(ctx context.Context, ref string) (notes []string, err error) {
	w.mu.Lock()
	options := w.options
	w.mu.Unlock()
	tree, _, err := openTree(w.root, options)
	if err != nil {
		return nil, err
	}
	return tree.Vet(ctx, cmp.Or(ref, options.Base))
}
