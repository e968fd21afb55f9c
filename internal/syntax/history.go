package syntax

// #include "sitter.h"
import "C"

import (
	"bytes"
	"context"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

// history is the last sound parse of a text that is being edited.
type history struct {
	parser *sitter.Parser
	tree   *sitter.Tree
	text   []byte
}

func newHistory() *history {
	parser := sitter.NewParser()
	parser.SetOperationLimit(int(MaxParseTime.Microseconds()))
	return &history{parser: parser}
}

func (h *history) remember(tree *sitter.Tree, text []byte) {
	if h.tree != nil {
		h.tree.Close()
	}
	h.tree, h.text = tree, text
}

func (h *history) close() {
	h.remember(nil, nil)
	h.parser.Close()
}

// parseNext reuses what the text shares with the last.
func (p *Parser) parseNext(g *Grammar, text []byte) (*Tree, error) {
	h := p.history
	var old *sitter.Tree
	if h.tree != nil {
		old = h.tree.Copy()
		defer old.Close()
		applyEdit(old, h.text, text)
	}
	h.parser.SetLanguage(g.language)
	// A context that is cancelled could spoil the next parse.
	parsed, err := h.parser.ParseCtx(context.Background(), old, text)
	if err != nil {
		h.parser.Reset()
		return nil, ErrTooSlow
	}
	tree, err := p.flatten(g, rootOf(parsed), text)
	if err == nil && !tree.Damaged(Root) {
		h.remember(parsed, text)
	} else {
		parsed.Close()
	}
	return tree, err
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
