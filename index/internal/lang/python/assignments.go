package python

import (
	"github.com/faultline/faultline/index/internal/lang/flow"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/syntax"
)

func (x *extractor) assignment(n syntax.Node) facts.ExprID {
	t := x.Tree
	target, annotation, right := x.unwrap(t.Child(n, fLeft)), t.Child(n, fType), t.Child(n, fRight)
	x.checkAnnotated(n, target, annotation, right)
	def := facts.Def{Type: x.annotation(annotation)}
	if x.Is(x.lastName(x.unwrap(annotation)), "TypeAlias") {
		def = facts.Def{Value: x.annotation(right)}
	} else {
		def.Value = x.expr(right)
	}
	firstDef := len(x.Defs)
	x.assign(target, def)
	x.noteValue(firstDef, annotation, right)
	if x.Scopes.Kind() == flow.ClassScope && x.Is(target, "__slots__") {
		x.noteSlots(def.Value)
	}
	return def.Value
}

func (x *extractor) augmented(n syntax.Node) facts.ExprID {
	t := x.Tree
	target, right := x.unwrap(t.Child(n, fLeft)), t.Child(n, fRight)
	old := x.expr(target)
	value := x.Mark(x.operator(n, old, x.expr(right)), facts.Stored)
	if t.Kind(target) == kIdentifier {
		firstDef := len(x.Defs)
		x.store(target, value)
		x.noteValue(firstDef, syntax.None, n)
	} else if old != 0 {
		x.Exprs[old].Flags |= facts.Stored
	}
	return value
}

func (x *extractor) typeAlias(n syntax.Node) {
	t := x.Tree
	name, right := x.unwrap(t.NamedChild(n, 0)), t.NamedChild(n, 1)
	if t.Kind(name) != kIdentifier && t.Kind(name) != kGenericType {
		// The grammar takes "type(x).y = z" for an alias.
		x.operandsOf(n)
		return
	}
	x.Scopes.Push(flow.HeaderScope, x.Owner)
	if t.Kind(name) == kGenericType {
		x.typeParameters(t.NamedChild(name, 1))
		name = t.NamedChild(name, 0)
	}
	value := x.annotation(right)
	x.Scopes.Pop()
	firstDef := len(x.Defs)
	x.store(name, value)
	x.noteValue(firstDef, syntax.None, right)
}

// noteValue fingerprints the variables and fields that were assigned since
// firstDef, and makes the statement a part of the first.
func (x *extractor) noteValue(firstDef int, annotation, value syntax.Node) {
	for _, def := range x.Defs[firstDef:] {
		d := &x.Decls[def.Decl]
		if d.Kind != facts.Variable && d.Kind != facts.Field {
			continue
		}
		if annotation != syntax.None {
			d.Type, d.TypeHash = def.Type, x.hash(annotation)
		}
		if value != syntax.None {
			d.BodyHash = fingerprint.Mix(d.BodyHash, x.hash(value))
		}
		if stmt := &x.Stmts[def.Stmt]; stmt.Owner == x.Owner {
			stmt.Owner = def.Decl
		}
	}
}

// store assigns a value, which may be none, to a target of any form.
func (x *extractor) store(target syntax.Node, value facts.ExprID) {
	x.assign(target, facts.Def{Value: value})
}

func (x *extractor) assign(target syntax.Node, def facts.Def) {
	t := x.Tree
	switch target = x.unwrap(target); t.Kind(target) {
	case kIdentifier:
		x.define(x.Scopes.Variable(x.name(target)), target, def)
	case kTuple, kList:
		x.unpack(target, def.Value)
	case kAttribute, kSubscript:
		place := x.expr(target)
		x.Exprs[place].Flags |= facts.Stored
		if x.NarrowsPaths {
			x.Scopes.ForgetPath(x.Lookup(t.Text(target)))
		}
		x.Binary(facts.Assign, target, place, def.Value)
		if def.Value != 0 || def.Type != 0 {
			x.noteFieldStore(x.Exprs[place], def)
		}
	default:
		x.expr(target)
	}
}

func (x *extractor) define(v *flow.Variable, name syntax.Node, def facts.Def) {
	if scope := x.Scopes.Kind(); v.Decl == 0 && (scope == flow.ModuleScope || scope == flow.ClassScope) {
		stmt := facts.StmtID(len(x.Stmts) - 1)
		d := facts.Decl{Kind: facts.Variable, Name: x.name(name), Parent: x.Owner, Pos: x.Tree.Start(name), Span: x.Stmts[stmt].Span, Stmt: stmt}
		if scope == flow.ClassScope {
			d.Kind = facts.Field
		}
		v.Decl = x.AddDecl(d)
	}
	if def.Decl = v.Decl; def.Type != 0 {
		v.Type = def.Type
	} else if v.Type != 0 {
		def.Kind, def.Type = facts.Reassigned, v.Type
	}
	x.Scopes.Define(v, def)
}

func (x *extractor) unpack(targets syntax.Node, value facts.ExprID) {
	t, count, index := x.Tree, int32(0), int32(0)
	for range t.NamedChildren(targets) {
		count++
	}
	wants := uint8(min(count, 255))
	if t.ChildOfKind(targets, kListSplat) != syntax.None {
		wants = 0
	}
	for c := range t.NamedChildren(targets) {
		switch {
		case t.Kind(c) == kListSplat:
			x.store(t.NamedChild(c, 0), x.Unary(facts.ListOf, c, x.Unary(facts.Element, c, value)))
			index -= count
		case value == 0:
			x.store(c, 0)
		default:
			x.store(c, x.AddExpr(facts.Expr{Kind: facts.Unpack, Wants: wants, Pos: t.Start(c), A: index, B: int32(value)}))
		}
		index++
	}
}

// noteFieldStore records a store in a member of the method's own receiver.
func (x *extractor) noteFieldStore(place facts.Expr, def facts.Def) {
	if place.Kind != facts.Member || x.function == nil || x.function.self == 0 {
		return
	}
	if receiver := &x.Exprs[place.B]; receiver.Kind == facts.Name && receiver.Def() == x.function.self {
		def.Name = facts.NameID(place.A)
		x.function.class.stores = append(x.function.class.stores, fieldStore{x.AddDef(def), place.Pos})
	}
}

// noteSetAttribute treats setattr with a literal name as a store.
func (x *extractor) noteSetAttribute(args []facts.ExprID) {
	if len(args) == 3 && x.Exprs[args[1]].Kind == facts.String {
		name := x.Exprs[args[1]]
		x.noteFieldStore(facts.Expr{Kind: facts.Member, Pos: name.Pos, A: name.A, B: int32(args[0])}, facts.Def{Value: args[2]})
	}
}

// noteSlots declares the fields that __slots__ lists.
func (x *extractor) noteSlots(value facts.ExprID) {
	if slots := x.Exprs[value]; slots.Kind == facts.Tuple || slots.Kind == facts.List {
		for _, id := range x.Parts(&slots) {
			if name := x.Exprs[id]; name.Kind == facts.String {
				x.class.stores = append(x.class.stores, fieldStore{x.AddDef(facts.Def{Name: facts.NameID(name.A)}), name.Pos})
			}
		}
	}
}
