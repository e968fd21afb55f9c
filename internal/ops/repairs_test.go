package ops_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/ops"
)

var rewrite = flag.Bool("rewrite", false, "rewrite the last file of each of testdata/repairs")

// Each case is a workspace, an edit, and in the file "want" what is said of that and how it is fixed.
func TestRepairs(t *testing.T) {
	t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
	paths, err := filepath.Glob(filepath.Join("testdata", "repairs", "*.txtar"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no cases: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			c := readCase(t, path)
			root := c.before.commit(t)
			c.after.write(t, root, c.before)
			s := serveCase(t, root)
			got := transcribeCheck(t, s) + transcribeFix(t, s)
			if *rewrite {
				rewriteLast(t, path, got)
			} else if diff := cmp.Diff(c.before["want"], got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func transcribeCheck(t *testing.T, s *ops.Service) string {
	result, err := s.Check(t.Context(), ops.CheckRequest{})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	for _, c := range result.Changes {
		if slices.Contains([]impact.ChangeKind{impact.Removed, impact.Renamed, impact.Moved, impact.Contract}, c.Kind) {
			fmt.Fprintln(&out, strings.TrimSpace(fmt.Sprintf("%s %v %s %s", c.Kind, c.Score, c.ID, c.Now)))
		}
		for _, field := range c.Fields {
			fmt.Fprintf(&out, "  %s:%d %s\n", field.File, field.Line, field.Text)
		}
	}
	var said []string
	for _, f := range result.Findings {
		line := f.File + ": " + f.Message
		if f.Fix != nil {
			line += " => " + f.Fix.Title
		}
		if !slices.Contains(said, line) {
			said = append(said, line)
			fmt.Fprintln(&out, line)
		}
	}
	return out.String()
}

func transcribeFix(t *testing.T, s *ops.Service) string {
	result, err := s.Fix(t.Context(), ops.FixRequest{})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	for _, f := range result.Files {
		old := string(f.Old)
		diff, err := udiff.ToUnified("", "", old, udiff.Lines(old, string(f.Fixed)), 0)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintln(&out, "==", f.File)
		for _, line := range slices.Collect(strings.Lines(diff))[2:] {
			if line[0] != '@' {
				out.WriteString(line)
			}
		}
	}
	for _, f := range result.Left {
		fmt.Fprintf(&out, "left %s:%d %s\n", f.File, f.Line, f.Message)
	}
	return out.String()
}

func rewriteLast(t *testing.T, path, text string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	archive.Files[len(archive.Files)-1].Data = []byte(text)
	if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
		t.Fatal(err)
	}
}
