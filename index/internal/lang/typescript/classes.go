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
	if d.Kind = facts.Class; x.has(n, tAbstract) {
		d.Flags |= facts.Abstract
	}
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
	bound := len(x.Bindings)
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
		if x.has(c, tAbstract) {
			d.Flags |= facts.Abstract
		}
		if x.has(c, kOverride) {
			d.Flags |= facts.Replaces
		}
		x.member(d, c, append(decorators, c))
		decorators = nil
	}
	x.this = outerThis
	x.bindMethods(class, first)
	if x.Dialect&facts.Lenient != 0 {
		x.assignedFields(class, x.Bindings[bound:])
	}
	x.Decls[class].BodyHash = x.hash(t.ChildOfKind(body, kStaticBlock))
}

func (x *extractor) member(d facts.Decl, n syntax.Node, decorated []syntax.Node) {
	t, class := x.Tree, x.Owner
	name, annotation, value := t.Child(n, fName), t.Child(n, fType), x.unwrap(t.Child(n, fValue))
	s := signature{decorated: decorated, this: new(x.this)}
	switch {
	case t.Kind(n) == kStaticBlock:
		x.clause(0, n, t.Child(n, fBody))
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
			x.parameterFields(class, id, n)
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

// bindMethods binds those declared since first. Where a static method and one of
// instances share a name, each gets a prefix, and the rules choose by the receiver.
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
		isStatic := func(id facts.DeclID) bool { return x.Decls[id].Flags&facts.Static != 0 }
		others := slices.DeleteFunc(slices.Clone(all), isStatic)
		if len(others) == 0 || len(others) == len(all) {
			x.bindMethod(class, name, all)
			continue
		}
		x.bindMethod(class, x.Word(instancePrefix+x.Name(name)), others)
		x.bindMethod(class, x.Word(staticPrefix+x.Name(name)), slices.DeleteFunc(all, func(id facts.DeclID) bool { return !isStatic(id) }))
	}
}

// bindMethod binds a name to its implementation, or else to its first signature.
// A signature that stands alone is no overload, nor a setter an accessor.
func (x *extractor) bindMethod(class facts.DeclID, name facts.NameID, all []facts.DeclID) {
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

// addField declares one that a method's statement or header makes.
func (x *extractor) addField(class facts.DeclID, name facts.NameID, pos uint32, stmt facts.StmtID) facts.DeclID {
	return x.AddDecl(facts.Decl{Kind: facts.Field, Name: name, Parent: class, Pos: pos, Span: x.Stmts[stmt].Span, Stmt: stmt})
}

// parameterFields declares the parameters of a constructor that are also fields.
func (x *extractor) parameterFields(class, method facts.DeclID, n syntax.Node) {
	x.eachParameter(n, func(position int, p parameter) {
		if param := x.ParamsOf(method)[position]; x.has(p.whole, kModifier) || x.has(p.whole, kOverride) || x.has(p.whole, tReadonly) {
			field := x.addField(class, param.Name, x.Tree.Start(p.pattern), x.Decls[method].Stmt)
			x.Bind(class, param.Name, x.addDef(facts.Def{Name: param.Name, Decl: field, Type: param.Type, Value: param.Default}))
		}
	})
}

// assignedFields declares those that the methods of a JavaScript class store in
// this. Bindings has what the class declares outright.
func (x *extractor) assignedFields(class facts.DeclID, bindings []facts.Binding) {
	declared, stored := map[facts.NameID]bool{}, map[facts.NameID]int{}
	for _, b := range bindings {
		declared[b.Name] = declared[b.Name] || b.Scope == class
	}
	first, _ := x.ExprsOf(x.Decls[class].Stmt)
	for id := first; int(id) < len(x.Exprs); id++ {
		store := x.Exprs[id]
		if store.Kind != facts.Assign || x.Exprs[store.A].Kind != facts.Member {
			continue
		}
		place := x.Exprs[store.A]
		name, object := facts.NameID(place.A), x.Exprs[place.B]
		if object.Kind != facts.This || facts.DeclID(object.A) != class || declared[name] {
			continue
		}
		if _, known := stored[name]; !known {
			stored[name] = len(x.Bindings)
			x.Bindings = append(x.Bindings, facts.Binding{Scope: class, Name: name, Decl: x.addField(class, name, place.Pos, x.StmtOf(id))})
		}
		b := &x.Bindings[stored[name]]
		b.Assigned = x.Scopes.Merge([]facts.DefID{b.Assigned, x.addDef(facts.Def{Name: name, Decl: b.Decl, Value: store.Operand()})})
	}
}

// mergeInterface gives a class the members of an interface of its name, in either order.
func (x *extractor) mergeInterface(class, contract facts.DeclID) {
	if x.Decls[class].Form == facts.Interface {
		class, contract = contract, class
	}
	if d := x.Decls[class]; d.Kind == facts.Class && d.Form == facts.Plain && x.Decls[contract].Form == facts.Interface {
		mark := len(x.Operands)
		for _, base := range x.List(d.Bases) {
			x.Push(facts.ExprID(base))
		}
		x.Push(x.inType(x.Mention(contract)))
		x.Decls[class].Bases = x.PopList(mark)
	}
}
