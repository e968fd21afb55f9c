package mcp_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/mcp"
)

const warned = shop + `-- docs/keys.md --
---
faultline:
  kind: warning
  covers: ["store.py::find"]
---
# Keys are not unique

Two tenants may share one.
`

func TestAnAgentIsFailedMendsFromTheSliceAndPasses(t *testing.T) {
	root := repository(t, warned)
	a := connect(t, mcp.Options{Root: root})
	write(t, root, "store.py", withTenant)
	verdict := a.call("judge", nil)
	expect(t, verdict, "Verdict: fail", "def find(key, tenant):", "Keys are not unique", "Tests to run:\n tests/test_store.py::test_find")

	// The agent reads no file: the verdict gives each place, and its slice the line to replace.
	places := regexp.MustCompile(`(\S+):(\d+) finding`).FindAllStringSubmatch(verdict, -1)
	if len(places) != 2 {
		t.Fatalf("want two places in:\n%s", verdict)
	}
	for _, place := range places {
		_, section, _ := strings.Cut(verdict[strings.Index(verdict, "```")-len(place[1])-8:], place[1])
		line := regexp.MustCompile(`(?m)^` + place[2] + `\t(.*)$`).FindStringSubmatch(section)
		if line == nil {
			t.Fatalf("the slice lacks %s:%s:\n%s", place[1], place[2], verdict)
		}
		saved, err := os.ReadFile(filepath.Join(root, place[1]))
		must(t, err)
		write(t, root, place[1], strings.Replace(string(saved), line[1], strings.Replace(line[1], ")", ", 0)", 1), 1))
	}
	expect(t, a.call("judge", nil), "Verdict: pass", "!Proven:")
	expect(t, a.call("judge", object{"scope": []string{"store.py", "tests/**"}}), "Verdict: fail", "api.py:11 scope")
}

func TestAnAgentWritesOnlyIfAllowedAndOnlyProposes(t *testing.T) {
	root := repository(t, warned)
	note := object{"title": "Keys are unique", "kind": "warning", "target": "find", "supersedes": "docs/keys.md"}
	connect(t, mcp.Options{Root: root}).refused("remember", note, "--allow-writes")
	if _, err := os.Stat(filepath.Join(root, "docs", "notes")); err == nil {
		t.Error("a refused note left a folder")
	}

	a := connect(t, mcp.Options{Root: root, MayWrite: true})
	expect(t, a.call("remember", note), "Wrote docs/notes/", "proposed")
	expect(t, a.call("recall", object{"target": "find"}), "(warning, proposed): Keys are unique", "(warning): Keys are not unique", "!superseded")
	expect(t, a.call("recall", object{"query": "tenant"}), "Keys are not unique", "!Keys are unique")
}

func TestMarkdownThatCannotBeReadCastsNoDoubtOnCode(t *testing.T) {
	root := repository(t, warned)
	write(t, root, "CHANGES.md", "\x00")
	expect(t, connect(t, mcp.Options{Root: root}).call("check", nil), "nothing is broken", "!CHANGES.md")
}
