package typescript

import (
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// variables walks const, let or var. Each declarator is a statement of its own.
func (x *extractor) variables(whole, n syntax.Node) {
	t := x.Tree
	start, atTop := t.Start(whole), x.function == nil
	for declarator := range t.NamedChildren(n) {
		span := facts.Span{Start: min(start, t.Start(declarator)), End: t.End(declarator)}
		start = ^uint32(0)
		if x.declarator(declarator, span, t.Kind(n) == kVar, atTop) && t.After(declarator)+1 >= t.After(n) && t.NamedChild(n, 0) == declarator {
			x.Apart[whole] = true
		}
	}
}

// declarator reports whether it made declarations, which have their own fingerprints.
func (x *extractor) declarator(n syntax.Node, span facts.Span, hoisted, atTop bool) bool {
	t := x.Tree
	name, value := t.Child(n, fName), x.unwrap(t.Child(n, fValue))
	set := func(name syntax.Node, def facts.Def) {
		v := x.variable(name, hoisted)
		v.Decl, v.Type = def.Decl, def.Type
		x.define(v, def)
	}
	if atTop && t.Kind(name) == kIdentifier {
		var exported bool
		if value, exported = x.pastExports(value); exported {
			defer x.exportName(name, span)
		}
	}
	switch {
	case x.isRequire(value) && t.Kind(name) != kArrayPattern:
		x.Open(facts.Simple, span)
		x.requires(name, value)
	case t.Kind(name) == kIdentifier && t.Kind(value) == kMember && x.isRequire(t.Child(value, fObject)):
		x.Open(facts.Simple, span)
		call, member := t.Child(value, fObject), t.Child(value, fProperty)
		x.expr(call)
		set(name, facts.Def{Kind: facts.Imported, Value: x.require(call, x.name(member), member)})
	case t.Kind(name) != kIdentifier:
		x.Open(facts.Simple, span)
		x.destructure(name, x.initial(n), func(name syntax.Node, def facts.Def) {
			if atTop && x.exporting {
				def.Decl = x.bareDecl(facts.Variable, name, span)
			}
			set(name, def)
		})
	case x.isFunction(value) || t.Kind(value) == kClassExpression:
		id := x.namedValue(facts.Function, name, span, value, t.Child(n, fType))
		x.Defs[x.define(x.variable(name, hoisted), facts.Def{Kind: facts.Declared, Decl: id})].Stmt = x.Decls[id].Stmt
		return true
	case atTop:
		def := x.valueDecl(facts.Variable, name, span, t.Child(n, fType), value)
		set(name, def)
		x.Defs[len(x.Defs)-1].Stmt = x.Decls[def.Decl].Stmt
		return true
	default:
		head := x.Open(facts.Simple, span)
		def := x.initial(n)
		if x.wrapsFunction(value) {
			def.Decl = x.bareDecl(facts.Variable, name, span)
			x.Decls[def.Decl].Flags, x.Decls[def.Decl].Stmt = facts.Local, head
		}
		set(name, def)
		x.Defs[len(x.Defs)-1].Stmt = head
	}
	return false
}

// wrapsFunction reports whether n is a plain function's call on a function that is written in place.
func (x *extractor) wrapsFunction(n syntax.Node) bool {
	t := x.Tree
	return t.Kind(n) == kCall && t.Kind(t.Child(n, fCallee)) == kIdentifier && x.isFunction(t.NamedChild(t.Child(n, fArguments), 0))
}

// initial walks the annotation and value of a declarator.
func (x *extractor) initial(n syntax.Node) facts.Def {
	var def facts.Def
	def.Type, def.Value = x.annotated(x.Tree.Child(n, fType), x.Tree.Child(n, fValue))
	return def
}

// annotated walks a value under its annotation. Either may be none.
func (x *extractor) annotated(annotation, value syntax.Node) (declared, held facts.ExprID) {
	declared = x.typeExpr(annotation)
	if held = x.keptAs(value, declared); held != 0 && x.Is(x.unwrap(annotation), "any") {
		held = x.Operate(formAs, value, held, declared) // its uses are not checked
	}
	return declared, held
}

// bareDecl declares a name that has no statement of its own.
func (x *extractor) bareDecl(kind facts.DeclKind, name syntax.Node, span facts.Span) facts.DeclID {
	return x.AddDecl(facts.Decl{Kind: kind, Name: x.name(name), Parent: x.Owner, Pos: x.namePos(name), Span: span, Stmt: facts.StmtID(len(x.Stmts) - 1)})
}

// valueDecl declares a variable or field, and returns its definition.
func (x *extractor) valueDecl(kind facts.DeclKind, name syntax.Node, span facts.Span, annotation, value syntax.Node) (def facts.Def) {
	return x.valueDeclOf(facts.Decl{Kind: kind, Name: x.name(name), Pos: x.namePos(name), Span: span}, syntax.None, annotation, value)
}

// valueDeclOf also walks the decorators among the children of decorated.
func (x *extractor) valueDeclOf(d facts.Decl, decorated, annotation, value syntax.Node) (def facts.Def) {
	def.Name = d.Name
	def.Decl = x.Declare(d, d.Span, func(id facts.DeclID) {
		defer x.notExporting()()
		x.decorators(id, decorated)
		def.Type, def.Value = x.annotated(annotation, value)
	})
	declared := &x.Decls[def.Decl]
	declared.Type, declared.TypeHash, declared.BodyHash = def.Type, x.hash(annotation), x.hash(value)
	return def
}

func (x *extractor) local(name syntax.Node, def facts.Def) {
	v := x.Scopes.Declare(x.name(name))
	v.Type = def.Type
	x.Scopes.Define(v, def)
}

func (x *extractor) eachName(pattern syntax.Node, visit func(syntax.Node)) {
	switch t := x.Tree; t.Kind(pattern) {
	case kIdentifier:
		visit(pattern)
	case kPair:
		x.eachName(t.Child(pattern, fValue), visit)
	case kDefaulted:
		x.eachName(t.Child(pattern, fLeft), visit)
	case kObjectPattern, kArrayPattern, kSpread:
		for c := range t.NamedChildren(pattern) {
			x.eachName(c, visit)
		}
	}
}

// destructure gives each name in a pattern its part of a definition.
func (x *extractor) destructure(pattern syntax.Node, def facts.Def, set func(syntax.Node, facts.Def)) {
	t := x.Tree
	switch t.Kind(pattern) {
	case syntax.Dropped:
		return
	case kIdentifier:
		set(pattern, def)
		return
	case kObjectPattern, kArrayPattern:
	case kDefaulted:
		def.Value = x.Binary(facts.Otherwise, pattern, def.Value, x.expr(t.Child(pattern, fRight)))
		x.destructure(t.Child(pattern, fLeft), def, set)
		return
	default:
		place := x.expr(pattern)
		x.Exprs[place].Flags |= facts.Stored
		if x.NarrowsPaths {
			x.Scopes.ForgetPath(x.Lookup(t.Text(pattern)))
		}
		if x.isOwnExports(t.Child(pattern, fObject)) {
			x.Decls[facts.Module].Flags |= facts.Dynamic
		}
		x.Binary(facts.Assign, pattern, place, def.Value)
		return
	}

	whole, position := def.Value, int32(0)
	if def.Type != 0 {
		whole = x.Operate(formAs, pattern, def.Value, def.Type)
	}
	for c := range t.Children(pattern) {
		switch kind := t.Kind(c); {
		case kind == tComma:
			position++
		case !t.Named(c):
		case kind == kSpread && t.Kind(pattern) == kArrayPattern:
			x.destructure(t.NamedChild(c, 0), facts.Def{Value: x.Unary(facts.Slice, c, whole)}, set)
		case kind == kSpread:
			x.destructure(t.NamedChild(c, 0), facts.Def{Value: whole}, set)
		case t.Kind(pattern) == kArrayPattern:
			x.destructure(c, facts.Def{Value: x.AddExpr(facts.Expr{Kind: facts.Unpack, Pos: t.Start(c), A: position, B: int32(whole)})}, set)
		case kind == kPair:
			x.destructure(t.Child(c, fValue), facts.Def{Value: x.keyed(whole, t.Child(c, fKey))}, set)
		case kind == kDefaulted:
			x.destructure(c, facts.Def{Value: x.keyed(whole, t.Child(c, fLeft))}, set)
		default:
			x.destructure(c, facts.Def{Value: x.keyed(whole, c)}, set)
		}
	}
}

func (x *extractor) keyed(object facts.ExprID, key syntax.Node) facts.ExprID {
	if !x.isName(key) {
		return x.Binary(facts.Index, key, x.expr(key), object)
	}
	return x.AddExpr(facts.Expr{Kind: facts.Member, Pos: x.namePos(key), A: int32(x.name(key)), B: int32(object)})
}

// isName reports whether a key is written out, not computed.
func (x *extractor) isName(key syntax.Node) bool {
	kind := x.Tree.Kind(key)
	return kind == kIdentifier || kind == kPropertyName || kind == kTypeName || kind == kNumber || kind == kString && x.has(key, kFragment)
}
