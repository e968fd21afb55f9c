package index

import (
	"context"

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
	w.catchUp(ctx)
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
	first := w.latest.Load() == nil
	if first {
		defer w.markOutlined()
	}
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
	if first {
		w.cache.startLoading(ctx)
		defer w.outline.Store(nil)
	}
	jobs, err := w.survey(ctx, p)
	if err != nil {
		return err
	}
	if p.git {
		jobs = w.acceptErrors(ctx, jobs, options.Base)
	}
	if first && options.Changed != nil {
		w.announce(jobs)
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
	if first && options.Lasting {
		go state.IndexAskers()()
	}
	w.commit(jobs, state)
	if len(changes) > 0 || p.reopen {
		w.latest.Store(&Snapshot{state: state, tree: w.tree, parsed: parsed})
	}
	w.cache.remember(state, jobs, options.Lasting)
	w.follow()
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
	w.watch(options)
	return nil
}

// commit records what an update has read, once nothing can fail.
func (w *Workspace) commit(jobs []*job, state *link.State) {
	if w.state = state; len(w.stamps) == 0 {
		w.stamps = make(map[string]source.Stamp, len(jobs))
	}
	inGit := w.tree.InGit()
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
		if !inGit && j.Source != nil {
			w.see(j.Source)
		}
	}
}
