package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"

	"github.com/faultline/faultline/internal/peer"
)

// converse runs a server for the process that started this one.
func converse(ctx context.Context, s *sdk.Server, in io.ReadCloser, out io.WriteCloser) error {
	defer in.Close()
	defer out.Close()
	ctx, end := context.WithCancel(ctx)
	defer end()
	peer.Watch(ctx, os.Getppid(), end)
	outbox := peer.NewOutbox(out, end)
	defer outbox.Close()

	messages, sieve := io.Pipe()
	go func() { sieve.CloseWithError(sift(in, sieve, outbox)) }()
	s.AddReceivingMiddleware(bounded(ctx))
	if err := s.Run(ctx, &sdk.IOTransport{Reader: messages, Writer: outbox, MaxLineLength: -1}); ctx.Err() == nil {
		return err
	}
	return nil
}

// bounded limits the number of requests, and ends them with life. The library would wait for them.
func bounded(life context.Context) sdk.Middleware {
	running := semaphore.NewWeighted(peer.MaxRequests)
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if !running.TryAcquire(1) {
				return nil, peer.ErrTooMany
			}
			defer running.Release(1)
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(life, cancel)()
			return next(ctx, method, request)
		}
	}
}

// sift passes on the lines that are messages and refuses the others, at which the library would hang up.
func sift(in io.Reader, messages, refusals io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, sdk.DefaultMaxLineLength)
	for lines.Scan() {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		var err error
		if flaw := flawOf(line); flaw != nil {
			err = json.NewEncoder(refusals).Encode(map[string]any{"jsonrpc": "2.0", "id": nil, "error": flaw})
		} else {
			_, err = fmt.Fprintf(messages, "%s\n", line)
		}
		if err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a message is larger than %d MiB", sdk.DefaultMaxLineLength>>20)
	}
	return lines.Err()
}

// flawOf leaves it to the library to judge a batch, which only some versions of the protocol allow.
func flawOf(line []byte) *jsonrpc.Error {
	if !json.Valid(line) {
		return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the line is not JSON"}
	}
	if _, err := jsonrpc.DecodeMessage(line); err != nil && line[0] != '[' {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: err.Error()}
	}
	return nil
}
