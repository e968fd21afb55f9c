package mcp_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/mcp"
	"github.com/faultline/faultline/internal/tokens"
)

const withTenant = "def find(key, tenant):\n    return key\n"

func TestSchemasAreSmall(t *testing.T) {
	a := connect(t, mcp.Options{Root: repository(t, shop)})
	list, err := a.ListTools(t.Context(), nil)
	must(t, err)
	text, err := json.Marshal(list.Tools)
	must(t, err)
	const allTools, allTokens = 10, 2000
	if n, share := tokens.Count(string(text)+a.InitializeResult().Instructions), allTokens*len(list.Tools)/allTools; n > share {
		t.Errorf("%d tools take %d tokens, of %d", len(list.Tools), n, share)
	}
	for _, tool := range list.Tools {
		if tool.Annotations.ReadOnlyHint == (tool.Name == "remember") || !strings.Contains(tool.Description, "Use it") {
			t.Errorf("%s is wrongly marked as to writing, or does not say when to use it", tool.Name)
		}
	}
}

func TestAnAgentFindsBreaksAndMends(t *testing.T) {
	root := repository(t, shop)
	a := connect(t, mcp.Options{Root: root})
	expect(t, a.call("search", object{"target": "find"}), root+", read from disk\n", "store.py::find function, line 1")
	expect(t, a.call("impact", object{"target": "find"}), "POST /wishes via wish", "api.py::wish", "tests/test_store.py::test_find", "Not followed: 1 unresolved call")
	expect(t, a.call("route", nil), "api.py\n POST /wishes")
	expect(t, a.call("route", object{"target": "POST /wishes"}), "key: string", "curl -X POST")
	expect(t, a.call("trace", object{"target": "find"}), "Used by:\n wish calls api.py:12\n  POST /wishes handled-by")
	expect(t, a.call("trace", object{"target": "POST /wishes", "to": "find"}), "wish calls find at api.py:12")
	expect(t, a.call("search", object{"pattern": "(return_statement) @r", "target": "POST /wishes"}), "2 found", "store.py\n 2 in find (POST /wishes): return key")
	a.refused("search", object{"pattern": "(retrun_statement)"}, "return_statement")
	expect(t, a.call("overview", nil), "3 files, 1 test", "/wishes (1)")
	expect(t, a.call("overview", object{"of": "unused"}), "Unused:\n store.py::spare")
	expect(t, a.call("overview", object{"of": "cycles"}), "0 import cycles")
	expect(t, a.call("overview", object{"target": "find"}), "Members:", "api.py::")
	expect(t, a.call("check", nil), "nothing is broken")

	write(t, root, "store.py", withTenant)
	expect(t, a.call("check", nil), "2 errors", `error: call to find lacks "tenant", which is now required`+"\n api.py:12\n tests/test_store.py:4\n", "Broken routes:\n POST /wishes")
	expect(t, a.call("slice", object{"target": "api.py:12"}), "12\t    return find(body.key)", "1\tdef find(key, tenant):", "-\tdef find(key):")

	write(t, root, "store.py", "def find(key, tenant=0):\n    return key\n")
	expect(t, a.call("check", nil), "nothing is broken")
	write(t, root, "store.py", "def find(key, tenant=\n")
	expect(t, a.call("check", nil), "not clean", "store.py", "!nothing is broken")
}

func TestAProposalWritesNothing(t *testing.T) {
	root := repository(t, shop)
	write(t, root, "store.py", "def find(key):\r\n    return key\r\n")
	a := connect(t, mcp.Options{Root: root})
	signature := object{"file": "store.py", "old_text": "(key):\r\n    return", "new_text": "(key, tenant):\r\n    return"}
	call := object{"file": filepath.Join(root, "api.py"), "old_text": "find(body.key)", "new_text": "find(body.key, 1)"}
	expect(t, a.call("check", object{"edits": []object{signature}}), "Nothing was written", "2 errors", "api.py:12")
	expect(t, a.call("check", object{"edits": []object{signature, call}}), "1 error", "!api.py:12")
	expect(t, a.call("check", object{"edits": []object{signature, {"file": "new/user.py", "new_text": "import store\nstore.find(1)\n"}}}), "new/user.py:2")
	expect(t, a.call("check", nil), "nothing is broken")

	write(t, root, "store.py", withTenant)
	expect(t, a.call("check", object{"edits": []object{call}}), "nothing is broken", "has 2 findings now, and would have 1")

	a.refused("check", object{"edits": []object{{"file": "api.py", "old_text": "absent", "new_text": ""}}}, "edit 1: api.py does not have")
	a.refused("check", object{"edits": []object{{"file": "api.py", "old_text": "import", "new_text": ""}}}, "3 times")
}

