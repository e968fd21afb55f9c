package index

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRefreshListsNothingWhereTheWatcherIsSure(t *testing.T) {
	root := repository(t, shop)
	w := open(t, root, Options{Changed: func() {}})
	refreshed := func() *Snapshot {
		w.Refresh()
		return must(w.Snapshot(t.Context()))
	}
	for range 3 {
		refreshed()
	}
	if !w.Watching().Exact {
		t.Skip("there is no barrier on this system")
	}
	surveyed := w.surveyed

	write(t, root, "a/b/new.py", "from shop.cart import load\nload()\n")
	wantUsers(t, refreshed(), "shop/cart.py::load", "a/b/new.py:2", "shop/pay.py::pay:4")
	if err := os.Remove(filepath.Join(root, "shop", "pay.py")); err != nil {
		t.Fatal(err)
	}
	wantUsers(t, refreshed(), "shop/cart.py::load", "a/b/new.py:2")

	git(t, root, "add", "-A")
	git(t, root, "commit", "-qm", "more")
	w.Refresh()
	before, _, err := w.Compare(t.Context(), "")
	wantUsers(t, must(before, err), "shop/cart.py::load", "a/b/new.py:2")
	if w.surveyed != surveyed {
		t.Error("the files were listed again")
	}
}
