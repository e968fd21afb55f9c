package lsp

import (
	"testing"

	"github.com/faultline/faultline/internal/lsptest"
	"github.com/faultline/faultline/internal/ops"
)

func TestWorkspaceSymbolsAreRoutesAndTables(t *testing.T) {
	e := start(t, repository(t, app), nil)
	for query, want := range map[string][]string{
		"": {"GET /v1/items/{key}", "items"}, "items": {"items", "GET /v1/items/{key}"}, "get itme": {"GET /v1/items/{key}", "items"}, "/v": {"GET /v1/items/{key}"}, "spare": nil,
	} {
		var symbols []struct{ Name string }
		must(t, e.Call(e.ctx, "workspace/symbol", object{"query": query}, &symbols))
		var names []string
		for _, symbol := range symbols {
			names = append(names, symbol.Name)
		}
		equal(t, query, names, want)
	}
}

func TestQuestionsSeeUnsavedBuffers(t *testing.T) {
	e := start(t, repository(t, app), nil)
	first := func() string {
		var found ops.SearchResult
		must(t, e.Command(e.ctx, "faultline.search", object{"query": "refund an order"}, &found))
		return append(found.Results, ops.Match{})[0].ID
	}
	equal(t, "before", first(), "")
	e.replace("store.py", "    pass", `    """Refunds the order."""`+"\n    find(None, 1)")
	equal(t, "after", first(), "store.py::spare")

	var path ops.PathResult
	must(t, e.Command(e.ctx, "faultline.path", object{"target": "spare", "to": "items.price"}, &path))
	equal(t, "path", path.Path, []string{"store.py::spare", "store.py::find", "models.py::Item.price"})
}

func TestANewImportCycleGetsAHint(t *testing.T) {
	e := start(t, repository(t, app), nil)
	hints := func() []lsptest.Place {
		e.settle()
		var places []lsptest.Place
		for file, diagnostics := range e.Diagnostics() {
			for _, d := range diagnostics {
				contains(t, d.Message, "models.py → api.py → store.py → models.py")
				places = append(places, lsptest.Place{File: file, Line: d.Range.Start.Line + 1})
			}
		}
		return places
	}
	e.replace("models.py", "class Base", "import api\nclass Base")
	equal(t, "hints", hints(), []lsptest.Place{{File: "models.py", Line: 4}})
	e.replace("models.py", "import api\n", "def later():\n    import api\n")
	equal(t, "hints for an import in a function", hints(), nil)
}
