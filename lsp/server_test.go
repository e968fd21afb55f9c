package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/faultline/faultline/internal/lsptest"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/peer"
	"github.com/faultline/faultline/internal/testenv"
)

func TestRequestsOutOfTurnAreRefused(t *testing.T) {
	e := connect(t, repository(t, app), Options{})
	refused(t, e.Command(e.ctx, "faultline.check", nil, nil), codeNotInitialized)
	e.initialize(object{"capabilities": object{"window": []string{}}})
	refused(t, e.Call(e.ctx, "initialize", object{}, nil), jsonrpc2.CodeInvalidRequest)
	refused(t, e.Call(e.ctx, "textDocument/rename", object{}, nil), jsonrpc2.CodeMethodNotFound)
	refused(t, e.Call(e.ctx, "textDocument/hover", object{"position": "here"}, nil), jsonrpc2.CodeInvalidParams)
	e.notify("textDocument/didChange", object{"textDocument": e.Document("never-opened.py")})
	e.settle()
	must(t, e.Call(e.ctx, "shutdown", nil, nil))
	refused(t, e.Command(e.ctx, "faultline.check", nil, nil), jsonrpc2.CodeInvalidRequest)
}

func TestTheServerOutlivesAMalformedMessage(t *testing.T) {
	_, conn := serve(t, Options{})
	replies := newStream(conn, nil)
	for _, c := range []struct{ body, reply string }{
		{`{"id": 1,`, `"code":-32700`},
		{`{"jsonrpc": "2.0", "id": 2}`, `"code":-32600`},
		{`{"jsonrpc": "2.0", "id": 3, "method": "initialize", "params": {}}`, `"hoverProvider":true`},
	} {
		_, err := fmt.Fprintf(conn, "content-length: %d\r\n\r\n%s", len(c.body), c.body)
		must(t, err)
		reply, err := replies.readFrame()
		must(t, err)
		contains(t, string(reply), c.reply)
	}
}

func TestAPanicCostsOneAnswer(t *testing.T) {
	near, far := net.Pipe()
	d := newDispatcher(func(_ context.Context, method string, _ json.RawMessage) (any, error) {
		if method == "fail" {
			panic("a bug")
		}
		return nil, nil
	})
	d.connect(t.Context(), newStream(far, peer.NewOutbox(far, func() {})))
	d.start()
	client := lsptest.Connect(near, t.TempDir())
	defer client.Close()
	must(t, client.Notify(t.Context(), "fail", nil))
	refused(t, client.Call(t.Context(), "fail", nil, nil), jsonrpc2.CodeInternalError, "a bug")
	must(t, client.Call(t.Context(), "work", nil, nil))
}

// The folder is held up by a request for its settings, which this client does not answer.
func TestWhileAFolderIsBusy(t *testing.T) {
	root := repository(t, app)
	ctx, pipe := serve(t, Options{})
	conn := jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(pipe, jsonrpc2.VSCodeObjectCodec{}), deaf{})
	defer conn.Close()
	can := object{"workspace": object{"configuration": true, "codeLens": object{"refreshSupport": true}}}
	must(t, conn.Call(ctx, "initialize", object{"rootUri": lsptest.URI(root), "capabilities": can}, nil))
	must(t, conn.Notify(ctx, "initialized", object{}))

	for _, id := range []jsonrpc2.ID{{Num: 70}, {Str: "seventy", IsString: true}} {
		call, err := conn.DispatchCall(ctx, "workspace/executeCommand", object{"command": "faultline.check"}, jsonrpc2.PickID(id))
		must(t, err)
		must(t, conn.Notify(ctx, "$/cancelRequest", object{"id": id}))
		refused(t, call.Wait(ctx, nil), codeCancelled)
	}
	for method, nothing := range map[string]string{"textDocument/hover": "null", "textDocument/codeLens": "[]"} {
		var answer json.RawMessage
		must(t, conn.Call(ctx, method, object{"textDocument": object{"uri": lsptest.URI(root) + "/store.py"}, "position": span(3, 4, 4).Start}, &answer))
		equal(t, method, string(answer), nothing)
	}
}

type deaf struct{}

func (deaf) Handle(context.Context, *jsonrpc2.Conn, *jsonrpc2.Request) {}

func TestProgressBeginsRisesAndEnds(t *testing.T) {
	var archive strings.Builder
	for i := range 60 {
		fmt.Fprintf(&archive, "-- m%d.py --\nx = %d\n", i, i)
	}
	e := start(t, repository(t, archive.String()), nil)
	token := received[struct{ Token string }](e, "window/workDoneProgress/create")[0].Token
	var kinds []string
	last := -1
	for _, p := range received[struct {
		Token string
		Value struct {
			Kind       string
			Percentage int
		}
	}](e, "$/progress") {
		if p.Token != token {
			continue // files as new as these may be read again
		}
		if p.Value.Kind != "end" && p.Value.Percentage <= last {
			t.Errorf("after %d%% of %s came %v", last, token, p)
		}
		kinds, last = append(kinds, p.Value.Kind), p.Value.Percentage
	}
	equal(t, "kinds", strings.Join(kinds, " "), "begin "+strings.Repeat("report ", max(len(kinds)-2, 1))+"end")
}

func TestHowTheProcessEnds(t *testing.T) {
	binary := testenv.Binary(t)
	type session struct {
		editor
		parent *exec.Cmd
	}
	for name, c := range map[string]struct {
		leave func(session)
		code  int
	}{
		"shutdown and exit": {func(s session) { must(s.t, s.Shutdown(s.ctx)) }, 0},
		"exit alone":        {func(s session) { s.notify("exit", nil) }, 1},
		"closed input":      {func(s session) { must(s.t, s.Close()) }, 1},
		"the editor dies":   {func(s session) { must(s.t, s.parent.Process.Kill()); _ = s.parent.Wait() }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
			defer cancel()
			root := repository(t, app)
			t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())

			// An idle server stands in for the editor's process.
			parent := exec.CommandContext(ctx, binary, "lsp")
			input, err := parent.StdinPipe()
			must(t, err)
			must(t, parent.Start())
			defer func() { input.Close(); _ = parent.Wait() }()

			server, err := lsptest.Spawn(exec.Command(binary, "lsp", "--stdio", "--root", root), root)
			must(t, err)
			defer server.Kill()
			e := editor{server.Client, t, ctx}
			e.initialize(object{"processId": parent.Process.Pid})
			e.settle()
			c.leave(session{e, parent})
			state, err := server.Wait(ctx)
			must(t, err)
			equal(t, "exit code", state.ExitCode(), c.code)

			index := exec.Command(binary, "index", "--json", "--root", root)
			index.Stderr = os.Stderr
			output, err := index.Output()
			must(t, err)
			var indexed ops.IndexResult
			must(t, json.Unmarshal(output, &indexed))
			equal(t, "files, and those that the cache lacked", []int{indexed.Files, indexed.Parsed}, []int{4, 0})
		})
	}
}
