package lsp

import (
	"os"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/lsptest"
)

func TestLensesFollowAnEdit(t *testing.T) {
	e := start(t, repository(t, app), nil)
	equal(t, "store", e.titles("store.py"), map[string]string{"find": "2 callers · 1 route · 1 test", "spare": "No callers"})
	equal(t, "handler", e.titles("api.py"), map[string]string{"read": "GET /v1/items/{key}"})
	equal(t, "tests", e.titles("tests/test_store.py"), map[string]string{})

	e.replace("store.py", "first()", "one()")
	equal(t, "changed", e.titles("store.py")["find"], "Changed · 2 callers · 1 route · 1 test")

	refreshes := len(e.Received("workspace/codeLens/refresh"))
	e.breakFind("store.py")
	equal(t, "broken", e.titles("store.py")["find"], "2 calls broken · 1 route broken")
	must(t, e.WaitForMessages(e.ctx, "workspace/codeLens/refresh", refreshes+1))
}

func TestLensesSayNoMoreThanIsKnown(t *testing.T) {
	e := start(t, repository(t, `
-- a.py --
import framework

class Plain:
    def __init__(self): pass
    def idle(self): pass
    def maybe(self): pass
    def shown(self): pass

class Plugin(framework.Base):
    def hook(self): pass

@framework.command
def registered(thing):
    def inner(): pass
    inner()
    thing.maybe()
-- templates/page.html --
{{ thing.shown }}
-- versions/first.py --
revision, down_revision = "1", None
def upgrade(): pass
`), nil)
	equal(t, "a migration", e.titles("versions/first.py"), map[string]string{})
	equal(t, "titles", e.titles("a.py"), map[string]string{
		"Plain": "No dependents",
		"idle":  "No callers",
		"maybe": "No known callers · 1 unresolved call of this name",
		"shown": "No known callers · 1 mention in templates",
	})
}

func TestLensesHaveTheLatestPositions(t *testing.T) {
	// A client that cannot be told to ask again is always waited for.
	e := start(t, repository(t, app), object{"capabilities": object{}})
	e.open("store.py")
	for moved := 1; moved <= 20; moved++ {
		must(t, e.Edit(e.ctx, "store.py", 0, 0, "\n"))
		lenses, err := e.Lenses(e.ctx, "store.py")
		must(t, err)
		equal(t, "range", lenses[0].Range, span(3+moved, 4, 8))
	}
}

func TestALensOpensWhatItCounts(t *testing.T) {
	e := start(t, repository(t, app), object{"capabilities": object{"window": object{"showDocument": object{"support": true}}}})
	e.breakFind("store.py")
	e.run(e.lenses("store.py")[0].Command, nil)

	file, _ := pathOf(received[struct{ URI string }](e, "window/showDocument")[0].URI)
	text, err := os.ReadFile(file)
	must(t, err)
	equal(t, "listing", string(text), `find  store.py:4

Findings
  api.py:8               call to find lacks "tenant", which is now required
  tests/test_store.py:4  call to find lacks "tenant", which is now required
`)

	must(t, e.Call(e.ctx, "shutdown", nil, nil))
	if _, err := os.Stat(file); err == nil {
		t.Errorf("%s was left behind", file)
	}
}

func TestACodeActionGivesTheSliceOfAFinding(t *testing.T) {
	e := connect(t, repository(t, app), Options{})
	e.RefusesDocuments = true
	e.initialize(nil)
	e.settle()
	e.breakFind("store.py")
	e.settle()
	actionsAt := func(line int, only ...string) (actions []struct{ Command *lsptest.Command }) {
		asked := object{"diagnostics": e.Diagnostics()["api.py"], "only": only}
		must(t, e.Call(e.ctx, "textDocument/codeAction", object{"textDocument": e.Document("api.py"), "range": span(line, 0, 0), "context": asked}, &actions))
		return actions
	}
	equal(t, "away from the finding", len(actionsAt(0)), 0)
	equal(t, "of another kind", len(actionsAt(7, "refactor")), 0)

	var slice struct{ Text string }
	e.run(actionsAt(7)[0].Command, &slice)
	contains(t, slice.Text, "return find(db, key)", "def find(db: Session, key, tenant):")

	_, file, _ := strings.Cut(e.messages()[0], " is in ")
	text, err := os.ReadFile(file)
	must(t, err)
	equal(t, "the file", string(text), slice.Text)
}