func TestOutsideGitTheBaselineIsWhatWasFirstSeen(t *testing.T) {
	root := folder(t, shop)
	a := connect(t, mcp.Options{Root: root})
	expect(t, a.call("check", nil), "nothing is broken")
	write(t, root, "store.py", withTenant)
	expect(t, a.call("check", nil), "as first seen: 2 errors")
}

func TestPagesKeepToTheBudgetAndLoseNothing(t *testing.T) {
	archive := shop
	for i := range 150 {
		archive += fmt.Sprintf("-- user%d.py --\nfrom store import find\ndef use(): find(1)\n", i)
	}
	root := repository(t, archive)
	write(t, root, "store.py", withTenant)
	a := connect(t, mcp.Options{Root: root})
	for tool, arguments := range map[string]object{"check": {}, "impact": {"target": "find"}, "search": {"target": "use", "limit": 200}} {
		all, text := "", "page="
		for page := 1; strings.Contains(text, "page="); page++ {
			arguments["budget"], arguments["page"] = 300, page
			if text = a.call(tool, arguments); tokens.Count(text) > 300 || !strings.HasPrefix(text, root) {
				t.Fatalf("%s, page %d, has %d tokens:\n%s", tool, page, tokens.Count(text), text)
			}
			all += text
		}
		if n := len(regexp.MustCompile(`user\d+\.py`).FindAllString(all, -1)); n != 150 {
			t.Errorf("%s names %d users", tool, n)
		}
	}
	a.refused("check", object{"page": 99}, "there is no page 99")
	if text := a.call("slice", object{"target": "find"}); tokens.Count(text) > 2000 {
		t.Errorf("a slice has %d tokens", tokens.Count(text))
	}
}

func TestATooSmallBudgetSaysWhatWouldDo(t *testing.T) {
	a := connect(t, mcp.Options{Root: repository(t, shop)})
	for _, tool := range []string{"slice", "impact", "route"} {
		text, _ := a.try(tool, object{"target": "wish", "budget": 10})
		least, err := strconv.Atoi(regexp.MustCompile(`(\d+) tokens$`).FindStringSubmatch(text)[1])
		must(t, err)
		if text = a.call(tool, object{"target": "wish", "budget": least}); tokens.Count(text) > least {
			t.Errorf("%s has %d tokens of %d", tool, tokens.Count(text), least)
		}
	}
}

func TestBadTargets(t *testing.T) {
	root := repository(t, shop+"-- other.py --\ndef spare(): ...\n")
	write(t, root, ".git/info/exclude", "/secret.py")
	write(t, root, "secret.py", "x = 1\n")
	write(t, root, "tests/secret.py", "x = 2\n")
	outside := filepath.Dir(root)
	write(t, outside, "private.py", "def private(): ...\n")
	must(t, os.Symlink(filepath.Join(outside, "private.py"), filepath.Join(root, "link.py")))
	must(t, os.Symlink(outside, filepath.Join(root, "up")))
	a := connect(t, mcp.Options{Root: root})

	a.refused("slice", object{"target": "spare"}, "ambiguous", "other.py::spare", "store.py::spare")
	a.refused("slice", object{"target": "secret.py:1"}, "ignored")
	a.refused("route", object{"target": "POST /wish"}, "Did you mean", "POST /wishes")
	a.refused("impact", object{"target": "fnd"}, "Did you mean", "store.py::find")
	for file, reason := range map[string]string{
		"../private.py": "outside the root", filepath.Join(outside, "private.py"): "outside the root", "link.py": "outside the root",
		"up/private.py": "", "generated/secret.py": "ignored",
	} {
		a.refused("slice", object{"target": file + ":1-1", "mode": "custom"}, reason, "!def ")
		a.refused("check", object{"edits": []object{{"file": file, "new_text": "x = 1\n"}}}, reason)
	}
	expect(t, a.call("search", object{"target": "private"}), "0 results")
}

func TestAnotherWorkTree(t *testing.T) {
	root := repository(t, shop)
	a := connect(t, mcp.Options{Root: root})
	for i := range 5 {
		other := filepath.Join(filepath.Dir(root), fmt.Sprint("other", i))
		git(t, root, "worktree", "add", "-q", "--detach", other)
		write(t, other, "store.py", withTenant)
		expect(t, a.call("check", object{"root": other}), other+", read from disk", "2 errors")
	}
	expect(t, a.call("check", object{"root": "../other0"}), "2 errors")
	expect(t, a.call("check", object{"root": root}), "nothing is broken")
	a.refused("check", object{"root": repository(t, shop)}, "no work tree of this repository", "other4")
}

func TestABrokenCallIsNotAlsoUnresolved(t *testing.T) {
	root := repository(t, "-- a.py --\nclass Cart:\n    def total(self): return 1\n-- b.py --\nfrom a import Cart\nCart().total()\n")
	write(t, root, "a.py", "class Cart:\n    def sum(self): return 1\n")
	expect(t, connect(t, mcp.Options{Root: root}).call("check", nil), "1 error", "!unresolved")
}
