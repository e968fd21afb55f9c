package typescript

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// An object literal becomes as much as its use calls for. One that is only
// passed on is a dictionary. One that is kept is a nameless class, so that its
// members can be looked up. If it has functions, its members are declarations.

// kept walks a value that a name or a caller will hold.
func (x *extractor) kept(n syntax.Node) facts.ExprID { return x.keptAs(n, 0) }

// keptAs is like kept, under an annotation.
func (x *extractor) keptAs(n syntax.Node, annotation facts.ExprID) facts.ExprID {
	t := x.Tree
	if annotation != 0 {
		x.writtenFor(x.unwrap(n), func() facts.ExprID { return annotation })
	}
	switch n = x.unwrap(n); {
	case x.hasColumns(n):
		return x.declared(n)
	case t.Kind(n) == kObject && x.hasFunctions(n):
		return x.literal(n, annotation)
	case x.isFunction(n) && annotation != 0:
		return x.callback(n, giver{facts.Annotated, annotation})
	case t.Kind(n) == kObject && annotation == 0 && t.After(n) > n+3:
		return x.record(n)
	case t.Kind(n) == kSatisfies, t.Kind(n) == kAs && t.NamedChild(n, 1) == syntax.None:
		value := x.kept(t.NamedChild(n, 0))
		return x.satisfies(n, value, x.typeExpr(t.NamedChild(n, 1)))
	}
	return x.expr(n)
}

func (x *extractor) hasFunctions(object syntax.Node) bool {
	t := x.Tree
	for c := range t.NamedChildren(object) {
		value := x.unwrap(t.Child(c, fValue))
		if t.Kind(c) == kMethod || x.isFunction(value) || t.Kind(value) == kObject && x.hasFunctions(value) {
			return true
		}
	}
	return false
}

// passed walks an object that is not kept. Within a function its arrows are callbacks.
// They get their parameters from the type that is expected, if one is.
func (x *extractor) passed(n syntax.Node, expected facts.ExprID) facts.ExprID {
	t, mark := x.Tree, len(x.Operands)
	if x.has(n, kMethod) || x.function == nil && x.hasFunctions(n) {
		return x.literal(n, expected)
	}
	for c := range t.NamedChildren(n) {
		switch key := t.Child(c, fKey); {
		case t.Kind(c) == kIdentifier:
			x.Push(x.Binary(facts.Pair, c, x.Leaf(facts.String, c, x.name(c)), x.expr(c)))
		case t.Kind(c) == kSpread:
			x.Push(x.Unary(facts.SpreadKeywords, c, x.expr(t.NamedChild(c, 0))))
		case x.isName(key):
			x.Push(x.Binary(facts.Pair, c, x.key(key), x.option(t.Child(c, fValue), key, expected)))
		default:
			x.operands(c)
		}
	}
	return x.PopExpr(facts.Dict, t.Start(n), mark)
}

// key adds the name of a member. In an object that is kept, the member's definition is Of it.
func (x *extractor) key(n syntax.Node) facts.ExprID {
	return x.AddExpr(facts.Expr{Kind: facts.String, Pos: x.namePos(n), A: int32(x.name(n))})
}

// option walks the value under a key of an object, which may have an expected type.
func (x *extractor) option(value, key syntax.Node, expected facts.ExprID) facts.ExprID {
	inner := x.unwrap(value)
	if expected == 0 || !x.hasFunctions(inner) && !x.isFunction(inner) {
		return x.expr(value)
	}
	expected = x.Operate(formLookup, key, expected, x.key(key))
	switch {
	case x.isFunction(inner):
		return x.callback(inner, giver{facts.Annotated, expected})
	case x.Tree.Kind(inner) == kObject:
		return x.passed(inner, expected)
	}
	return x.expr(value)
}

