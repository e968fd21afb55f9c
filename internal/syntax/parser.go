// Package syntax parses source text with tree-sitter. It holds the only cgo.
//
// Invariant: no C memory escapes. A parse is copied to a flat array in one
// call, because each call into C costs more than visiting a node does.
package syntax

// #include "arena.h"
// #include "flatten.h"
import "C"

import (
	"fmt"
	"slices"
	"time"
	"unsafe"
)

// The limits of one parse.
const (
	MaxDepth     = C.FLAT_MAX_DEPTH
	MaxParseTime = 10 * time.Second
)

// The reasons for which a text is refused.
var (
	ErrTooDeep = fmt.Errorf("nested more than %d levels deep", MaxDepth)
	ErrTooBig  = fmt.Errorf("not parsed within %d MiB of memory", C.ARENA_MAX_SIZE>>20)
	ErrTooSlow = fmt.Errorf("not parsed within %s", MaxParseTime)
)

func init() { C.faultline_install_allocator() }

// Parser parses one text at a time. It must be closed.
type Parser struct {
	tree    Tree
	arena   *C.Arena
	history *history // only an incremental parser has one
}

// NewParser returns a parser for many unrelated texts.
func NewParser() *Parser { return new(Parser) }

// NewIncrementalParser returns a parser for the successive versions of one
// text, which must not be modified once they are parsed.
func NewIncrementalParser() *Parser { return &Parser{history: new(history)} }

// Close frees the parser's C memory, which the collector does not see.
func (p *Parser) Close() {
	if p.arena != nil {
		C.faultline_arena_delete(p.arena)
		p.arena = nil
	}
	if p.history != nil {
		p.history.close()
	}
}

// Parse returns the tree of text. It is valid until the next call.
func (p *Parser) Parse(g *Grammar, text []byte) (*Tree, error) {
	if p.history != nil {
		return p.parseNext(g, text)
	}
	root, err := p.parseAfresh(g.unpacked(), text)
	if err != nil {
		return nil, err
	}
	return p.flatten(g, root, text)
}

func (p *Parser) parseAfresh(language *C.Language, text []byte) (C.TreeNode, error) {
	if p.arena == nil {
		p.arena = C.faultline_arena_new()
	}
	start := (*C.char)(unsafe.Pointer(unsafe.SliceData(text)))
	root := C.faultline_arena_parse(p.arena, language, start, C.uint32_t(len(text)), C.uint64_t(MaxParseTime.Microseconds()))
	if root.id == nil && C.faultline_arena_is_full(p.arena) {
		return root, ErrTooBig
	} else if root.id == nil {
		return root, ErrTooSlow
	}
	return root, nil
}

func (p *Parser) flatten(g *Grammar, root C.TreeNode, text []byte) (*Tree, error) {
	room := int(C.ts_node_descendant_count(root))
	nodes := slices.Grow(p.tree.nodes[:0], room)[:room]
	count := C.faultline_flatten(root, g.numbering, (*C.FlatNode)(unsafe.Pointer(&nodes[0])), C.uint32_t(room))
	if count < 0 {
		return nil, ErrTooDeep
	}
	p.tree = Tree{nodes: nodes[:count], text: text}
	return &p.tree, nil
}
