// Package testenv finds the programs that tests run: Faultline itself, and
// the pinned editors and runtimes that "make test" installs.
package testenv

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Found before any test can change the working directory.
var root = findRoot()

// Root returns the absolute path of the repository.
func Root() string { return root }

func findRoot() string {
	dir, err := os.Getwd()
	if err != nil {
		panic(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		if filepath.Dir(dir) == dir {
			// A test binary that was started again as a command runs anywhere, and needs no root.
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

// Tool returns the path of a program in one of the environments of
// scripts/tools.txt, such as "nvim-0.11" or "python". If it is not
// installed the test is skipped, or with CI=true fails.
func Tool(t testing.TB, env, program string) string {
	t.Helper()
	path, err := exec.LookPath(filepath.Join(root, ".tools", env, "bin", program))
	if err != nil {
		stop := t.Skipf
		if os.Getenv("CI") == "true" {
			stop = t.Fatalf
		}
		stop("%s is missing: run scripts/install-tools %s", program, env)
	}
	return path
}

// Binary returns the path of the faultline command, built once for each test process.
func Binary(t testing.TB) string {
	t.Helper()
	return built(t, plain)
}

// InstrumentedBinary is like Binary, but has the race detector if the test has.
func InstrumentedBinary(t testing.TB) string {
	t.Helper()
	if Racing() {
		return built(t, racing)
	}
	return built(t, plain)
}

// Racing reports whether the test was built with the race detector.
func Racing() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

var (
	plain  = sync.OnceValues(func() (string, error) { return build("faultline") })
	racing = sync.OnceValues(func() (string, error) { return build("faultline-race", "-race") })
)

func built(t testing.TB, once func() (string, error)) string {
	t.Helper()
	path, err := once()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func build(name string, flags ...string) (string, error) {
	if err := dependOnSources(); err != nil {
		return "", err
	}
	// Nothing could remove a temporary folder after the last test, so each
	// test binary has a fixed one. An unchanged command is not linked again.
	path := filepath.Join(root, ".tools", "built", filepath.Base(os.Args[0]), name)
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	cmd := exec.Command("go", slices.Concat([]string{"build", "-buildvcs=false", "-o", path}, flags, []string{"./cmd/faultline"})...)
	cmd.Dir = root
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building faultline: %w\n%s", err, output)
	}
	return path, nil
}

// dependOnSources lists every source folder. "go test" sees what a test
// reads but not what its children do, and would otherwise report a cached
// pass after the command had changed.
func dependOnSources() error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root || !entry.IsDir() {
			return err
		}
		if strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" {
			return filepath.SkipDir
		}
		return nil
	})
}
