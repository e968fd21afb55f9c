package session

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"
)

// patience is how long a server may take to greet. One that is suspended never does.
const patience = 300 * time.Millisecond

var errNoEditor = errors.New("no editor answers")

// connection is to a server that has greeted.
type connection struct {
	net.Conn
	replies *json.Decoder
	greeting
}

func (c *connection) close() { _ = c.Close() } // nothing that was written is waiting

// askEditor fails with errNoEditor also if the server ends before it answers.
func (s *Session) askEditor(ctx context.Context, operation string, request, result any) (Origin, error) {
	text, err := json.Marshal(request)
	if err != nil {
		return Origin{}, err
	}
	editor := s.dial(ctx)
	if editor == nil {
		return Origin{}, errNoEditor
	}
	defer editor.close()
	defer context.AfterFunc(ctx, editor.close)()

	reply := answer{Result: result}
	switch {
	case json.NewEncoder(editor).Encode(question{operation, text}) != nil, editor.replies.Decode(&reply) != nil:
		return Origin{}, errNoEditor
	case reply.Error != "":
		return reply.Origin, errors.New(reply.Error)
	}
	return reply.Origin, nil
}

// dial returns the server of this version that was typed in last, or nil.
func (s *Session) dial(ctx context.Context) (best *connection) {
	board, err := noticeBoard(s.Workspace.Root())
	if err != nil {
		return nil
	}
	notices, _ := os.ReadDir(board) // there is none until an editor has been here
	for _, notice := range notices {
		c := connect(ctx, filepath.Join(board, notice.Name()))
		if c == nil {
			continue
		}
		if c.Notice == notice.Name() && c.Version == fullVersion(s.Version) && (best == nil || c.Edited.After(best.Edited)) {
			best, c = c, best
		}
		if c != nil {
			c.close()
		}
	}
	return best
}

func connect(ctx context.Context, notice string) *connection {
	conn := call(ctx, notice)
	if conn == nil {
		return nil
	}
	c := &connection{Conn: conn, replies: json.NewDecoder(conn)}
	if errors.Join(conn.SetDeadline(time.Now().Add(patience)), c.replies.Decode(&c.greeting), conn.SetDeadline(time.Time{})) != nil {
		c.close()
		return nil
	}
	return c
}
