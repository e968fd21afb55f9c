package lsp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/lsptest"
)

const published = "textDocument/publishDiagnostics"

func TestFindingsAndTheirSummaryLinkToOneAnother(t *testing.T) {
	e := start(t, repository(t, app), nil)
	e.breakFind("store.py")
	must(t, e.WaitForFindings(e.ctx, lsptest.Error, lsptest.Place{File: "api.py", Line: 8}, lsptest.Place{File: "tests/test_store.py", Line: 4}))
	e.settle()

	finding, summaries := e.Diagnostics()["api.py"][0], e.Diagnostics()["store.py"]
	equal(t, "finding", finding, lsptest.Diagnostic{
		Range: span(7, 11, 15), Severity: lsptest.Error, Code: "missing-argument", Source: "faultline",
		Message: `call to find lacks "tenant", which is now required`,
		Related: []lsptest.Related{{Location: lsptest.Location{URI: e.URI("store.py"), Range: span(3, 4, 8)}, Message: "the signature of find changed"}},
	})
	if len(summaries) != 1 {
		t.Fatalf("store.py has %v", summaries)
	}
	equal(t, "code", summaries[0].Code, "blast-radius")
	equal(t, "summary", summaries[0].Message, "the signature of find changed: 2 calls and 1 route broken")
	var linked []string
	for _, related := range summaries[0].Related {
		linked = append(linked, e.File(related.Location.URI))
	}
	equal(t, "links", linked, []string{"api.py", "tests/test_store.py"})

	e.replace("store.py", "tenant", `tenant=""`)
	e.settle()
	equal(t, "with a default", len(e.Diagnostics()), 0)
}

func TestFindingsOutliveASaveButNotAnUnsavedClose(t *testing.T) {
	e := start(t, repository(t, app), nil)
	e.breakFind("store.py")
	e.expectErrors(callsOfFind...)
	must(t, e.CloseFile(e.ctx, "store.py"))
	e.expectErrors()

	e.breakFind("store.py")
	must(t, e.Save(e.ctx, "store.py"))
	must(t, e.CloseFile(e.ctx, "store.py"))
	e.expectErrors(callsOfFind...)
}

func TestOnlyWhatDiffersIsPublished(t *testing.T) {
	e := start(t, repository(t, app), nil)
	e.breakFind("store.py")
	e.settle()
	before := len(e.Received(published))
	e.replace("store.py", "pass", "return 1")
	e.settle()
	equal(t, "messages after an edit elsewhere", len(e.Received(published)), before)

	// An editor may have dropped them with the buffer.
	e.open("api.py")
	e.settle()
	equal(t, "messages after opening", len(e.Received(published)), before+1)
}

func TestAMediumFindingIsAWarning(t *testing.T) {
	e := start(t, repository(t, app), nil)
	e.replace("store.py", "key):", "tenant=None, key=None):")
	e.expectErrors()
	equal(t, "warnings", len(e.Findings(lsptest.Warning)), 2)
	summary := e.Diagnostics()["store.py"][0]
	equal(t, "severity", summary.Severity, lsptest.Warning)
	contains(t, summary.Message, "2 calls at risk")
}

func TestARemovalIsSummedUpWhereItWas(t *testing.T) {
	e := start(t, repository(t, "-- a.py --\ndef first():\n    pass\n\ndef gone():\n    return 1\n-- b.py --\nfrom a import gone\n"), nil)
	e.replace("a.py", "def gone():\n    return 1\n", "")
	e.expectErrors("b.py:1")
	summary := e.Diagnostics()["a.py"][0]
	equal(t, "range", summary.Range, span(2, 0, 0))
	equal(t, "message", summary.Message, "gone was removed: 1 use broken")
}

func TestChangesOnDiskAreFollowed(t *testing.T) {
	root := repository(t, app)
	e := start(t, root, nil)
	models, err := os.ReadFile(filepath.Join(root, "models.py"))
	must(t, err)
	must(t, os.Remove(filepath.Join(root, "models.py")))
	must(t, e.WaitUntil(e.ctx, func() bool { return len(e.Diagnostics()["store.py"]) > 0 }))
	equal(t, "the deleted file's diagnostics", len(e.Diagnostics()["models.py"]), 0)

	write(t, root, "models.py", string(models))
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.URI("models.py"), "type": 1}}})
	e.expectErrors()
}

func TestCheckSeesAFileThatWasJustWritten(t *testing.T) {
	root := repository(t, app)
	e := start(t, root, nil)
	write(t, root, "store.py", "def find(db, key, tenant):\n    pass\n")
	var result struct{ Findings []lsptest.Place }
	must(t, e.Command(e.ctx, "faultline.check", nil, &result))
	equal(t, "findings", len(result.Findings), 2)
	equal(t, "published before the reply", e.Findings(lsptest.Error), result.Findings)
}

func TestAConfigurationMistakeHasItsLineAndKey(t *testing.T) {
	root := repository(t, app+"-- .faultline.toml --\n# ours\nexclude = 3\n")
	e := start(t, root, nil)
	e.expectErrors(".faultline.toml:2")
	contains(t, e.Diagnostics()[".faultline.toml"][0].Message, "exclude: must be a list")

	e.replace(".faultline.toml", "3", "[]")
	must(t, e.Save(e.ctx, ".faultline.toml"))
	e.expectErrors()
}

func TestASkippedFileSaysSoWhileItIsOpen(t *testing.T) {
	e := start(t, repository(t, app+"-- blob.py --\nx = '\x00'\n"), nil)
	equal(t, "while closed", len(e.Diagnostics()), 0)
	e.open("blob.py")
	e.settle()
	equal(t, "while open", e.Findings(lsptest.Information), []lsptest.Place{{File: "blob.py", Line: 1}})
	contains(t, e.Diagnostics()["blob.py"][0].Message, "binary data")
	equal(t, "lens", e.titles("store.py")["spare"], "No known callers · 1 skipped file")
}

func TestABadBaseIsToldOnceAndLensesGoOn(t *testing.T) {
	e := start(t, repository(t, app), object{"initializationOptions": object{"base": "[x](command:y)"}})
	e.breakFind("store.py")
	e.expectErrors()
	equal(t, "lens", e.titles("store.py")["find"], "2 callers · 1 route · 1 test")
	contains(t, e.hover("store.py", "find"), "GET /v1/items/{key}")
	if told := e.messages(); len(told) != 1 || strings.Contains(told[0], "](") || !strings.Contains(told[0], "is not a branch") {
		t.Errorf("the user was told %q", told)
	}
	refused(t, e.Command(e.ctx, "faultline.check", nil, nil), codeRequestFailed, "is not a branch")

	e.notify("workspace/didChangeConfiguration", object{"settings": object{"faultline": object{"base": "HEAD"}}})
	e.expectErrors(callsOfFind...)
}

func TestABrokenProjectFileGetsOneWarning(t *testing.T) {
	e := start(t, repository(t, `
-- tsconfig.json --
{
  "compilerOptions": { "baseUrl" "." }
}
-- a.ts --
export function total() {}
-- b.ts --
import { total } from "./a";
total();
`), nil)
	equal(t, "lenses", e.titles("a.ts"), map[string]string{"total": "1 caller"})
	e.settle()
	warnings := e.Diagnostics()["tsconfig.json"]
	if len(warnings) != 1 || len(e.Diagnostics()) != 1 {
		t.Fatalf("got %v", e.Diagnostics())
	}
	equal(t, "code", warnings[0].Code, "project-file")
	equal(t, "severity", warnings[0].Severity, lsptest.Warning)
	equal(t, "line", warnings[0].Range.Start.Line, 1)
}
