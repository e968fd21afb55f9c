package syntax

// #include "flatten.h"
// #include "tables.h"
import "C"

import (
	"sync"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// Kind is a node's type, in the numbering that its language chose, so that an
// extractor can switch on constants.
type Kind uint8

// The kinds that every language has. A language numbers its own from FirstKind.
const (
	Other   Kind = iota // a node that the language did not name
	Error               // text that the parser could not place
	Dropped             // left out of the tree, with its children
	FirstKind
)

// Field is a child's role in its parent. Zero is none, which is what tokens have.
type Field uint8

// Vocabulary numbers the names of a grammar.
type Vocabulary struct {
	Nodes  map[string]Kind
	Tokens map[string]Kind
	Fields map[string]Field
}

// Grammar is a tree-sitter grammar with a vocabulary. It is safe for concurrent use.
type Grammar struct {
	language  *sitter.Language
	unpacked  func() *C.Language // faster, but megabytes in size
	numbering *C.Numbering
}

// Python returns the grammar of Python.
func Python(v Vocabulary) *Grammar { return newGrammar(python.GetLanguage(), v) }

// TypeScript returns the grammar of TypeScript, in which "<T>x" is a cast.
func TypeScript(v Vocabulary) *Grammar { return newGrammar(typescript.GetLanguage(), v) }

// TSX returns the grammar of TypeScript with JSX, which also reads JavaScript.
func TSX(v Vocabulary) *Grammar { return newGrammar(tsx.GetLanguage(), v) }

// Go returns the grammar of Go.
func Go(v Vocabulary) *Grammar { return newGrammar(golang.GetLanguage(), v) }

func newGrammar(language *sitter.Language, v Vocabulary) *Grammar {
	numbering := new(C.Numbering)
	for i := range language.SymbolCount() {
		symbol := sitter.Symbol(i)
		named := language.SymbolType(symbol) == sitter.SymbolTypeRegular
		kinds := v.Tokens
		if named {
			kinds = v.Nodes
		}
		numbering.kinds[i] = C.uint8_t(kinds[language.SymbolName(symbol)])
		numbering.named[i] = C.bool(named)
	}
	for id := 1; language.FieldName(id) != ""; id++ {
		numbering.fields[id] = C.uint8_t(v.Fields[language.FieldName(id)])
	}
	unpack := func() *C.Language { return C.faultline_unpack_tables((*C.Language)(pointerOf(language))) }
	return &Grammar{language, sync.OnceValue(unpack), numbering}
}

// pointerOf relies on that being the only field of the binding's Language.
func pointerOf(language *sitter.Language) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(language))
}
