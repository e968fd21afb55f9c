package lsp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/lsptest"
)

func TestLensesDuringAFirstIndexAreMarkedAsPartial(t *testing.T) {
	root := t.TempDir()
	write(t, root, "app/store.py", "def find(): pass\ndef spare(): pass\n")
	write(t, root, "app/api.py", "from app.store import find\ndef read(): find()\n")
	// The files that are near are empty, and so are read in a sliver of the time that the others take.
	for i := range slowIndex {
		write(t, root, fmt.Sprintf("app/zero/%d.py", i%200), "")
		write(t, root, fmt.Sprintf("far/%d.py", i), fmt.Sprintf("from app.store import find\ndef use%d():\n%s", i, strings.Repeat("    find()\n", 100)))
	}
	e := connect(t, root, Options{})
	e.initialize(nil)
	e.open("app/store.py")
	lenses, err := e.Lenses(e.ctx, "app/store.py")
	must(t, err)
	var titles []string
	for _, lens := range lenses {
		titles = append(titles, lens.Command.Title)
	}
	equal(t, "at first", titles, []string{"1 caller so far · partial index", "Finding callers · partial index"})

	must(t, e.WaitForMessages(e.ctx, "workspace/codeLens/refresh", 1))
	equal(t, "in the end", e.titles("app/store.py"), map[string]string{"find": "1001 callers", "spare": "No callers"})
}

func TestKeystrokesThatInterruptEachOtherEndRight(t *testing.T) {
	e := start(t, repository(t, app+"-- many.py --\nfrom store import find\n"+strings.Repeat("find(1, 2)\n", 500)), nil)
	for range 20 {
		e.breakFind("store.py")
		e.replace("store.py", ", tenant", "")
	}
	e.expectErrors()
	e.breakFind("store.py")
	e.settle()
	equal(t, "errors", len(e.Findings(lsptest.Error)), 500+len(callsOfFind))
}
