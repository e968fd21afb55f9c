package index

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Each edit leaves the names as they are, so what the last one worked out is still at hand.
func TestWhatIsKeptFollowsFilesFurtherAway(t *testing.T) {
	files := map[string]string{
		"kinds.py":     "class Cat:\n    def run(self): pass\nclass Dog:\n    def run(self): pass\n",
		"far.py":       "import kinds\ndef make():\n    return kinds.Cat()\n",
		"barrel.py":    "from far import *\n",
		"near.py":      "from barrel import make\ndef get():\n    return make()\n",
		"main.py":      "from near import get\ndef main():\n    get().run()\n",
		"conftest.py":  "import pytest, kinds\n@pytest.fixture\ndef pet():\n    return kinds.Cat()\n",
		"fixtures.py":  "import pytest\n@pytest.fixture\ndef owned(pet):\n    return pet\n",
		"test_main.py": "from fixtures import owned\ndef test_run(owned):\n    owned.run()\n",
	}
	root := folder(t, files)
	w := open(t, root, Options{Lasting: true})
	must(w.Snapshot(t.Context()))
	for round, edit := range [][3]string{
		{"main.py", "\n", "\n\n"},
		{"test_main.py", "\n", "\n\n"},
		{"far.py", "Cat", "Dog"},
		{"conftest.py", "Cat", "Dog"},
		{"kinds.py", "class Dog", "\n\nclass Dog"},
		{"main.py", "\n", "\n\n"},
		{"near.py", "\n", "\n\n"},
		{"far.py", "Dog", "Cat"},
		{"test_main.py", "\n", "\n\n"},
		{"conftest.py", "Dog", "Cat"},
	} {
		path := edit[0]
		files[path] = strings.Replace(files[path], edit[1], edit[2], 1)
		write(t, root, path, files[path])
		w.SetBuffer(path, []byte(files[path]))
		updated := must(w.Snapshot(t.Context())).Graph()
		if diff := cmp.Diff(dump(rebuilt(root).Graph()), dump(updated)); diff != "" {
			t.Fatalf("round %d (-rebuilt +updated):\n%s", round, diff)
		}
		if got := users(updated, "kinds.py::Dog.run"); round == 3 && len(got) != 2 {
			t.Errorf("the callers of Dog.run are %v", got)
		}
	}
}
