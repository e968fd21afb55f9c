package python

import (
	"bytes"

	"github.com/faultline/faultline/index/internal/lang/flow"
	"github.com/faultline/faultline/index/internal/lang/walk"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// expr walks an expression, and returns none only for None.
func (x *extractor) expr(n syntax.Node) facts.ExprID {
	t := x.Tree
	switch t.Kind(n) {
	case syntax.Dropped, kBlock:
		return 0
	case kIdentifier:
		x.checkIdentifier(n)
		return x.Use(t.Start(n), x.name(n))
	case kAttribute, kMemberType:
		return x.member(x.receiver(t.NamedChild(n, 0)), t.NamedChild(n, 1))
	case kCall:
		return x.call(n)
	case kSubscript, kGenericType:
		return x.subscript(n)
	case kString, kConcatenated:
		return x.string(n)
	case kNumber:
		return x.Leaf(facts.Number, n, x.Intern(t.Text(n)))
	case kBoolean:
		return x.Leaf(facts.Boolean, n, x.Intern(t.Text(n)))
	case kNone:
		return x.Leaf(facts.Nothing, n, 0)
	case kEllipsis:
		return x.Leaf(facts.Ellipsis, n, 0)
	case kWrapper, kListSplat:
		// Outside a list, the grammar binds the star of "*a.b()" to a alone.
		if inner := x.expr(t.NamedChild(n, 0)); inner != 0 {
			return inner
		}
	case kList:
		return x.display(facts.List, n)
	case kSet:
		return x.display(facts.Set, n)
	case kTuple:
		return x.display(facts.Tuple, n)
	case kDict:
		return x.display(facts.Dict, n)
	case kPair:
		key := x.expr(t.NamedChild(n, 0))
		return x.Binary(facts.Pair, n, key, x.expr(t.NamedChild(n, 1)))
	case kListComprehension:
		return x.comprehension(facts.ListOf, n)
	case kSetComprehension:
		return x.comprehension(facts.SetOf, n)
	case kDictComprehension:
		return x.comprehension(facts.DictOf, n)
	case kGenerator:
		return x.comprehension(facts.GeneratorOf, n)
	case kBinary, kUnionType:
		left := x.expr(t.NamedChild(n, 0))
		return x.operator(n, left, x.expr(t.NamedChild(n, 1)))
	case kUnary:
		return x.Unary(facts.Opaque, n, x.Mark(x.expr(t.NamedChild(n, 0)), facts.Computed))
	case kBooleanOperator, kNot:
		id, _ := x.test(n)
		return id
	case kComparison:
		x.compare(n)
	case kConditional:
		return x.conditional(n)
	case kAwait:
		return x.Unary(facts.Await, n, x.expr(t.NamedChild(n, 0)))
	case kLambda:
		return x.lambda(n)
	case kAssignment:
		return x.assignment(n)
	case kAugmented:
		return x.augmented(n)
	case kNamedExpression:
		value := x.expr(t.NamedChild(n, 1))
		x.define(x.Scopes.Hoisted(x.name(n+1)), n+1, facts.Def{Value: value})
		return value
	case kYield:
		x.yield(n)
	default:
		x.operandsOf(n)
	}
	return x.Leaf(facts.Opaque, n, 0)
}

func (x *extractor) operandsOf(n syntax.Node) {
	for c := range x.Tree.NamedChildren(n) {
		x.expr(c)
	}
}

func (x *extractor) member(object facts.ExprID, name syntax.Node) facts.ExprID {
	if name == syntax.None {
		return object
	}
	return x.AddExpr(facts.Expr{Kind: facts.Member, Pos: x.Tree.Start(name), A: int32(x.name(name)), B: int32(object)})
}

// dotted walks a dotted name in a pattern.
func (x *extractor) dotted(n syntax.Node) (id facts.ExprID) {
	for part := range x.Tree.NamedChildren(n) {
		if id == 0 {
			id = x.expr(part)
		} else {
			id = x.member(id, part)
		}
	}
	return id
}

func (x *extractor) operator(n syntax.Node, left, right facts.ExprID) facts.ExprID {
	switch {
	case x.Tree.ChildOfKind(n, tPlus) != syntax.None:
		return x.Binary(facts.Add, n, left, right)
	case x.Exprs[left].Kind == facts.String && x.Tree.ChildOfKind(n, tPercent) != syntax.None:
		return x.percentFormat(n, left, right)
	case x.Tree.ChildOfKind(n, tPipe) != syntax.None:
		return x.Binary(facts.Union, n, left, right)
	}
	use := facts.Computed
	if rest := bytes.TrimSpace(x.Tree.Source()[x.Tree.End(x.Tree.NamedChild(n, 0)):x.Tree.End(n)]); len(rest) > 0 && (rest[0] == '*' || rest[0] == '%') {
		use = facts.Repeated
	}
	return x.Binary(facts.Opaque, n, x.Mark(left, use), x.Mark(right, use))
}

func (x *extractor) call(n syntax.Node) facts.ExprID {
	t, mark := x.Tree, len(x.Operands)
	defer func(inType bool) { x.inType = inType }(x.inType)
	x.inType = false
	callee, args := x.expr(n+1), t.NamedChild(n, 1)
	if t.Kind(args) == kArguments {
		function := x.Name(x.NameOf(callee))
		for c := range t.NamedChildren(args) {
			x.inType = function == "cast" && len(x.Operands) == mark || function == "TypeVar" && len(x.Operands) > mark
			x.Push(x.argument(c))
		}
		if function == "setattr" {
			x.noteSetAttribute(x.Operands[mark:])
		}
		x.checkArgumentOrder(x.Operands[mark:], args)
	} else {
		x.Push(x.expr(args))
	}
	return x.PopCall(callee, mark)
}

// argument walks an argument of a call, or an item of a display.
func (x *extractor) argument(n syntax.Node) facts.ExprID {
	t := x.Tree
	switch {
	case t.Kind(n) == kKeywordArgument:
		value := x.expr(t.NamedChild(n, 1))
		return x.AddExpr(facts.Expr{Kind: facts.Keyword, Pos: t.Start(n), A: int32(x.name(n + 1)), B: int32(value)})
	case t.Kind(n) == kDictSplat:
		return x.Unary(facts.SpreadKeywords, n, x.expr(t.NamedChild(n, 0)))
	case bytes.HasPrefix(t.Text(n), []byte{'*'}):
		return x.Unary(facts.Spread, n, x.expr(n))
	}
	return x.expr(n)
}

func (x *extractor) display(kind facts.ExprKind, n syntax.Node) facts.ExprID {
	mark := len(x.Operands)
	for c := range x.Tree.NamedChildren(n) {
		x.Push(x.argument(c))
	}
	return x.PopExpr(kind, x.Tree.Start(n), mark)
}

func (x *extractor) subscript(n syntax.Node) facts.ExprID {
	t, mark := x.Tree, len(x.Operands)
	object, indexes := x.expr(n+1), n
	if t.Kind(n) == kGenericType {
		indexes = t.NamedChild(n, 1)
	}
	inType, form, sliced := x.inType, x.Name(x.NameOf(object)), false
	for c := range t.NamedChildren(indexes) {
		if c == n+1 {
			continue
		}
		x.inType = quotesTypes(inType, form, len(x.Operands)-mark)
		sliced = sliced || t.Kind(c) == kSlice
		if text := t.Text(c); len(text) == 2 && text[0] == '-' && '0' <= text[1] && text[1] <= '9' {
			x.Push(x.Leaf(facts.Number, c, x.Intern(text)))
		} else {
			x.Push(x.expr(c))
		}
	}
	x.inType = inType
	if sliced {
		x.Operands = x.Operands[:mark]
		return x.Unary(facts.Slice, n, object)
	}
	return x.index(object, mark)
}

// index subscripts an object with the operands that were pushed since mark.
func (x *extractor) index(object facts.ExprID, mark int) facts.ExprID {
	pos := x.Exprs[object].Pos
	var index facts.ExprID
	if len(x.Operands) == mark+1 {
		index, x.Operands = x.Operands[mark], x.Operands[:mark]
	} else {
		index = x.PopExpr(facts.Tuple, pos, mark)
	}
	return x.AddExpr(facts.Expr{Kind: facts.Index, Pos: pos, A: int32(index), B: int32(object)})
}

func (x *extractor) comprehension(kind facts.ExprKind, n syntax.Node) facts.ExprID {
	t := x.Tree
	var item facts.ExprID
	// The first iterable alone belongs to the enclosing scope.
	firstClause := t.ChildOfKind(n, kForClause)
	if firstClause == syntax.None {
		return x.Leaf(facts.Opaque, n, 0)
	}
	firstElement := x.element(firstClause)
	x.Scopes.Push(flow.InlineScope, x.Owner)
	var proven []walk.Narrowing
	for c := range t.NamedChildren(n) {
		switch t.Kind(c) {
		case kForClause:
			if c == firstClause {
				x.store(t.Child(c, fLeft), firstElement)
			} else {
				x.store(t.Child(c, fLeft), x.element(c))
			}
		case kIfClause:
			x.Assuming(proven, func() {
				_, holds := x.condition(t.NamedChild(c, 0))
				proven = append(proven, holds.IfTrue...)
			})
		}
	}
	x.Assuming(proven, func() { item = x.expr(t.Child(n, fBody)) })
	x.Scopes.Pop()
	return x.Unary(kind, n, item)
}

func (x *extractor) lambda(n syntax.Node) facts.ExprID {
	params := x.parameters(x.Tree.Child(n, fParameters))
	x.Scopes.Push(flow.FunctionScope, x.Owner)
	first, defs := len(x.Exprs), make([]facts.DefID, len(params))
	for i, p := range params {
		defs[i] = x.Scopes.Define(x.Scopes.Variable(p.Name), facts.Def{})
	}
	result := x.expr(x.Tree.Child(n, fBody))
	x.Scopes.Pop()
	return x.Lambda(n, first, defs, result)
}

func (x *extractor) yield(n syntax.Node) {
	value := x.expr(x.Tree.NamedChild(n, 0))
	if x.function == nil {
		return
	}
	x.Decls[x.function.decl].Flags |= facts.Generator
	if x.Tree.ChildOfKind(n, tFrom) != syntax.None {
		value = x.Unary(facts.Element, n, value)
	}
	if value != 0 {
		x.function.yields = append(x.function.yields, value)
	}
}
