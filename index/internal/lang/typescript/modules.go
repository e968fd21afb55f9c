package typescript

import (
	"slices"

	"github.com/faultline/faultline/index/internal/lang/flow"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// export is a variable that a module or namespace offers, once all its definitions are known.
type export struct {
	holder   facts.DeclID
	name     facts.NameID
	variable *flow.Variable
}

func (x *extractor) noteExport(v *flow.Variable, name facts.NameID) {
	if x.exporting && x.holder != noHolder {
		x.exports = append(x.exports, export{x.holder, name, v})
	}
}

// notExporting keeps an export from applying to what is declared inside it, until restore.
func (x *extractor) notExporting() (restore func()) {
	was := x.exporting
	x.exporting = false
	return func() { x.exporting = was }
}

func (x *extractor) finishExports() {
	for _, e := range x.exports {
		if def := x.Scopes.Outside(e.variable); def != 0 {
			x.Bind(e.holder, e.name, def)
		}
	}
	// To an ES module, all that one of CommonJS exports is the default.
	if name := x.Word(defaultExport); x.commonJS && !slices.ContainsFunc(x.Bindings, func(b facts.Binding) bool { return b.Name == name }) {
		x.Bind(facts.Module, name, x.AddDef(facts.Def{Kind: facts.Alias, Value: x.ownExports(syntax.Root)}))
	}
	wildcards := int32(0)
	for _, imported := range x.Imports {
		if imported.Wildcard {
			wildcards++
		}
	}
	for i := range x.Bindings {
		x.Bindings[i].Wildcards = wildcards // a module's own names always win
	}
}

func (x *extractor) addImport(at syntax.Node, imported facts.Import) facts.ExprID {
	x.Imports = append(x.Imports, imported)
	return x.AddExpr(facts.Expr{Kind: facts.ImportOf, Pos: x.namePos(at), A: int32(len(x.Imports) - 1)})
}

func (x *extractor) imports(n syntax.Node) {
	t := x.Tree
	x.Open(facts.Simple, x.Span(n))
	x.Apart[n] = true
	source := t.Child(n, fSource)
	bind := func(local, at syntax.Node, imported facts.Import) {
		imported.Module = x.name(source)
		x.define(x.variable(local, false), facts.Def{Kind: facts.Imported, Value: x.addImport(at, imported)})
	}
	if clause := t.ChildOfKind(n, kImportRequire); clause != syntax.None {
		source = t.Child(clause, fSource)
		bind(t.NamedChild(clause, 0), source, facts.Import{Whole: true})
		return
	}
	clause := t.ChildOfKind(n, kImportClause)
	if source == syntax.None {
		return
	}
	if clause == syntax.None {
		x.addImport(source, facts.Import{Module: x.name(source)})
	}
	for c := range t.NamedChildren(clause) {
		switch t.Kind(c) {
		case kIdentifier:
			bind(c, c, facts.Import{Member: x.Word(defaultExport)})
		case kNamespaceImport:
			bind(t.NamedChild(c, 0), source, facts.Import{})
		case kNamedImports:
			for specifier := range t.NamedChildren(c) {
				if name := t.Child(specifier, fName); name != syntax.None {
					bind(max(name, t.Child(specifier, fAlias)), name, facts.Import{Member: x.name(name)})
				}
			}
		}
	}
}

func (x *extractor) export(n syntax.Node) {
	t := x.Tree
	declaration, value, source := t.Child(n, fDeclaration), x.unwrap(t.Child(n, fValue)), t.Child(n, fSource)
	switch {
	case declaration != syntax.None && x.has(n, tDefault):
		x.statement(n, declaration)
		if name := t.Child(declaration, fName); name != syntax.None {
			x.exports = append(x.exports, export{x.holder, x.Word(defaultExport), x.variable(name, false)})
		}
	case declaration != syntax.None:
		defer x.notExporting()()
		x.exporting = true
		x.statement(n, declaration)
	case value != syntax.None:
		x.exportValue(n, syntax.None, x.Word(defaultExport), value)
	case x.has(n, tEquals):
		x.exportValue(n, syntax.None, x.Word(wholeExport), t.NamedChild(n, 0))
	default:
		x.Open(facts.Simple, x.Span(n))
		x.Apart[n] = true
		x.exportNames(n, source)
	}
}

func (x *extractor) exportNames(n, source syntax.Node) {
	t := x.Tree
	reexport := func(as, at syntax.Node, member facts.NameID) {
		def := facts.Def{Kind: facts.Imported, Name: x.name(as), Value: x.addImport(at, facts.Import{Module: x.name(source), Member: member})}
		x.Bind(x.holder, def.Name, x.AddDef(def))
	}
	clause, namespace := t.ChildOfKind(n, kExportClause), t.ChildOfKind(n, kNamespaceExport)
	switch {
	case source == syntax.None:
	case t.NamedChild(namespace, 0) != syntax.None:
		reexport(t.NamedChild(namespace, 0), source, 0)
	case clause == syntax.None:
		x.addImport(source, facts.Import{Module: x.name(source), Wildcard: true})
	}
	for specifier := range t.NamedChildren(clause) {
		name := t.Child(specifier, fName)
		if as := max(name, t.Child(specifier, fAlias)); name != syntax.None && source != syntax.None {
			reexport(as, name, x.name(name))
		} else if name != syntax.None {
			x.exportAlias(x.name(as), name)
		}
	}
}

func (x *extractor) exportAlias(as facts.NameID, name syntax.Node) {
	use := x.Use(x.Tree.Start(name), x.name(name))
	x.Exprs[use].Flags |= facts.Exported
	x.Bind(x.holder, as, x.AddDef(facts.Def{Kind: facts.Alias, Name: as, Value: use}))
}

// exportValue exports an expression. Key is where its name is written, if it is.
func (x *extractor) exportValue(whole, key syntax.Node, as facts.NameID, value syntax.Node) {
	t := x.Tree
	d := facts.Decl{Kind: facts.Function, Flags: facts.Anonymous, Name: x.Word(defaultExport), Pos: t.Start(whole), Span: x.Span(whole)}
	if own := t.Child(value, fName); key == syntax.None && (x.isFunction(value) || t.Kind(value) == kClassExpression) {
		key = own
	}
	if key != syntax.None {
		d.Flags, d.Name, d.Pos = 0, x.name(key), x.namePos(key)
	}
	x.Apart[whole] = true
	switch {
	case t.Kind(value) == kIdentifier:
		x.Open(facts.Simple, d.Span)
		x.exportAlias(as, value)
	case x.isFunction(value), t.Kind(value) == kMethod:
		var s signature
		// It is called as a member of the exports, unless a capital marks a constructor.
		if name := x.Name(as); name != defaultExport && name >= "a" && t.Kind(value) != kArrow {
			s.this = &receiver{exports: true}
		}
		x.Bind(x.holder, as, x.DeclaredDef(x.declareFunction(d, value, s)))
	case t.Kind(value) == kClassExpression:
		x.Bind(x.holder, as, x.DeclaredDef(x.declareClass(d, whole, value)))
	case x.isRequire(value):
		x.Open(facts.Simple, d.Span)
		x.Bind(x.holder, as, x.AddDef(facts.Def{Kind: facts.Imported, Name: as, Value: x.expr(value)}))
	default:
		d.Kind = facts.Variable
		x.Bind(x.holder, as, x.addDef(x.valueDeclOf(d, syntax.None, syntax.None, value)))
	}
}
