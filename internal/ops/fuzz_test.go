package ops_test

import (
	"flag"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/ops"
)

// FuzzEdit takes an archive like the cases through the index, its edit, and all that is then asked.
func FuzzEdit(f *testing.F) {
	f.Add([]byte(`-- a.go --
package main
import "net/http"
func main() { http.HandleFunc("/", home) }
func home(w http.ResponseWriter, r *http.Request) { w.Write([]byte("not JSON")) }
`))
	themes, _ := filepath.Glob("testdata/cases/*") // the patterns are sound
	for _, theme := range themes {
		cases, _ := filepath.Glob(theme + "/*.txtar")
		if flag.Lookup("test.fuzz").Value.String() == "" {
			cases = cases[:min(len(cases), 1)]
		}
		for _, path := range cases {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				f.Fatal(err)
			}
			f.Add(markerComment.ReplaceAll(txtar.Format(&txtar.Archive{Files: archive.Files}), nil))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		failOnLoggedErrors(t)
		root, files := t.TempDir(), txtar.Parse(data).Files
		for _, file := range files {
			if full := filepath.Join(root, file.Name); !filepath.IsLocal(file.Name) || strings.Contains(file.Name, ".git") {
				t.Skip("not a source file")
			} else if strings.HasPrefix(file.Name, "after/") {
				continue
			} else if os.MkdirAll(filepath.Dir(full), 0o755) != nil || os.WriteFile(full, file.Data, 0o644) != nil {
				t.Skip("not a name that a file can have")
			}
		}
		service := serveUncached(t, root)
		for _, file := range files {
			if path, edited := strings.CutPrefix(file.Name, "after/"); edited {
				service.Workspace.SetBuffer(path, file.Data)
			}
		}
		askEverything(t, service)
	})
}

// failOnLoggedErrors is for the panics that the index recovers from.
func failOnLoggedErrors(t *testing.T) {
	previous := slog.Default()
	slog.SetDefault(slog.New(slog.NewTextHandler(failingWriter{t}, &slog.HandlerOptions{Level: slog.LevelError})))
	t.Cleanup(func() { slog.SetDefault(previous) })
}

type failingWriter struct{ *testing.T }

func (w failingWriter) Write(line []byte) (int, error) {
	w.Error(strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(string(line)))
	return len(line), nil
}

// serveUncached indexes a folder, whose present files are then the baseline.
func serveUncached(tb testing.TB, root string) *ops.Service {
	tb.Helper()
	occupied := filepath.Join(tb.TempDir(), "cache") // by a file, so that no cache can be made there
	if err := os.WriteFile(occupied, nil, 0o644); err != nil {
		tb.Fatal(err)
	}
	tb.Setenv("FAULTLINE_CACHE_DIR", occupied)
	level := slog.SetLogLoggerLevel(slog.LevelError)
	tb.Cleanup(func() { slog.SetLogLoggerLevel(level) })
	w, err := index.Open(root, index.Options{Lasting: true})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = w.Close() })
	if _, err := w.Snapshot(tb.Context()); err != nil {
		tb.Fatal(err)
	}
	return &ops.Service{Workspace: w}
}

func askEverything(t *testing.T, service *ops.Service) {
	ctx := t.Context()
	succeeds := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	succeeds(service.Check(ctx, ops.CheckRequest{Tests: true}))
	succeeds(service.Unused(ctx, struct{}{}))
	report, err := service.Report(ctx, "")
	succeeds(report, err)
	g := report.Now.Graph()
	for _, file := range g.Files() {
		if strings.Contains(file.Skipped, "internal error") {
			t.Fatalf("%s: %s", file.Path, file.Skipped)
		}
	}
	for _, route := range g.Routes() {
		report.Now.Describer()(route)
	}
	for _, finding := range report.Findings {
		if span := finding.Span(); span.Start > span.End || span.End > finding.File.Facts.Layout.Size {
			t.Fatalf("%s: the finding %q is at %v", finding.File.Path, finding.Message, span)
		}
	}
	// A subject may be refused, as when its name could also be a path.
	for _, change := range report.Changes[:min(len(report.Changes), 3)] {
		subject := ops.Subject{Target: change.Subject().ID()}
		_, _ = service.Impact(ctx, ops.ImpactRequest{Subject: subject})
		_, _ = service.Slice(ctx, ops.SliceRequest{Subject: subject})
	}
}
