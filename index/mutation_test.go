package index

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/faultline/faultline/internal/graph"
)

var (
	mutations = flag.Int("mutations", 6, "the edits to make to each case of a framework")
	caseWord  = regexp.MustCompile(`[A-Za-z_]\w*`)
)

// The cases of the frameworks hold more of their forms than a vocabulary could.
// Each word that is changed, and each file that goes, is then put back.
func TestMutatedCasesUpdateAsTheyRebuild(t *testing.T) {
	t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
	for _, path := range must(filepath.Glob("../internal/ops/testdata/cases/*/*.txtar")) {
		theme := filepath.Base(filepath.Dir(path))
		if slices.Contains([]string{"edits", "go", "python", "slices", "typescript"}, theme) {
			continue
		}
		t.Run(theme+"/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			files := slices.DeleteFunc(must(txtar.ParseFile(path)).Files, func(f txtar.File) bool { return strings.HasPrefix(f.Name, "after/") })
			mutate(t, files)
		})
	}
}

func mutate(t *testing.T, files []txtar.File) {
	root, random := t.TempDir(), rand.New(rand.NewPCG(1, uint64(len(files[0].Data))))
	for _, file := range files {
		write(t, root, file.Name, string(file.Data))
	}
	w := must(Open(root, Options{}))
	defer func() { _ = w.Close() }()
	original := dump(must(w.Snapshot(t.Context())).Graph())
	for range *mutations {
		file, what := files[random.IntN(len(files))], "removed"
		if words := caseWord.FindAllIndex(file.Data, -1); len(words) > 0 && random.IntN(8) > 0 {
			at := words[random.IntN(len(words))]
			what = string(file.Data[:at[1]]) + "X" + string(file.Data[at[1]:])
			write(t, root, file.Name, what)
		} else if err := os.Remove(filepath.Join(root, file.Name)); err != nil {
			t.Fatal(err)
		}
		w.Touch(file.Name)
		updated := must(w.Snapshot(t.Context())).Graph()
		if !slices.ContainsFunc(updated.Files(), func(f *graph.File) bool { return f.Unparsed }) {
			if diff := cmp.Diff(dump(rebuilt(root).Graph()), dump(updated)); diff != "" {
				t.Fatalf("%s is now:\n%s\n(-rebuilt +updated):\n%s", file.Name, what, diff)
			}
		}
		for _, f := range updated.Files() {
			if f.Skipped != "" {
				t.Fatalf("%s was skipped: %s", f.Path, f.Skipped)
			}
		}
		write(t, root, file.Name, string(file.Data))
		w.Touch(file.Name)
		if diff := cmp.Diff(original, dump(must(w.Snapshot(t.Context())).Graph())); diff != "" {
			t.Fatalf("%s was put back from:\n%s\n(-original +updated):\n%s", file.Name, what, diff)
		}
	}
}
