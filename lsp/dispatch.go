package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/sourcegraph/conc/panics"
	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"
	"golang.org/x/sync/semaphore"

	"github.com/faultline/faultline/internal/peer"
)

// The error codes that the protocol adds to those of JSON-RPC.
const (
	codeCancelled       = -32800
	codeContentModified = -32801
	codeRequestFailed   = -32803
)

func failure(code int64, format string, args ...any) *jsonrpc2.Error {
	return &jsonrpc2.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

type handleFunc func(ctx context.Context, method string, params json.RawMessage) (any, error)

// dispatcher applies notifications in order, and runs requests side by side.
// Each request gets exactly one reply.
type dispatcher struct {
	handle  handleFunc
	stream  *stream
	started chan struct{}
	running *semaphore.Weighted
	cancels sync.Map // of the requests that are running, by id
}

func newDispatcher(handle handleFunc) *dispatcher {
	return &dispatcher{handle: handle, started: make(chan struct{}), running: semaphore.NewWeighted(peer.MaxRequests)}
}

// connect returns a connection that ends with ctx. Its messages wait for start.
func (d *dispatcher) connect(ctx context.Context, s *stream) *jsonrpc2.Conn {
	d.stream = s
	return jsonrpc2.NewConn(ctx, s, d, jsonrpc2.SetLogger(slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn)))
}

func (d *dispatcher) start() { close(d.started) }

// Handle is called with one message at a time.
func (d *dispatcher) Handle(ctx context.Context, conn *jsonrpc2.Conn, message *jsonrpc2.Request) {
	<-d.started
	params := json.RawMessage("null")
	if message.Params != nil {
		params = *message.Params
	}
	switch method := message.Method; {
	case message.Notif && method == protocol.MethodCancelRequest:
		d.cancel(params)
	case message.Notif:
		if _, refusal := d.call(ctx, method, params); refusal != nil && refusal.Code != jsonrpc2.CodeMethodNotFound {
			slog.Warn("ignoring a notification", "method", method, "error", refusal.Message)
		}
	case method == protocol.MethodInitialize || method == protocol.MethodShutdown:
		// These decide what the messages after them mean.
		d.answer(ctx, conn, message, params)
	case !d.running.TryAcquire(1):
		_ = conn.ReplyWithError(ctx, message.ID, failure(codeRequestFailed, "%v", peer.ErrTooMany))
	default:
		ctx, cancel := context.WithCancel(ctx)
		d.cancels.Store(message.ID, cancel)
		go func() {
			defer d.running.Release(1)
			defer cancel()
			d.answer(ctx, conn, message, params)
		}()
	}
}

func (d *dispatcher) cancel(params json.RawMessage) {
	var request struct{ ID jsonrpc2.ID } // glsp's type loses the id
	if json.Unmarshal(params, &request) != nil {
		return
	}
	if cancel, ok := d.cancels.Load(request.ID); ok {
		cancel.(context.CancelFunc)()
	}
}

func (d *dispatcher) answer(ctx context.Context, conn *jsonrpc2.Conn, message *jsonrpc2.Request, params json.RawMessage) {
	result, refusal := d.call(ctx, message.Method, params)
	d.cancels.Delete(message.ID)
	response := &jsonrpc2.Response{ID: message.ID, Error: refusal}
	if refusal == nil {
		if err := response.SetResult(result); err != nil {
			response.Error = failure(jsonrpc2.CodeInternalError, "internal error: %v", err)
		}
	}
	// Either fails only if nobody is left to tell. Other replies promise that diagnostics have come before them.
	if message.Method == protocol.MethodTextDocumentHover || message.Method == protocol.MethodTextDocumentCodeLens {
		_ = d.stream.sendFirst(response)
	} else {
		_ = conn.SendResponse(ctx, response)
	}
}

func (d *dispatcher) call(ctx context.Context, method string, params json.RawMessage) (result any, refusal *jsonrpc2.Error) {
	err := surviving(method, func() (err error) {
		result, err = d.handle(ctx, method, params)
		return err
	})
	switch {
	case err == nil:
		return result, nil
	case errors.As(err, &refusal):
		return nil, refusal
	case errors.Is(err, context.Canceled):
		return nil, failure(codeCancelled, "the request was cancelled")
	case errors.Is(err, errInternal):
		return nil, failure(jsonrpc2.CodeInternalError, "%v", err)
	}
	return nil, failure(codeRequestFailed, "%v", err)
}

var errInternal = errors.New("internal error")

// surviving turns a panic into an error, so that one bug costs one answer.
func surviving(what string, work func() error) (err error) {
	if recovered := panics.Try(func() { err = work() }); recovered != nil {
		slog.Error("panic", "in", what, "panic", recovered.String())
		return fmt.Errorf("%w: %v", errInternal, recovered.Value)
	}
	return err
}
