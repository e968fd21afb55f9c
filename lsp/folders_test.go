package lsp

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/ops"
)

// under moves the files of an archive into a folder.
func under(dir, archive string) string { return strings.ReplaceAll(archive, "\n-- ", "\n-- "+dir+"/") }

func (e editor) changeFolders(added, removed []object) {
	e.t.Helper()
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": added, "removed": removed}})
}

func TestFoldersComeAndGo(t *testing.T) {
	root := repository(t, under("one", app)+under("two", app))
	one, two := filepath.Join(root, "one"), filepath.Join(root, "two")
	e := start(t, root, object{"workspaceFolders": folders(one)})
	e.breakFind("two/store.py")
	e.expectErrors()

	e.changeFolders(folders(two), folders())
	e.expectErrors("two/api.py:8", "two/tests/test_store.py:4")
	e.changeFolders(folders(), folders(two))
	must(t, e.WaitUntil(e.ctx, func() bool { return len(e.Diagnostics()) == 0 }))

	e.changeFolders(folders(filepath.Join(root, "missing")), folders())
	must(t, e.WaitForMessages(e.ctx, "window/showMessage", 1))
	contains(t, e.messages()[0], "does not exist")
}

func TestCommandsChooseAmongFolders(t *testing.T) {
	root := repository(t, under("one", app)+under("two", app+"-- extra.py --\ndef only(): pass\n"))
	one, two := filepath.Join(root, "one"), filepath.Join(root, "two")
	e := start(t, root, object{"workspaceFolders": folders(one, two)})
	e.breakFind("two/store.py")

	var impact ops.ImpactResult
	must(t, e.Command(e.ctx, "faultline.impact", object{"target": "only"}, &impact))
	equal(t, "a target in one folder", impact.Target, "extra.py::only")
	refused(t, e.Command(e.ctx, "faultline.impact", object{"target": "find"}, nil), codeRequestFailed, "several folders", "one/store.py::find")
	must(t, e.Command(e.ctx, "faultline.impact", object{"target": "find", "uri": e.URI("one")}, nil))

	var check ops.CheckResult
	must(t, e.Command(e.ctx, "faultline.check", nil, &check))
	equal(t, "merged", check.Findings[0].File, filepath.ToSlash(two)+"/api.py")
	must(t, e.Command(e.ctx, "faultline.impact", object{"target": check.Findings[0].Cause}, nil))
	must(t, e.Command(e.ctx, "faultline.check", object{"uri": e.URI("one/api.py")}, &check))
	equal(t, "findings of the other folder", len(check.Findings), 0)

	var routes ops.RoutesResult
	must(t, e.Command(e.ctx, "faultline.routes", nil, &routes))
	equal(t, "routes", len(routes.Routes), 2)

	var slice ops.SliceResult
	must(t, e.Command(e.ctx, "faultline.slice", nil, &slice))
	contains(t, slice.Text, "tenant")
}

func TestNestedFoldersSayEachThingOnce(t *testing.T) {
	root := repository(t, under("inner", app)+"-- job.py --\nfrom inner.store import find\nfind(1, 2)\n")
	inner := filepath.Join(root, "inner")
	e := start(t, root, object{"workspaceFolders": folders(inner, root)})
	e.breakFind("inner/store.py")
	e.expectErrors("inner/api.py:8", "inner/tests/test_store.py:4", "job.py:2")
	for file, diagnostics := range e.Diagnostics() {
		equal(t, "diagnostics in "+file, len(diagnostics), 1)
	}
	contains(t, e.titles("inner/store.py")["find"], "3 calls")
	var check ops.CheckResult
	must(t, e.Command(e.ctx, "faultline.check", nil, &check))
	equal(t, "findings", len(check.Findings), 3)

	e.changeFolders(folders(), folders(root))
	must(t, e.WaitUntil(e.ctx, func() bool { return e.Diagnostics()["job.py"] == nil }))
	e.expectErrors("inner/api.py:8", "inner/tests/test_store.py:4")
}

func TestWithoutAFolderAFileBringsItsRepository(t *testing.T) {
	e := connect(t, repository(t, app+"-- README.md --\n# App\n"), Options{})
	e.initialize(object{"rootUri": nil, "workspaceFolders": nil})
	e.open("README.md")
	refused(t, e.Command(e.ctx, "faultline.check", nil, nil), codeRequestFailed, "no folder is open")
	e.open("tests/test_store.py")
	e.breakFind("store.py")
	e.expectErrors(callsOfFind...)
}

func TestFilesOutsideTheWorkspaceGetNothing(t *testing.T) {
	root := repository(t, under("in", app)+under("out", app))
	e := connect(t, root, Options{Root: filepath.Join(root, "in")})
	e.initialize(nil)
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": "untitled:1", "text": "x"}})
	equal(t, "lenses inside", len(e.titles("in/store.py")), 2)
	equal(t, "lenses outside", len(e.titles("out/store.py")), 0)
	equal(t, "hover outside", e.hover("out/store.py", "find"), "")
}
