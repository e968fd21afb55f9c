package lsp

import (
	"testing"

	"github.com/faultline/faultline/internal/lsptest"
)

func TestTooFewWatchesAreToldOnceAndAnswersStayRight(t *testing.T) {
	t.Setenv("FAULTLINE_WATCHES", "1")
	root := repository(t, app)
	e := start(t, root, nil)
	must(t, e.WaitForMessages(e.ctx, "window/showMessage", 1))
	write(t, root, "store.py", "def find(db, key, tenant):\n    pass\n")
	for text, findings := range map[string]int{"find(1, 2, 3)": 1, "find(1, 2)": 2, "find(1, 2)\nfind(2, 1)": 3} {
		write(t, root, "tests/test_store.py", "from store import find\n"+text+"\n")
		var result struct{ Findings []lsptest.Place }
		must(t, e.Command(e.ctx, "faultline.check", nil, &result))
		equal(t, text, len(result.Findings), findings)
	}
	equal(t, "messages", len(e.messages()), 1)
	contains(t, e.messages()[0], "file watches", "exclude folders")
}
