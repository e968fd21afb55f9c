package python

import (
	"bytes"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// narrowing says that a name or dotted path holds an instance of one class, or none of another.
type narrowing struct {
	name      facts.NameID
	isPath    bool
	is, isNot facts.ExprID
}

// knowledge is what the outcome of a condition proves.
type knowledge struct{ ifTrue, ifFalse []narrowing }

func (x *extractor) assume(narrowings []narrowing) {
	for _, n := range narrowings {
		if n.isPath {
			x.scopes.NarrowPath(n.name, n.is, n.isNot)
			x.narrowsPaths = true
		} else {
			x.scopes.Narrow(n.name, n.is, n.isNot)
		}
	}
}

// tested returns what it proves to test whether subject is of a class. An exact
// test that fails leaves the subclasses possible.
func (x *extractor) tested(subject syntax.Node, class facts.ExprID, exact bool) knowledge {
	var n narrowing
	switch x.tree.Kind(subject) {
	case kNamedExpression:
		n.name = x.name(subject + 1)
	case kIdentifier:
		n.name = x.name(subject)
	case kAttribute:
		n.name, n.isPath = x.name(subject), true
	default:
		return knowledge{}
	}
	holds := knowledge{ifTrue: []narrowing{{n.name, n.isPath, class, 0}}}
	if !exact {
		holds.ifFalse = []narrowing{{n.name, n.isPath, 0, class}}
	}
	return holds
}

// receiver walks the object of a member, which may be a path that is narrowed.
func (x *extractor) receiver(n syntax.Node) facts.ExprID {
	id := x.expr(n)
	if x.narrowsPaths && x.tree.Kind(n) == kAttribute {
		if def := x.scopes.Path(x.Lookup(x.tree.Text(n))); def != 0 {
			return x.AddExpr(facts.Expr{Kind: facts.Narrow, Pos: x.Exprs[id].Pos, A: int32(def), B: int32(id)})
		}
	}
	return id
}

// comparison walks a comparison, which proves something if it is "type(a) is B".
func (x *extractor) comparison(n syntax.Node) (facts.ExprID, knowledge) {
	t := x.tree
	left, right := t.NamedChild(n, 0), t.NamedChild(n, 1)
	if t.Kind(left) != kCall || !x.is(left+1, "type") || right == syntax.None || t.NamedChild(n, 2) != syntax.None {
		return x.expr(n), knowledge{}
	}
	x.expr(left)
	holds := x.tested(t.NamedChild(t.NamedChild(left, 1), 0), x.expr(right), true)
	switch string(bytes.TrimSpace(t.Source()[t.End(left):t.Start(right)])) {
	case "is", "==":
	case "is not", "!=":
		holds = knowledge{holds.ifFalse, holds.ifTrue}
	default:
		holds = knowledge{}
	}
	return x.leaf(facts.Boolean, n, 0), holds
}

// assuming walks an expression that is evaluated only where narrowings hold.
func (x *extractor) assuming(narrowings []narrowing, walk func()) {
	if len(narrowings) == 0 {
		walk()
		return
	}
	narrowed := x.scopes.Branch(func() {
		x.assume(narrowings)
		walk()
	})
	x.scopes.Join(narrowed, x.scopes.Branch(func() {}))
}

// condition walks an expression whose truth is tested.
func (x *extractor) condition(n syntax.Node) (facts.ExprID, knowledge) {
	n = x.unwrap(n)
	switch x.tree.Kind(n) {
	case kNot:
		_, holds := x.condition(x.tree.NamedChild(n, 0))
		return x.leaf(facts.Boolean, n, 0), knowledge{holds.ifFalse, holds.ifTrue}
	case kBooleanOperator:
		return x.logical(n)
	case kComparison:
		return x.comparison(n)
	case kCall:
		call := x.expr(n)
		args := x.Parts(&x.Exprs[call])
		if x.is(n+1, "isinstance") && len(args) == 2 {
			return call, x.tested(x.unwrap(x.tree.NamedChild(x.tree.NamedChild(n, 1), 0)), facts.ExprID(args[1]), false)
		}
		return call, knowledge{}
	}
	return x.expr(n), knowledge{}
}

func (x *extractor) logical(n syntax.Node) (facts.ExprID, knowledge) {
	left, first := x.condition(x.tree.Child(n, fLeft))
	var right facts.ExprID
	var second knowledge
	walkRight := func() { right, second = x.condition(x.tree.Child(n, fRight)) }
	if x.tree.ChildOfKind(n, tAnd) != syntax.None {
		x.assuming(first.ifTrue, walkRight)
		// The left side is the result only when it is empty, and so of no use.
		return x.listed(facts.Either, n, x.leaf(facts.Nothing, n, 0), right), knowledge{ifTrue: append(first.ifTrue, second.ifTrue...)}
	}
	x.assuming(first.ifFalse, walkRight)
	return x.binary(facts.Otherwise, n, left, right), knowledge{ifFalse: append(first.ifFalse, second.ifFalse...)}
}

func (x *extractor) conditional(n syntax.Node) facts.ExprID {
	var yes, no facts.ExprID
	_, holds := x.condition(x.tree.NamedChild(n, 1))
	x.assuming(holds.ifTrue, func() { yes = x.expr(x.tree.NamedChild(n, 0)) })
	x.assuming(holds.ifFalse, func() { no = x.expr(x.tree.NamedChild(n, 2)) })
	return x.listed(facts.Either, n, yes, no)
}
