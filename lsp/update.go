package lsp

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/intent"
)

// maxLag is how long keystrokes may go on ending the updates for those before them.
const maxLag = 2 * time.Second

// update makes the next view and shows it, unless a keystroke makes that pointless.
func (f *folder) update() {
	ctx, cancel := context.WithCancel(f.life)
	defer cancel()
	if f.behindSince.IsZero() {
		f.behindSince = time.Now()
	}
	f.mu.Lock()
	// Any other work would only have to be done again.
	if f.onlyTyped && time.Since(f.behindSince) < maxLag {
		f.interrupt = cancel
	}
	old, wakes, reconfigure := f.view, f.wakes, f.reconfigure
	v := &view{folder: f, graph: new(graph.Graph), documents: maps.Clone(f.documents), contracts: f.contracts, book: new(intent.Book), drifts: f.drifts}
	f.reconfigure, f.onlyTyped = false, true
	f.mu.Unlock()

	if old == nil {
		f.progress.report(0, 0)
		f.server.announce()
	}
	if reconfigure {
		v.settings = f.readSettings()
		f.advance(func() { f.settings = v.settings })
		f.Workspace.Configure(v.settings.Base, v.settings.Exclude)
	} else {
		v.settings = old.settings
	}
	var sheets map[string]sheet
	err := surviving("update", func() error {
		err := v.load(ctx)
		if ctx.Err() == nil {
			sheets = v.diagnose()
		}
		return err
	})
	f.progress.end()
	if ctx.Err() != nil || f.server.giveUp(f, err) {
		return
	}
	f.behindSince = time.Time{}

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
		f.stopDrifts()
		f.stopDrifts = f.findDriftsLater(v)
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
