package nvim_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/faultline/faultline/internal/testenv"
)

func TestSession(t *testing.T) {
	plugin := filepath.Join(testenv.Root(), "editors", "nvim")
	for _, version := range []string{"nvim-0.11", "nvim-0.12"} {
		t.Run(version, func(t *testing.T) {
			nvim, server := testenv.Tool(t, version, "nvim"), testenv.Binary(t)
			// The space and the accent must survive the trip through URIs.
			shop, home := filepath.Join(t.TempDir(), "café shop"), t.TempDir()
			if err := os.CopyFS(shop, os.DirFS(filepath.Join(testenv.Root(), "examples", "shop"))); err != nil {
				t.Fatal(err)
			}

			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
			defer cancel()
			cmd := exec.CommandContext(ctx, nvim, "--headless", "--clean", "-n",
				"--cmd", "lua vim.opt.runtimepath:prepend(vim.env.PLUGIN)",
				"-c", "lua dofile(vim.env.PLUGIN .. '/testdata/session.lua')")
			cmd.Dir = shop
			cmd.Env = append(os.Environ(),
				"PLUGIN="+plugin,
				"PATH="+filepath.Dir(server)+string(filepath.ListSeparator)+os.Getenv("PATH"),
				"FAULTLINE_CACHE_DIR="+home, "XDG_STATE_HOME="+home, "XDG_CACHE_HOME="+home)
			if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), "passed\n") {
				t.Fatalf("%v\n%s", err, output)
			}
		})
	}
}
