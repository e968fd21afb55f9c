package index

import (
	"fmt"
	"slices"
	"testing"
)

func TestPreviewHasTheNearestFilesAndGuessesNothing(t *testing.T) {
	files := map[string]string{
		"app/pay.py":      "def charge(): pass\n",
		"app/order.py":    "from app.pay import charge\ncharge()\n",
		"app/other.py":    "from pay import charge\ncharge()\n", // the module at the root, which is not read yet
		"pay.py":          "def charge(): pass\n",
		"zoo/far.py":      "from app.pay import charge\ncharge()\n",
		"app/__init__.py": "",
	}
	for i := range previewFiles {
		files[fmt.Sprintf("app/refunds/a%d.py", i)] = ""
	}

	reading := make(chan struct{})
	w := open(t, folder(t, files), Options{Changed: func() {}, Progress: func(int, int) { <-reading }})
	indexed := make(chan *Snapshot)
	go func() { indexed <- must(w.Snapshot(t.Context())) }()

	unsaved := []byte("def charge(): pass\ncharge()\n")
	preview := must(w.Preview(t.Context(), "app/pay.py", unsaved, 1))
	if got, want := users(preview, "app/pay.py::charge"), []string{"app/order.py:2", "app/pay.py:2"}; !slices.Equal(got, want) {
		t.Errorf("the preview has the callers %v, want %v", got, want)
	}
	if must(w.Preview(t.Context(), "app/pay.py", unsaved, len(files)+1)) != nil {
		t.Error("an index that will soon be there has a preview")
	}

	close(reading)
	if got, want := users((<-indexed).Graph(), "app/pay.py::charge"), []string{"app/order.py:2", "zoo/far.py:2"}; !slices.Equal(got, want) {
		t.Errorf("the snapshot has the callers %v, want %v", got, want)
	}
	if must(w.Preview(t.Context(), "app/pay.py", unsaved, 1)) != nil {
		t.Error("there is a preview after the first snapshot")
	}
}
