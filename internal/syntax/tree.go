package syntax

import "iter"

// Node is the index of a node in pre-order: its descendants follow it directly.
type Node int32

// Root is the first node of every tree, and None stands for a child that is absent.
const (
	Root Node = 0
	None Node = -1
)

type node struct {
	start, end uint32
	after      Node
	kind       Kind
	field      Field
	named      bool
	damaged    bool
}

// Tree is a flat copy of a parse.
type Tree struct {
	nodes []node
	text  []byte
}

// Len is the number of nodes.
func (t *Tree) Len() int { return len(t.nodes) }

// Source is the text that was parsed.
func (t *Tree) Source() []byte { return t.text }

// Kind returns the kind of n, which is Dropped for None.
func (t *Tree) Kind(n Node) Kind {
	if n == None {
		return Dropped
	}
	return t.nodes[n].kind
}

// Field returns the role of n in its parent.
func (t *Tree) Field(n Node) Field { return t.nodes[n].field }

// Named reports whether n is a rule of the grammar, not a keyword or punctuation.
func (t *Tree) Named(n Node) bool { return t.nodes[n].named }

// Damaged reports whether n is or contains a syntax error.
func (t *Tree) Damaged(n Node) bool { return t.nodes[n].damaged }

// Start is the offset of the first byte of n.
func (t *Tree) Start(n Node) uint32 { return t.nodes[n].start }

// End is the offset past the last byte of n.
func (t *Tree) End(n Node) uint32 { return t.nodes[n].end }

// After is the first node that is not n or one of its descendants.
func (t *Tree) After(n Node) Node { return t.nodes[n].after }

// Leaf reports whether n has no children.
func (t *Tree) Leaf(n Node) bool { return t.nodes[n].after == n+1 }

// Text returns the bytes of n, without copying them. None has none.
func (t *Tree) Text(n Node) []byte {
	if n == None {
		return nil
	}
	return t.text[t.nodes[n].start:t.nodes[n].end]
}

// Children yields the children of n, tokens included. None has none.
func (t *Tree) Children(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n == None {
			return
		}
		for c, after := n+1, t.nodes[n].after; c < after && yield(c); {
			c = t.nodes[c].after
		}
	}
}

// NamedChildren yields the children of n that are not tokens.
func (t *Tree) NamedChildren(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for c := range t.Children(n) {
			if t.nodes[c].named && !yield(c) {
				return
			}
		}
	}
}

// Child returns the first child of n in the given role, or None.
func (t *Tree) Child(n Node, field Field) Node {
	for c := range t.Children(n) {
		if t.nodes[c].field == field {
			return c
		}
	}
	return None
}

// ChildOfKind returns the first child of n that has the given kind, or None.
func (t *Tree) ChildOfKind(n Node, kind Kind) Node {
	for c := range t.Children(n) {
		if t.nodes[c].kind == kind {
			return c
		}
	}
	return None
}

// NamedChild returns the i-th named child of n, or None.
func (t *Tree) NamedChild(n Node, i int) Node {
	for c := range t.NamedChildren(n) {
		if i == 0 {
			return c
		}
		i--
	}
	return None
}
