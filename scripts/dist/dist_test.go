package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/testenv"
)

func TestTheArchiveWorksAwayFromTheCheckout(t *testing.T) {
	host, err := platformsNamed(runtime.GOOS + "/" + runtime.GOARCH)
	if err != nil {
		t.Skip(err)
	}
	t.Chdir(testenv.Root())
	out, home := t.TempDir(), t.TempDir()
	if err := (release{version: "v1.2.3", out: out}).build(host); err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(filepath.Join(home, "project", "shop"), os.DirFS(filepath.Join("examples", "shop", "shop"))); err != nil {
		t.Fatal(err)
	}
	t.Chdir(home)
	t.Setenv("FAULTLINE_CACHE_DIR", filepath.Join(home, "cache"))
	output := func(program string, args ...string) string {
		t.Helper()
		text, err := exec.Command(program, args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", program, err, text)
		}
		return string(text)
	}

	sums, _ := os.ReadFile(filepath.Join(out, "SHA256SUMS"))
	sum, name, _ := strings.Cut(strings.TrimSpace(string(sums)), "  ")
	if data, _ := os.ReadFile(filepath.Join(out, name)); fmt.Sprintf("%x", sha256.Sum256(data)) != sum {
		t.Errorf("%s does not have the checksum %s", name, sum)
	}
	output("tar", "-xf", filepath.Join(out, name))
	installed := filepath.Join(home, "faultline-v1.2.3-"+runtime.GOOS+"-"+runtime.GOARCH)
	if _, err := os.Stat(filepath.Join(installed, "editors", "nvim", "lsp", "faultline.lua")); err != nil {
		t.Error(err)
	}
	server := filepath.Join(installed, "faultline")
	if got := output(server, "version"); got != "faultline v1.2.3\n" {
		t.Errorf("the version is %q", got)
	}
	if got := output(server, "impact", "Product.price_cents", "--root", "project"); !strings.Contains(got, "5 routes") {
		t.Errorf("the main job printed:\n%s", got)
	}
}
