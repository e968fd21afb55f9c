package index

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/faultline/faultline/index/internal/source"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/syntax"
)

// Fork returns a workspace that begins as this one is now. What is laid over it
// afterwards is not seen by this one, and is never cached. It must be closed.
func (w *Workspace) Fork(ctx context.Context) (*Workspace, error) {
	if err := w.acquire(ctx); err != nil {
		return nil, err
	}
	defer w.release()
	if err := w.update(ctx); err != nil {
		return nil, err
	}
	w.mu.Lock()
	options := w.options
	w.mu.Unlock()

	fork := &Workspace{
		root: w.root, cache: cacheIn(nil), turn: w.turn, tree: w.tree, surveyed: w.surveyed, state: w.state,
		options: Options{Base: options.Base, Exclude: options.Exclude, Lasting: options.Lasting},
		stamps:  maps.Clone(w.stamps), lastGood: maps.Clone(w.lastGood), firstSeen: maps.Clone(w.firstSeen),
		buffers: map[string]*buffer{}, baselines: map[string]*baseline{},
	}
	fork.latest.Store(w.latest.Load())
	fork.configErr.Store(w.configErr.Load())
	for path, b := range w.buffers {
		own := *b
		own.parser, fork.buffers[path] = syntax.NewIncrementalParser(), &own
	}
	for ref, b := range w.baselines {
		fork.baselines[ref] = new(*b)
	}
	return fork, nil
}

// Updates counts the times that anything may have changed. While it stays the same, a fork is as good as a new one.
func (w *Workspace) Updates() uint64 { return w.updates.Load() }

// Divergence returns the files whose buffers are not what the disk has. Those that were
// written or deleted after their last edit are overtaken: their editor has yet to load them again.
func (w *Workspace) Divergence(ctx context.Context) (unsaved, overtaken []string, err error) {
	if err := w.acquire(ctx); err != nil {
		return nil, nil, err
	}
	defer w.release()
	if err := w.update(ctx); err != nil {
		return nil, nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(w.buffers)) {
		b, file := w.buffers[path], w.state.Graph.File(path)
		if file == nil {
			continue
		}
		written, exists := w.tree.LastWritten(path)
		switch content, err := w.tree.Read(path); {
		case err == nil && content.Hash == file.Hash:
		case exists && written.After(b.edited), !exists && b.wasOnDisk, !b.changed && w.isAsCommitted(ctx, file.Source):
			overtaken = append(overtaken, path)
		default:
			unsaved = append(unsaved, path)
		}
	}
	return unsaved, overtaken, nil
}

// isAsCommitted tells a stale buffer that a restarted server was given from one with unsaved edits.
func (w *Workspace) isAsCommitted(ctx context.Context, s *graph.Source) bool {
	past := w.baseline(ctx, "HEAD").past
	return past != nil && past.Files[s.Path] == s.Hash
}

// Refusal says why a file, which need not exist, is none of the workspace's. It is nil if it is one.
func (s *Snapshot) Refusal(ctx context.Context, path string) error {
	switch {
	case s.tree.Leaves(path):
		return fmt.Errorf("%s leads outside the root, %s", path, s.tree.Root())
	case s.Graph().File(path) != nil:
		return nil
	case !isRead(path):
		return fmt.Errorf("%s is not a kind of file that is read", path)
	case !s.tree.Admits(ctx, path):
		return fmt.Errorf("%s is ignored by git or left out of the index", path)
	}
	return nil
}

// Counterpart returns the folder that stands, in another work tree of the same
// repository, where the root stands in its own. Dir is that folder, or the top of that work tree.
func (w *Workspace) Counterpart(ctx context.Context, dir string) (string, error) {
	return source.Counterpart(ctx, w.root, dir)
}
