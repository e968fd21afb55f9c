package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEveryCorpusTypesNewTextEachRound(t *testing.T) {
	corpora, err := loadCorpora(corporaTOML)
	if err != nil || len(corpora) == 0 {
		t.Fatalf("got %d corpora and %v", len(corpora), err)
	}
	for _, c := range corpora {
		if c.Edit.typed(1) == c.Edit.typed(2) {
			t.Errorf("%s types %q every round", c.Name, c.Edit.Text)
		}
	}
}

func TestTargets(t *testing.T) {
	f := figures{}
	for ms := 20.0; ms > 0; ms-- {
		f.add(faultline, keystrokeP95, ms)
	}
	for _, s := range []float64{9, 1, 3} {
		f.add(faultline, coldCPU, s)
	}
	f.add(bareParse, coldCPU, 1)
	f.add(faultline, coldCores, 1.5)
	f.add(faultline, unmarked, 0)

	var table strings.Builder
	writeTargets(&table, f, []target{
		{keystrokeP95, 19, 0, ""}, {coldCPU, 2.5, 0, bareParse}, {coldCPU, 0.25, 0, codegraph}, {hoverP95, 10, 0, ""},
		{coldCores, 0, 1.8, ""}, {unmarked, 0, 0, ""},
	})
	want := `| Target | Bound | Measured | Holds |
|---|--:|--:|--:|
| keystroke, p95 | 19 ms | 19 ms | yes |
| cold index, CPU, against bare parse | 2.5× | 3× | **no** |
| cold index, CPU, against codegraph | 0.25× | – | not measured |
| hover, p95 | 10 ms | – | not measured |
| cold index, cores busy | at least 1.8 | 1.5 | **no** |
| first lenses not marked as partial | 0 | 0 | yes |
`
	if table.String() != want {
		t.Errorf("got\n%swant\n%s", &table, want)
	}
}

func TestWorkspaceHoldsOnlyThePinnedSources(t *testing.T) {
	corpora := t.TempDir()
	checkout := &workspace{root: filepath.Join(corpora, "owner+name")}
	write := func(file, text string) {
		if err := writeAged(checkout.path(file), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	for _, file := range []string{"app/a.py", "app/a.js", "pyproject.toml"} {
		write(file, "1\n")
	}
	if err := checkout.commit(t.Context(), "Baseline"); err != nil {
		t.Fatal(err)
	}
	c := corpus{Name: "name", repository: repository{Repo: "owner/name"}, languages: []language{{Sources: []string{"*.py"}, Project: []string{"*.toml"}}}}
	if _, err := newWorkspace(t.Context(), c, corpora, t.TempDir()); err == nil {
		t.Error("another commit was accepted")
	}

	c.Commit, _ = git(t.Context(), checkout.root, "rev-parse", "HEAD")
	w, err := newWorkspace(t.Context(), c, corpora, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if files, _ := git(t.Context(), w.root, "ls-files"); files != "app/a.py\npyproject.toml" || !slices.Equal(w.sources, []string{"app/a.py"}) {
		t.Errorf("got the files %q and the sources %q", files, w.sources)
	}

	write("app/a.py", "edited\n")
	if _, err := newWorkspace(t.Context(), c, corpora, t.TempDir()); err == nil {
		t.Error("an edited corpus was accepted")
	}
}
