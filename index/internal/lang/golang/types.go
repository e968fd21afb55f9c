package golang

import (
	"bytes"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// specSpan covers the keyword too, unless the declaration is a group.
func (x *extractor) specSpan(declaration, spec syntax.Node) facts.Span {
	if x.Tree.End(declaration) == x.Tree.End(spec) {
		return x.Span(declaration)
	}
	return x.Span(spec)
}

func (x *extractor) typeSpec(declaration, n syntax.Node) {
	t := x.Tree
	name, underlying := t.Child(n, fName), t.Child(n, fType)
	if name == syntax.None || underlying == syntax.None {
		return
	}
	x.Apart[n] = true
	d := facts.Decl{Kind: facts.Class, Form: facts.Struct, Name: x.name(name), Pos: t.Start(name), Span: x.specSpan(declaration, n)}
	x.variable(d.Name)
	if t.Kind(n) == kTypeAlias || x.isMaskedAlias(n) {
		var def facts.Def
		d.Kind, d.BodyHash = facts.Variable, x.hash(underlying)
		def.Decl = x.Declare(d, d.Span, func(facts.DeclID) {
			x.scoped(func() {
				params := x.typeParameters(t.Child(n, fTypeParameters))
				operands := []facts.ExprID{x.expr(underlying)}
				for _, param := range x.List(params) {
					operands = append(operands, facts.ExprID(param))
				}
				def.Value = x.Operate(formAlias, n, operands...)
			})
		})
		x.publish(d.Name, def)
		return
	}
	header := d.Span
	if kind := t.Kind(underlying); kind == kStruct || kind == kInterface {
		header.End = t.Start(underlying) + uint32(bytes.IndexByte(t.Text(underlying), '{')+1)
	}
	if t.Kind(underlying) == kInterface {
		d.Form = facts.Interface
	}
	id := x.Declare(d, header, func(id facts.DeclID) {
		x.scoped(func() {
			typeParams, mark := x.typeParameters(t.Child(n, fTypeParameters)), len(x.Operands)
			switch t.Kind(underlying) {
			case kStruct:
				x.fields(id, underlying, true)
			case kInterface:
				x.methods(id, underlying)
			default:
				x.Push(x.expr(underlying))
			}
			bases := x.PopList(mark)
			x.Decls[id].TypeParams, x.Decls[id].Bases, x.Decls[id].BodyHash = typeParams, bases, x.hash(underlying)
		})
	})
	x.publish(d.Name, facts.Def{Kind: facts.Declared, Decl: id})
}

// fields declares those of a struct, and pushes the embedded ones as its bases.
// Only a struct with a name gives them statements.
func (x *extractor) fields(class facts.DeclID, n syntax.Node, named bool) {
	t := x.Tree
	for field := range t.NamedChildren(t.NamedChild(n, 0)) {
		annotation, names := t.Child(field, fType), x.withField(field, fName)
		embedded := len(names) == 0
		if embedded {
			names = []syntax.Node{x.lastName(annotation)}
		}
		var typed facts.ExprID
		var marks facts.ListID
		walk := func(facts.DeclID) { typed, marks = x.expr(annotation), x.marks(field) }
		for i, name := range names {
			if name == syntax.None {
				continue
			}
			d := facts.Decl{Kind: facts.Field, Flags: facts.Optional, Name: x.name(name), Parent: class, Pos: t.Start(name), Span: x.Span(field)}
			d.TypeHash, d.BodyHash = x.hash(annotation), x.hash(t.ChildOfKind(field, kString))
			def := facts.Def{Name: d.Name}
			if i == 0 && named {
				def.Decl = x.Declare(d, d.Span, walk)
			} else {
				if i == 0 {
					walk(0)
				}
				d.Stmt = facts.StmtID(len(x.Stmts) - 1)
				def.Decl = x.AddDecl(d)
			}
			def.Type, x.Decls[def.Decl].Type, x.Decls[def.Decl].Decorators = typed, typed, marks
			x.Bind(class, d.Name, x.AddDef(def))
		}
		if x.Apart[field] = named; embedded && typed != 0 {
			x.Push(typed)
			x.Tags = append(x.Tags, facts.Tag{Name: x.Word(link.EmbedTag(string(t.Text(names[0])))), Decl: class})
		}
	}
}

// marks returns a field's decorators: its tag, however long, and then nil if it is a pointer.
func (x *extractor) marks(field syntax.Node) facts.ListID {
	t, mark := x.Tree, len(x.Operands)
	if tag := t.ChildOfKind(field, kString); len(t.Text(tag)) >= len(`""`) {
		x.Push(x.text(tag))
	}
	if annotation := t.Child(field, fType); bytes.HasPrefix(t.Text(annotation), []byte{'*'}) {
		x.Push(x.Leaf(facts.Nothing, annotation, 0))
	}
	return x.PopList(mark)
}

// lastName returns the name by which an embedded type is a field.
func (x *extractor) lastName(n syntax.Node) syntax.Node {
	switch n = x.unwrap(n); x.Tree.Kind(n) {
	case kIdentifier:
		return n
	case kSelector:
		return x.Tree.NamedChild(n, 1)
	case kGenericType:
		return x.lastName(x.Tree.Child(n, fType))
	}
	return syntax.None
}

// methods declares those of an interface, and pushes what it embeds as its bases.
func (x *extractor) methods(class facts.DeclID, n syntax.Node) {
	t := x.Tree
	for c := range t.NamedChildren(n) {
		name := t.Child(c, fName)
		if t.Kind(c) != kMethodSpec {
			x.Open(facts.Simple, x.Span(c))
			x.Push(x.expr(c))
			continue
		}
		id := x.declareFunction(facts.Decl{Kind: facts.Method, Name: x.name(name), Pos: t.Start(name), Span: x.Span(c)}, c)
		x.Bind(class, x.name(name), x.DeclaredDef(id))
		x.Tags = append(x.Tags, facts.Tag{Name: x.Word(link.MethodTag(string(t.Text(name)))), Decl: class})
	}
}

// namelessType walks a struct or an interface that is written in place.
func (x *extractor) namelessType(n syntax.Node) facts.ExprID {
	t, mark := x.Tree, len(x.Operands)
	if t.After(n) <= n+5 { // empty
		return x.Leaf(facts.Opaque, n, 0)
	}
	id := x.AddDecl(facts.Decl{Kind: facts.Class, Form: facts.Struct, Parent: x.Owner, Pos: t.Start(n), Span: x.Span(n), Stmt: facts.StmtID(len(x.Stmts) - 1)})
	if t.Kind(n) == kStruct {
		x.fields(id, n, false)
	} else {
		outer := x.Owner
		x.Decls[id].Form = facts.Interface
		x.Nest(x.Span(n), func() {
			x.Owner = id
			x.methods(id, n)
			x.Owner = outer
		})
	}
	x.Decls[id].Bases = x.PopList(mark)
	return x.Mention(id)
}

func (x *extractor) functionType(n syntax.Node) facts.ExprID {
	types := []facts.ExprID{0}
	x.eachParameter(x.Tree.Child(n, fParameters), func(_ syntax.Node, p facts.Param) { types = append(types, p.Type) })
	types[0] = x.results(x.Tree.Child(n, fResult), false)
	return x.Compose(formFunc, n, types...)
}

func (x *extractor) exprs(n syntax.Node) (all []facts.ExprID) {
	for c := range x.Tree.NamedChildren(n) {
		all = append(all, x.expr(c))
	}
	return all
}
