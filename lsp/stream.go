package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strconv"
	"strings"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/internal/peer"
)

// maxMessageSize is far above the largest file that is indexed, as editors
// send every file that they open.
const maxMessageSize = 64 << 20

var errTooLarge = fmt.Errorf("a message of more than %d MiB was ignored", maxMessageSize>>20)

// stream frames messages. Unlike the library's own, it outlives a message that
// is not JSON-RPC or is too large, and can send many in one write.
type stream struct {
	in  *bufio.Reader
	out *peer.Outbox
}

func newStream(in io.Reader, out *peer.Outbox) *stream {
	return &stream{in: bufio.NewReader(in), out: out}
}

func (s *stream) ReadObject(message any) error {
	for {
		body, err := s.readFrame()
		if errors.Is(err, errTooLarge) {
			// It may have been an edit, and only the user can put that right.
			advice := fmt.Sprintf("Faultline: %v. If it was an edit, close that file and open it again.", err)
			_ = s.send(outgoing{"2.0", protocol.ServerWindowShowMessage, protocol.ShowMessageParams{Type: protocol.MessageTypeWarning, Message: advice}})
			continue
		} else if err != nil {
			return err
		}
		if err = json.Unmarshal(body, message); err == nil {
			return nil
		}
		slog.Warn("refusing a message", "error", err)
		s.refuse(body, err)
	}
}

func (s *stream) readFrame() ([]byte, error) {
	length, err := s.readHeader()
	if err != nil {
		return nil, err
	}
	if length > maxMessageSize {
		if _, err := s.in.Discard(length); err != nil {
			return nil, err
		}
		return nil, errTooLarge
	}
	body := make([]byte, length)
	_, err = io.ReadFull(s.in, body)
	return body, err
}

// readHeader keeps no more than one short line in memory. After an error there
// is no telling where the next message begins.
func (s *stream) readHeader() (length int, err error) {
	var stated string
	for {
		line, err := s.in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			return 0, fmt.Errorf("a line of a header is longer than %d bytes", s.in.Size())
		} else if err != nil {
			return 0, err
		}
		if line = bytes.TrimSpace(line); len(line) == 0 {
			break
		}
		if name, value, _ := strings.Cut(string(line), ":"); strings.EqualFold(name, "Content-Length") {
			stated = strings.TrimSpace(value)
		}
	}
	if length, err = strconv.Atoi(stated); err != nil || length < 0 {
		return 0, fmt.Errorf("a message has the Content-Length %q", stated)
	}
	return length, nil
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
	for _, message := range messages {
		if err := writeFrame(s.out.Write, message); err != nil {
			return err
		}
	}
	return nil
}

// sendFirst lets a message overtake the thousands of diagnostics that an editor may have yet to read.
func (s *stream) sendFirst(message any) error { return writeFrame(s.out.WriteFirst, message) }

func writeFrame(write func([]byte) (int, error), message any) error {
	body, err := json.Marshal(message)
	if err == nil {
		_, err = write(fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(body), body))
	}
	return err
}

// Close leaves the reader and the writer to their owner.
func (s *stream) Close() error { return nil }
