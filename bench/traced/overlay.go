package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
)

// instrumentGo returns the flags that build the package at root with a tracer, and leave its files alone.
// Go's coverage counters would not do, as they have no stacks.
func instrumentGo(root, tracer, scratch string) (flags []string, err error) {
	sources, err := filepath.Glob(filepath.Join(root, "*.go"))
	if err != nil {
		return nil, err
	}
	replace := map[string]string{filepath.Join(root, filepath.Base(tracer)): tracer}
	for _, path := range sources {
		source, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if source, err = withProbes(path, source); err != nil {
			return nil, err
		}
		replace[path] = filepath.Join(scratch, filepath.Base(path))
		if err := os.WriteFile(replace[path], source, 0o600); err != nil {
			return nil, err
		}
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return nil, err
	}
	path := filepath.Join(scratch, "overlay.json")
	return []string{"-tags", "traced", "-overlay", path}, os.WriteFile(path, overlay, 0o600)
}

// withProbes puts a call of the tracer at the start of each function.
func withProbes(path string, source []byte) (probed []byte, err error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	copied := 0
	for node := range ast.Preorder(file) {
		var body *ast.BlockStmt
		switch function := node.(type) {
		case *ast.FuncDecl:
			body = function.Body
		case *ast.FuncLit:
			body = function.Body
		}
		if body != nil {
			inside := files.Position(body.Lbrace).Offset + 1
			probed = fmt.Appendf(probed, "%straceStart(%d);", source[copied:inside], files.Position(node.Pos()).Line)
			copied = inside
		}
	}
	return append(probed, source[copied:]...), nil
}
