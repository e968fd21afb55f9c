package lsp

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/graph"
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
	// These end the search for the clusters of the last graph, and the comparison of its contracts. Only run uses them.
	stopClustering, stopComparing func()

	mu          sync.Mutex // never held while working
	documents   map[string]*document
	edited      time.Time // when a document last changed
	wakes       int
	reconfigure bool
	view        *view
	contracts   contracts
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

		stopClustering: func() {}, stopComparing: func() {},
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
	change()
	f.wakes++
	select {
	case f.alarm <- struct{}{}:
	default:
	}
}

func (f *folder) wake() { f.note(func() {}) }

func (f *folder) rescan() { f.note(f.Workspace.Refresh) }

func (f *folder) setDocument(path string, d *document) {
	f.note(func() {
		if d == nil {
			delete(f.documents, path)
			f.Workspace.CloseBuffer(path)
		} else {
			f.documents[path], f.edited = d, time.Now()
			f.Workspace.SetBuffer(path, d.text)
		}
	})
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
			f.update()
		case <-f.life.Done():
		}
	}
	f.stopClustering()
	f.stopComparing()
	f.server.publisher.publish(f, nil)
	f.server.announce()
	f.server.client.refreshLenses()
	hosting.Wait()
	if err := f.Workspace.Close(); err != nil {
		slog.Warn("closing a folder", "root", f.root, "error", err)
	}
}

func (f *folder) update() {
	f.mu.Lock()
	old, wakes, reconfigure := f.view, f.wakes, f.reconfigure
	v := &view{folder: f, graph: new(graph.Graph), documents: maps.Clone(f.documents), contracts: f.contracts}
	f.reconfigure = false
	f.mu.Unlock()

	if old == nil {
		f.progress.report(0, 0)
		f.server.announce()
	}
	if reconfigure {
		v.settings = f.readSettings()
		f.Workspace.Configure(v.settings.Base, v.settings.Exclude)
	} else {
		v.settings = old.settings
	}
	var sheets map[string]sheet
	err := surviving("update", func() error {
		err := v.load(f.life)
		sheets = v.diagnose()
		return err
	})
	f.progress.end()
	if f.life.Err() != nil {
		return
	}

	if err != nil {
		v.problem = fmt.Sprintf("edits in %s are not being checked: %v", filepath.Base(f.root), err)
	}
	// In this order, whoever reacts to a diagnostic finds the view that it came from.
	f.advance(func() { f.view = v })
	f.server.publisher.publish(f, sheets)
	f.server.announce()
	f.complain(v)
	if reconfigure || v.graph != old.graph || v.report != old.report {
		f.server.client.refreshLenses()
	}
	f.advance(func() { f.settled = wakes })
	if old == nil || v.graph != old.graph {
		f.stopClustering()
		f.stopClustering = f.clusterLater(v)
	}
	if old == nil || v.report != old.report {
		f.stopComparing()
		f.stopComparing = f.compareContractsLater(v)
	}
}

// later runs work in the background after a pause, unless it is stopped first.
func (f *folder) later(pause time.Duration, name string, work func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(f.life)
	timer := time.AfterFunc(pause, func() {
		defer cancel()
		_ = surviving(name, func() error { return work(ctx) }) // it fails only by being stopped, or by a fault that is logged
	})
	return func() {
		timer.Stop()
		cancel()
	}
}

// complain tells the user of each trouble once, for as long as it lasts.
func (f *folder) complain(v *view) {
	complaints := slices.Clone(v.settings.mistakes)
	if v.problem != "" {
		complaints = append(complaints, v.problem)
	}
	if trouble := f.Workspace.Watching().Trouble; trouble != "" {
		complaints = append(complaints, trouble)
	}
	for _, complaint := range complaints {
		if !slices.Contains(f.complaints, complaint) {
			f.server.client.warn(complaint)
		}
	}
	f.complaints = complaints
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
			return nil, failure(codeContentModified, "%s is no longer in the workspace", f.root)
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
