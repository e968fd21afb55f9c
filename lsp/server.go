// Package lsp is the language server: it keeps an editor's buffers, and shows
// what they break as diagnostics, lenses and hovers.
//
// Invariants: notifications take effect in order, and never wait for the index.
// A command sees every edit that was sent before it. No answer has positions
// from an older text of its document than the client has sent.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/internal/peer"
)

// ErrNoShutdown means that the client left without asking the server to shut
// down. The protocol gives that the exit code 1.
var ErrNoShutdown = errors.New("the editor left without a shutdown request")

// Options configure a server.
type Options struct {
	// Idle, if it is set, is called when an update has ended and no other is due. It must not block.
	Idle func()
	// Root is served in place of the folders that the client starts with.
	Root string
	// Version is told to the client.
	Version string
}

// phase is how far a session has come.
type phase = int32

const (
	starting phase = iota
	greeted        // initialize was answered
	running
	shutDown
)

type server struct {
	options   Options
	client    *client
	publisher *publisher
	shown     shown

	announcing sync.Mutex

	phase atomic.Int32
	exit  context.CancelFunc
	// life ends at shutdown, and with it all work on folders.
	life    context.Context
	endLife context.CancelFunc
	working sync.WaitGroup

	mu        sync.Mutex
	folders   []*folder            // each before those inside it
	documents map[string]*document // by absolute path
	edits     int                  // counts the versions of all documents
	refused   map[string]error     // by root, why it is not served
	adopting  bool                 // the client named no folder, so open files choose them
	// The settings that came with initialize, and those that were sent last.
	initial, pushed json.RawMessage
}

// Serve speaks the protocol with one client until that exits, hangs up, dies or
// falls too far behind, or ctx ends. It has written the caches when it returns,
// but may leave a read of in or a write to out blocked.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	s := &server{options: options, documents: map[string]*document{}, refused: map[string]error{}}
	ctx, s.exit = context.WithCancel(ctx)
	defer s.exit()
	s.life, s.endLife = context.WithCancel(ctx)
	outbox := peer.NewOutbox(out, s.exit)
	defer outbox.Close()
	s.client = &client{life: s.life, stream: newStream(in, outbox)}
	s.publisher = newPublisher(s.client)

	d := newDispatcher(s.handle)
	s.client.conn = d.connect(ctx, s.client.stream)
	d.start()
	<-s.client.conn.DisconnectNotify()

	s.stop()
	if s.phase.Load() != shutDown {
		return ErrNoShutdown
	}
	return nil
}

// stop closes every folder, which writes its cache.
func (s *server) stop() {
	s.mu.Lock()
	s.endLife()
	s.mu.Unlock()
	s.working.Wait()
	s.shown.remove()
}

const codeNotInitialized = -32002

// handle answers one message. The life cycle is not left to glsp's handler,
// which refuses the exit that follows a shutdown.
func (s *server) handle(ctx context.Context, method string, params json.RawMessage) (any, error) {
	switch now := s.phase.Load(); {
	case method == protocol.MethodExit:
		s.exit()
		return nil, nil
	case now == starting && method == protocol.MethodInitialize:
		return s.initialize(ctx, params)
	case now == starting:
		return nil, failure(codeNotInitialized, "the server is not initialized")
	case now == shutDown:
		return nil, failure(jsonrpc2.CodeInvalidRequest, "the server is shut down")
	case method == protocol.MethodInitialize:
		return nil, failure(jsonrpc2.CodeInvalidRequest, "the server is already initialized")
	case method == protocol.MethodShutdown:
		s.phase.Store(shutDown)
		s.stop()
		return nil, nil
	}
	// That is "initialized", unless the client leaves it out.
	if s.phase.CompareAndSwap(greeted, running) {
		s.start()
	}

	result, known, decoded, err := s.handler(ctx).Handle(&glsp.Context{Method: method, Params: params})
	switch {
	case !known:
		return nil, failure(jsonrpc2.CodeMethodNotFound, "there is no method %s", method)
	case !decoded:
		return nil, failure(jsonrpc2.CodeInvalidParams, "bad parameters for %s: %v", method, err)
	}
	return result, err
}