func (x *extractor) nameless(form facts.ClassForm, n syntax.Node) facts.DeclID {
	return x.AddDecl(facts.Decl{Kind: facts.Class, Form: form, Parent: x.Owner, Pos: x.Tree.Start(n), Span: x.Span(n), Stmt: facts.StmtID(len(x.Stmts) - 1)})
}

// largestRecord is the number of nodes past which an object is data.
const largestRecord = 4000

func (x *extractor) record(n syntax.Node) facts.ExprID {
	t := x.Tree
	if t.After(n)-n > largestRecord {
		return x.passed(n, 0)
	}
	id, mark := x.nameless(facts.Record, n), len(x.Operands)
	for c := range t.NamedChildren(n) {
		x.plainMember(id, c)
	}
	x.Decls[id].Bases = x.popSpreads(mark)
	return x.AddExpr(facts.Expr{Kind: facts.Object, Pos: t.Start(n), A: int32(id)})
}

// popSpreads makes bases of an object's spreads, of which the last one wins.
func (x *extractor) popSpreads(mark int) facts.ListID {
	slices.Reverse(x.Operands[mark:])
	return x.PopList(mark)
}

// plainMember binds a member that is no declaration, or pushes the base that a spread is.
func (x *extractor) plainMember(object facts.DeclID, n syntax.Node) {
	t := x.Tree
	key, value := t.Child(n, fKey), x.unwrap(t.Child(n, fValue))
	if t.Kind(n) == kIdentifier {
		key, value = n, n
	}
	switch {
	case t.Kind(n) == kSpread:
		x.Push(x.Operate(formTypeOf, n, x.expr(t.NamedChild(n, 0))))
	case !x.isName(key):
		x.operands(n)
		x.Push(x.Leaf(facts.Opaque, n, 0)) // it may be any member
	default:
		def := facts.Def{Name: x.name(key), Of: int32(x.key(key)), Value: x.kept(value)}
		if t.Kind(value) == kIdentifier {
			def.Kind = facts.Alias
		}
		x.Bind(object, def.Name, x.AddDef(def))
	}
}

func (x *extractor) literal(n syntax.Node, annotation facts.ExprID) facts.ExprID {
	t := x.Tree
	id, mark, outer := x.nameless(facts.Literal, n), len(x.Operands), x.Owner
	if annotation != 0 {
		x.Push(x.implements(n, annotation))
	}
	x.Nest(x.inside(n), func() {
		for c := range t.NamedChildren(n) {
			key, value := max(t.Child(c, fKey), t.Child(c, fName)), x.unwrap(t.Child(c, fValue))
			if !x.isName(key) && t.Kind(c) != kMethod || t.Kind(value) == kIdentifier {
				x.Open(facts.Simple, x.Span(c))
				x.plainMember(id, c)
				continue
			}
			x.Owner = id
			x.literalMember(c, key, value, annotation)
			x.Owner = outer
		}
	})
	x.bindMethods(id, id)
	x.Decls[id].Bases = x.popSpreads(mark)
	return x.AddExpr(facts.Expr{Kind: facts.Object, Pos: t.Start(n), A: int32(id)})
}

func (x *extractor) literalMember(n, key, value syntax.Node, annotation facts.ExprID) {
	object := x.Owner
	d := facts.Decl{Kind: facts.Method, Name: x.parameterName(key), Pos: x.namePos(key), Span: x.Span(n)}
	if x.isName(key) {
		d.Name = x.name(key)
	}
	x.Apart[n] = true
	switch x.Tree.Kind(value) {
	case syntax.Dropped:
		x.declareFunction(d, n, signature{this: &receiver{class: object}, memberOf: annotation})
	case kFunctionExpression:
		x.declareFunction(d, value, signature{this: &receiver{class: object}, memberOf: annotation})
	case kArrow:
		x.declareFunction(d, value, signature{memberOf: annotation})
	default:
		site := x.key(key)
		def := x.valueDecl(facts.Field, key, d.Span, syntax.None, value)
		def.Of = int32(site)
		x.Bind(object, def.Name, x.addDef(def))
	}
}
