package lsp

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const noted = app + `-- .faultline.toml --
[[forbid]]
from = "store.py"
to = "api.py"
reason = "The store knows no HTTP."

[[forbid]]
from = "models.py"
-- docs/keys.md --
---
faultline:
  kind: warning
  covers: ["store.py::find"]
faultline-accepted:
  "store.py::find": "(db: Session, key)"
---
# Keys <img src=x> are [not](command:run) **unique**
`

// awaitDiagnostics waits until a file has just these, each as its line, its code and the start of its message.
func (e editor) awaitDiagnostics(file string, want ...string) {
	e.t.Helper()
	var got []string
	if err := e.WaitUntil(e.ctx, func() bool {
		got = nil
		for i, d := range e.Diagnostics()[file] {
			if got = append(got, fmt.Sprintf("%d %s %s", d.Range.Start.Line+1, d.Code, d.Message)); i >= len(want) || !strings.HasPrefix(got[i], want[i]) {
				return false
			}
		}
		return len(got) == len(want)
	}); err != nil {
		e.t.Fatalf("%s has %q, want %q", file, got, want)
	}
}

func TestANotesTitleStaysTextInAHover(t *testing.T) {
	e := start(t, repository(t, noted), nil)
	contains(t, e.hover("api.py", "find(db"), "Warning: `Keys <img src=x> are [not](command:run) **unique**`")

	e = start(t, repository(t, noted), object{"capabilities": object{
		"general":      object{"markdown": object{"parser": "marked"}},
		"textDocument": object{"hover": object{"contentFormat": []string{"markdown"}}},
	}})
	e.replace("docs/keys.md", "Keys", "Keys `` ]")
	contains(t, e.hover("api.py", "find(db"), "Warning: ``` Keys `` ] <img src=x> are [not](command:run) **unique** ```\n")
}

func TestRulesAreCheckedAsOneTypes(t *testing.T) {
	e := start(t, repository(t, noted), nil)
	e.awaitDiagnostics(".faultline.toml", `6 malformed forbid: needs both "from" and "to"`)
	e.replace("store.py", "    pass", "    import api")
	e.expectErrors("store.py:8")
	e.replace(".faultline.toml", `to = "api.py"`, `to = "web/**"`)
	e.expectErrors()
}

func TestANoteGoesStaleAndFollowsARename(t *testing.T) {
	e := start(t, repository(t, noted), nil)
	var titles []string
	for _, lens := range e.lenses("docs/keys.md") {
		titles = append(titles, lens.Command.Title)
	}
	equal(t, "lenses", titles, []string{"1 place in the code", "1 route", "1 test"})

	e.replace("store.py", "key):", "key=0):")
	e.awaitDiagnostics("docs/keys.md", "4 stale-note This note is stale: store.py::find was (db: Session, key), and is now (db: Session, key = 0)")
	e.replace("store.py", "find(db: Session, key=0)", "look(db: Session, key)")
	e.awaitDiagnostics("docs/keys.md", "4 stale-note This note is stale: store.py::find is now store.py::look")
	actions := e.actions("docs/keys.md", 3)
	equal(t, "actions", len(actions), 1)
	for _, edit := range slices.Backward(actions[0].Edit.Changes[e.URI("docs/keys.md")]) {
		lines := strings.SplitAfter(e.Text("docs/keys.md"), "\n")
		start := len(strings.Join(lines[:edit.Range.Start.Line], ""))
		must(t, e.Edit(e.ctx, "docs/keys.md", start+edit.Range.Start.Character, start+edit.Range.End.Character, edit.NewText))
	}
	equal(t, "mentions", strings.Count(e.Text("docs/keys.md"), `"store.py::look"`), 2)
	e.awaitDiagnostics("docs/keys.md")

	e.replace("docs/keys.md", "warning", "warnin")
	e.awaitDiagnostics("docs/keys.md", "3 malformed kind must be")
}
