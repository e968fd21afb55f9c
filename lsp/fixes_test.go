package lsp

import (
	"fmt"
	"slices"
	"testing"

	"github.com/faultline/faultline/internal/lsptest"
)

type textEdit struct {
	Range   lsptest.Range
	NewText string
}

type action struct {
	Title string
	Edit  struct {
		Changes         map[string][]textEdit
		DocumentChanges []struct {
			TextDocument struct {
				URI     string
				Version *int
			}
		}
	}
}

func (e editor) actions(file string, line int) (actions []action) {
	e.t.Helper()
	must(e.t, e.Call(e.ctx, "textDocument/codeAction", object{"textDocument": e.Document(file), "range": span(line, 0, 0), "context": object{"diagnostics": []any{}}}, &actions))
	return actions
}

const slugs = `
-- text.py --
def slugify(title):
    return title.lower()
-- open.py --
from text import slugify
-- closed.py --
from text import slugify
`

func TestQuickFixesMendOneSiteOrAll(t *testing.T) {
	root := repository(t, slugs)
	write(t, root, "closed.py", "\uFEFFfrom text import slugify\r\n")
	e := start(t, root, nil)
	must(t, e.OpenText(e.ctx, "open.py", "\uFEFFfrom text import slugify\r\nprint('😀', slugify('a'))\r\n"))
	e.replace("text.py", "slugify", "slug")
	e.settle()

	actions := e.actions("open.py", 1)
	equal(t, "titles", []string{actions[0].Title, actions[1].Title}, []string{"Change slugify to slug", "Update all 3 uses of slugify, in 2 files"})
	// Only in an open file does the client count the byte-order mark.
	open := []textEdit{{span(0, 18, 25), "slug"}, {span(1, 12, 19), "slug"}}
	equal(t, "this site", actions[0].Edit.Changes, map[string][]textEdit{e.URI("open.py"): open})
	equal(t, "all sites", actions[1].Edit.Changes, map[string][]textEdit{e.URI("open.py"): open, e.URI("closed.py"): {{span(0, 17, 24), "slug"}}})
	equal(t, "at the declaration", e.actions("text.py", 0), actions[1:2])
}

func TestQuickFixesNameTheVersionsOfOpenFiles(t *testing.T) {
	e := start(t, repository(t, slugs), object{"capabilities": object{"workspace": object{"workspaceEdit": object{"documentChanges": true}}}})
	e.open("open.py")
	e.replace("text.py", "slugify", "slug")
	e.settle()
	var got []string
	for _, change := range e.actions("text.py", 0)[0].Edit.DocumentChanges {
		got = append(got, fmt.Sprint(e.File(change.TextDocument.URI), " ", change.TextDocument.Version != nil))
	}
	equal(t, "versions", got, []string{"closed.py false", "open.py true"})
}

func TestARouteThatRequiresMoreSaysSoAtItsHandler(t *testing.T) {
	e := start(t, repository(t, `
-- schemas.py --
from pydantic import BaseModel
class Order(BaseModel):
    sku: str
-- api.py --
from fastapi import FastAPI
from schemas import Order
app = FastAPI()
@app.post("/orders")
def create(order: Order): pass
`), nil)
	e.replace("schemas.py", "sku: str", "sku: str\n    tenant: str")
	// It comes by itself, once the typing pauses.
	must(t, e.WaitForFindings(e.ctx, lsptest.Information, lsptest.Place{File: "api.py", Line: 5}))
	d := e.Diagnostics()["api.py"][0]
	equal(t, "message", d.Message, `POST /orders now requires "tenant" in its body, which breaks its clients`)
	equal(t, "link", d.Related[0].Location, lsptest.Location{URI: e.URI("schemas.py"), Range: span(3, 4, 10)})

	e.replace("schemas.py", "tenant: str", `tenant: str = ""`)
	must(t, e.Command(e.ctx, "faultline.check", nil, nil))
	equal(t, "with a default", slices.Concat(e.Diagnostics()["api.py"], e.Diagnostics()["schemas.py"]), nil)
}
