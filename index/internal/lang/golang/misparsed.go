package golang

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"

	"github.com/faultline/faultline/internal/syntax"
)

// maskedNew is what new is called in a masked text.
const maskedNew = "neW"

// maskMisparsed rewrites valid Go that the grammar is too old for to text of the
// same length: a generic alias becomes a defined type, and new of a value a plain call.
func maskMisparsed(text []byte) []byte {
	masked, files := bytes.Clone(text), token.NewFileSet()
	// Despite an error there is a tree of all that could be read.
	file, _ := parser.ParseFile(files, "", text, parser.SkipObjectResolution)
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.TypeSpec:
			if n.TypeParams != nil && n.Assign.IsValid() {
				masked[files.Position(n.Assign).Offset] = ' '
			}
		case *ast.CallExpr:
			if callee, ok := n.Fun.(*ast.Ident); ok && callee.Name == "new" && len(n.Args) > 0 && !isOnlyType(n.Args[0]) {
				copy(masked[files.Position(callee.Pos()).Offset:], maskedNew)
			}
		}
		return true
	})
	return masked
}

// isMaskedAlias reports whether a generic type was written with an equals sign.
func (x *extractor) isMaskedAlias(spec syntax.Node) bool {
	t := x.Tree
	params := t.Child(spec, fTypeParameters)
	return params != syntax.None && bytes.HasPrefix(bytes.TrimSpace(x.unmasked[t.End(params):]), []byte{'='})
}

// isOnlyType reports whether e cannot be read as a value.
func isOnlyType(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.StarExpr:
		return isOnlyType(e.X)
	case *ast.IndexExpr:
		return isOnlyType(e.Index)
	case *ast.ArrayType, *ast.ChanType, *ast.FuncType, *ast.IndexListExpr, *ast.InterfaceType, *ast.MapType, *ast.StructType:
		return true
	}
	return false
}
