package source

import (
	"maps"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// holdLimits keep a lock that git has left behind, or keeps while a message is written, from blinding us.
type holdLimits struct {
	forHead time.Duration // how long after the index HEAD may take to move
	silence time.Duration // a lock counts for this long after the last file was written,
	longest time.Duration // and this long after it was taken
}

// hold keeps a batch open while git rewrites a work tree. It locks the index, writes the files,
// unlocks the index and moves HEAD. At any point in between, the files would seem full of breaking changes.
type hold struct {
	limits   holdLimits
	locks    map[string]time.Time // when each was taken
	written  time.Time            // the last change of a file under a lock, in this batch
	unlocked time.Time            // zero once HEAD has moved
}

func (h *hold) see(event fsnotify.Event, now time.Time) {
	const inGit = string(filepath.Separator) + ".git" + string(filepath.Separator)
	switch base := filepath.Base(event.Name); {
	case base == "index.lock" && event.Has(fsnotify.Create):
		if h.locks == nil {
			h.locks = map[string]time.Time{}
		}
		h.locks[event.Name] = now
	case base == "index.lock" && event.Has(fsnotify.Remove|fsnotify.Rename):
		delete(h.locks, event.Name)
		h.unlocked = now
	case base == "HEAD.lock" && event.Has(fsnotify.Remove|fsnotify.Rename):
		h.unlocked = time.Time{}
	case len(h.locks) > 0 && !strings.Contains(event.Name, inGit):
		h.written = now
	}
}

// writingFor returns how much longer git may be taken to be writing files, if nothing more is heard.
func (h *hold) writingFor(now time.Time) time.Duration {
	maps.DeleteFunc(h.locks, func(_ string, taken time.Time) bool { return now.Sub(taken) > h.limits.longest })
	if len(h.locks) == 0 || h.written.IsZero() {
		return 0
	}
	return max(0, h.limits.silence-now.Sub(h.written))
}

// heldFor is like writingFor, and also waits for HEAD.
func (h *hold) heldFor(now time.Time) time.Duration {
	if h.written.IsZero() || h.unlocked.IsZero() {
		return h.writingFor(now)
	}
	return max(h.writingFor(now), h.limits.forHead-now.Sub(h.unlocked))
}

// release ends a batch. A lock that was waited for in vain is not waited for again.
func (h *hold) release() {
	if !h.written.IsZero() && time.Since(h.written) >= h.limits.silence {
		clear(h.locks)
	}
	h.written, h.unlocked = time.Time{}, time.Time{}
}

func (w *Watcher) heldFor() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.hold.heldFor(time.Now())
}

// awaitGit spares a question the tree that is half switched. It does not wait for HEAD, which many commands never move.
func (w *Watcher) awaitGit() {
	for w.life.Err() == nil {
		w.mu.Lock()
		rest := w.hold.writingFor(time.Now())
		w.mu.Unlock()
		if rest == 0 {
			return
		}
		select {
		case <-w.wake:
		case <-time.After(rest):
		case <-w.life.Done():
		}
	}
}

// Withhold takes over files that someone else saw change, if git is at work: they then come with the rest.
func (w *Watcher) Withhold(paths []string) (taken bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.hold.heldFor(time.Now()) == 0 {
		return false
	}
	for _, name := range paths {
		w.pending.add(w.tree.abs(name), fsnotify.Write)
	}
	signal(w.wake)
	return true
}
