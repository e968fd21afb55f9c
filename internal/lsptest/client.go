// Package lsptest is a small editor for tests and benchmarks: it drives any
// language server, types into unsaved buffers, and keeps what the server sends.
//
// Files are named relative to the root, with forward slashes. The package
// shares no code with our server, so that a fault there cannot cancel out here.
//
// Invariant: when a request returns, every message that the server sent
// before its reply has been recorded.
package lsptest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

// A Client is one connection to a server. It is safe for concurrent use.
type Client struct {
	// Settings answers each item of workspace/configuration. Set it before Initialize.
	Settings any
	// RefusesDocuments makes it a client that cannot open them. Set it before Initialize.
	RefusesDocuments bool

	root string
	conn *jsonrpc2.Conn

	// Held while an edit is sent, so that edits arrive in the order of their versions.
	editing sync.Mutex
	buffers map[string]*buffer

	mu          sync.Mutex
	diagnostics map[string][]Diagnostic
	received    map[string][]json.RawMessage
	arrival     chan struct{} // closed, and replaced, at each message
}

// Connect returns a client of the server at the other end of stream, for the
// workspace at the absolute path root. It sends nothing yet.
func Connect(stream io.ReadWriteCloser, root string) *Client {
	c := &Client{
		root:        root,
		buffers:     map[string]*buffer{},
		diagnostics: map[string][]Diagnostic{},
		received:    map[string][]json.RawMessage{},
		arrival:     make(chan struct{}),
	}
	framed := jsonrpc2.NewBufferedStream(stream, jsonrpc2.VSCodeObjectCodec{})
	c.conn = jsonrpc2.NewConn(context.Background(), framed, inbox{c})
	return c
}

// Conn is for what the client has no method for, such as cancelling a request by its id.
func (c *Client) Conn() *jsonrpc2.Conn { return c.conn }

// Close drops the connection without a goodbye, as an editor that dies would.
func (c *Client) Close() error {
	if err := c.conn.Close(); !errors.Is(err, jsonrpc2.ErrClosed) {
		return err
	}
	return nil
}

// Initialize performs the handshake, and returns the server's capabilities.
// Each of overrides replaces the parameter of its name, such as
// "initializationOptions", "capabilities" or "workspaceFolders".
func (c *Client) Initialize(ctx context.Context, overrides Object) (Object, error) {
	params := Object{
		"processId":        os.Getpid(),
		"rootUri":          URI(c.root),
		"workspaceFolders": []Object{{"uri": URI(c.root), "name": filepath.Base(c.root)}},
		"capabilities": Object{
			"textDocument": Object{
				"hover":              Object{"contentFormat": []string{"markdown"}},
				"publishDiagnostics": Object{"relatedInformation": true},
			},
			"workspace": Object{"codeLens": Object{"refreshSupport": true}},
			"window":    Object{"workDoneProgress": true},
		},
	}
	maps.Copy(params, overrides)
	var result struct{ Capabilities Object }
	if err := c.Call(ctx, "initialize", params, &result); err != nil {
		return nil, err
	}
	return result.Capabilities, c.Notify(ctx, "initialized", Object{})
}

// Shutdown asks the server to end cleanly.
func (c *Client) Shutdown(ctx context.Context) error {
	if err := c.Call(ctx, "shutdown", nil, nil); err != nil {
		return err
	}
	return c.Notify(ctx, "exit", nil)
}

// Call sends a request, and decodes its reply into result unless that is nil.
// An error reply wraps a *jsonrpc2.Error.
func (c *Client) Call(ctx context.Context, method string, params, result any) error {
	if err := c.conn.Call(ctx, method, params, result); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	return nil
}

// Notify sends a notification.
func (c *Client) Notify(ctx context.Context, method string, params any) error {
	if err := c.conn.Notify(ctx, method, params); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	return nil
}

// Command executes a command, such as "faultline.check", with one argument.
func (c *Client) Command(ctx context.Context, command string, argument Object, result any) error {
	if argument == nil {
		argument = Object{}
	}
	return c.Call(ctx, "workspace/executeCommand", Object{"command": command, "arguments": []Object{argument}}, result)
}

// Hover returns the text of the hover at a position, or "" if there is none.
func (c *Client) Hover(ctx context.Context, file string, at Position) (string, error) {
	var hover struct{ Contents struct{ Value string } }
	err := c.Call(ctx, "textDocument/hover", Object{"textDocument": c.Document(file), "position": at}, &hover)
	return hover.Contents.Value, err
}

// Lenses returns the lenses of a file as they are first sent, perhaps without their commands.
func (c *Client) Lenses(ctx context.Context, file string) ([]Lens, error) {
	var lenses []Lens
	err := c.Call(ctx, "textDocument/codeLens", Object{"textDocument": c.Document(file)}, &lenses)
	return lenses, err
}

// Resolve fills in the command of each lens that lacks one.
func (c *Client) Resolve(ctx context.Context, lenses []Lens) error {
	for i, lens := range lenses {
		if lens.Command != nil {
			continue
		}
		if err := c.Call(ctx, "codeLens/resolve", lens, &lenses[i]); err != nil {
			return err
		}
	}
	return nil
}
