package python

import (
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// narrowing says that a name holds an instance of a class.
type narrowing struct {
	name  facts.NameID
	class facts.ExprID
}

// knowledge is what the outcome of a condition proves.
type knowledge struct{ ifTrue, ifFalse []narrowing }

func (x *extractor) assume(narrowings []narrowing) {
	for _, n := range narrowings {
		x.scopes.Narrow(n.name, n.class)
	}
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
	case kCall:
		call := x.expr(n)
		args := x.Parts(&x.Exprs[call])
		if x.is(n+1, "isinstance") && len(args) == 2 && x.Exprs[args[0]].Kind == facts.Name {
			return call, knowledge{ifTrue: []narrowing{{facts.NameID(x.Exprs[args[0]].A), facts.ExprID(args[1])}}}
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
