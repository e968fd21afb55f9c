package mcp_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/faultline/faultline/internal/mcp"
)

func TestAnUnsavedEditShows(t *testing.T) {
	root := repository(t, shop)
	a, e := connect(t, mcp.Options{Root: root}), edit(t, root, "Ed", "")
	expect(t, a.call("check", nil), "read through Ed, with nothing unsaved", "nothing is broken")

	e.replace("find(key)", "find(key, tenant)")
	expect(t, a.call("check", nil), "read through Ed, with store.py unsaved", "2 errors")
	expect(t, a.call("slice", object{"target": "api.py:12"}), "def find(key, tenant):")
	expect(t, a.call("check", object{"edits": []object{{"file": "store.py", "old_text": "tenant", "new_text": "tenant=0"}}}), "has 2 findings now, and would have 0")
	a.refused("impact", object{"target": "fnd"}, "Did you mean")
	expect(t, connect(t, mcp.Options{Root: root, Detached: true}).call("check", nil), "read from disk", "nothing is broken")

	must(t, e.Shutdown(t.Context()))
	expect(t, a.call("check", nil), "read from disk", "nothing is broken")
	if left := notices(t); len(left) > 0 {
		t.Errorf("the server has left %v", left)
	}
}

func TestAnswersAreTheSameThroughAnEditor(t *testing.T) {
	root := repository(t, shop)
	write(t, root, "store.py", withTenant)
	edit(t, root, "Ed", "")
	attached, alone := connect(t, mcp.Options{Root: root}), connect(t, mcp.Options{Root: root, Detached: true})
	for tool, arguments := range map[string]object{"check": nil, "slice": nil, "impact": {"target": "find"}, "route": {"target": "wish"}, "search": {"target": "wish"}} {
		head, got, _ := strings.Cut(attached.call(tool, arguments), "\n")
		if _, want, _ := strings.Cut(alone.call(tool, arguments), "\n"); got != want || !strings.Contains(head, "through Ed") {
			t.Errorf("%s, %s:\n%s\nand from disk:\n%s", tool, head, got, want)
		}
	}
}

func TestAWriteOvertakesAnOpenBuffer(t *testing.T) {
	root := repository(t, shop)
	a, e := connect(t, mcp.Options{Root: root}), edit(t, root, "Ed", "")
	time.Sleep(20 * time.Millisecond) // a tick of the file system's clock
	write(t, root, "store.py", withTenant)
	expect(t, a.call("check", nil), "with nothing unsaved, and store.py newer on disk", "2 errors")
	expect(t, a.call("check", nil), "store.py newer on disk", "2 errors")
	git(t, root, "commit", "-qam", "Take a tenant")
	expect(t, a.call("check", nil), "store.py newer on disk", "nothing is broken")
	git(t, root, "reset", "-q", "HEAD~")

	must(t, os.Remove(filepath.Join(root, "store.py")))
	expect(t, a.call("check", nil), "store.py was removed")

	e.replace("find(key)", "find(key, region)")
	expect(t, a.call("check", nil), "store.py unsaved", `"region"`)
}

func TestAStaleBufferHidesNothingAfterARestart(t *testing.T) {
	root := repository(t, shop)
	a, e := connect(t, mcp.Options{Root: root}), edit(t, root, "Ed", "")
	stale := e.Text("store.py")
	must(t, e.CloseFile(t.Context(), "store.py"))
	write(t, root, "store.py", withTenant)
	e.settle()
	must(t, e.OpenText(t.Context(), "store.py", stale))
	e.settle()
	expect(t, a.call("check", nil), "with nothing unsaved", "2 errors")
}

func TestTheEditorLastTypedInAnswers(t *testing.T) {
	root := repository(t, shop)
	a := connect(t, mcp.Options{Root: root})
	for i, e := range []editor{edit(t, root, "Ed 0", ""), edit(t, root, "Ed 1", "")} {
		e.replace("spare", "unused")
		expect(t, a.call("check", nil), fmt.Sprint("through Ed ", i))
	}
}

func notices(t *testing.T) []string {
	all, err := filepath.Glob(filepath.Join(os.Getenv("FAULTLINE_CACHE_DIR"), "editors", "*", "*"))
	must(t, err)
	return all
}

func TestUnfitServersArePassedOver(t *testing.T) {
	root := repository(t, shop)
	edit(t, root, "Ed", "v0.0.1").replace("find(key)", "find(key, tenant)")
	notice := notices(t)[0]
	socket, err := os.ReadFile(notice)
	must(t, err)
	for _, path := range []string{notice, string(socket), filepath.Dir(string(socket))} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("others may open %s: %v", path, err)
		}
	}

	// One has died, and one never greets.
	dir, err := os.MkdirTemp("", "faultline") // the test's own folder has too long a path
	must(t, err)
	defer os.RemoveAll(dir)
	silent, err := net.Listen("unix", filepath.Join(dir, "faultline.sock"))
	must(t, err)
	defer silent.Close()
	write(t, filepath.Dir(notice), "dead", filepath.Join(dir, "gone", "faultline.sock"))
	write(t, filepath.Dir(notice), "silent", silent.Addr().String())

	expect(t, connect(t, mcp.Options{Root: root, Version: "v0.0.2"}).call("check", nil), "read from disk", "nothing is broken")
	if left := notices(t); len(left) != 2 {
		t.Errorf("want the dead one's notice taken down, and have %v", left)
	}
}
