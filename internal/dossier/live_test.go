package dossier_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/live"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/testenv"
)

func TestShopAnswersEveryDossier(t *testing.T) {
	root := example("shop")
	callEveryRoute(t, root, 13, live.Shop(root, testenv.Tool(t, "python", "python")))
}

func TestBlogAnswersEveryDossier(t *testing.T) {
	root := example("blog")
	if _, err := os.Stat(filepath.Join(root, "src", "generated")); err != nil {
		cannotRun(t, "the dependencies of examples/blog are missing: run npm run setup there")
	}
	start, err := live.Blog(t.Context(), root, t.TempDir())
	must(t, err)
	callEveryRoute(t, root, 9, start)
}

func TestLibraryAnswersEveryDossier(t *testing.T) {
	root := example("library")
	if output, err := exec.CommandContext(t.Context(), "go", "-C", root, "mod", "download").CombinedOutput(); err != nil {
		cannotRun(t, "the example's modules cannot be had: "+string(output))
	}
	start, err := live.Library(t.Context(), root, t.TempDir())
	must(t, err)
	callEveryRoute(t, root, 10, start)
}

func example(name string) string { return filepath.Join(testenv.Root(), "examples", name) }

func cannotRun(t *testing.T, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// callEveryRoute sends each route's prerequisites and example, to a server of its own, and wants a 2xx for all.
func callEveryRoute(t *testing.T, root string, routes int, start live.Starter) {
	t.Helper()
	t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
	workspace, err := index.Open(root, index.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, workspace.Close()) })
	snapshot, err := workspace.Snapshot(t.Context())
	must(t, err)
	if found := snapshot.Graph().Routes(); len(found) != routes {
		t.Fatalf("found the routes %v, want %d", found, routes)
	}
	compiler := (&ops.Service{Workspace: workspace}).Dossiers(snapshot)
	for _, route := range snapshot.Graph().Routes() {
		t.Run(route.String(), func(t *testing.T) {
			t.Parallel()
			d, err := live.ThroughJSON(compiler.Of(route))
			must(t, err)
			server, err := live.Serve(t.Context(), start, t.TempDir())
			must(t, err)
			t.Cleanup(func() {
				if output := server.Stop(); t.Failed() {
					t.Log(output)
				}
			})
			client := server.Client()
			must(t, client.Prepare(t.Context(), d))
			must(t, client.Call(t.Context(), d.Method, d.Path, d.Example))
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
