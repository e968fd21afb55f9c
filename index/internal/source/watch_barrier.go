package source

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Sync returns once onChange has been told of all that happened before the call. It
// reports false if it cannot be sure of that, and the caller must then list the files.
// It must not be called from onChange.
func (w *Watcher) Sync(ctx context.Context) bool {
	if !keepsOrder || w.Watching().Polling {
		return false
	}
	answer := make(chan bool, 1)
	select {
	case w.syncs <- answer:
	case <-ctx.Done():
		return false
	case <-w.life.Done():
		return false
	}
	select {
	case sure := <-answer:
		return sure
	case <-ctx.Done():
		return false
	}
}

// cookie is a file outside the workspace that is watched only to be deleted. The system has one queue
// for all our watches, so when that event has been read, so has every earlier one.
type cookie struct {
	name  string
	eaten chan struct{}
}

const (
	cookiePrefix = "faultline-cookie-"
	// cookiePatience is for an event that a full queue has dropped.
	cookiePatience = time.Second
)

// passBarrier reports whether the pending batch has every event from before the call.
func (w *Watcher) passBarrier() bool {
	if w.system == nil {
		return false
	}
	file, err := os.CreateTemp("", cookiePrefix)
	if err != nil {
		return false
	}
	c := cookie{filepath.Base(file.Name()), make(chan struct{}, 1)}
	w.mu.Lock()
	w.cookie = c
	w.mu.Unlock()
	defer func() { _ = w.system.Remove(file.Name()) }() // the watch mostly goes with its file
	if errors.Join(file.Close(), w.system.Add(file.Name()), os.Remove(file.Name())) != nil {
		return false
	}
	select {
	case <-c.eaten:
		w.awaitGit()
		return true
	case <-time.After(cookiePatience):
	case <-w.life.Done():
	}
	return false
}

// eatCookie reports whether an event is about a cookie.
func (w *Watcher) eatCookie(name string) bool {
	if name = filepath.Base(name); !strings.HasPrefix(name, cookiePrefix) || strings.Contains(name, ".") {
		return false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if name == w.cookie.name {
		signal(w.cookie.eaten)
	}
	return true
}
