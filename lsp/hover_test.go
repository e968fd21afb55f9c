package lsp

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/lsptest"
)

func TestHovers(t *testing.T) {
	e := start(t, repository(t, app), nil)
	const find = "**Faultline** · 2 callers · 1 route · 1 test\n\n- `GET /v1/items/{key}`\n\nReads `items`."
	equal(t, "declaration", e.hover("store.py", "find"), find)
	equal(t, "call", e.hover("api.py", "find(db"), find)
	contains(t, e.hover("models.py", "price"), "Column `items.price`.", "GET /v1/items/{key}")
	contains(t, e.hover("models.py", "Item"), "Table `items`.")

	for file, text := range map[string]string{"store.py": "spare", "api.py": "store", "tests/test_store.py": "test_find", "models.py": "pass"} {
		equal(t, "on "+text, e.hover(file, text), "")
	}

	e.replace("store.py", "def find", "def look")
	contains(t, e.hover("store.py", "look"), "**4 uses and 1 route broken**", "`GET /v1/items/{key}` (broken)")
}

func TestAHoverSaysWhatItLeavesOut(t *testing.T) {
	var archive strings.Builder
	archive.WriteString("-- a.py --\nfrom fastapi import FastAPI\napp = FastAPI()\ndef shared(x): x.shared()\n")
	for i := range 9 {
		fmt.Fprintf(&archive, "@app.get('/%d')\ndef handler%d(): shared(None)\n", i, i)
	}
	e := start(t, repository(t, archive.String()), object{"capabilities": object{}})
	equal(t, "plain text", e.hover("a.py", "shared"), `Faultline · 9 callers · 9 routes
- GET /0
- GET /1
- GET /2
- GET /3
- GET /4
- and 4 more
Not followed: 1 unresolved call of this name.`)
}

func TestAHoverLinksWhereMarkdownIsRendered(t *testing.T) {
	root := repository(t, app)
	e := start(t, root, object{"capabilities": object{
		"general":      object{"markdown": object{"parser": "marked"}},
		"textDocument": object{"hover": object{"contentFormat": []string{"markdown"}}},
	}})
	handler := "(" + uriOf(filepath.Join(root, "api.py")) + "#L7)"
	contains(t, e.hover("store.py", "find"), "- [`GET /v1/items/{key}`]"+handler, "Used by [`read`]"+handler, "%28bar%29")
}

func TestCodeNeverBecomesMarkup(t *testing.T) {
	for text, want := range map[string]string{
		"<b>*a*</b>":       "[`<b>*a*</b>`](uri)",
		"a\n\n# b\x1b":     "[`a  # b `](uri)",
		"`[x](command:y)":  "`` `[x](command:y) ``",
		"a``b`](command:y": "``` a``b`](command:y ```",
		"](command:y)":     "`](command:y)`",
	} {
		equal(t, text, linkedMarkdown.link(text, "uri"), want)
	}
}

func TestCallHierarchy(t *testing.T) {
	e := start(t, repository(t, app), nil)
	var items []object
	at := e.at("api.py", "find(db")
	must(t, e.Call(e.ctx, "textDocument/prepareCallHierarchy", object{"textDocument": e.Document("api.py"), "position": at}, &items))
	if len(items) != 1 || items[0]["name"] != "find" || e.File(items[0]["uri"].(string)) != "store.py" {
		t.Fatalf("prepared %v", items)
	}
	type call struct {
		From, To   object
		FromRanges []lsptest.Range
	}

	// The item must outlive the move.
	e.replace("store.py", "def find", "\n\ndef find")
	var incoming, outgoing []call
	must(t, e.Call(e.ctx, "callHierarchy/incomingCalls", object{"item": items[0]}, &incoming))
	if len(incoming) != 2 || incoming[0].From["detail"] != "GET /v1/items/{key}" || incoming[1].From["name"] != "test_find" {
		t.Fatalf("incoming: %v", incoming)
	}
	equal(t, "sites", incoming[0].FromRanges, []lsptest.Range{span(7, 11, 15)})

	must(t, e.Call(e.ctx, "callHierarchy/outgoingCalls", object{"item": incoming[0].From}, &outgoing))
	if len(outgoing) != 1 || outgoing[0].To["name"] != "find" {
		t.Fatalf("outgoing: %v", outgoing)
	}
}

func TestIncomingCallsAreThoseThatALensCounts(t *testing.T) {
	e := start(t, repository(t, `
-- a.py --
class Base:
    def run(self): pass

class Derived(Base):
    def run(self): super().run()

def through_base(b: Base): b.run()
def handed_on(d: Derived): print(d.run)
`), nil)
	var items []object
	at := e.at("a.py", "run(self): super")
	must(t, e.Call(e.ctx, "textDocument/prepareCallHierarchy", object{"textDocument": e.Document("a.py"), "position": at}, &items))
	var incoming []struct{ From struct{ Name string } }
	must(t, e.Call(e.ctx, "callHierarchy/incomingCalls", object{"item": items[0]}, &incoming))
	equal(t, "callers", fmt.Sprint(incoming), "[{{handed_on}} {{through_base}}]")
	contains(t, e.hover("a.py", "run(self): super"), "2 callers")
}

const library = `
-- app.py --
from fastapi import APIRouter, Depends, FastAPI
from fastapi.security import OAuth2PasswordBearer
from pydantic import BaseModel
from sqlalchemy import Column, Integer, text
from sqlalchemy.orm import declarative_base

app, bearer, Base = FastAPI(), OAuth2PasswordBearer(tokenUrl="login"), declarative_base()
forgotten = APIRouter()

class Book(Base):
    __tablename__ = "books"
    pages = Column(Integer)

class Draft(BaseModel):
    pages: int

@app.post("/login")
def login(): return {"access_token": "t"}

@app.post("/books")
def add(draft: Draft, token: str = Depends(bearer)) -> Draft:
    return Book(pages=draft.pages)

@forgotten.get("/pages")
def count(db):
    return db.execute(text("SELECT SUM(pages) FROM books"))
`

func TestHoversOfAColumnAndOfAHandler(t *testing.T) {
	e := start(t, repository(t, library), nil)
	contains(t, e.hover("app.py", "pages = Column"), "Column `books.pages`. Read by", "count", "Written by", "add", "POST /books")
	contains(t, e.hover("app.py", "pages) FROM"), "Column `books.pages`.")
	contains(t, e.hover("app.py", "add(draft"),
		"Takes `header Authorization: Bearer`, `body {pages: integer}`.", "Gives `{pages: integer}`.",
		"1. `POST /login` provides `access_token`", `--data-raw '{"pages":1}'`, "Writes `books`.")

	var result struct {
		Needs  []struct{ Path string }
		Writes []string
	}
	must(t, e.Command(e.ctx, "faultline.route", object{"target": "POST /books"}, &result))
	equal(t, "needs", result.Needs, []struct{ Path string }{{"/login"}})
	equal(t, "writes", result.Writes, []string{"books"})
}

func TestRoutersGetOnlyInformation(t *testing.T) {
	e := start(t, repository(t, library), nil)
	e.replace("app.py", `"/books"`, `"/volumes"`)
	e.settle()
	var got []string
	for _, d := range e.Diagnostics()["app.py"] {
		equal(t, "severity", d.Severity, lsptest.Information)
		got = append(got, d.Code+": "+d.Message)
	}
	equal(t, "remarks", got, []string{
		"route-changed: POST /books is now POST /volumes, which breaks its clients",
		"unmounted-router: this router is never mounted, as far as can be seen, so its routes are not listed",
	})
}
