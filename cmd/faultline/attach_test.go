package main

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/lsptest"
	"github.com/faultline/faultline/lsp"
)

func TestCommandsAttachToAnEditor(t *testing.T) {
	must := mustIn(t)
	t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
	root, ctx := t.TempDir(), t.Context()
	must(os.CopyFS(filepath.Join(root, "shop"), os.DirFS(filepath.Join("..", "..", "examples", "shop", "shop"))))
	must(os.WriteFile(filepath.Join(root, "fee.py"), []byte("def fee(days): ...\nfee(1)\n"), 0o644))
	for _, args := range []string{"init -q", "add -A", "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm Start"} {
		must(exec.Command("git", append([]string{"-C", root}, strings.Fields(args)...)...).Run())
	}

	near, far := net.Pipe()
	ended := make(chan error)
	go func() { ended <- lsp.Serve(ctx, far, far, lsp.Options{Version: currentVersion()}) }()
	editor := lsptest.Connect(near, root)
	defer func() {
		editor.Close()
		<-ended
	}()
	_, err := editor.Initialize(ctx, nil)
	must(err)
	must(editor.Open(ctx, "fee.py"))
	must(editor.Replace(ctx, "fee.py", "days", "days, rate"))
	must(editor.Command(ctx, "faultline.clusters", nil, new(any)))

	command := func(args ...string) (status int, stdout, stderr string) {
		var out, log bytes.Buffer
		status = run(append(args, "--root", root), &out, &log)
		return status, out.String(), log.String()
	}
	if status, stdout, stderr := command("check"); status != exitFound || !strings.Contains(stdout, "fee.py:2") || !strings.Contains(stderr, "with fee.py unsaved") {
		t.Errorf("check exits with %d:\n%s%s", status, stdout, stderr)
	}
	for _, flag := range []string{"--staged", "--no-attach"} {
		if status, stdout, stderr := command("check", flag); status != exitFine || stderr != "" {
			t.Errorf("check %s exits with %d:\n%s%s", flag, status, stdout, stderr)
		}
	}
	for _, args := range [][]string{{"routes"}, {"route", "place_order"}, {"route", "place_order", "--json"}, {"impact", "Product.price_cents"}, {"slice", "place_order"}, {"clusters"}} {
		_, want, _ := command(append(args, "--no-attach")...)
		if _, got, stderr := command(args...); got != want || !strings.Contains(stderr, "read through") {
			t.Errorf("%v, %s%s\nand from disk:\n%s", args, stderr, got, want)
		}
	}
}

func TestAGuestThatLeavesDoesNotEndTheServer(t *testing.T) {
	must := mustIn(t)
	cache, root, ctx := t.TempDir(), t.TempDir(), t.Context()
	t.Setenv("FAULTLINE_CACHE_DIR", cache)
	editor, err := lsptest.Spawn(exec.Command("faultline", "lsp"), root)
	must(err)
	defer editor.Kill()
	_, err = editor.Initialize(ctx, nil)
	must(err)
	var notices []string
	for len(notices) == 0 {
		must(editor.Command(ctx, "faultline.routes", nil, new(any)))
		notices, _ = filepath.Glob(filepath.Join(cache, "editors", "*", "*"))
	}
	for range 50 {
		socket, err := os.ReadFile(notices[0])
		must(err)
		if guest, err := net.Dial("unix", string(socket)); err == nil {
			must(guest.Close())
		}
		must(editor.Command(ctx, "faultline.routes", nil, new(any)))
	}
	must(editor.Shutdown(ctx))
}

func mustIn(t *testing.T) func(error) {
	return func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
}
