package lsp

import (
	"path/filepath"
	"testing"

	"github.com/faultline/faultline/internal/ops"
)

const findCalls = `((call function: (identifier) @f) (#eq? @f "fetch"))`

func TestGrepSearchesUnsavedBuffers(t *testing.T) {
	e := start(t, repository(t, app), nil)
	e.open("api.py")
	e.replace("api.py", "find(db", "fetch(db")

	var found ops.GrepResult
	must(t, e.Command(e.ctx, "faultline.grep", object{"query": findCalls, "route": "GET /v1/items/{key}"}, &found))
	equal(t, "matches", len(found.Matches), 1)
	equal(t, "function", found.Matches[0].Function.ID, "api.py::read")
	equal(t, "routes", found.Matches[0].Routes, []string{"GET /v1/items/{key}"})
	refused(t, e.Command(e.ctx, "faultline.grep", object{"query": "(cal)"}, nil), codeRequestFailed, "line 1, column 2", "Did you mean call?")
}

func TestGrepPassesOverFoldersInOtherLanguages(t *testing.T) {
	python, golang := repository(t, "-- a.py --\nfetch()\n"), repository(t, "-- a.go --\npackage a\n")
	e := start(t, golang, object{"workspaceFolders": folders(golang, python)})

	var found ops.GrepResult
	must(t, e.Command(e.ctx, "faultline.grep", object{"query": findCalls}, &found))
	equal(t, "matches", len(found.Matches), 1)
	equal(t, "file", found.Matches[0].File, filepath.ToSlash(filepath.Join(python, "a.py")))
	refused(t, e.Command(e.ctx, "faultline.grep", object{"query": "(call"}, nil), codeRequestFailed, "never closed")
}
