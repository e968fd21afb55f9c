package mcp_test

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/tools/txtar"

	"github.com/faultline/faultline/internal/lsptest"
	"github.com/faultline/faultline/internal/mcp"
	"github.com/faultline/faultline/lsp"
)

type object = map[string]any

const shop = `
-- .gitignore --
generated/
-- store.py --
def find(key):
    return key

def spare():
    pass
-- api.py --
from fastapi import FastAPI
from pydantic import BaseModel
from store import find

app = FastAPI()

class Wish(BaseModel):
    key: str

@app.post("/wishes")
def wish(body: Wish):
    return find(body.key)
-- tests/test_store.py --
from store import find

def test_find(anything):
    assert find(1) == anything.find(1)
-- generated/secret.py --
def hidden(): ...
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect checks that a text has each phrase, and lacks those that begin with "!".
func expect(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if unwanted, lacks := strings.CutPrefix(phrase, "!"); strings.Contains(text, unwanted) == lacks {
			t.Errorf("want %q in:\n%s", phrase, text)
		}
	}
}

func write(t *testing.T, root, file, text string) {
	t.Helper()
	path := filepath.Join(root, filepath.FromSlash(file))
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func git(t *testing.T, root string, args ...string) {
	t.Helper()
	args = append([]string{"-C", root, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)
	if output, err := exec.Command("git", args...).CombinedOutput(); err != nil {
		t.Fatalf("git: %v\n%s", err, output)
	}
}

func folder(t *testing.T, archive string) string {
	t.Helper()
	t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	temporary, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	root := filepath.Join(temporary, "café 100%")
	for _, file := range txtar.Parse([]byte(archive)).Files {
		write(t, root, file.Name, string(file.Data))
	}
	return root
}

func repository(t *testing.T, archive string) string {
	t.Helper()
	root := folder(t, archive)
	git(t, root, "init", "-q")
	git(t, root, "add", ".")
	git(t, root, "commit", "-qm", "Start")
	return root
}

// running returns the near end of a connection to a server, which must end when that is closed.
func running(t *testing.T, serve func(context.Context, net.Conn)) net.Conn {
	near, far := net.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		serve(context.Background(), far)
		far.Close()
	}()
	t.Cleanup(func() {
		near.Close()
		<-ended
	})
	return near
}

type agent struct {
	*sdk.ClientSession
	t *testing.T
}

func connect(t *testing.T, options mcp.Options) agent {
	t.Helper()
	conn := running(t, func(ctx context.Context, far net.Conn) { _ = mcp.Serve(ctx, far, far, options) })
	s, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.IOTransport{Reader: conn, Writer: conn}, nil)
	must(t, err)
	return agent{s, t}
}

func (a agent) try(tool string, arguments object) (text string, failed bool) {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	must(a.t, err)
	return result.Content[0].(*sdk.TextContent).Text, result.IsError
}

func (a agent) call(tool string, arguments object) string {
	a.t.Helper()
	text, failed := a.try(tool, arguments)
	if failed {
		a.t.Fatalf("%s %v: %s", tool, arguments, text)
	}
	return text
}

func (a agent) refused(tool string, arguments object, phrases ...string) {
	a.t.Helper()
	text, failed := a.try(tool, arguments)
	if !failed {
		a.t.Errorf("%s %v was not refused: %s", tool, arguments, text)
	}
	expect(a.t, text, phrases...)
}

type editor struct {
	*lsptest.Client
	t *testing.T
}

// edit starts an editor's server, with store.py open.
func edit(t *testing.T, root, name, version string) editor {
	t.Helper()
	e := editor{lsptest.Connect(running(t, func(ctx context.Context, far net.Conn) { _ = lsp.Serve(ctx, far, far, lsp.Options{Version: version}) }), root), t}
	_, err := e.Initialize(t.Context(), lsptest.Object{"clientInfo": object{"name": name}})
	must(t, err)
	must(t, e.Open(t.Context(), "store.py"))
	e.settle()
	return e
}

func (e editor) settle() {
	e.t.Helper()
	must(e.t, e.Command(e.t.Context(), "faultline.routes", nil, new(any)))
}

func (e editor) replace(old, text string) {
	e.t.Helper()
	must(e.t, e.Replace(e.t.Context(), "store.py", old, text))
	e.settle()
}
