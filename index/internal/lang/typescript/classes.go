package typescript

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

func (x *extractor) class(whole, n, name syntax.Node) facts.DeclID {
	d := facts.Decl{Flags: facts.Anonymous, Name: x.Word("default"), Pos: x.Tree.Start(n), Span: x.Span(whole)}
	if name != syntax.None {
		d.Flags, d.Name, d.Pos = 0, x.name(name), x.Tree.Start(name)
	}
	x.Apart[whole] = true
	return x.declareClass(d, whole, n)
}

func (x *extractor) declareClass(d facts.Decl, whole, n syntax.Node) facts.DeclID {
	t := x.Tree
	body := t.Child(n, fBody)
	d.Kind = facts.Class
	x.Apart[n] = true
	return x.Declare(d, facts.Span{Start: d.Span.Start, End: x.upTo(n, body).End}, func(id facts.DeclID) {
		defer x.notExporting()()
		x.decorators(id, slices.Compact([]syntax.Node{whole, n})...)
		x.scoped(func() {
			if own := t.Child(n, fName); t.Kind(n) == kClassExpression && own != syntax.None {
				x.Scopes.Define(x.Scopes.Declare(x.name(own)), facts.Def{Kind: facts.Declared, Decl: id})
			}
			typeParams, heritage := x.typeParameters(t.Child(n, fTypeParameters)), t.ChildOfKind(n, kHeritage)
			bases := x.heritage(heritage)
			x.Decls[id].TypeParams, x.Decls[id].Bases = typeParams, bases
			x.Decls[id].HeaderHash += x.hash(heritage)
			x.members(id, body)
		})
	})
}

func (x *extractor) heritage(n syntax.Node) facts.ListID {
	t, mark := x.Tree, len(x.Operands)
	if extends := t.ChildOfKind(n, kExtends); extends != syntax.None {
		x.Push(x.withTypeArguments(x.expr(t.Child(extends, fValue)), extends))
	}
	for contract := range t.NamedChildren(t.ChildOfKind(n, kImplements)) {
		x.Push(x.implements(contract, x.typeExpr(contract)))
	}
	return x.PopList(mark)
}

func (x *extractor) implements(n syntax.Node, contract facts.ExprID) facts.ExprID {
	id := x.Named(facts.Keyword, n, x.Word(implementsKeyword), contract)
	x.Exprs[id].Flags = facts.InType
	return id
}

// members walks the body of a class or of a named interface.
func (x *extractor) members(class facts.DeclID, body syntax.Node) {
	t, outerThis, first := x.Tree, x.this, facts.DeclID(len(x.Decls))
	var decorators []syntax.Node
	for c := range t.NamedChildren(body) {
		if t.Kind(c) == kDecorator {
			decorators = append(decorators, c)
			continue
		}
		d := facts.Decl{Kind: facts.Method, Span: x.Span(c)}
		if len(decorators) > 0 {
			d.Span.Start = t.Start(decorators[0])
		}
		if x.this = (receiver{class: class}); x.has(c, tStatic) || t.Kind(c) == kStaticBlock {
			d.Flags, x.this.flags = facts.Static, facts.OfClass
		}
		if x.has(c, tQuestion) {
			d.Flags |= facts.Optional
		}
		x.member(d, c, append(decorators, c))
		decorators = nil
	}
	x.this = outerThis
	x.bindMethods(class, first)
	x.Decls[class].BodyHash = x.hash(t.ChildOfKind(body, kStaticBlock))
}

func (x *extractor) member(d facts.Decl, n syntax.Node, decorated []syntax.Node) {
	t, class := x.Tree, x.Owner
	name, annotation, value := t.Child(n, fName), t.Child(n, fType), x.unwrap(t.Child(n, fValue))
	s := signature{decorated: decorated, this: new(x.this)}
	switch {
	case t.Kind(n) == kStaticBlock:
		x.clause(n, t.Child(n, fBody))
		return
	case t.Kind(n) == kCallSignature:
		d.Name, d.Pos, d.Flags = x.Word(callSignature), t.Start(n), d.Flags|facts.Anonymous
	case t.Kind(n) != kMethod && t.Kind(n) != kField:
		return
	case x.isName(name):
		d.Name, d.Pos = x.name(name), x.namePos(name)
	default: // computed, such as [Symbol.iterator]
		d.Name, d.Pos = x.parameterName(name), t.Start(name)
	}
	x.Apart[n] = true

	switch {
	case t.Kind(n) != kField:
		id := x.declareFunction(d, n, s)
		if x.Is(name, constructor) {
			x.constructorFields(class, id, n)
		}
	case x.isFunction(value):
		s.annotation = max(annotation, syntax.Root)
		x.declareFunction(d, value, s)
	case value == syntax.None && t.Kind(x.unwrap(annotation)) == kFunctionType:
		x.declareFunction(d, x.unwrap(annotation), s)
	default:
		d.Kind = facts.Field
		def := x.valueDeclOf(d, n, annotation, value)
		x.Bind(class, d.Name, x.addDef(def))
	}
}

// addDef adds the definition of a declaration, as made by its statement.
func (x *extractor) addDef(def facts.Def) facts.DefID {
	id := x.AddDef(def)
	x.Defs[id].Stmt = x.Decls[def.Decl].Stmt
	return id
}

