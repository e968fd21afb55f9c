package impact_test

import (
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/slice"
)

var rounds = flag.Int("rounds", 8, "the edits to make to each case")

// mutations change what code gives, raises and requires.
var mutations = []struct {
	pattern      *regexp.Regexp
	replacements []string
}{
	{regexp.MustCompile(`\b(def|function) `), []string{"async $0"}},
	{regexp.MustCompile(`\b(async|await|abstract) `), []string{""}},
	{regexp.MustCompile(`\breturn `), []string{"yield ", "return 1, ", "return None if a else ", "return null ?? ", "raise ", "throw "}},
	{regexp.MustCompile(`\b(str|string|int|number|bool|boolean|list|dict|error|void)\b`), []string{"str", "string", "int", "number", "bool", "list", "dict", "Promise"}},
	{regexp.MustCompile(`(?m)^.+\n`), []string{"", "$0$0"}},
	{regexp.MustCompile(`\(`), []string{"(extra, "}},
	{regexp.MustCompile(`\b[A-Za-z]\w*`), []string{"${0}X"}},
}

func mutated(text []byte, random *rand.Rand) []byte {
	for range 3 {
		m := mutations[random.IntN(len(mutations))]
		if matches := m.pattern.FindAllSubmatchIndex(text, -1); len(matches) > 0 {
			at, head := matches[random.IntN(len(matches))], []byte(nil)
			head = m.pattern.Expand(append(head, text[:at[0]]...), []byte(m.replacements[random.IntN(len(m.replacements))]), text, at)
			text = append(head, text[at[1]:]...)
		}
	}
	return text
}

// Whatever is done to the cases, a report is the same each time, can be sliced, and is empty again after the undo.
func TestReportsOfMutatedCases(t *testing.T) {
	t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
	paths, err := filepath.Glob("../internal/ops/testdata/cases/*/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases:", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimPrefix(filepath.ToSlash(path), "../internal/ops/testdata/cases/"), func(t *testing.T) {
			t.Parallel()
			files, w := openCase(t, path)
			random := rand.New(rand.NewPCG(1, uint64(len(files[0].Data))))
			compare := func() *impact.Report {
				before, now, err := w.Compare(t.Context(), "")
				if err != nil {
					t.Fatal(err)
				}
				return compare(t, before, now)
			}
			compare()
			for range *rounds {
				file := files[random.IntN(len(files))]
				w.SetBuffer(file.Name, file.Data)
				compare()
				text := mutated(file.Data, random)
				w.SetBuffer(file.Name, text)
				report := compare()
				if diff := cmp.Diff(findings(report), findings(compare())); diff != "" {
					t.Fatalf("%s is now:\n%s\nand its findings vary:\n%s", file.Name, text, diff)
				}
				if len(report.Findings) > 0 {
					if _, err := slice.Cut(t.Context(), report.Now, slice.Options{Budget: 100_000}, slice.Findings(report, report.Findings)); err != nil {
						t.Fatalf("%s is now:\n%s\n%v", file.Name, text, err)
					}
				}
				w.SetBuffer(file.Name, file.Data)
				if left := findings(compare()); len(left) > 0 {
					t.Fatalf("%s was put back from:\n%s\nand there are still %q", file.Name, text, left)
				}
			}
		})
	}
}

func openCase(t *testing.T, path string) (files []txtar.File, w *index.Workspace) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	for _, file := range archive.Files {
		if strings.HasPrefix(file.Name, "after/") {
			continue
		}
		files = append(files, file)
		name := filepath.Join(root, file.Name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, file.Data, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	if w, err = index.Open(root, index.Options{Changed: func() {}}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return files, w
}