// handler is made for each message, as glsp has no other way to pass a context on.
func (s *server) handler(ctx context.Context) *protocol.Handler {
	h := &protocol.Handler{
		TextDocumentDidOpen:                notification(s.didOpen),
		TextDocumentDidChange:              notification(s.didChange),
		TextDocumentDidSave:                notification(s.didSave),
		TextDocumentDidClose:               notification(s.didClose),
		WorkspaceDidChangeWatchedFiles:     notification(s.didChangeWatchedFiles),
		WorkspaceDidChangeConfiguration:    notification(s.didChangeConfiguration),
		WorkspaceDidChangeWorkspaceFolders: notification(s.didChangeWorkspaceFolders),

		TextDocumentHover:                request(ctx, s.hover),
		TextDocumentCodeLens:             request(ctx, s.codeLens),
		TextDocumentCodeAction:           request(ctx, s.codeAction),
		TextDocumentPrepareCallHierarchy: request(ctx, s.prepareCallHierarchy),
		CallHierarchyIncomingCalls:       request(ctx, s.incomingCalls),
		CallHierarchyOutgoingCalls:       request(ctx, s.outgoingCalls),
		WorkspaceSymbol:                  request(ctx, s.workspaceSymbol),
		WorkspaceExecuteCommand:          request(ctx, s.executeCommand),
	}
	h.SetInitialized(true)
	return h
}

func notification[P any](apply func(P) error) func(*glsp.Context, P) error {
	return func(_ *glsp.Context, params P) error { return apply(params) }
}

func request[P, R any](ctx context.Context, answer func(context.Context, P) (R, error)) func(*glsp.Context, P) (R, error) {
	return func(_ *glsp.Context, params P) (R, error) { return answer(ctx, params) }
}

// greeting is what we read of initialize. With glsp's type, a capability that
// is of no use to us could fail the request by having a newer shape.
type greeting struct {
	ClientInfo            struct{ Name string }
	ProcessID             int
	RootURI, RootPath     string
	WorkspaceFolders      []protocol.WorkspaceFolder
	InitializationOptions json.RawMessage
	Capabilities          capabilities
}

func (s *server) initialize(ctx context.Context, params json.RawMessage) (any, error) {
	var hello greeting
	if err := json.Unmarshal(params, &hello); err != nil {
		// Lua has one empty table for objects and lists. The other fields were still read.
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); !ok || mismatch.Field == "" {
			return nil, failure(jsonrpc2.CodeInvalidParams, "bad parameters for initialize: %v", err)
		}
		slog.Debug("ignoring a part of initialize", "error", err)
	}
	s.client.greeting = hello
	s.initial = hello.InitializationOptions
	peer.Watch(ctx, hello.ProcessID, s.exit)
	s.phase.Store(greeted)

	offered := s.handler(ctx).CreateServerCapabilities()
	offered.ExecuteCommandProvider.Commands = slices.Sorted(maps.Keys(commands))
	offered.CodeActionProvider = protocol.CodeActionOptions{CodeActionKinds: []string{protocol.CodeActionKindQuickFix}}
	offered.Workspace = &protocol.ServerCapabilitiesWorkspace{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
		Supported: new(true), ChangeNotifications: &protocol.BoolOrString{Value: true},
	}}
	return protocol.InitializeResult{
		Capabilities: offered,
		ServerInfo:   &protocol.InitializeResultServerInfo{Name: serverName, Version: &s.options.Version},
	}, nil
}

// start opens the first folders, now that the client may be spoken to.
func (s *server) start() {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch hello := &s.client.greeting; {
	case s.options.Root != "":
		s.addFolderAt(s.options.Root)
	case len(hello.WorkspaceFolders) > 0:
		for _, named := range hello.WorkspaceFolders {
			s.addFolder(named.URI)
		}
	case hello.RootURI != "":
		s.addFolder(hello.RootURI)
	case hello.RootPath != "":
		s.addFolderAt(hello.RootPath)
	default:
		s.adopting = true
	}
	s.client.subscribeToSettings()
}
