package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"
)

type goJudge struct{}

func (goJudge) Close() error { return nil }

func (goJudge) ask(q question) (answer, error) {
	set := token.NewFileSet()
	tree, err := parser.ParseFile(set, q.Path, q.Text, 0)
	if err != nil {
		return answer{}, nil
	}
	f := goFile{set.File(tree.Pos()), tree, q.Text}
	if q.At != nil {
		return answer{Site: f.site(f.Pos(*q.At))}, nil
	}
	return answer{Declarations: f.declarations()}, nil
}

type goFile struct {
	*token.File
	tree *ast.File
	text string
}

func (f goFile) lines(from, to token.Pos) lines { return lines{f.Line(from), f.Line(to)} }

func (f goFile) insert(at token.Pos, text string) splice {
	return splice{f.Offset(at), f.Offset(at), text}
}

func (f goFile) declarations() (all []declaration) {
	declare := func(node ast.Node, id *ast.Ident, signature ast.Node, kind string, edits ...edit) {
		edits = append(edits, edit{"renamed " + kind, []splice{f.insert(id.End(), "V2")}})
		all = append(all, declaration{id.Name, f.Offset(id.Pos()), f.lines(id.Pos(), signature.End()), f.lines(node.Pos(), node.End()), edits})
	}
	ast.Inspect(f.tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncDecl:
			kind := "function"
			if n.Recv != nil {
				kind = "method"
			}
			declare(n, n.Name, n.Type, kind, append(f.parameterEdits(n.Type.Params), f.resultEdits(n)...)...)
			return false
		case *ast.StructType:
			for _, field := range n.Fields.List {
				for _, id := range field.Names {
					declare(field, id, field, "field")
				}
			}
		}
		return true
	})
	return all
}

func (f goFile) parameterEdits(params *ast.FieldList) []edit {
	added := f.insert(params.Opening+1, "tenant string, ")
	var edits []edit
	for _, p := range params.List {
		if _, variadic := p.Type.(*ast.Ellipsis); !variadic {
			added = f.insert(p.End(), ", tenant string")
		}
		start, end := f.Offset(p.Pos()), f.Offset(p.End())
		if len(p.Names) > 1 {
			end = f.Offset(p.Names[0].End())
		}
		if f.text[end] == ',' {
			end++
		}
		edits = append(edits, edit{"removed parameter", []splice{{start, end, ""}}})
	}
	return append(edits, edit{"new parameter", []splice{added}})
}

// resultEdits adds a result.
func (f goFile) resultEdits(function *ast.FuncDecl) []edit {
	results := function.Type.Results
	if results.NumFields() == 0 || function.Body == nil {
		return nil
	}
	last, added := results.List[len(results.List)-1], ", bool"
	if len(last.Names) > 0 {
		added = ", stale bool"
	}
	splices := []splice{f.insert(last.End(), added)}
	if !results.Opening.IsValid() {
		splices = []splice{f.insert(last.Pos(), "("), f.insert(last.End(), added+")")}
	}
	ast.Inspect(function.Body, func(node ast.Node) bool {
		if r, ok := node.(*ast.ReturnStmt); ok && len(r.Results) > 0 {
			splices = append(splices, f.insert(r.End(), ", false"))
		}
		_, nested := node.(*ast.FuncLit)
		return !nested
	})
	return []edit{{"changed result", splices}}
}

func encloses(outer ast.Node, at token.Pos) bool { return outer.Pos() <= at && at < outer.End() }

func (f goFile) site(at token.Pos) *site {
	var statement, function ast.Node = f.tree.Name, nil
	s := new(site)
	ast.Inspect(f.tree, func(node ast.Node) bool {
		if node == nil || !encloses(node, at) {
			return false
		}
		switch n := node.(type) {
		case *ast.FuncDecl:
			statement, function, s.Caller = n, n, n.Name.Name
		case ast.Stmt, ast.Spec:
			statement = n
		}
		return true
	})
	used, end := header(statement)
	s.Statement, s.Function = f.lines(statement.Pos(), end), f.lines(statement.Pos(), statement.End())
	for node := range ast.Preorder(statement) {
		if callback, ok := node.(*ast.FuncLit); ok {
			s.Callbacks = append(s.Callbacks, f.lines(callback.Body.Lbrace, callback.Body.Rbrace))
		}
	}
	if function != nil {
		s.Function = f.lines(function.Pos(), function.End())
	}
	for _, id := range used {
		declared, definitions := f.definitions(id)
		known := slices.ContainsFunc(s.Names, func(n name) bool { return n.Name == id.Name })
		if declared.IsValid() && !encloses(statement, declared) && !known {
			s.Names = append(s.Names, name{id.Name, function == nil || encloses(function, declared), definitions})
		}
	}
	return s
}

// header returns the names that a statement reads outside its blocks, and where it ends or its own block begins.
func header(statement ast.Node) (used []*ast.Ident, end token.Pos) {
	end = statement.End()
	var unread []ast.Expr
	ast.PreorderStack(statement, nil, func(node ast.Node, stack []ast.Node) bool {
		switch n := node.(type) {
		case *ast.BlockStmt:
			if len(stack) == 1 {
				end = min(end, n.Pos())
			}
			return false
		case *ast.CaseClause:
			end = n.Colon
		case *ast.AssignStmt:
			if n.Tok == token.ASSIGN || n.Tok == token.DEFINE {
				unread = append(unread, n.Lhs...)
			}
		case *ast.SelectorExpr:
			unread = append(unread, n.Sel)
		case *ast.KeyValueExpr:
			if _, isMap := stack[len(stack)-1].(*ast.CompositeLit).Type.(*ast.MapType); !isMap {
				unread = append(unread, n.Key)
			}
		case *ast.Ident:
			if n.Pos() < end && !slices.Contains(unread, ast.Expr(n)) {
				used = append(used, n)
			}
		}
		return true
	})
	return used, end
}

// definitions returns where the file declares a name, and all that gives it a value.
// The parser's own resolution needs no dependencies, and header leaves out the keys that it mistakes.
func (f goFile) definitions(id *ast.Ident) (declared token.Pos, all []lines) {
	if id.Obj == nil {
		for _, spec := range f.tree.Imports {
			if spec.Name != nil && spec.Name.Name == id.Name || spec.Name == nil && path.Base(strings.Trim(spec.Path.Value, `"`)) == id.Name {
				return spec.Pos(), []lines{f.lines(spec.Pos(), spec.Pos())}
			}
		}
		return token.NoPos, nil
	}
	declared = id.Obj.Pos()
	all = []lines{f.lines(declared, declared)}
	for node := range ast.Preorder(f.tree) {
		if assignment, ok := node.(*ast.AssignStmt); ok {
			for _, target := range assignment.Lhs {
				if other, ok := target.(*ast.Ident); ok && other.Obj == id.Obj {
					all = append(all, f.lines(assignment.Pos(), other.Pos()))
				}
			}
		}
	}
	return declared, all
}
