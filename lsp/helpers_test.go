package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/sourcegraph/jsonrpc2"
	"golang.org/x/tools/txtar"

	"github.com/faultline/faultline/internal/lsptest"
)

type object = lsptest.Object

func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "faultline-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)
	os.Setenv("FAULTLINE_CACHE_DIR", cache)
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	slog.SetDefault(slog.New(slog.NewTextHandler(io.Discard, nil)))
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

// app is the workspace of most tests.
const app = `
-- models.py --
from sqlalchemy import Column, Integer
from sqlalchemy.orm import DeclarativeBase

class Base(DeclarativeBase):
    pass

class Item(Base):
    __tablename__ = "items"
    price = Column(Integer)
-- store.py --
from sqlalchemy.orm import Session
from models import Item

def find(db: Session, key):
    return db.query(Item).filter(Item.price == key).first()

def spare():
    pass
-- api.py --
from fastapi import APIRouter, FastAPI
from store import find

router = APIRouter(prefix="/items")

@router.get("/{key}")
def read(db, key):
    return find(db, key)

app = FastAPI()
app.include_router(router, prefix="/v1")
-- tests/test_store.py --
from store import find

def test_find():
    assert find(None, 1)
`

// callsOfFind are the places that a new parameter of find breaks.
var callsOfFind = []string{"api.py:8", "tests/test_store.py:4"}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func refused(t *testing.T, err error, code int64, parts ...string) {
	t.Helper()
	refusal, ok := errors.AsType[*jsonrpc2.Error](err)
	if !ok || refusal.Code != code {
		t.Fatalf("got %v, want an error with the code %d", err, code)
	}
	contains(t, refusal.Message, parts...)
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

// repository commits the files of an archive, in a folder whose name needs escaping.
func repository(t *testing.T, archive string) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "café + (bar) 100%")
	for _, file := range txtar.Parse([]byte(archive)).Files {
		write(t, root, file.Name, string(file.Data))
	}
	git(t, root, "init", "-q")
	git(t, root, "add", ".")
	git(t, root, "commit", "-qm", "Start")
	return root
}

// editor is a client of a server in this process. Its methods fail the test on an error.
type editor struct {
	*lsptest.Client
	t   *testing.T
	ctx context.Context
}

// serve returns the client's end of a connection to a new server.
func serve(t *testing.T, options Options) (context.Context, net.Conn) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	near, far := net.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = Serve(ctx, far, far, options) // the tests of the process look at this
		far.Close()
	}()
	t.Cleanup(func() {
		near.Close()
		<-ended
		cancel()
	})
	return ctx, near
}

func connect(t *testing.T, root string, options Options) editor {
	ctx, conn := serve(t, options)
	client := lsptest.Connect(conn, root)
	t.Cleanup(func() { client.Close() })
	return editor{client, t, ctx}
}

// start returns an editor whose workspace is indexed.
func start(t *testing.T, root string, hello object) editor {
	t.Helper()
	e := connect(t, root, Options{})
	e.initialize(hello)
	e.settle()
	return e
}

func (e editor) initialize(hello object) {
	e.t.Helper()
	_, err := e.Initialize(e.ctx, hello)
	must(e.t, err)
}

func (e editor) notify(method string, params any) {
	e.t.Helper()
	must(e.t, e.Notify(e.ctx, method, params))
}

// settle waits for all diagnostics that are due. Unlike check, it neither
// needs a baseline nor looks at the disk.
func (e editor) settle() {
	e.t.Helper()
	must(e.t, e.Command(e.ctx, "faultline.routes", nil, nil))
}

func (e editor) open(file string) {
	e.t.Helper()
	if e.Text(file) == "" {
		must(e.t, e.Open(e.ctx, file))
	}
}

func (e editor) replace(file, old, text string) {
	e.t.Helper()
	e.open(file)
	must(e.t, e.Replace(e.ctx, file, old, text))
}

func (e editor) breakFind(file string) {
	e.t.Helper()
	e.replace(file, "key):", "key, tenant):")
}

// at returns the position of the first occurrence of some text.
func (e editor) at(file, text string) lsptest.Position {
	e.t.Helper()
	e.open(file)
	return lsptest.PositionOf(e.Text(file), strings.Index(e.Text(file), text))
}

func (e editor) expectErrors(places ...string) {
	e.t.Helper()
	e.settle()
	var got []string
	for _, place := range e.Findings(lsptest.Error) {
		got = append(got, place.String())
	}
	equal(e.t, "errors", got, places)
}

func (e editor) hover(file, text string) string {
	e.t.Helper()
	at := e.at(file, text)
	e.settle()
	shown, err := e.Hover(e.ctx, file, at)
	must(e.t, err)
	return shown
}

func (e editor) lenses(file string) []lsptest.Lens {
	e.t.Helper()
	e.open(file)
	e.settle()
	lenses, err := e.Lenses(e.ctx, file)
	must(e.t, err)
	return lenses
}

// titles returns the titles of a file's lenses by the name that each stands on.
func (e editor) titles(file string) map[string]string {
	e.t.Helper()
	titles := map[string]string{}
	for _, lens := range e.lenses(file) {
		line := strings.Split(e.Text(file), "\n")[lens.Range.Start.Line]
		name := line[lens.Range.Start.Character:lens.Range.End.Character]
		titles[name] = strings.TrimPrefix(titles[name]+separator+lens.Command.Title, separator)
	}
	return titles
}

func (e editor) run(command *lsptest.Command, result any) {
	e.t.Helper()
	must(e.t, e.Call(e.ctx, "workspace/executeCommand", object{"command": command.Command, "arguments": command.Arguments}, result))
}

// received decodes the parameters of each message of a method so far.
func received[T any](e editor, method string) []T {
	e.t.Helper()
	var all []T
	for _, params := range e.Received(method) {
		var one T
		must(e.t, json.Unmarshal(params, &one))
		all = append(all, one)
	}
	return all
}

func (e editor) messages() (texts []string) {
	for _, m := range received[struct{ Message string }](e, "window/showMessage") {
		texts = append(texts, m.Message)
	}
	return texts
}

func span(line, start, end int) lsptest.Range {
	return lsptest.Range{Start: lsptest.Position{Line: line, Character: start}, End: lsptest.Position{Line: line, Character: end}}
}

func folders(roots ...string) []object {
	named := []object{}
	for _, root := range roots {
		named = append(named, object{"uri": lsptest.URI(root), "name": filepath.Base(root)})
	}
	return named
}
