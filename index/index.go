// Package index keeps the graph of a workspace up to date: sources in,
// snapshots out.
//
// Invariants: a snapshot never changes, and equals what a clean index of the
// same files would give, except for half-typed code. Nothing is written into
// the workspace, and losing the cache costs only time.
package index

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/source"
	"github.com/faultline/faultline/internal/graph"
)

// ErrNoBaseline means that there is no earlier version to compare with: the
// workspace is not in git, and is not Lasting.
var ErrNoBaseline = source.ErrNoBaseline

// ConfigError is a mistake in the workspace's configuration, with its Line,
// Key and Message.
type ConfigError = source.ConfigError

// Terms are the Include, Exclude and Base of a configuration.
type Terms = source.Terms

// ConfigFile is the name of the optional configuration at the root.
const ConfigFile = source.ConfigFile

// FindRoot returns the top of the git work tree around dir, or else dir.
func FindRoot(dir string) (string, error) { return source.FindRoot(dir) }

// Options configure a Workspace. The zero value reads the disk once.
type Options struct {
	// Base is the ref that the baseline is measured from, in place of the configured one.
	Base string
	// Exclude adds globs to those of the configuration.
	Exclude []string
	// Terms, if they are set, stand in for those of the configuration.
	Terms *Terms
	// Staged reads git's index in place of the disk, once. The baseline is then HEAD unless a ref is named.
	Staged bool
	// Lasting is for a workspace that answers more than once. It writes the cache as it goes,
	// and outside git keeps each file as it first saw it. Changed implies it.
	Lasting bool
	// Changed makes the workspace watch the disk. It is called when a new
	// snapshot is due, and must not block.
	Changed func()
	// Progress is called, from one goroutine at a time, while many files are read.
	Progress func(done, total int)
}

// Workspace is the files under one root, with an editor's buffers over them.
// It is safe for concurrent use. Paths are relative to the root, with forward slashes.
type Workspace struct {
	root   string
	latest atomic.Pointer[Snapshot]
	cache  *cache

	configErr atomic.Pointer[ConfigError]
	updates   atomic.Uint64
	watcher   atomic.Pointer[source.Watcher] // replaced only by whoever updates

	outline      atomic.Pointer[outline] // only until the first snapshot
	outlined     chan struct{}           // closed once there is one, or will be none
	markOutlined func()

	mu      sync.Mutex // never held while working
	options Options
	pending pending

	turn chan struct{} // held by whoever updates, and guards all below

	tree       *source.Tree
	surveyed   *source.Survey  // the last
	unfollowed *source.Listing // its files, until the watcher has them
	state      *link.State
	stamps     map[string]source.Stamp // of the files on disk
	buffers    map[string]*buffer
	lastGood   map[string]*graph.Source // of the files that are half-typed
	firstSeen  map[string]*graph.Source // outside git
	baselines  map[string]*baseline     // by the ref that was asked for
	closed     bool
}

// pending is what has happened since the last snapshot.
type pending struct {
	buffers             map[string]typed
	paths               []string
	reopen, rescan, git bool
	refresh             bool // see catchUp
}

// typed is a version of a buffer.
type typed struct {
	text   []byte // nil if it was closed
	edited time.Time
}

func (p *pending) empty() bool {
	return len(p.buffers) == 0 && len(p.paths) == 0 && !p.reopen && !p.rescan && !p.git
}

// Open returns the workspace at root, without reading its files yet. It must be closed.
func Open(root string, options Options) (*Workspace, error) {
	tree, mistake, err := openTree(root, options)
	if err != nil {
		return nil, err
	}
	options.Lasting = options.Lasting || options.Changed != nil
	w := &Workspace{
		root:      tree.Root(),
		cache:     newCache(tree.Root()),
		options:   options,
		pending:   pending{reopen: true},
		turn:      make(chan struct{}, 1),
		state:     newLinker(filepath.Base(tree.Root())).Empty(),
		stamps:    map[string]source.Stamp{},
		buffers:   map[string]*buffer{},
		lastGood:  map[string]*graph.Source{},
		firstSeen: map[string]*graph.Source{},
		baselines: map[string]*baseline{},
	}
	w.outlined = make(chan struct{})
	w.markOutlined = sync.OnceFunc(func() { close(w.outlined) })
	w.configErr.Store(mistake)
	return w, nil
}

func openTree(root string, options Options) (*source.Tree, *ConfigError, error) {
	tree, err := source.Open(root, source.Options{Wanted: isRead, Exclude: options.Exclude, Terms: options.Terms, Staged: options.Staged})
	if mistake, ok := errors.AsType[*ConfigError](err); ok {
		return tree, mistake, nil
	}
	return tree, nil, err
}

// Root returns the absolute path of the root.
func (w *Workspace) Root() string { return w.root }

// ConfigError returns the mistake for which the configuration is being ignored, if any.
func (w *Workspace) ConfigError() *ConfigError { return w.configErr.Load() }

func (w *Workspace) note(change func(*pending)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change(&w.pending)
}

// SetBuffer lays an editor's text over a file. The text must not be modified afterwards.
func (w *Workspace) SetBuffer(path string, text []byte) {
	if text == nil {
		text = []byte{}
	}
	w.noteBuffer(path, text)
}

// CloseBuffer goes back to what the disk has for a file.
func (w *Workspace) CloseBuffer(path string) { w.noteBuffer(path, nil) }

func (w *Workspace) noteBuffer(path string, text []byte) {
	w.note(func(p *pending) {
		if p.buffers == nil {
			p.buffers = map[string]typed{}
		}
		p.buffers[path] = typed{text, time.Now()}
	})
}

// Configure replaces the Base and Exclude of the options.
func (w *Workspace) Configure(base string, exclude []string) {
	w.note(func(p *pending) {
		p.reopen = p.reopen || base != w.options.Base || !slices.Equal(exclude, w.options.Exclude)
		w.options.Base, w.options.Exclude = base, exclude
	})
}

// Latest returns the last snapshot without waiting, or nil before the first.
func (w *Workspace) Latest() *Snapshot { return w.latest.Load() }

// Snapshot returns a snapshot with all that the workspace has been told or has noticed.
func (w *Workspace) Snapshot(ctx context.Context) (*Snapshot, error) {
	if err := w.acquire(ctx); err != nil {
		return nil, err
	}
	defer w.release()
	if err := w.update(ctx); err != nil {
		return nil, err
	}
	return w.latest.Load(), nil
}

var errClosed = errors.New("the workspace is closed")

func (w *Workspace) acquire(ctx context.Context) error {
	select {
	case w.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	if w.closed {
		w.release()
		return errClosed
	}
	return nil
}

func (w *Workspace) release() { <-w.turn }

// Close stops watching and writes the cache.
func (w *Workspace) Close() error {
	if w.acquire(context.Background()) != nil {
		return nil
	}
	w.closed = true
	for _, b := range w.buffers {
		b.parser.Close()
	}
	err := w.stopWatching()
	w.release()
	w.cache.close()
	return err
}
