package query

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/faultline/faultline/internal/syntax"
)

func TestNamedQueriesFindTheMarkedLinesAndNoOthers(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/named.txtar")
	if err != nil {
		t.Fatal(err)
	}
	grammars := map[string][]*syntax.Language{
		"python": {syntax.PythonLanguage()}, "typescript": {syntax.TypeScriptLanguage(), syntax.TSXLanguage()}, "go": {syntax.GoLanguage()},
	}
	for _, named := range AllNamed() {
		t.Run(named.Language+"/"+named.Name, func(t *testing.T) {
			code := archive.Files[slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == named.Language })].Data
			var want []int
			for i, line := range strings.Split(string(code), "\n") {
				if strings.HasSuffix(line, " "+named.Name) {
					want = append(want, i+1)
				}
			}
			for _, grammar := range grammars[named.Language] {
				tree := parsed(t, grammar, string(code))
				var got []int
				for _, m := range matchesOf(t, tree, named.Query) {
					got = append(got, bytes.Count(code[:tree.Nodes[m.First].Start], []byte{'\n'})+1)
				}
				if !slices.Equal(got, want) || len(want) == 0 {
					t.Errorf("in %s it finds lines %v, want %v", grammar.Name, got, want)
				}
			}
		})
	}
}
