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
	// Paths are files that may have been written, made or deleted, sorted.
	Paths []string
	// Rescan says that Paths may be incomplete: a folder is gone, an ignore file
	// has changed, or events were lost. The watcher then expects a Follow.
	Rescan bool
	// Git says that HEAD or another ref may have moved.
	Git bool
	// Config says that ConfigFile may have changed. A Tree keeps the one that it
	// was opened with, so Open and Watch again. Rescan is set too.
	Config bool
}

// Watching is how well a Watcher sees.
type Watching struct {
	// Folders are watched, out of a Budget that the whole process shares.
	Folders, Budget int
	// Polling says that some changes are found only by listing the files now and then.
	Polling bool
	// Exact says that Sync can do without a listing.
	Exact bool
	// Trouble is what the user should know, with what would help. It is mostly empty.
	Trouble string
}

// watchLimits are a Watcher's times and sizes.
type watchLimits struct {
	quiet    time.Duration // a batch ends after this long without an event,
	deadline time.Duration // or this long after its first
	hold     holdLimits
	poll     pollLimits
	budget   watchBudget
}

func defaultWatchLimits() watchLimits {
	return watchLimits{
		quiet:    10 * time.Millisecond,
		deadline: time.Second,
		hold:     holdLimits{forHead: 300 * time.Millisecond, silence: 2 * time.Second, longest: 30 * time.Second},
		poll:     pollLimits{first: 2 * time.Second, last: 5 * time.Minute, restPerWork: 30},
		budget:   processBudget(),
	}
}

// Watcher follows a Tree's files and repositories.
//
// One goroutine only takes events from the system, so that its queue never
// fills while the other judges a batch or waits for onChange.
type Watcher struct {
	tree     *Tree
	limits   watchLimits
	system   *fsnotify.Watcher // nil if the system refused one
	life     context.Context
	stop     context.CancelFunc
	wake     chan struct{}
	stirred  chan struct{}
	syncs    chan chan bool
	watching atomic.Pointer[Watching]

	mu      sync.Mutex
	pending batch
	hold    hold
	cookie  cookie
}

// batch is what has arrived and is not yet judged.
type batch struct {
	events  map[string]fsnotify.Op // by absolute path
	lost    bool
	listing *Listing // of the last Follow
}

func (b *batch) add(name string, op fsnotify.Op) {
	if b.events == nil {
		b.events = map[string]fsnotify.Op{}
	}
	b.events[name] |= op
}

// Watch calls onChange, from one goroutine, for all that differs from the listings that it is given to Follow,
// and when its Trouble changes. It costs nothing until the first, and then sets itself up in the background.
func (t *Tree) Watch(onChange func(Change)) *Watcher { return t.watch(onChange, defaultWatchLimits()) }

func (t *Tree) watch(onChange func(Change), limits watchLimits) *Watcher {
	w := &Watcher{
		tree: t, limits: limits, hold: hold{limits: limits.hold},
		wake: make(chan struct{}, 1), stirred: make(chan struct{}, 1), syncs: make(chan chan bool),
	}
	w.life, w.stop = context.WithCancel(context.Background())
	w.watching.Store(new(Watching))
	var folders folderWatcher
	if system, err := fsnotify.NewWatcher(); err == nil {
		w.system, folders = system, system
		go w.collect()
	}
	go w.deliver(newTracker(t, newWatchSet(folders, limits.budget)), onChange)
	return w
}

// Follow gives the watcher a listing, which must not be modified afterwards.
// It does not block, and may be called from onChange.
func (w *Watcher) Follow(listing *Listing) { w.post(func(b *batch) { b.listing = listing }) }

// Watching returns the state after the last batch.
func (w *Watcher) Watching() Watching { return *w.watching.Load() }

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
			if !w.eatCookie(event.Name) {
				w.post(func(b *batch) {
					b.add(event.Name, event.Op)
					w.hold.see(event, time.Now())
				})
			}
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
	signal(w.wake)
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (w *Watcher) take() batch {
	w.mu.Lock()
	defer w.mu.Unlock()
	taken := w.pending
	w.pending = batch{}
	w.hold.release()
	return taken
}

func (w *Watcher) deliver(k *tracker, onChange func(Change)) {
	defer k.watches.clear()
	hand := func(c Change) {
		now := k.watching()
		before := w.watching.Swap(&now)
		if w.life.Err() == nil && (c.Rescan || c.Git || len(c.Paths) > 0 || now.Trouble != before.Trouble) {
			onChange(c)
		}
	}
	polls := poller{limits: w.limits.poll}
	for {
		var asker chan bool
		select {
		case <-w.life.Done():
			return
		case <-w.stirred:
			polls.hasten()
			continue
		case <-polls.due(w.Watching().Polling):
			polls.run(func() { hand(k.poll(w.life)) })
			continue
		case asker = <-w.syncs:
		case <-w.wake:
			asker = w.awaitQuiet()
		}
		passed := asker != nil && w.passBarrier()
		hand(k.judge(w.life, w.take()))
		hand(k.audit(w.life))
		if asker != nil {
			asker <- passed && w.Watching().Exact && w.life.Err() == nil
		}
	}
}

// awaitQuiet returns early with a caller of Sync, who has no time for that.
func (w *Watcher) awaitQuiet() (asker chan bool) {
	deadline := time.Now().Add(w.limits.deadline)
	for rest := w.limits.quiet; rest > 0; {
		select {
		case <-w.wake:
			rest = max(min(w.limits.quiet, time.Until(deadline)), w.heldFor())
		case <-time.After(rest):
			rest = w.heldFor()
		case asker = <-w.syncs:
			return asker
		case <-w.life.Done():
			return nil
		}
	}
	return nil
}
