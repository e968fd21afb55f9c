package golang

import (
	"bytes"
	"sync"

	"github.com/faultline/faultline/index/internal/lang/walk"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// extractor walks one tree, in order of evaluation.
type extractor struct {
	walk.Walker
	unmasked []byte
	function *function      // the innermost, if any
	waiting  []facts.ExprID // the uses of names that are not local

	registration registration
}

var extractors = sync.Pool{New: func() any { return new(extractor) }}

func extract(parser *syntax.Parser, text []byte) (*facts.File, error) {
	// The grammar wants the last declaration to end its line.
	code := text
	if !bytes.HasSuffix(text, []byte{'\n'}) {
		code = append(bytes.Clone(text), '\n')
	}
	tree, err := parser.Parse(grammar(), code)
	if err == nil && tree.Damaged(syntax.Root) {
		if masked := maskMisparsed(code); !bytes.Equal(masked, code) {
			tree, err = parser.Parse(grammar(), masked)
		}
	}
	if err != nil {
		return nil, err
	}

	x := extractors.Get().(*extractor)
	defer extractors.Put(x)
	*x = extractor{Walker: walk.Begin(&x.Walker, tree), unmasked: code, waiting: x.waiting[:0], registration: unregistered}
	x.Start()
	x.Dialect = facts.Variadic
	for c := range tree.NamedChildren(syntax.Root) {
		x.topLevel(c)
	}
	if x.Package == 0 && len(bytes.TrimSpace(text)) > 0 {
		x.ReportError(facts.Span{})
	}
	x.bindWaiting()
	x.Silences = x.FindSilences(text, kString)
	x.unmasked = nil
	f, err := x.End(text)
	if err == nil && len(code) > len(text) {
		f = confined(f, text)
	}
	return f, err
}

// confined returns facts that reach no further than the text, which the parser saw with one more line end.
func confined(f *facts.File, text []byte) *facts.File {
	within := func(offset uint32) uint32 { return min(offset, uint32(len(text))) }
	moved := f.Moved(text, within)
	for _, span := range f.Errors {
		moved.Errors = append(moved.Errors, facts.Span{Start: within(span.Start), End: within(span.End)})
	}
	return moved
}

func (x *extractor) topLevel(n syntax.Node) {
	switch t := x.Tree; t.Kind(n) {
	case kPackage:
		x.Open(facts.Doc, x.Span(n))
		if x.Package = x.name(t.NamedChild(n, 0)); hasUnusualConstraint(t.Source()[:t.Start(n)]) {
			x.Set(unusual, "true")
		}
	case kImports:
		x.imports(n)
	case kFunction:
		x.functionDecl(n)
	case kTypes, kValues:
		x.statement(n)
	case syntax.Error:
		for c := range t.NamedChildren(n) {
			x.topLevel(c)
		}
	default: // the grammar allows any statement here
		x.ReportError(x.Span(n))
	}
}

func (x *extractor) imports(n syntax.Node) {
	t := x.Tree
	for c := range t.NamedChildren(n) {
		if t.Kind(c) != kImportSpec {
			x.imports(c)
			continue
		}
		x.Open(facts.Simple, x.Span(c))
		alias, spelled := t.Child(c, fName), t.Child(c, fPath)
		if spelled == syntax.None {
			continue
		}
		importPath := bytes.Trim(t.Text(spelled), "\"`")
		x.Imports = append(x.Imports, facts.Import{Module: x.Intern(importPath), Wildcard: t.Kind(alias) == kDot, Unnamed: alias == syntax.None})
		def := facts.Def{Kind: facts.Imported, Value: x.AddExpr(facts.Expr{Kind: facts.ImportOf, Pos: t.Start(spelled) + 1, A: int32(len(x.Imports) - 1)})}
		if alias == syntax.None {
			x.Scopes.Define(x.variable(x.Word(guessName(string(importPath)))), def)
		} else if t.Kind(alias) == kIdentifier {
			x.Scopes.Define(x.variable(x.name(alias)), def)
		}
	}
}

func (x *extractor) name(n syntax.Node) facts.NameID { return x.Intern(x.Tree.Text(n)) }

func (x *extractor) has(n syntax.Node, kind syntax.Kind) bool {
	return x.Tree.ChildOfKind(n, kind) != syntax.None
}

func (x *extractor) unwrap(n syntax.Node) syntax.Node {
	for x.Tree.Kind(n) == kWrapper {
		n = x.Tree.NamedChild(n, 0)
	}
	return n
}

func (x *extractor) hash(n syntax.Node) uint64 {
	return x.Fingerprint(n, func(kind syntax.Kind) bool { return kind == tComma || kind == tEnd })
}

// upTo returns the span of n as far as the brace that opens its body.
func (x *extractor) upTo(n, body syntax.Node) facts.Span {
	span := x.Span(n)
	if body != syntax.None {
		span.End = x.Tree.Start(body) + 1
	}
	return span
}

// withField returns the children of n that have a role.
func (x *extractor) withField(n syntax.Node, field syntax.Field) (children []syntax.Node) {
	for c := range x.Tree.NamedChildren(n) {
		if x.Tree.Field(c) == field {
			children = append(children, c)
		}
	}
	return children
}

// items returns the expressions of a list, or n itself.
func (x *extractor) items(n syntax.Node) (items []syntax.Node) {
	if x.Tree.Kind(n) != kList && n != syntax.None {
		return []syntax.Node{n}
	}
	for c := range x.Tree.NamedChildren(n) {
		items = append(items, c)
	}
	return items
}
