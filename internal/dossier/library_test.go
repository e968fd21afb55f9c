package dossier_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/faultline/faultline/internal/testenv"
)

func TestLibraryAnswersEveryDossier(t *testing.T) {
	root, program := filepath.Join(testenv.Root(), "examples", "library"), filepath.Join(t.TempDir(), "library.exe")
	if output, err := exec.CommandContext(t.Context(), "go", "-C", root, "mod", "download").CombinedOutput(); err != nil {
		stop := t.Skipf
		if os.Getenv("CI") == "true" {
			stop = t.Fatalf
		}
		stop("the example's modules cannot be had: %s", output)
	}
	build := exec.CommandContext(t.Context(), "go", "-C", root, "build", "-buildvcs=false", "-o", program)
	build.Env = append(build.Environ(), "CGO_CFLAGS=-O0") // SQLite is slow to optimise
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	callEveryRoute(t, root, 10, func(t *testing.T, port int, data string) *exec.Cmd {
		return exec.CommandContext(t.Context(), program, "-address", "127.0.0.1:"+strconv.Itoa(port), "-database", filepath.Join(data, "library.db"))
	})
}
