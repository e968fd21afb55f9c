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

// TestSessions runs each script of testdata/sessions in each Neovim.
func TestSessions(t *testing.T) {
	sessions, err := filepath.Glob(filepath.Join("testdata", "sessions", "*.lua"))
	if err != nil || len(sessions) == 0 {
		t.Fatalf("no sessions: %v", err)
	}
	for _, version := range []string{"nvim-0.11", "nvim-0.12"} {
		for _, session := range sessions {
			name := strings.TrimSuffix(filepath.Base(session), ".lua")
			t.Run(version+"/"+name, func(t *testing.T) {
				t.Parallel()
				play(t, testenv.Tool(t, version, "nvim"), name)
			})
		}
	}
}

func play(t *testing.T, nvim, session string) {
	home := t.TempDir()
	// Where the manual has users clone the repository.
	plugin := filepath.Join(home, "nvim", "site", "pack", "plugins", "opt", "faultline", "editors", "nvim")
	copyFolder(t, plugin, ".")

	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, nvim, "--clean", "-l", filepath.Join(plugin, "testdata", "play.lua"), session)
	cmd.Dir = newShop(t)
	cmd.Env = append(os.Environ(),
		"PATH="+filepath.Dir(testenv.Binary(t))+string(filepath.ListSeparator)+os.Getenv("PATH"),
		"LC_ALL=C.UTF-8", "SCRATCH="+home, "FAULTLINE_CACHE_DIR="+home)
	for _, kind := range []string{"CONFIG", "DATA", "STATE", "CACHE"} {
		cmd.Env = append(cmd.Env, "XDG_"+kind+"_HOME="+home)
	}
	if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), "passed\n") {
		t.Fatalf("%v\n%s", err, output)
	}
}

// newShop returns a git repository of the example.
func newShop(t *testing.T) string {
	// The space and the accent must survive the trip through URIs.
	shop := filepath.Join(t.TempDir(), "café shop")
	copyFolder(t, shop, filepath.Join(testenv.Root(), "examples", "shop"))
	for _, command := range []string{"init", "add .", "-c user.name=Test -c user.email=test@example.com commit -m Start"} {
		git := exec.CommandContext(t.Context(), "git", strings.Fields(command)...)
		git.Dir, git.Env = shop, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		if output, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", command, err, output)
		}
	}
	return shop
}

func copyFolder(t *testing.T, to, from string) {
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
}
