package syntax

import (
	"slices"
	"testing"
)

var fuzzed = []struct {
	grammar  *Grammar
	language func() *Language
	seed     string
}{
	{Python(testVocabulary), PythonLanguage, sample + "class A:\n\tx = f'{a!r:>{b}}' if c else (\n1)\n"},
	{TypeScript(testVocabulary), TypeScriptLanguage, "export class A<T> { m(a?: T) { return <T>`é${a}` ?? /x/g } } // why\nlet b = 1\n++b\n"},
	{TSX(testVocabulary), TSXLanguage, "const A = ({ a }) => <b c=\"d\">{a ? 1 : 2} &amp; <></></b>\n/* why */\n"},
	{Go(testVocabulary), GoLanguage, "package a\n\nfunc (a *A[T]) M(b ...int) {\n\tfor range b { go f(`é`) } // why\n}\n"},
}

// FuzzTrees checks both copies of a parse: each node lies within its parent, and after its sibling.
func FuzzTrees(f *testing.F) {
	for i, l := range fuzzed {
		f.Add(uint8(i), []byte(l.seed))
		f.Add(uint8(i), []byte(l.seed[:len(l.seed)/2]+"\xff\x00"))
	}
	p := NewParser()
	f.Cleanup(p.Close)
	f.Fuzz(func(t *testing.T, choice uint8, text []byte) {
		l := fuzzed[int(choice)%len(fuzzed)]
		tree, err := p.Parse(l.grammar, text)
		if err != nil {
			t.Skip(err)
		}
		checkNesting(t, tree)

		concrete, err := l.language().Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		whole := &Tree{text: text}
		for _, n := range concrete.Nodes {
			whole.nodes = append(whole.nodes, node{start: n.Start, end: n.End, after: n.After})
		}
		checkNesting(t, whole)
		for n := range Node(whole.Len()) {
			for c := range whole.Children(n) {
				if parent := concrete.Nodes[c].Parent; parent != n {
					t.Fatalf("node %d is a child of %d, and names %d", c, n, parent)
				}
			}
		}
	})
}

func checkNesting(t *testing.T, tree *Tree) {
	t.Helper()
	if int(tree.After(Root)) != tree.Len() || int(tree.End(Root)) > len(tree.text) {
		t.Fatalf("the root is %+v, of %d nodes and %d bytes", tree.nodes[Root], tree.Len(), len(tree.text))
	}
	for n := range Node(tree.Len()) {
		at := tree.Start(n)
		for c := range tree.Children(n) {
			if tree.Start(c) < at || tree.After(c) <= c || tree.After(c) > tree.After(n) || tree.Damaged(c) && !tree.Damaged(n) {
				t.Fatalf("node %d, %+v, is out of place in %+v", c, tree.nodes[c], tree.nodes[n])
			}
			at = tree.End(c)
		}
		if at > tree.End(n) {
			t.Fatalf("node %d, %+v, ends before %d", n, tree.nodes[n], at)
		}
	}
}

// FuzzReparse checks that a buffer's tree does not depend on what the buffer held before.
func FuzzReparse(f *testing.F) {
	for i, l := range fuzzed {
		f.Add(uint8(i), []byte(l.seed), uint16(0), uint8(0), []byte("\n"))
		f.Add(uint8(i), []byte(l.seed), uint16(30), uint8(2), []byte("é"))
		f.Add(uint8(i), []byte(l.seed), uint16(len(l.seed)), uint8(0), []byte(l.seed))
	}
	fresh := NewParser()
	f.Cleanup(fresh.Close)
	f.Fuzz(func(t *testing.T, choice uint8, before []byte, at uint16, cut uint8, typed []byte) {
		grammar, start := fuzzed[int(choice)%len(fuzzed)].grammar, int(at)%(len(before)+1)
		after := slices.Concat(before[:start], typed, before[min(start+int(cut), len(before)):])
		incremental := NewIncrementalParser()
		defer incremental.Close()
		for _, text := range [][]byte{before, after, before} {
			want, err := fresh.Parse(grammar, text)
			if err != nil {
				t.Skip(err)
			}
			got, err := incremental.Parse(grammar, text)
			if err != nil {
				t.Fatal(err)
			}
			// How the parser gets past an error may depend on what it reuses.
			if sound := !got.Damaged(Root) || !want.Damaged(Root); sound && !slices.Equal(got.nodes, want.nodes) {
				t.Fatalf("from %q to %q, the tree of %q is\n%v, and parsed afresh\n%v", before, after, text, got.nodes, want.nodes)
			}
		}
	})
}
