package lsp

import (
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/intent"
	"github.com/faultline/faultline/internal/ops"
)

// folder is one workspace folder, with the goroutine that keeps its view up to date.
type folder struct {
	ops.Service
	server    *server
	root, uri string
	progress  progress

	life  context.Context
	close context.CancelFunc
	alarm chan struct{}

	// complaints are those that the user has been shown and that still hold. Only run uses them.
	complaints []string
	// behindSince is when the first of a row of interrupted updates began. Only run uses it.
	behindSince time.Time
	// These end the background work on the last graph: its clusters, contracts and stale notes. Only run uses them.
	stopClustering, stopComparing, stopDrifts func()

	mu          sync.Mutex // never held while working
	documents   map[string]*document
	edited      time.Time // when a document last changed
	wakes       int
	reconfigure bool
	onlyTyped   bool   // nothing but buffers has changed since the last update began
	interrupt   func() // ends an update that is for a keystroke
	settings    settings
	view        *view
	contracts   contracts
	drifts      drifts
	review      intent.Review // the last that was finished, which may not be shown yet
	settled     int           // the wakes whose diagnostics have been published
	advanced    chan struct{} // closed, and replaced, when either of the two above changes
}

func (s *server) openFolder(root, uri string) (f *folder, err error) {
	f = &folder{
		Service: ops.Service{ClustersInBackground: true},
		server:  s, root: root, uri: uri,
		progress:    progress{client: s.client, title: "Indexing " + filepath.Base(root)},
		alarm:       make(chan struct{}, 1),
		documents:   map[string]*document{},
		reconfigure: true,
		advanced:    make(chan struct{}),

		stopClustering: func() {}, stopComparing: func() {}, stopDrifts: func() {}, interrupt: func() {},
	}
	if f.Workspace, err = index.Open(root, index.Options{Changed: f.wake, Progress: f.report}); err != nil {
		return nil, err
	}
	f.life, f.close = context.WithCancel(s.life)
	f.wake()
	return f, nil
}

// report may be called in an update that a command began, so it sees to it that run ends the progress.
func (f *folder) report(done, total int) {
	if f.progress.report(done, total); done == total {
		f.wake()
	}
}

// note records something for the next update. Many in a row cost one update.
func (f *folder) note(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.onlyTyped = false
	change()
	f.ring()
}

// ring has run update. The caller holds the lock.
func (f *folder) ring() {
	f.wakes++
	select {
	case f.alarm <- struct{}{}:
	default:
	}
}

func (f *folder) wake() { f.note(func() {}) }

func (f *folder) rescan() { f.note(f.Workspace.Refresh) }

func (f *folder) setDocument(path string, d *document) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if d == nil {
		delete(f.documents, path)
		f.Workspace.CloseBuffer(path)
	} else {
		f.documents[path], f.edited = d, time.Now()
		f.Workspace.SetBuffer(path, d.text)
	}
	if d != nil && d.edited > d.opened {
		f.interrupt()
	}
	f.ring()
}

// firstSettings are for before there is a view.
func (f *folder) firstSettings() settings {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.settings
}

func (f *folder) document(path string) *document {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.documents[path]
}

// latest returns the last finished view, or nil before the first.
func (f *folder) latest() *view {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.view
}

func (f *folder) run() {
	var hosting sync.WaitGroup
	hosting.Go(f.host)
	for f.life.Err() == nil {
		select {
		case <-f.alarm:
			if f.update(); len(f.alarm) == 0 && f.server.options.Idle != nil {
				f.server.options.Idle()
			}
		case <-f.life.Done():
		}
	}
	f.stopClustering()
	f.stopComparing()
	f.stopDrifts()
	f.server.publisher.publish(f, nil)
	f.server.announce()
	f.server.client.refreshLenses()
	hosting.Wait()
	if err := f.Workspace.Close(); err != nil {
		slog.Warn("closing a folder", "root", f.root, "error", err)
	}
}

func (f *folder) advance(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
	close(f.advanced)
	f.advanced = make(chan struct{})
}

// await returns the first view, from the latest on, that is good enough.
func (f *folder) await(ctx context.Context, enough func(*view) bool) (*view, error) {
	for {
		f.mu.Lock()
		v, advanced := f.view, f.advanced
		f.mu.Unlock()
		if v != nil && enough(v) {
			return v, nil
		}
		select {
		case <-advanced:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-f.life.Done():
			return nil, f.server.whyClosed(f)
		}
	}
}

// settle waits until all that has happened so far is indexed and published.
func (f *folder) settle(ctx context.Context) error {
	f.mu.Lock()
	wakes := f.wakes
	f.mu.Unlock()
	_, err := f.await(ctx, func(*view) bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		return f.settled >= wakes
	})
	return err
}
