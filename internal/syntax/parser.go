// Package syntax parses source text with tree-sitter. It holds the only cgo.
//
// Invariant: no C memory escapes. A parse is copied to a flat array in one
// call, because each call into C costs more than visiting a node does.
package syntax

// #include "flatten.h"
import "C"

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

// The limits of one parse.
const (
	MaxDepth     = C.FLAT_MAX_DEPTH
	MaxParseTime = 10 * time.Second
)

// The reasons for which a text is refused.
var (
	ErrTooDeep = fmt.Errorf("nested more than %d levels deep", MaxDepth)
	ErrTooSlow = fmt.Errorf("not parsed within %s", MaxParseTime)
)

// Parser parses one text at a time. It must be closed.
type Parser struct {
	parser *sitter.Parser
	tree   Tree

	// The last sound parse, which only an incremental parser keeps.
	incremental bool
	last        *sitter.Tree
	lastText    []byte
}

// NewParser returns a parser for many unrelated texts.
func NewParser() *Parser {
	parser := sitter.NewParser()
	parser.SetOperationLimit(int(MaxParseTime.Microseconds()))
	return &Parser{parser: parser}
}

// NewIncrementalParser returns a parser for the successive versions of one
// text, which must not be modified once they are parsed.
func NewIncrementalParser() *Parser {
	p := NewParser()
	p.incremental = true
	return p
}

// Close frees the parser's C memory, which the collector does not see.
func (p *Parser) Close() {
	p.remember(nil, nil)
	p.parser.Close()
}

// Parse returns the tree of text. It is valid until the next call.
func (p *Parser) Parse(g *Grammar, text []byte) (*Tree, error) {
	var old *sitter.Tree
	if p.last != nil {
		old = p.last.Copy()
		defer old.Close()
		applyEdit(old, p.lastText, text)
	}
	parsed, err := p.parse(g.language, old, text)
	if err != nil {
		return nil, err
	}
	err = p.flatten(g, parsed, text)
	if p.incremental && err == nil && !p.tree.Damaged(Root) {
		p.remember(parsed, text)
	} else {
		parsed.Close()
	}
	if err != nil {
		return nil, err
	}
	return &p.tree, nil
}

func (p *Parser) parse(language *sitter.Language, old *sitter.Tree, text []byte) (*sitter.Tree, error) {
	p.parser.SetLanguage(language)
	// A context that is cancelled could spoil the next parse.
	parsed, err := p.parser.ParseCtx(context.Background(), old, text)
	if err != nil {
		p.parser.Reset()
		return nil, ErrTooSlow
	}
	return parsed, nil
}

func (p *Parser) remember(tree *sitter.Tree, text []byte) {
	if p.last != nil {
		p.last.Close()
	}
	p.last, p.lastText = tree, text
}

func (p *Parser) flatten(g *Grammar, parsed *sitter.Tree, text []byte) error {
	root := rootOf(parsed)
	room := int(C.ts_node_descendant_count(root))
	nodes := slices.Grow(p.tree.nodes[:0], room)[:room]
	count := C.faultline_flatten(root, g.numbering, (*C.FlatNode)(unsafe.Pointer(&nodes[0])), C.uint32_t(room))
	if count < 0 {
		return ErrTooDeep
	}
	p.tree = Tree{nodes: nodes[:count], text: text}
	return nil
}

// rootOf relies on the C node being the first field of the binding's Node.
func rootOf(tree *sitter.Tree) C.TreeNode {
	return *(*C.TreeNode)(unsafe.Pointer(tree.RootNode()))
}

// applyEdit tells tree that its text went from before to after. The binding's
// own Edit passes the old end in place of the new one.
func applyEdit(tree *sitter.Tree, before, after []byte) {
	start := 0
	for start < len(before) && start < len(after) && before[start] == after[start] {
		start++
	}
	oldEnd, newEnd := len(before), len(after)
	for oldEnd > start && newEnd > start && before[oldEnd-1] == after[newEnd-1] {
		oldEnd, newEnd = oldEnd-1, newEnd-1
	}
	C.ts_tree_edit(rootOf(tree).tree, &C.TreeEdit{
		start_byte:    C.uint32_t(start),
		old_end_byte:  C.uint32_t(oldEnd),
		new_end_byte:  C.uint32_t(newEnd),
		start_point:   endOf(before[:start]),
		old_end_point: endOf(before[:oldEnd]),
		new_end_point: endOf(after[:newEnd]),
	})
}

func endOf(text []byte) C.TreePoint {
	return C.TreePoint{
		row:    C.uint32_t(bytes.Count(text, []byte{'\n'})),
		column: C.uint32_t(len(text) - bytes.LastIndexByte(text, '\n') - 1),
	}
}
