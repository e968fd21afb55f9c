package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"faultline": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "scripts"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			for _, who := range []string{"AUTHOR", "COMMITTER"} {
				env.Setenv("GIT_"+who+"_NAME", "test")
				env.Setenv("GIT_"+who+"_EMAIL", "test@example.com")
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits runs faultline and requires a status: exits STATUS ARGUMENTS...
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := exitFine
	if err := ts.Exec("faultline", args[1:]...); err != nil {
		status, _ = strconv.Atoi(strings.TrimPrefix(err.Error(), "exit status "))
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func TestTheReadmeShowsWhatIsPrinted(t *testing.T) {
	t.Chdir(filepath.Join("..", ".."))
	t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
	readme, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	var stdout, stderr bytes.Buffer
	if status := run([]string{"impact", "Product.price_cents", "--root", "examples/shop"}, &stdout, &stderr); status != exitFine {
		t.Fatalf("exit status %d: %s", status, &stderr)
	}
	routes := strings.Split(stdout.String(), "\n\n")[1]
	if !strings.Contains(string(readme), routes) {
		t.Errorf("README.md lacks:\n%s", routes)
	}
}
