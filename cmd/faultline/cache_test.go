package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/lsptest"
)

// command runs faultline in this process.
func command(args ...string) (status int, stdout, stderr string) {
	var out, log bytes.Buffer
	status = run(args, &out, &log)
	return status, out.String(), log.String()
}

// openEditor returns once the server of a new root can be attached to.
func openEditor(t *testing.T) (editor *lsptest.Process, root string) {
	must, root := mustIn(t), t.TempDir()
	must(os.WriteFile(filepath.Join(root, "fee.py"), []byte("def fee(days): ...\n"), 0o644))
	editor, err := lsptest.Spawn(exec.Command("faultline", "lsp"), root)
	must(err)
	t.Cleanup(editor.Kill)
	_, err = editor.Initialize(t.Context(), nil)
	must(err)
	for stderr := ""; !strings.Contains(stderr, "read through"); {
		must(editor.Command(t.Context(), "faultline.routes", nil, new(any)))
		_, _, stderr = command("routes", "--root", root)
	}
	return editor, root
}

func TestOnlyTheNoticesOfDeadServersAreRemoved(t *testing.T) {
	must, cache := mustIn(t), t.TempDir()
	t.Setenv("FAULTLINE_CACHE_DIR", cache)
	living, root := openEditor(t)
	dead, _ := openEditor(t)
	dead.Kill()

	command("index", "--root", t.TempDir())
	if boards, _ := filepath.Glob(filepath.Join(cache, "editors", "*")); len(boards) != 1 {
		t.Errorf("the boards are %v", boards)
	}
	if status, _, stderr := command("cache", "clear"); status != exitFine {
		t.Fatal(stderr)
	}
	if _, stdout, stderr := command("impact", "fee", "--root", root); !strings.Contains(stderr, "read through") {
		t.Errorf("after the cache was cleared:\n%s%s", stdout, stderr)
	}

	must(living.Shutdown(t.Context()))
	_, err := living.Wait(t.Context())
	must(err)
	command("cache", "clear")
	if left, _ := os.ReadDir(cache); len(left) > 0 {
		t.Errorf("the cache still has %v", left)
	}
}

func TestDoctorShowsTheWatcherOfAnEditor(t *testing.T) {
	t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
	_, root := openEditor(t)
	if _, stdout, stderr := command("doctor", "--root", root); !regexp.MustCompile(`Watcher +the server of .+ watches [1-9]`).MatchString(stdout) {
		t.Errorf("doctor prints:\n%s%s", stdout, stderr)
	}
}
