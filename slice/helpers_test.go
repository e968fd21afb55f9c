package slice_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"
	"golang.org/x/tools/txtar"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/ops"
)

type workspace struct {
	*ops.Service
	root string
}

// open writes an archive to a new folder. If it has files under after/, the
// others are committed first, and those make the pending change.
func open(t *testing.T, archive string) workspace {
	t.Helper()
	t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
	root, committed := t.TempDir(), false
	for _, file := range txtar.Parse([]byte(archive)).Files {
		name, after := strings.CutPrefix(file.Name, "after/")
		if after && !committed {
			committed = true
			for _, args := range []string{"init -q", "add -A", "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm start"} {
				if out, err := exec.Command("git", append([]string{"-C", root}, strings.Fields(args)...)...).CombinedOutput(); err != nil {
					t.Fatalf("git %s: %v\n%s", args, err, out)
				}
			}
		}
		if err := os.WriteFile(filepath.Join(root, name), file.Data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	w, err := index.Open(root, index.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	return workspace{&ops.Service{Workspace: w}, root}
}

func request(target, mode string, budget int) ops.SliceRequest {
	return ops.SliceRequest{Subject: ops.Subject{Target: target}, Mode: mode, Budget: budget}
}

// slice returns a slice that has been held to all that is true of every one.
func (w workspace) slice(t *testing.T, r ops.SliceRequest) *ops.SliceResult {
	t.Helper()
	result, err := w.Slice(t.Context(), r)
	if err != nil {
		t.Fatalf("%+v: %v", r, err)
	}
	if tokens := countTokens(t, result.Text); tokens != result.Tokens || r.Budget > 0 && tokens > r.Budget {
		t.Errorf("%+v: %d tokens, reported as %d", r, tokens, result.Tokens)
	}

	var want []string
	whole := 0
	for _, file := range result.Files {
		data, err := os.ReadFile(filepath.Join(w.root, file.File))
		if err != nil {
			t.Fatal(err)
		}
		text := strings.TrimPrefix(strings.ReplaceAll(string(data), "\r\n", "\n"), "\ufeff")
		whole += countTokens(t, text)
		want = append(want, expand(file, strings.Split(strings.TrimSuffix(text, "\n"), "\n"))...)
	}
	got := slices.DeleteFunc(strings.Split(result.Text, "\n"), func(line string) bool { return !codeOrGap.MatchString(line) })
	if !slices.Equal(got, want) || whole != result.WholeTokens {
		t.Errorf("%+v: the text is not %v, or %d is not %d tokens:\n%s", r, result.Files, result.WholeTokens, whole, result.Text)
	}
	return result
}

var codeOrGap = regexp.MustCompile(`^\d+\t|^\[lines? [\d-]+ pruned\]$`)

// expand returns the lines and gaps that a list of runs stands for.
func expand(file ops.SlicedFile, source []string) (lines []string) {
	next := 1
	gapBefore := func(n int) {
		if n == next+1 {
			lines = append(lines, fmt.Sprintf("[line %d pruned]", next))
		} else if n != next {
			lines = append(lines, fmt.Sprintf("[lines %d-%d pruned]", next, n-1))
		}
	}
	for _, run := range file.Kept {
		gapBefore(run[0])
		for next = run[0]; next <= run[1]; next++ {
			lines = append(lines, strconv.Itoa(next)+"\t"+source[next-1])
		}
	}
	gapBefore(len(source) + 1)
	return lines
}

var tokenizer = codec.NewCl100kBase()

func countTokens(t *testing.T, text string) int {
	t.Helper()
	n, err := tokenizer.Count(text)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// expect checks that a text has each phrase, and lacks those that begin with "!".
func expect(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if unwanted, lacks := strings.CutPrefix(phrase, "!"); strings.Contains(text, unwanted) == lacks {
			t.Errorf("want %q in:\n%s", phrase, text)
		}
	}
}

// padding returns statements that have nothing to do with any other. Only the
// middle one is further than a margin from what is around them.
func padding(indent int, name string) string {
	lines := []string{"print(1)", "print(2)", "print(3)", "print('" + name + "')", "print(4)", "print(5)", "print(6)"}
	space := strings.Repeat(" ", indent)
	return space + strings.Join(lines, "\n"+space) + "\n"
}
