package syntax

// #include "concrete.h"
import "C"

import (
	"errors"
	"unsafe"
)

// Concrete is a flat copy of a parse in the grammar's own terms, with nothing
// left out. It costs more than a Tree, and is for what users ask about syntax.
type Concrete struct {
	Language *Language
	Text     []byte
	Nodes    []ConcreteNode // in pre-order
}

// ConcreteNode is one node of a Concrete.
type ConcreteNode struct {
	Start, End uint32
	// After is the first node that is neither this nor one of its descendants.
	After, Parent Node
	Symbol        Symbol
	Role          Role
	Supertypes    [C.CONCRETE_SUPERTYPES]Symbol
	// Missing is set on a node that the parser made up, to get past an error.
	Named, Missing bool
}

// TextOf returns the bytes of n, without copying them.
func (t *Concrete) TextOf(n Node) []byte { return t.Text[t.Nodes[n].Start:t.Nodes[n].End] }

// Parse returns the whole tree of text.
func (l *Language) Parse(text []byte) (*Concrete, error) {
	parser := NewParser()
	defer parser.Close()
	root, err := parser.parseAfresh((*C.Language)(pointerOf(l.language)), text)
	if err != nil {
		return nil, err
	}
	nodes := make([]ConcreteNode, C.ts_node_descendant_count(root))
	count := C.faultline_copy_concrete(root, (*C.ConcreteNode)(unsafe.Pointer(&nodes[0])), C.int32_t(len(nodes)))
	if count < 0 {
		return nil, errors.New("its tree has more nodes than the parser counted")
	}
	return &Concrete{l, text, nodes[:count]}, nil
}
