package syntax

// #include "arena.h"
import "C"

import (
	"bytes"
	"context"
	"runtime"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

// history is the last sound parse of a text that is being edited. It lives in an arena
// of its own, as tree-sitter loses some memory in recovering from errors.
type history struct {
	arena  *C.Arena
	parser *sitter.Parser
	tree   *sitter.Tree
	text   []byte
	most   C.size_t // the size of the arena at which it is better to start afresh
}

// enter sends what tree-sitter allocates to the arena, until leave is called.
func (h *history) enter() (leave func()) {
	runtime.LockOSThread()
	C.faultline_arena_use(h.arena)
	return func() {
		C.faultline_arena_use(nil)
		runtime.UnlockOSThread()
	}
}

// owned takes a tree from the collector, which would free it outside the arena.
func owned(tree *sitter.Tree) *sitter.Tree {
	runtime.SetFinalizer(tree.BaseTree, nil)
	return tree
}

func (h *history) remember(tree *sitter.Tree, text []byte) {
	if h.tree != nil {
		h.tree.Close()
	}
	h.tree, h.text = tree, text
}

func (h *history) close() {
	if h.arena == nil {
		return
	}
	leave := h.enter()
	h.parser.Close() // for a grammar's scanner, which allocates by itself
	leave()
	C.faultline_arena_delete(h.arena)
	*h = history{}
}

// parseNext reuses what the text shares with the last.
func (p *Parser) parseNext(g *Grammar, text []byte) (*Tree, error) {
	h := p.history
	if h.arena != nil && C.faultline_arena_size(h.arena) > h.most {
		h.close()
	}
	if h.arena == nil {
		h.arena = C.faultline_arena_new()
		defer func() { h.most = 4 * C.faultline_arena_size(h.arena) }()
	}
	defer h.enter()()
	if h.parser == nil {
		h.parser = sitter.NewParser()
		runtime.SetFinalizer(h.parser, nil)
		h.parser.SetOperationLimit(int(MaxParseTime.Microseconds()))
	}
	var old *sitter.Tree
	if h.tree != nil {
		old = owned(h.tree.Copy())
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
	tree, err := p.flatten(g, rootOf(owned(parsed)), text)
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
