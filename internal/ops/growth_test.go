package ops_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/faultline/faultline/internal/ops"
)

// shape is a workspace of any size. It is written as an archive in which the lines between << and >>
// repeat, with THIS and LAST for the numbers of a round and of the one before. Its edit gives Origin
// a parameter, at EDIT.
type shape struct{ name, text string }

var repeated = regexp.MustCompile(`(?s)<<\n(.*?)>>\n`)

func shapes(tb testing.TB) (all []shape) {
	paths, _ := filepath.Glob("testdata/growth/*.txt") // the pattern is sound
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		all = append(all, shape{strings.TrimSuffix(filepath.Base(path), ".txt"), string(text)})
	}
	return all
}

// write returns the root of a workspace, and the file that its edit gives.
func (s shape) write(tb testing.TB, size int) (root string, edit txtar.File) {
	text := repeated.ReplaceAllStringFunc(s.text, func(marked string) string {
		var rounds strings.Builder
		for i := range size {
			rounds.WriteString(strings.NewReplacer("THIS", strconv.Itoa(i+1), "LAST", strconv.Itoa(i), "<<\n", "", ">>\n", "").Replace(marked))
		}
		return rounds.String()
	})
	root = tb.TempDir()
	for _, file := range txtar.Parse([]byte(text)).Files {
		before, after, edited := strings.Cut(string(file.Data), "EDIT")
		if parameter := "added: int"; edited {
			if filepath.Ext(file.Name) == ".go" {
				parameter = "added int"
			}
			edit = txtar.File{Name: file.Name, Data: []byte(before + parameter + after)}
		}
		full := filepath.Join(root, file.Name)
		if err := os.MkdirAll(filepath.Dir(full), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(full, []byte(before+after), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
	return root, edit
}

// indexAndEdit is the work that is measured: an index, a check of an edit, and the impact of what was edited.
func indexAndEdit(tb testing.TB, root string, edit txtar.File) {
	service := serveUncached(tb, root)
	defer func() { _ = service.Workspace.Close() }()
	service.Workspace.SetBuffer(edit.Name, edit.Data)
	check, err := service.Check(tb.Context(), ops.CheckRequest{})
	if err != nil || len(check.Findings) == 0 || len(check.Skipped) > 0 {
		tb.Fatalf("the edit is not seen to break anything: %+v, %v", check, err)
	}
	if _, err := service.Impact(tb.Context(), ops.ImpactRequest{Subject: ops.Subject{Target: check.Changes[0].ID}}); err != nil {
		tb.Fatal(err)
	}
}

// The time for each unit should not depend on the size.
func BenchmarkGrowth(b *testing.B) {
	for _, s := range shapes(b) {
		for _, size := range []int{1000, 4000, 16000} {
			b.Run(fmt.Sprintf("%s/%d", s.name, size), func(b *testing.B) {
				root, edit := s.write(b, size)
				for b.Loop() {
					indexAndEdit(b, root, edit)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/unit")
			})
		}
	}
}

// Four times the input takes four times the memory, or sixteen if the work is quadratic. The bound lies between.
func TestAllocationsGrowInLine(t *testing.T) {
	const most = 8
	// What two workers both work out depends on how they take turns.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, s := range shapes(t) {
		t.Run(s.name, func(t *testing.T) {
			allocated := func(size int) float64 {
				root, edit := s.write(t, size)
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				indexAndEdit(t, root, edit)
				runtime.ReadMemStats(&after)
				return float64(after.TotalAlloc - before.TotalAlloc)
			}
			size := 250
			if strings.Contains(s.text, "<<\n-- ") {
				size = 120 // each round is a file
			}
			if small, large := allocated(size), allocated(4*size); large > most*small {
				t.Errorf("four times the input allocates %.1f times the bytes", large/small)
			}
		})
	}
}
