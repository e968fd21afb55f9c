package index

import (
	"os"
	"testing"
)

// BenchmarkCold and BenchmarkWarm are for profiling, on the workspace that
// FAULTLINE_BENCH_ROOT names.
func BenchmarkCold(b *testing.B) {
	for b.Loop() {
		b.Setenv("FAULTLINE_CACHE_DIR", b.TempDir())
		indexOnce(b)
	}
}

func BenchmarkWarm(b *testing.B) {
	b.Setenv("FAULTLINE_CACHE_DIR", b.TempDir())
	indexOnce(b)
	for b.Loop() {
		indexOnce(b)
	}
}

func indexOnce(b *testing.B) {
	root := os.Getenv("FAULTLINE_BENCH_ROOT")
	if root == "" {
		root = "../examples/shop"
	}
	w, err := Open(root, Options{})
	if err != nil {
		b.Fatal(err)
	}
	if _, err := w.Snapshot(b.Context()); err != nil {
		b.Fatal(err)
	}
	if err := w.Close(); err != nil {
		b.Fatal(err)
	}
}
