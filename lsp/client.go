package lsp

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"
)

// serverName is also the source of diagnostics, and the section of the settings.
const serverName = "faultline"

// capabilities are those of a client that we ask about.
type capabilities struct {
	Experimental struct{ FaultlineStatus bool }
	General      struct {
		Markdown struct{ Parser string }
	}
	TextDocument struct {
		Hover struct{ ContentFormat []protocol.MarkupKind }
	}
	Window struct {
		WorkDoneProgress bool
	}
	Workspace struct {
		Configuration          bool
		DidChangeConfiguration struct{ DynamicRegistration bool }
		CodeLens               struct{ RefreshSupport bool }
		WorkspaceEdit          struct{ DocumentChanges bool }
	}
}

// client is the editor, as something to send to. What cannot be sent is
// dropped: the connection is then ending, and the server with it.
type client struct {
	greeting
	life   context.Context
	conn   *jsonrpc2.Conn
	stream *stream

	tokens atomic.Int64

	mu      sync.Mutex
	refresh *time.Timer
}

type outgoing struct {
	JSONRPC string `json:"jsonrpc"`
	Method  string `json:"method"`
	Params  any    `json:"params"`
}

// notify sends one notification for each of params. It goes round the
// connection, which would pass over the JSON of each three more times.
func (c *client) notify(method string, params ...any) {
	messages := make([]any, len(params))
	for i, p := range params {
		messages[i] = outgoing{"2.0", method, p}
	}
	if c.life.Err() == nil {
		_ = c.stream.send(messages...)
	}
}

// ask sends a request whose answer makes no difference.
func (c *client) ask(method string, params any) {
	if c.life.Err() != nil {
		return
	}
	if call, err := c.conn.DispatchCall(c.life, method, params); err == nil {
		go func() {
			ctx, cancel := context.WithTimeout(c.life, time.Minute) // some clients never answer
			defer cancel()
			_ = call.Wait(ctx, nil)
		}()
	}
}

// tell shows the user a message.
func (c *client) tell(kind protocol.MessageType, message string) {
	// VS Code makes links, even to commands, of what looks like one in a message.
	message = strings.ReplaceAll(message, "](", "] (")
	c.notify(protocol.ServerWindowShowMessage, protocol.ShowMessageParams{Type: kind, Message: "Faultline: " + message})
}

func (c *client) warn(message string) {
	slog.Warn(message)
	c.tell(protocol.MessageTypeWarning, message)
}

// refreshPause is how long typing must rest before all lenses are asked for again.
const refreshPause = 100 * time.Millisecond

func (c *client) refreshLenses() {
	if !c.Capabilities.Workspace.CodeLens.RefreshSupport {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.refresh != nil {
		c.refresh.Stop()
	}
	c.refresh = time.AfterFunc(refreshPause, func() { c.ask(protocol.ServerWorkspaceCodeLensRefresh, nil) })
}

// subscribeToSettings is needed by clients that report no change of settings unasked.
func (c *client) subscribeToSettings() {
	if c.Capabilities.Workspace.DidChangeConfiguration.DynamicRegistration {
		c.ask(protocol.ServerClientRegisterCapability, protocol.RegistrationParams{Registrations: []protocol.Registration{{
			ID:              serverName + ".settings",
			Method:          protocol.MethodWorkspaceDidChangeConfiguration,
			RegisterOptions: map[string]string{"section": serverName},
		}}})
	}
}

// markup returns the richest style in which the client shows a hover well.
func (c *client) markup() markup {
	switch {
	case !slices.Contains(c.Capabilities.TextDocument.Hover.ContentFormat, protocol.MarkupKindMarkdown):
		return plainText
	case c.Capabilities.General.Markdown.Parser == "":
		// It only colours the source, in which the address of a link takes up room.
		return markdown
	}
	return linkedMarkdown
}
