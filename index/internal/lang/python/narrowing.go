package python

import (
	"bytes"

	"github.com/faultline/faultline/index/internal/lang/walk"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// tested returns what it proves to test whether subject is of a class. An exact
// test that fails leaves the subclasses possible.
func (x *extractor) tested(subject syntax.Node, class facts.ExprID, exact bool) walk.Knowledge {
	var n walk.Narrowing
	switch x.Tree.Kind(subject) {
	case kNamedExpression:
		n.Name = x.name(subject + 1)
	case kIdentifier:
		n.Name = x.name(subject)
	case kAttribute:
		n.Name, n.IsPath = x.name(subject), true
	default:
		return walk.Knowledge{}
	}
	holds := walk.Knowledge{IfTrue: []walk.Narrowing{{Name: n.Name, IsPath: n.IsPath, Is: class}}}
	if !exact {
		holds.IfFalse = []walk.Narrowing{{Name: n.Name, IsPath: n.IsPath, IsNot: class}}
	}
	return holds
}

// receiver walks the object of a member, which may be a path that is narrowed.
func (x *extractor) receiver(n syntax.Node) facts.ExprID {
	id := x.expr(n)
	if x.NarrowsPaths && x.Tree.Kind(n) == kAttribute {
		if def := x.Scopes.Path(x.Lookup(x.Tree.Text(n))); def != 0 {
			return x.AddExpr(facts.Expr{Kind: facts.Narrow, Pos: x.Exprs[id].Pos, A: int32(def), B: int32(id)})
		}
	}
	return id
}

// compare walks the operands of a comparison, and marks what it does with them.
func (x *extractor) compare(n syntax.Node) {
	t := x.Tree
	var left facts.ExprID
	var end uint32
	for c := range t.NamedChildren(n) {
		right := x.expr(c)
		if left != 0 {
			switch operator := t.Source()[end:t.Start(c)]; {
			case bytes.ContainsAny(operator, "<>"):
				x.Mark(left, facts.Computed)
				x.Mark(right, facts.Computed)
			case bytes.Contains(operator, []byte("in")):
				x.Mark(left, facts.Compared)
				x.Mark(right, facts.Searched)
			default:
				x.Equate(left, right)
			}
		}
		left, end = right, t.End(c)
	}
}

// comparison walks a comparison, which proves something if it is "type(a) is B".
func (x *extractor) comparison(n syntax.Node) (facts.ExprID, walk.Knowledge) {
	t := x.Tree
	left, right := t.NamedChild(n, 0), t.NamedChild(n, 1)
	if right == syntax.None || t.NamedChild(n, 2) != syntax.None {
		return x.expr(n), walk.Knowledge{}
	}
	operator := string(bytes.TrimSpace(t.Source()[t.End(left):t.Start(right)]))
	if t.Kind(left) != kCall || !x.Is(left+1, "type") {
		id := x.expr(n)
		if id != 0 && (operator == "==" || operator == "in") {
			x.Exprs[id].Flags |= facts.Equates
		}
		return id, walk.Knowledge{}
	}
	x.expr(left)
	holds := x.tested(t.NamedChild(t.NamedChild(left, 1), 0), x.expr(right), true)
	switch operator {
	case "is", "==":
	case "is not", "!=":
		holds = holds.Negated()
	default:
		holds = walk.Knowledge{}
	}
	return x.Leaf(facts.Boolean, n, 0), holds
}

// condition walks an expression whose truth is tested.
func (x *extractor) condition(n syntax.Node) (facts.ExprID, walk.Knowledge) {
	id, holds := x.test(n)
	return x.MarkTested(id), holds
}

// test walks an expression that may prove something, and whose value is still used.
func (x *extractor) test(n syntax.Node) (facts.ExprID, walk.Knowledge) {
	n = x.unwrap(n)
	switch x.Tree.Kind(n) {
	case kNot:
		_, holds := x.condition(x.Tree.NamedChild(n, 0))
		return x.Leaf(facts.Boolean, n, 0), holds.Negated()
	case kBooleanOperator:
		return x.logical(n)
	case kComparison:
		return x.comparison(n)
	case kCall:
		call := x.expr(n)
		args := x.Parts(&x.Exprs[call])
		if x.Is(n+1, "isinstance") && len(args) == 2 {
			return call, x.tested(x.unwrap(x.Tree.NamedChild(x.Tree.NamedChild(n, 1), 0)), facts.ExprID(args[1]), false)
		}
		return call, walk.Knowledge{}
	}
	return x.expr(n), walk.Knowledge{}
}

func (x *extractor) logical(n syntax.Node) (facts.ExprID, walk.Knowledge) {
	left, first := x.condition(x.Tree.Child(n, fLeft))
	var right facts.ExprID
	var second walk.Knowledge
	walkRight := func() { right, second = x.test(x.Tree.Child(n, fRight)) }
	if x.Tree.ChildOfKind(n, tAnd) != syntax.None {
		x.Assuming(first.IfTrue, walkRight)
		return x.Both(n, right), walk.Knowledge{IfTrue: append(first.IfTrue, second.IfTrue...)}
	}
	x.Assuming(first.IfFalse, walkRight)
	return x.Binary(facts.Otherwise, n, left, right), walk.Knowledge{IfFalse: append(first.IfFalse, second.IfFalse...)}
}

func (x *extractor) conditional(n syntax.Node) facts.ExprID {
	var yes, no facts.ExprID
	_, holds := x.condition(x.Tree.NamedChild(n, 1))
	x.Assuming(holds.IfTrue, func() { yes = x.expr(x.Tree.NamedChild(n, 0)) })
	x.Assuming(holds.IfFalse, func() { no = x.expr(x.Tree.NamedChild(n, 2)) })
	return x.Listed(facts.Either, n, yes, no)
}
