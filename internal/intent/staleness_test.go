package intent_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/intent"
)

func TestALaterReviewEqualsAFreshOne(t *testing.T) {
	archive := payments + "-- api/routes.py --\nfrom fastapi import FastAPI\napp = FastAPI()\n@app.get('/a')\ndef a(): ...\n"
	for i, target := range []string{"pay.py::spare", "GET /a", "api/*.py", "new.py::f", "pay.py"} {
		archive += note(fmt.Sprint(i, ".md"), "kind: decision, covers: '"+target+"'", "")
	}
	w := open(t, archive)
	for _, n := range w.read().Notes {
		_, _ = intent.Rewrite(t.Context(), w.Root(), n.Path, func(saved []byte) ([]byte, error) { return w.read().Accept(n, saved) })
		w.Touch(n.Path)
	}
	var shelf intent.Shelf
	var last intent.Review
	for _, step := range [][4]string{
		{"pay.py", "", "", "3.md"},
		{"pay.py", "spare()", "spare(x)", "0.md 3.md 4.md"},
		{"new.py", "", "def f(): ...", "0.md 4.md"},
		{"api/routes.py", "a()", "a(x: int)", "0.md 1.md 2.md 4.md"},
		{"pay.py", "spare(x)", "spare()", "1.md 2.md"},
	} {
		text, _ := os.ReadFile(w.Root() + "/" + step[0])
		w.write(step[0], strings.Replace(string(text), step[1], step[2], 1))
		snapshot := w.read().Snapshot
		var err error
		last, err = shelf.Book(snapshot.Graph()).Against(snapshot).Review(t.Context(), last, nil)
		must(t, err)
		var stale []string
		for n := range last.Stale {
			stale = append(stale, n.Path)
		}
		slices.Sort(stale)
		equal(t, "stale after "+step[2], strings.Join(stale, " "), step[3])
	}
}
