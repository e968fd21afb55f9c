package main

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// shop returns a workspace of the large corpus's languages.
func shop(t *testing.T, scratch string, files map[string]string) *workspace {
	t.Helper()
	corpora, err := loadCorpora(corporaTOML)
	if err != nil {
		t.Fatal(err)
	}
	c := corpora[slices.IndexFunc(corpora, corpus.isLarge)]
	c.Parts, c.Subject, c.Switched = []repository{{Repo: "owner/shop"}}, "shop/a.py::total", 2
	checkout, origins := t.TempDir(), map[string]string{}
	for file, text := range files {
		origins[file] = filepath.Join(checkout, file)
		if err := writeAged(origins[file], []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	w, err := assemble(t.Context(), c, scratch, origins, verbatim)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func expectText(t *testing.T, w *workspace, file, want string) {
	t.Helper()
	if got, err := os.ReadFile(w.path(file)); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", file, got, err, want)
	}
}

func TestCopiesDifferAndImportThemselves(t *testing.T) {
	w := shop(t, t.TempDir(), map[string]string{"shop/a.py": "import shop.b\n", "shop/b.ts": "1\n", "shop/package.json": `{"name": "shop"}`})
	copied, err := w.copied(t.Context(), t.TempDir(), 3)
	if err != nil || len(copied.sources) != 6 {
		t.Fatal(copied, err)
	}
	expectText(t, copied, "shop/a.py", "import shop.b\n")
	expectText(t, copied, "shop3/a.py", "import shop3.b\n# copy 3\n")
	expectText(t, copied, "shop2/b.ts", "1\n// copy 2\n")
	expectText(t, copied, "shop2/package.json", `{"name": "shop2"}`)
}

func TestSamplesTakeWholeFolders(t *testing.T) {
	got := pieces([]string{"r/a/1", "r/a/deep/2", "r/b/1", "r/b/x/2", "r/b/y/3", "r/top"}, 2)
	want := [][]string{{"r/top"}, {"r/a/1", "r/a/deep/2"}, {"r/b/1"}, {"r/b/x/2"}, {"r/b/y/3"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestBranchChangesFilesAndAKeptWorkspaceLeavesIt(t *testing.T) {
	const source = "def total(a: int):\n    return a\n"
	scratch, files := t.TempDir(), map[string]string{"shop/a.py": source, "shop/b.py": source, "shop/c.py": "C = 1\n"}
	w := shop(t, scratch, files)
	added, err := w.makeBranch(t.Context(), 7)
	if err != nil || !slices.Equal(added, []string{"shop/a.py::switched7", "shop/b.py::switched7"}) {
		t.Fatal(added, err)
	}
	if _, err := git(t.Context(), w.root, "switch", otherBranch); err != nil {
		t.Fatal(err)
	}
	diff, _ := git(t.Context(), w.root, "diff", mainBranch)
	for _, want := range []string{"+def total(a: int, _switched7 = 1):", "+    _switched7 = 1; return a", "+def switched7(): pass"} {
		if !strings.Contains(diff, want) {
			t.Errorf("no %q in\n%s", want, diff)
		}
	}

	kept := shop(t, scratch, files)
	expectText(t, kept, "shop/a.py", source)
	if _, err := git(t.Context(), kept.root, "rev-parse", "--verify", otherBranch); err != nil {
		t.Errorf("the workspace was made anew: %v", err)
	}
}

func TestParseStat(t *testing.T) {
	cpu, resident := parseStat("42 (odd) name) S 1 42 42 0 -1 4194304 500 0 0 0 120 30 4 1 20 0 9 0 777 123456 250 1000")
	if cpu != 1550*time.Millisecond || resident != 250*os.Getpagesize() {
		t.Errorf("got %v and %d bytes", cpu, resident)
	}
}

func TestChartShowsWhatWasMeasured(t *testing.T) {
	w := &workspace{figures: figures{}}
	w.figures.add(faultline, coldCPU, 20)
	w.figures.add(codegraph, coldCPU, 150)
	for _, files := range []int{2000, 20000} {
		sized := &workspace{sources: make([]string, files), figures: figures{}}
		sized.figures.add(faultline, coldWall, float64(files)/1000)
		w.grown = append(w.grown, sized)
	}
	var svg struct {
		Text     []string `xml:"text"`
		Polyline []struct {
			Points string `xml:"points,attr"`
		} `xml:"polyline"`
	}
	if err := xml.Unmarshal([]byte(drawChart(w)), &svg); err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(svg.Text, "150 s") || !slices.Contains(svg.Text, "2 s") || slices.Contains(svg.Text, string(ty)) || len(svg.Polyline) != 1 {
		t.Fatalf("got %+v", svg)
	}
	var x1, y1, x2, y2 float64
	if _, err := fmt.Sscanf(svg.Polyline[0].Points, "%f,%f %f,%f", &x1, &y1, &x2, &y2); err != nil || x2 <= x1 || y1-y2 != panelHeight {
		t.Errorf("growth in proportion must span the panel: %v, %v", svg.Polyline, err)
	}
}
