package source

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
)

// Change is one batch of what happened on disk.
type Change struct {
	// Paths are listed files whose bytes may have changed, sorted.
	Paths []string
	// Rescan says that the set of files, an ignore file or the configuration
	// may have changed, or that events were lost. Paths may then be incomplete.
	Rescan bool
	// Git says that HEAD or another ref may have moved. Rescan is set too.
	Git bool
	// Config says that ConfigFile may have changed. A Tree keeps the one that it
	// was opened with, so Open and Watch again. Rescan is set too.
	Config bool
}

// watchLimits are a Watcher's times and sizes.
type watchLimits struct {
	quiet    time.Duration // a batch ends after this long without an event,
	deadline time.Duration // or this long after its first
	poll     time.Duration // between rescans, when not all can be watched
	watches  int           // the share of the system's watches that we may take
}

var defaultWatchLimits = watchLimits{
	quiet:    10 * time.Millisecond,
	deadline: time.Second,
	poll:     5 * time.Second,
	watches:  16_000,
}

// Watcher follows a Tree's files and repositories.
//
// One goroutine only takes events from the system, so that its queue never
// fills while the other judges a batch or waits for onChange.
type Watcher struct {
	limits  watchLimits
	system  *fsnotify.Watcher // nil if the system refused one
	stop    context.CancelFunc
	wake    chan struct{}
	polling atomic.Bool

	mu      sync.Mutex
	pending batch
}

// batch is what has arrived and is not yet judged.
type batch struct {
	events   map[string]fsnotify.Op // by absolute path
	lost     bool
	followed bool
	entries  []Entry // of the last Follow
}

// Watch calls onChange, from one goroutine, for what changes after it returns.
func (t *Tree) Watch(onChange func(Change)) (*Watcher, error) {
	return t.watch(onChange, defaultWatchLimits)
}

func (t *Tree) watch(onChange func(Change), limits watchLimits) (*Watcher, error) {
	if _, _, err := resolveFolder(t.root); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	w := &Watcher{limits: limits, stop: stop, wake: make(chan struct{}, 1)}
	if system, err := fsnotify.NewWatcher(); err == nil {
		w.system = system
		go w.collect()
	}
	tracker := newTracker(ctx, t, newWatchSet(w.system, limits.watches))
	w.polling.Store(tracker.watches.incomplete)
	go w.deliver(ctx, tracker, onChange)
	return w, nil
}

// Follow tells the watcher what List returned. It does not block, and may be
// called from onChange.
func (w *Watcher) Follow(entries []Entry) {
	entries = append([]Entry(nil), entries...)
	w.post(func(b *batch) { b.followed, b.entries = true, entries })
}

// Polling reports whether some folders could not be watched, so that changes
// in them are found only by a rescan every few seconds.
func (w *Watcher) Polling() bool { return w.polling.Load() }

// Close stops the watcher. It does not wait for a call of onChange that is
// under way, so it may be called from one.
func (w *Watcher) Close() error {
	w.stop()
	if w.system == nil {
		return nil
	}
	return w.system.Close()
}

func (w *Watcher) collect() {
	for {
		select {
		case event, open := <-w.system.Events:
			if !open {
				return
			}
			w.post(func(b *batch) {
				if b.events == nil {
					b.events = map[string]fsnotify.Op{}
				}
				b.events[event.Name] |= event.Op
			})
		case _, open := <-w.system.Errors:
			if !open {
				return
			}
			w.post(func(b *batch) { b.lost = true })
		}
	}
}

func (w *Watcher) post(update func(*batch)) {
	w.mu.Lock()
	update(&w.pending)
	w.mu.Unlock()
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *Watcher) take() batch {
	w.mu.Lock()
	defer w.mu.Unlock()
	taken := w.pending
	w.pending = batch{}
	return taken
}

func (w *Watcher) deliver(ctx context.Context, tracker *tracker, onChange func(Change)) {
	var poll <-chan time.Time
	for {
		w.polling.Store(tracker.watches.incomplete)
		if poll == nil && tracker.watches.incomplete {
			poll = time.After(w.limits.poll)
		}
		var change Change
		select {
		case <-ctx.Done():
			return
		case <-poll:
			poll, change = nil, Change{Rescan: true, Git: true}
		case <-w.wake:
			w.awaitQuiet()
			change = tracker.judge(ctx, w.take())
		}
		if ctx.Err() == nil && (change.Rescan || change.Git || len(change.Paths) > 0) {
			onChange(change)
		}
	}
}

func (w *Watcher) awaitQuiet() {
	deadline := time.After(w.limits.deadline)
	for quiet := time.NewTimer(w.limits.quiet); ; quiet.Reset(w.limits.quiet) {
		select {
		case <-w.wake:
		case <-quiet.C:
			return
		case <-deadline:
			return
		}
	}
}
