package prisma_test

import (
	"os"
	"slices"
	"testing"

	"github.com/faultline/faultline/index"
)

func TestStores(t *testing.T) {
	t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
	root := t.TempDir()
	if err := os.CopyFS(root, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	workspace, err := index.Open(root, index.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = workspace.Close() })
	snapshot, err := workspace.Snapshot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	g := snapshot.Graph()
	for _, s := range g.AllStores() {
		line := s.String() + " is " + g.Symbol(s.Decl).QualifiedName()
		if s.Primary {
			line += ", primary"
		}
		if s.Refers != 0 {
			line += ", to " + g.Symbol(s.Refers).Name()
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

var want = []string{
	"Seat is Seat",
	"Seat.club_id is Seat.clubId, primary, to Club",
	"Seat.row is Seat.row, primary",
	"clubs is Club",
	"clubs.club_no is Club.id, primary",
}
