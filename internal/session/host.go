package session

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/sourcegraph/conc/panics"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/scratch"
)

const (
	socketName = "faultline.sock"
	// maxQuestion is in bytes, and has room for a proposal of several whole files.
	maxQuestion = 64 << 20
)

// Host is a workspace that an editor has open.
type Host struct {
	*ops.Service
	Editor, Version string
	// Rescan makes the workspace look at the disk again, and its owner hear of what it finds.
	Rescan func()
	// Edited returns when a buffer was last changed.
	Edited func() time.Time

	spare *spare
}

// Serve answers other processes of this user until ctx ends.
func (h Host) Serve(ctx context.Context) error {
	board, err := noticeBoard(h.Workspace.Root())
	if err != nil {
		return err
	}
	private, err := scratch.New()
	if err != nil {
		return err
	}
	defer private.Remove()
	notice, socket := filepath.Join(board, rand.Text()), filepath.Join(private.Path, socketName)
	defer takeDown(notice, socket)
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", socket)
	if err != nil {
		return err
	}
	stop := func() { _ = listener.Close() } // it may be closed already
	defer stop()
	defer context.AfterFunc(ctx, stop)()
	if err := errors.Join(os.Chmod(socket, 0o600), post(notice, socket)); err != nil {
		return err
	}

	h.spare = new(spare)
	defer h.spare.close()
	var guests sync.WaitGroup
	defer guests.Wait()
	for {
		conn, err := listener.Accept()
		if ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
		guests.Go(func() { h.receive(ctx, conn, filepath.Base(notice)) })
	}
}

func (h Host) receive(life context.Context, conn net.Conn, notice string) {
	ctx, cancel := context.WithCancel(life)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = conn.Close() })

	var q question
	replies := json.NewEncoder(conn)
	if replies.Encode(greeting{notice, fullVersion(h.Version), h.Edited()}) != nil || json.NewDecoder(io.LimitReader(conn, maxQuestion)).Decode(&q) != nil {
		return // it has chosen another server
	}
	go func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, conn) // until the guest stops waiting
	}()

	var reply answer
	var err error
	if failure := panics.Try(func() { reply, err = h.answer(ctx, q) }); failure != nil {
		slog.Error("cannot answer", "operation", q.Operation, "panic", failure.String())
		err = fmt.Errorf("internal error: %v", failure.Value)
	}
	if err != nil {
		reply.Result, reply.Error = nil, err.Error()
	}
	// Without an answer the guest works by itself, which is better than to hear that the editor has quit.
	if ctx.Err() == nil {
		_ = replies.Encode(reply)
	}
}

func (h Host) answer(ctx context.Context, q question) (reply answer, err error) {
	run := byName[q.Operation]
	if run == nil {
		return reply, fmt.Errorf("there is no operation %q", q.Operation)
	}
	// An agent asks right after it writes a file, sooner than a watcher or the editor hears of that.
	h.Rescan()
	asked := time.Now()
	unsaved, overtaken, err := h.Workspace.Divergence(ctx)
	if err != nil {
		return reply, err
	}
	service := h.Service
	if len(overtaken) > 0 {
		fork, err := h.spare.borrow(ctx, h.Service, overtaken)
		if err != nil {
			return reply, err
		}
		defer h.spare.giveBack(fork)
		service = fork.Service
	}
	reply.Origin = Origin{h.Editor, unsaved, overtaken}
	if reply.Result, err = run(ctx, service, q.Request); err == nil && service == h.Service && h.Edited().After(asked) {
		reply.Unsaved, _, err = h.Workspace.Divergence(ctx) // the answer may have seen those keystrokes
	}
	return reply, err
}