// bindMethods binds each name to its implementation, or else to its first
// signature. A signature that stands alone is no overload, nor a setter an accessor.
func (x *extractor) bindMethods(class, first facts.DeclID) {
	byName := map[facts.NameID][]facts.DeclID{}
	var order []facts.NameID
	for id := first; int(id) < len(x.Decls); id++ {
		if d := &x.Decls[id]; d.Parent == class && d.Kind == facts.Method {
			if byName[d.Name] = append(byName[d.Name], id); len(byName[d.Name]) == 1 {
				order = append(order, d.Name)
			}
		}
	}
	for _, name := range order {
		all := byName[name]
		main := all[max(0, slices.IndexFunc(all, func(id facts.DeclID) bool { return x.Decls[id].Flags&(facts.Overload|facts.Accessor) == 0 }))]
		if signatures := slices.DeleteFunc(slices.Clone(all), func(id facts.DeclID) bool { return x.Decls[id].Flags&facts.Overload == 0 }); len(all) > 1 {
			x.Decls[main].Overloads = facts.AddList(&x.Builder, signatures)
		}
		d := &x.Decls[main]
		if d.Flags&facts.Overload != 0 && len(all) > 1 {
			d.Flags |= facts.Retyped
		}
		if d.Flags&facts.Accessor != 0 {
			d.Flags |= facts.Getter
		}
		d.Flags &^= facts.Overload | facts.Accessor
		x.Bind(class, name, x.DeclaredDef(main))
	}
}

// constructorFields declares the parameters that are also fields, and in
// JavaScript the fields that the constructor's own statements assign.
func (x *extractor) constructorFields(class, method facts.DeclID, n syntax.Node) {
	t, header := x.Tree, x.Decls[method].Stmt
	field := func(name facts.NameID, pos uint32, stmt facts.StmtID, def facts.Def) {
		def.Name = name
		def.Decl = x.AddDecl(facts.Decl{Kind: facts.Field, Name: name, Parent: class, Pos: pos, Span: x.Stmts[stmt].Span, Stmt: stmt})
		x.Bind(class, name, x.addDef(def))
	}
	x.eachParameter(n, func(position int, p parameter) {
		if param := x.ParamsOf(method)[position]; x.has(p.whole, kModifier) || x.has(p.whole, tReadonly) {
			field(param.Name, t.Start(p.pattern), header, facts.Def{Type: param.Type, Value: param.Default})
		}
	})
	if x.Dialect&facts.Lenient == 0 {
		return
	}
	first, _ := x.ExprsOf(header)
	for id := first; int(id) < len(x.Exprs); id++ {
		store := x.Exprs[id]
		if store.Kind != facts.Assign || x.Exprs[store.A].Kind != facts.Member {
			continue
		}
		place := x.Exprs[store.A]
		name, object := facts.NameID(place.A), x.Exprs[place.B]
		bound := slices.ContainsFunc(x.Bindings, func(b facts.Binding) bool { return b.Scope == class && b.Name == name })
		// It is not a field where it only binds a method to the instance.
		rebinds := x.Exprs[store.B].Kind == facts.Call && x.Name(x.NameOf(store.Operand())) == "bind"
		if object.Kind == facts.This && facts.DeclID(object.A) == class && !bound && !rebinds {
			field(name, place.Pos, x.StmtOf(id), facts.Def{Value: store.Operand()})
		}
	}
}

func (x *extractor) enum(whole, n syntax.Node) {
	t := x.Tree
	name, body := t.Child(n, fName), t.Child(n, fBody)
	d := facts.Decl{Kind: facts.Class, Form: facts.Enum, Name: x.name(name), Pos: x.namePos(name), Span: x.Span(whole)}
	id := x.Declare(d, x.upTo(whole, body), func(id facts.DeclID) {
		for c := range t.NamedChildren(body) {
			member, value := c, syntax.None
			if t.Kind(c) == kPair {
				member, value = t.Child(c, fName), t.Child(c, fValue)
			}
			def := x.valueDecl(facts.Field, member, x.Span(c), syntax.None, value)
			x.Bind(id, def.Name, x.addDef(def))
		}
	})
	x.Apart[whole] = true
	x.defineType(d.Name, x.DeclaredDef(id))
}

// namespace walks one that name may give several levels, such as A.B.
func (x *extractor) namespace(whole, n, name, body syntax.Node) {
	t := x.Tree
	var levels []syntax.Node
	for ; t.Kind(name) == kMember; name = t.Child(name, fObject) {
		levels = append(levels, t.Child(name, fProperty))
	}
	if name != syntax.None {
		x.namespaceLevel(whole, n, append(levels, name), body)
	}
}

func (x *extractor) namespaceLevel(whole, n syntax.Node, names []syntax.Node, body syntax.Node) {
	name, inner := names[len(names)-1], names[:len(names)-1]
	d := facts.Decl{Kind: facts.Class, Form: facts.Namespace, Name: x.name(name), Pos: x.namePos(name), Span: x.Span(whole)}
	id := x.Declare(d, x.upTo(whole, body), func(id facts.DeclID) {
		outer, exporting, ambientName := x.holder, x.exporting, x.ambientName
		if x.Tree.Kind(name) == kString {
			x.ambientName = x.Name(d.Name)
		} else if ambientName != "" {
			x.ambientName += "." + x.Name(d.Name)
		}
		// In what is only declared, everything is exported.
		x.holder, x.exporting = id, len(inner) > 0 || x.ambientName != ""
		x.scoped(func() {
			if len(inner) > 0 {
				x.namespaceLevel(whole, n, inner, body)
			} else {
				x.statements(body)
			}
		})
		x.holder, x.exporting, x.ambientName = outer, exporting, ambientName
		x.Decls[id].BodyHash = x.hash(body)
	})
	if x.Apart[whole] = true; x.Tree.Kind(name) != kString {
		x.defineType(d.Name, x.DeclaredDef(id))
	} else if x.isScript() { // in a module, it would only add to the real one
		x.Tags = append(x.Tags, facts.Tag{Name: x.Word(moduleTag(x.Name(d.Name))), Decl: id})
	}
}
