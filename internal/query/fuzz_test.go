package query

import (
	"errors"
	"testing"

	"github.com/faultline/faultline/internal/syntax"
)

// FuzzQuery checks that a query is either refused at a place in it, or matches nodes of the tree in order.
func FuzzQuery(f *testing.F) {
	for _, seed := range []string{
		`((call function: (identifier) @f arguments: (_ . (_)* @a .)) (#match? @f "^p") (#not-eq? @f @a))`,
		`[(expression/binary_operator !name "+"?) (MISSING) (ERROR) _]+ @match ; why`,
		`((comment)+ @c . (decorated_definition) (#any-of? @c "# one" "\n"))`,
		`(call`,
	} {
		f.Add(seed, []byte(sample))
	}
	f.Fuzz(func(t *testing.T, text string, code []byte) {
		q, err := Compile(syntax.PythonLanguage(), text)
		if err != nil {
			if mistake, ok := errors.AsType[*Error](err); !ok || mistake.Cause == "" || mistake.Error() == "" {
				t.Fatalf("%q is refused without a cause: %#v", text, err)
			}
			return
		}
		tree, err := syntax.PythonLanguage().Parse(code)
		if err != nil {
			t.Skip(err)
		}
		matches, err := q.Search(t.Context(), tree)
		if err != nil && !errors.Is(err, ErrTooCostly) {
			t.Fatal(err)
		}
		previous, end := syntax.Root, syntax.Node(len(tree.Nodes))
		for _, m := range matches {
			if m.First < previous || m.Last < m.First || m.Last >= end {
				t.Fatalf("%q: the match %+v comes after one at %d, of %d nodes", text, m, previous, end)
			}
			previous = m.First
			for _, c := range m.Captures {
				if c.Name == "" || c.Node < syntax.Root || c.Node >= end {
					t.Fatalf("%q: the capture %+v, of %d nodes", text, c, end)
				}
			}
		}
	})
}
