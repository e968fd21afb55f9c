package dossier_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/faultline/faultline/internal/testenv"
)

func TestBlogAnswersEveryDossier(t *testing.T) {
	root := filepath.Join(testenv.Root(), "examples", "blog")
	if _, err := os.Stat(filepath.Join(root, "src", "generated")); err != nil {
		stop := t.Skipf
		if os.Getenv("CI") == "true" {
			stop = t.Fatalf
		}
		stop("the dependencies of examples/blog are missing: run npm run setup there")
	}
	node := func(t *testing.T, database string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "node", args...)
		cmd.Dir = root
		cmd.Env = append(cmd.Environ(), "BLOG_DATABASE_URL=file:"+database, "CHECKPOINT_DISABLE=1")
		return cmd
	}
	empty := filepath.Join(t.TempDir(), "blog.db")
	if output, err := node(t, empty, "node_modules/prisma/build/index.js", "db", "push", "--skip-generate").CombinedOutput(); err != nil {
		t.Fatalf("making the tables: %v\n%s", err, output)
	}
	tables, err := os.ReadFile(empty)
	must(t, err)

	callEveryRoute(t, root, 9, func(t *testing.T, port int, data string) *exec.Cmd {
		database := filepath.Join(data, "blog.db")
		must(t, os.WriteFile(database, tables, 0o600))
		cmd := node(t, database, "--import", "tsx", "src/main.ts")
		cmd.Env = append(cmd.Env, "BLOG_PORT="+strconv.Itoa(port))
		return cmd
	})
}
