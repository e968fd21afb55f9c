package syntax

// #include "sitter.h"
import "C"

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// Symbol is a type of node, and Role a field, as a grammar numbers them. Zero is none.
type (
	Symbol uint16
	Role   uint16
)

// ErrorSymbol is the type of text that the parser could not place.
const ErrorSymbol Symbol = math.MaxUint16

// Language is a grammar with its own names. It never changes.
type Language struct {
	Name string
	// A supertype, such as "expression", is in no tree: it stands for several types of node.
	Nodes, Supertypes, Tokens map[string]Symbol
	Roles                     map[string]Role

	language *sitter.Language
}

// The languages, each worked out on first use.
var (
	PythonLanguage     = newLanguage("python", python.GetLanguage)
	TypeScriptLanguage = newLanguage("typescript", typescript.GetLanguage)
	TSXLanguage        = newLanguage("tsx", tsx.GetLanguage)
	GoLanguage         = newLanguage("go", golang.GetLanguage)
)

func newLanguage(name string, get func() *sitter.Language) func() *Language {
	return sync.OnceValue(func() *Language {
		l := &Language{name, map[string]Symbol{"ERROR": ErrorSymbol}, map[string]Symbol{}, map[string]Symbol{}, map[string]Role{}, get()}
		byType := map[sitter.SymbolType]map[string]Symbol{
			sitter.SymbolTypeRegular: l.Nodes, sitter.SymbolTypeAnonymous: l.Tokens, sitter.SymbolTypeAuxiliary: l.Supertypes,
		}
		for i := range sitter.Symbol(l.language.SymbolCount()) {
			name, kind := l.language.SymbolName(i), l.language.SymbolType(i)
			if symbol := l.lookUp(name, kind != sitter.SymbolTypeAnonymous); symbol != 0 && symbol != ErrorSymbol && byType[kind] != nil {
				byType[kind][name] = symbol
			}
		}
		for name := range l.Nodes {
			delete(l.Supertypes, name)
		}
		for id := 1; l.language.FieldName(id) != ""; id++ {
			l.Roles[l.language.FieldName(id)] = Role(id)
		}
		return l
	})
}

// lookUp returns the one symbol that trees have for a name, or none if they hide it.
func (l *Language) lookUp(name string, named bool) Symbol {
	return Symbol(C.ts_language_symbol_for_name(pointerOf(l.language), (*C.char)(unsafe.Pointer(unsafe.StringData(name))), C.uint32_t(len(name)), C.bool(named)))
}

// SymbolName returns the name of a type of node, or the text of a token.
func (l *Language) SymbolName(s Symbol) string { return l.language.SymbolName(sitter.Symbol(s)) }

// RoleName returns the name of a field.
func (l *Language) RoleName(r Role) string { return l.language.FieldName(int(r)) }

// Nesting is a named node directly within another. Child and Role may be none, for any.
type Nesting struct {
	Parent, Child Symbol
	Role          Role
}

// Impossible returns the position of the first nesting that the grammar rules out, or -1.
func (l *Language) Impossible(nestings []Nesting) int {
	var probe strings.Builder
	for _, n := range nestings {
		child := "_"
		if n.Child != 0 {
			child = "(" + l.SymbolName(n.Child) + ")"
		}
		if n.Role != 0 {
			child = l.RoleName(n.Role) + ": " + child
		}
		fmt.Fprintf(&probe, "(%s %s)\n", l.SymbolName(n.Parent), child)
	}
	query, err := sitter.NewQuery([]byte(probe.String()), l.language)
	if err == nil {
		query.Close()
	} else if mistake, ok := errors.AsType[*sitter.QueryError](err); ok && mistake.Type == sitter.QueryErrorStructure {
		return strings.Count(probe.String()[:mistake.Offset], "\n")
	}
	return -1
}
