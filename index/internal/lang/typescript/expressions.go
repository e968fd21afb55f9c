package typescript

import (
	"cmp"

	"github.com/faultline/faultline/index/internal/lang/walk"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// maxConstant is the length past which a string is prose, not a name or a path.
const maxConstant = 200

// expr walks an expression, and returns none only for None.
func (x *extractor) expr(n syntax.Node) facts.ExprID {
	t := x.Tree
	switch t.Kind(n) {
	case syntax.Dropped:
		return 0
	case kIdentifier, kTypeName:
		return x.identifier(n)
	case kMember:
		return x.memberExpr(n)
	case kCall, kNew:
		return x.call(n)
	case kSubscript:
		object := x.expr(t.Child(n, fObject))
		if index := t.Child(n, fIndex); t.Kind(index) != kString {
			return x.Binary(facts.Index, n, x.expr(index), object)
		}
		return x.keyed(object, t.Child(n, fIndex))
	case kThis, kSuper:
		return x.receiver(n)
	case kString, kTemplate:
		return x.string(n)
	case kNumber:
		return x.Leaf(facts.Number, n, x.name(n))
	case kBoolean:
		return x.Leaf(facts.Boolean, n, x.name(n))
	case kNothing:
		return x.Leaf(facts.Nothing, n, 0)
	case kWrapper, kExpressionStatement:
		if inner := x.expr(t.NamedChild(n, 0)); inner != 0 {
			return inner
		}
	case kArray:
		return x.array(n)
	case kObject:
		return x.passed(n)
	case kArrow, kFunctionExpression:
		return x.callback(n, giver{argument: -1})
	case kClassExpression:
		var id facts.DeclID
		x.Nest(x.Span(n), func() { id = x.class(n, n, t.Child(n, fName)) })
		return x.Mention(id)
	case kAwait:
		return x.Unary(facts.Await, n, x.expr(t.NamedChild(n, 0)))
	case kSpread:
		return x.Unary(facts.Spread, n, x.expr(t.NamedChild(n, 0)))
	case kBinary, kUnary:
		id, _ := x.condition(n)
		return id
	case kTernary:
		return x.ternary(n)
	case kAssignment, kAugmented:
		return x.assignment(n)
	case kAs, kCast, kSatisfies:
		return x.cast(n)
	case kSequence:
		var last facts.ExprID
		for c := range t.NamedChildren(n) {
			last = x.expr(c)
		}
		return last
	case kElement, kTag:
		return x.element(n)
	case kYield:
		x.yield(n)
	case kBlock, kLexical, kVar, kIf, kReturn: // only within a syntax error
	default:
		x.operands(n)
	}
	return x.Leaf(facts.Opaque, n, 0)
}

func (x *extractor) operands(n syntax.Node) {
	for c := range x.Tree.NamedChildren(n) {
		x.expr(c)
	}
}

func (x *extractor) identifier(n syntax.Node) facts.ExprID {
	switch name := x.name(n); {
	case x.Is(n, "exports") && !x.Scopes.Knows(name):
		return x.ownExports(n)
	case x.Is(n, "arguments") && x.function != nil:
		x.function.usesArguments = true
		return x.Leaf(facts.Opaque, n, 0)
	default:
		return x.Use(x.Tree.Start(n), name)
	}
}

func (x *extractor) memberExpr(n syntax.Node) facts.ExprID {
	t := x.Tree
	if x.Is(n, "module.exports") {
		return x.ownExports(n)
	}
	object, name := x.expr(t.NamedChild(n, 0)), t.NamedChild(n, 1)
	if name == syntax.None {
		return object
	}
	return x.Named(facts.Member, name, x.name(name), object)
}

func (x *extractor) receiver(n syntax.Node) facts.ExprID {
	if x.this.class == 0 {
		return x.Leaf(facts.Opaque, n, 0)
	}
	e := facts.Expr{Kind: facts.This, Flags: x.this.flags, Pos: x.Tree.Start(n), A: int32(x.this.class)}
	if x.Tree.Kind(n) == kSuper {
		e.Kind, e.B = facts.Super, int32(x.name(n))
	}
	return x.AddExpr(e)
}

func (x *extractor) call(n syntax.Node) facts.ExprID {
	t := x.Tree
	function, args := t.Child(n, fCallee), t.Child(n, fArguments)
	switch first := t.NamedChild(args, 0); {
	case function == syntax.None:
		return x.Leaf(facts.Opaque, n, 0)
	case t.Kind(function) == kImportKeyword && t.Kind(first) == kString:
		return x.Operate(formPromise, n, x.addImport(first, facts.Import{Module: x.name(first)}))
	case x.isRequire(n):
		return x.require(n, 0, first)
	}
	// The grammar reads "await f<T>()" as a call of "await f".
	if kind := t.Kind(function); kind == kAwait || kind == kUnary {
		result := x.callOf(n, t.NamedChild(function, 0), args)
		if kind == kAwait {
			return x.Unary(facts.Await, n, result)
		}
		return x.Leaf(facts.Opaque, n, 0)
	}
	return x.callOf(n, function, args)
}

func (x *extractor) callOf(n, function, args syntax.Node) facts.ExprID {
	t := x.Tree
	callee := x.withTypeArguments(x.expr(function), n)
	mark, givens := len(x.Operands), len(x.givens)
	if t.Kind(args) == kTemplate { // its tag takes the strings, then the values
		x.Push(x.Unary(facts.Spread, args, x.expr(args)))
		args = syntax.None
	}
	for c := range t.NamedChildren(args) {
		position, arg := len(x.Operands)-mark, facts.ExprID(0)
		if inner := x.unwrap(c); !x.isFunction(inner) {
			arg = x.expr(c)
		} else if arg = x.handler(n, inner, position); arg == 0 {
			arg = x.callback(inner, giver{argument: min(position, facts.Annotated-1)})
		}
		x.Push(arg)
	}
	id := x.PopCall(callee, mark)
	for _, given := range x.givens[givens:] {
		x.Exprs[given].B = int32(id)
	}
	x.givens = x.givens[:givens]
	return id
}

func (x *extractor) array(n syntax.Node) facts.ExprID {
	mark := len(x.Operands)
	for c := range x.Tree.NamedChildren(n) {
		x.Push(x.expr(c))
	}
	// A short one may be taken apart by position.
	if len(x.Operands)-mark <= longestTuple && len(x.Operands) > mark {
		return x.PopExpr(facts.Tuple, x.Tree.Start(n), mark)
	}
	return x.PopExpr(facts.List, x.Tree.Start(n), mark)
}

const longestTuple = 8

func (x *extractor) string(n syntax.Node) facts.ExprID {
	t, mark := x.Tree, len(x.Operands)
	for c := range t.NamedChildren(n) {
		switch {
		case t.Kind(c) == kSubstitution:
			x.Push(x.expr(t.NamedChild(c, 0)))
		case t.Kind(c) == kFragment && len(t.Text(c)) <= maxConstant:
			x.Push(x.Leaf(facts.String, c, x.name(c)))
		default:
			x.Push(x.Leaf(facts.Opaque, c, 0))
		}
	}
	if len(x.Operands) == mark+1 && x.Exprs[x.Operands[mark]].Kind == facts.String {
		only := x.Operands[mark]
		x.Operands = x.Operands[:mark]
		return only
	}
	return x.PopExpr(facts.Template, t.Start(n), mark)
}

// condition walks an expression whose truth may be tested.
func (x *extractor) condition(n syntax.Node) (facts.ExprID, walk.Knowledge) {
	t := x.Tree
	n = x.unwrap(n)
	if t.Kind(n) == kUnary {
		if _, holds := x.condition(t.NamedChild(n, 0)); x.has(n, tNot) {
			return x.Leaf(facts.Boolean, n, 0), holds.Negated()
		}
		return x.Leaf(facts.Opaque, n, 0), walk.Knowledge{}
	}
	if t.Kind(n) != kBinary {
		return x.expr(n), walk.Knowledge{}
	}
	left, first := x.condition(t.Child(n, fLeft))
	var right facts.ExprID
	var second walk.Knowledge
	walkRight := func() { right, second = x.condition(t.Child(n, fRight)) }
	switch {
	case x.has(n, tAnd):
		x.Assuming(first.IfTrue, walkRight)
		return x.Listed(facts.Either, n, x.Leaf(facts.Nothing, n, 0), right), walk.Knowledge{IfTrue: append(first.IfTrue, second.IfTrue...)}
	case x.has(n, tOr):
		x.Assuming(first.IfFalse, walkRight)
		return x.Binary(facts.Otherwise, n, left, right), walk.Knowledge{IfFalse: append(first.IfFalse, second.IfFalse...)}
	}
	walkRight()
	switch subject := x.Exprs[left]; {
	case x.has(n, tPlus):
		return x.Binary(facts.Add, n, left, right), walk.Knowledge{}
	case x.has(n, tInstanceof) && subject.Kind == facts.Name:
		name := facts.NameID(subject.A)
		return x.Leaf(facts.Boolean, n, 0), walk.Knowledge{IfTrue: []walk.Narrowing{{Name: name, Is: right}}, IfFalse: []walk.Narrowing{{Name: name, IsNot: right}}}
	}
	return x.Leaf(facts.Opaque, n, 0), walk.Knowledge{}
}

func (x *extractor) ternary(n syntax.Node) facts.ExprID {
	t := x.Tree
	var yes, no facts.ExprID
	_, holds := x.condition(t.Child(n, fCondition))
	x.Assuming(holds.IfTrue, func() { yes = x.expr(t.Child(n, fConsequence)) })
	x.Assuming(holds.IfFalse, func() { no = x.expr(t.Child(n, fAlternative)) })
	return x.Listed(facts.Either, n, yes, no)
}

func (x *extractor) assignment(n syntax.Node) facts.ExprID {
	t := x.Tree
	target, value := x.unwrap(t.Child(n, fLeft)), x.kept(t.Child(n, fRight))
	if t.Kind(n) == kAugmented && t.Kind(target) == kIdentifier {
		value = x.Binary(facts.Otherwise, n, x.expr(target), value)
	}
	x.destructure(target, facts.Def{Value: value}, func(name syntax.Node, def facts.Def) {
		if !x.Scopes.Assign(x.name(name), def.Value) {
			x.Exprs[x.Use(t.Start(name), x.name(name))].Flags |= facts.Stored
		}
	})
	return value
}

func (x *extractor) cast(n syntax.Node) facts.ExprID {
	t := x.Tree
	operand, annotation := t.NamedChild(n, 0), t.NamedChild(n, 1)
	if t.Kind(n) == kCast {
		operand, annotation = annotation, t.NamedChild(operand, 0)
	}
	value, asserted := x.expr(operand), x.typeExpr(annotation)
	if t.Kind(n) == kSatisfies || asserted == 0 || x.Is(annotation, "const") {
		return cmp.Or(value, asserted)
	}
	return x.Operate(formAs, n, value, asserted)
}

func (x *extractor) yield(n syntax.Node) {
	value := x.expr(x.Tree.NamedChild(n, 0))
	if x.has(n, tStar) {
		value = x.Unary(facts.Element, n, value)
	}
	if value != 0 && x.function != nil {
		x.function.yields = append(x.function.yields, value)
	}
}

// element walks JSX. That of a component is a call of it, with its props as keywords.
func (x *extractor) element(n syntax.Node) facts.ExprID {
	t, tag := x.Tree, n
	if t.Kind(n) == kElement {
		tag = t.NamedChild(n, 0)
	}
	var component facts.ExprID
	if name := t.Child(tag, fName); t.Kind(name) == kMember || t.Kind(name) == kIdentifier && (t.Text(name)[0] < 'a' || t.Text(name)[0] > 'z') {
		component = x.withTypeArguments(x.expr(name), tag)
	}
	mark, hasChildren := len(x.Operands), false
	for c := range t.NamedChildren(tag) {
		if name := t.NamedChild(c, 0); t.Kind(c) == kAttribute {
			x.Push(x.Named(facts.Keyword, name, x.name(name), x.expr(t.NamedChild(c, 1))))
		} else if t.Kind(c) == kWrapper {
			x.Push(x.Unary(facts.SpreadKeywords, c, x.expr(t.NamedChild(name, 0))))
		}
	}
	for c := range t.NamedChildren(n) {
		if hasChildren = hasChildren || c != tag && tag != n; c != tag && tag != n && t.Kind(c) != kText {
			x.expr(c)
		}
	}
	if component == 0 {
		x.Operands = x.Operands[:mark]
		return x.Leaf(facts.Opaque, n, 0)
	}
	if hasChildren {
		x.Push(x.AddExpr(facts.Expr{Kind: facts.Keyword, Pos: x.Exprs[component].Pos, A: int32(x.Word("children"))}))
	}
	id := x.PopCall(component, mark)
	x.Exprs[id].Flags |= facts.Fields
	return id
}
