package lsp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/textproto"
	"strconv"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

// maxMessageSize is far above the largest file that is indexed, as editors
// send every file that they open.
const maxMessageSize = 1 << 30

// stream frames messages. Unlike the library's own, it outlives a message that
// is not JSON-RPC, and can send many in one write.
type stream struct {
	in *textproto.Reader

	mu  sync.Mutex
	out *bufio.Writer
}

func newStream(in io.Reader, out io.Writer) *stream {
	return &stream{in: textproto.NewReader(bufio.NewReader(in)), out: bufio.NewWriterSize(out, 16<<10)}
}

func (s *stream) ReadObject(message any) error {
	for {
		body, err := s.readFrame()
		if err != nil {
			return err
		}
		if err = json.Unmarshal(body, message); err == nil {
			return nil
		}
		slog.Warn("refusing a message", "error", err)
		go s.refuse(body, err) // the client may not read until it has written more
	}
}

func (s *stream) readFrame() ([]byte, error) {
	header, err := s.in.ReadMIMEHeader()
	if err != nil {
		return nil, err
	}
	length, err := strconv.Atoi(header.Get("Content-Length"))
	if err != nil || length < 0 || length > maxMessageSize {
		return nil, fmt.Errorf("a message has the Content-Length %q", header.Get("Content-Length"))
	}
	body := make([]byte, length)
	_, err = io.ReadFull(s.in.R, body)
	return body, err
}

func (s *stream) refuse(body []byte, cause error) {
	code := int64(jsonrpc2.CodeParseError)
	var request struct{ ID any }
	if json.Valid(body) {
		code = jsonrpc2.CodeInvalidRequest
		_ = json.Unmarshal(body, &request) // without an id, the reply has null
	}
	_ = s.send(map[string]any{"jsonrpc": "2.0", "id": request.ID, "error": failure(code, "%v", cause)})
}

func (s *stream) WriteObject(message any) error { return s.send(message) }

func (s *stream) send(messages ...any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, message := range messages {
		body, err := json.Marshal(message)
		if err != nil {
			return err
		}
		fmt.Fprintf(s.out, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return s.out.Flush()
}

// Close leaves the reader and the writer to their owner.
func (s *stream) Close() error { return nil }
