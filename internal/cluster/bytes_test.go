package cluster

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/graph"
)

func TestClustersAreKeptUntilTheCodeChanges(t *testing.T) {
	t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
	root := t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.CopyFS(root, os.DirFS("../../examples/shop")))
	visit := func(use func(*index.Workspace, *graph.Graph, *Map)) {
		w, err := index.Open(root, index.Options{})
		check(err)
		defer w.Close()
		snapshot, err := w.Snapshot(context.Background())
		check(err)
		found, err := Find(context.Background(), snapshot.Graph())
		check(err)
		use(w, snapshot.Graph(), found)
	}
	visit(func(w *index.Workspace, g *graph.Graph, found *Map) { w.Keep("clusters", g, found.Bytes()) })
	visit(func(w *index.Workspace, g *graph.Graph, found *Map) {
		if len(found.Clusters) == 0 || !reflect.DeepEqual(Restore(w.Kept("clusters", g), g), found) {
			t.Error("what was kept is not what is found")
		}
	})
	check(os.WriteFile(filepath.Join(root, "shop", "errors.py"), []byte("class Other: pass\n"), 0o644))
	visit(func(w *index.Workspace, g *graph.Graph, _ *Map) {
		if Restore(w.Kept("clusters", g), g) != nil {
			t.Error("the clusters of other code were kept")
		}
	})
}
