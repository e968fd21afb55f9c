package lsp

import (
	"path/filepath"
	"testing"

	"github.com/faultline/faultline/internal/lsptest"
	"github.com/faultline/faultline/internal/ops"
)

func (e editor) slice(argument object) (slice ops.SliceResult) {
	e.t.Helper()
	must(e.t, e.Command(e.ctx, "faultline.slice", argument, &slice))
	return slice
}

func (e editor) slicedFiles(argument object) (files []string) {
	e.t.Helper()
	for _, file := range e.slice(argument).Files {
		files = append(files, file.File)
	}
	return files
}

func TestSelectionsAreSlicedByTheLinesThatTheyTouch(t *testing.T) {
	e := start(t, repository(t, app), nil)
	e.replace("api.py", "/v1", "/v2")
	wholeLines := lsptest.Range{Start: lsptest.Position{Line: 5}, End: lsptest.Position{Line: 7}}
	slice := e.slice(object{"uri": e.URI("api.py"), "ranges": []lsptest.Range{span(10, 4, 9), wholeLines}, "mode": "custom"})
	equal(t, "files", slice.Files, []ops.SlicedFile{{File: "api.py", Kept: [][2]int{{6, 7}, {11, 11}}}})
	contains(t, slice.Text, "/v2")

	selection := object{"uri": e.URI("api.py"), "ranges": []lsptest.Range{span(7, 4, 15)}}
	equal(t, "a call brings its callee", e.slicedFiles(selection), []string{"api.py", "store.py"})
	e.breakFind("store.py")
	contains(t, e.slice(selection).Text, `lacks "tenant"`)
}

func TestSlicesGoInADirectionToADepth(t *testing.T) {
	e := start(t, repository(t, `
-- a.py --
def a(x):
    return x
-- b.py --
from a import a
def b(x):
    return a(x)
-- c.py --
from b import b
def c(x):
    return b(x)
`), nil)
	equal(t, "up", e.slicedFiles(object{"target": "b", "direction": "up"}), []string{"b.py", "c.py"})
	equal(t, "down", e.slicedFiles(object{"target": "c", "direction": "down"}), []string{"c.py", "b.py", "a.py"})
	equal(t, "one down", e.slicedFiles(object{"target": "c", "direction": "down", "depth": 1}), []string{"c.py", "b.py"})
}

func TestSeveralTargetsAreSlicedInTheFolderOfTheFirst(t *testing.T) {
	root := repository(t, under("one", app)+under("two", app+"-- extra.py --\ndef only(): pass\n"))
	e := start(t, root, object{"workspaceFolders": folders(filepath.Join(root, "one"), filepath.Join(root, "two"))})
	equal(t, "alone", e.slicedFiles(object{"targets": []string{"only", "spare"}}), []string{"extra.py", "store.py"})
	equal(t, "a uri only chooses the folder", e.slicedFiles(object{"uri": e.URI("one/api.py"), "targets": []string{"spare"}}), []string{"store.py"})
	cursor := object{"uri": e.URI("two/store.py"), "position": e.at("two/store.py", "spare"), "targets": []string{"only"}}
	equal(t, "with a cursor", e.slicedFiles(cursor), []string{"store.py", "extra.py"})
}
