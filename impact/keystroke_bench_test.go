package impact_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/faultline/faultline/index"
)

// BenchmarkKeystroke is for profiling. FAULTLINE_BENCH_EDIT is "FILE|AFTER|TEXT": in
// the repository FAULTLINE_BENCH_ROOT, the text is typed after a piece of the file.
func BenchmarkKeystroke(b *testing.B) {
	root, edit := os.Getenv("FAULTLINE_BENCH_ROOT"), strings.SplitN(os.Getenv("FAULTLINE_BENCH_EDIT"), "|", 3)
	if len(edit) != 3 {
		b.Skip("no edit is named")
	}
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	text, err := os.ReadFile(filepath.Join(root, edit[0]))
	must(err)
	w, err := index.Open(root, index.Options{})
	must(err)
	defer func() { must(w.Close()) }()
	round := 0
	keystroke := func() {
		round++
		typed := strings.ReplaceAll(edit[2], "{round}", strconv.Itoa(round))
		if round%2 == 1 {
			typed = "" // each edit is of the clean text, as a first keystroke is
		}
		w.SetBuffer(edit[0], []byte(strings.Replace(string(text), edit[1], edit[1]+typed, 1)))
		before, now, err := w.Compare(b.Context(), "")
		must(err)
		b.ReportMetric(float64(len(compare(b, before, now).Findings)), "findings")
	}
	keystroke()
	for b.Loop() {
		keystroke()
	}
}
