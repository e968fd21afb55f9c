package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestEachVerdictIsCounted(t *testing.T) {
	t.Setenv("FAULTLINE_CACHE_DIR", "") // so that it is put back
	const dir = "micro-benchmark/snippets/shapes/square/"
	checkout := t.TempDir()
	err := os.CopyFS(checkout, fstest.MapFS{
		dir + "geo/__init__.py": {Data: []byte("class Square:\n    def __init__(self): ...\n\ndef draw(): ...\ndef erase(): ...\n")},
		dir + "main.py":         {Data: []byte("import geo\n\nunit = geo.Square()\nprint(geo.draw())\n")},
		dir + "callgraph.json":  {Data: []byte(`{"main": ["geo.Square.__init__", "geo.erase", "<builtin>.print", "other.f"]}`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := run(t.Context(), &out, checkout, true); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"| shapes | 1 | 1 | 1 | 2 | 0.500 | 0.250 | 0.500 |",
		"shapes/square, false: `main` calls `geo.draw`",
		"shapes/square, missed: `main` calls `geo.erase`",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is not in\n%s", want, &out)
		}
	}
}

func TestAFolderWithoutSnippetsIsRefused(t *testing.T) {
	if _, err := readSnippets(t.Context(), t.TempDir()); err == nil {
		t.Error("no error")
	}
}
