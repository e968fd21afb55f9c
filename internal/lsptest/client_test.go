package lsptest

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/sourcegraph/jsonrpc2"
)

// connect returns a client, the server's end of its connection, and the parameters that arrive there.
func connect(t *testing.T) (context.Context, *Client, *jsonrpc2.Conn, <-chan string) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	near, far := net.Pipe()
	arrived := make(chan string, 10)
	keep := func(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
		arrived <- string(*request.Params)
		return nil, nil
	}
	stream := jsonrpc2.NewBufferedStream(far, jsonrpc2.VSCodeObjectCodec{})
	return ctx, Connect(near, t.TempDir()), jsonrpc2.NewConn(ctx, stream, jsonrpc2.HandlerWithError(keep)), arrived
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEditsCountUTF16(t *testing.T) {
	ctx, client, _, arrived := connect(t)
	must(t, client.OpenText(ctx, "a.py", "x = 1\r\nf('😀é', old)\r\n"))
	must(t, client.Replace(ctx, "a.py", "old", "new"))

	<-arrived
	var change struct{ ContentChanges []struct{ Range Range } }
	must(t, json.Unmarshal([]byte(<-arrived), &change))
	if got, want := change.ContentChanges[0].Range, (Range{Position{1, 9}, Position{1, 12}}); got != want {
		t.Errorf("range is %v, want %v", got, want)
	}
	if got := client.Text("a.py"); got != "x = 1\r\nf('😀é', new)\r\n" {
		t.Errorf("text is %q", got)
	}
	if err := client.Replace(ctx, "a.py", "\r\n", ""); err == nil {
		t.Error("an ambiguous replacement was accepted")
	}
}

func TestFindingsFollowWhatIsPublished(t *testing.T) {
	ctx, client, server, _ := connect(t)
	const file = "café menu/a.py"
	publish := func(diagnostics ...Diagnostic) {
		params := Object{"uri": client.URI(file), "diagnostics": append([]Diagnostic{}, diagnostics...)}
		must(t, server.Notify(ctx, "textDocument/publishDiagnostics", params))
	}
	line := func(n int) Range { return Range{Start: Position{Line: n}} }

	publish(
		Diagnostic{Range: line(0), Severity: Error, Code: "blast-radius"},
		Diagnostic{Range: line(4), Severity: Error},
		Diagnostic{Range: line(4), Severity: Error},
		Diagnostic{Range: line(6), Severity: Warning},
	)
	must(t, client.WaitForFindings(ctx, Error, Place{file, 5}))
	publish()
	must(t, client.WaitForFindings(ctx, Error))

	must(t, server.Close())
	err := client.WaitForFindings(ctx, Error, Place{file, 5})
	if !errors.Is(err, jsonrpc2.ErrClosed) || !strings.Contains(err.Error(), file+":5") {
		t.Errorf("waiting on a closed connection gave %v", err)
	}
}

func TestAnswersTheServer(t *testing.T) {
	ctx, client, server, _ := connect(t)
	client.Settings = "quiet"

	var settings []string
	must(t, server.Call(ctx, "workspace/configuration", Object{"items": []Object{{}, {}}}, &settings))
	if diff := cmp.Diff([]string{"quiet", "quiet"}, settings); diff != "" {
		t.Error(diff)
	}
	must(t, server.Call(ctx, "workspace/codeLens/refresh", nil, nil))
	must(t, client.WaitForMessages(ctx, "workspace/codeLens/refresh", 1))
}
