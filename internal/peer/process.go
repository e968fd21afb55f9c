// Package peer keeps a server safe from the editor or agent that started it,
// which may stop reading, or die without closing a pipe.
package peer

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"
)

// Watch calls gone once a process has ended. Closed input is not sign
// enough, as its other children may hold the pipe open. A process
// that cannot be seen to begin with, as from inside a container, is not watched.
func Watch(ctx context.Context, pid int, gone func()) {
	if pid <= 0 || !isRunning(pid) {
		return
	}
	go func() {
		for isRunning(pid) {
			select {
			case <-ctx.Done():
				return
			case <-time.After(time.Second):
			}
		}
		gone()
	}()
}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid) // Windows fails here, and the others at the signal
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
