package typescript

import (
	"bytes"
	"strings"

	"github.com/faultline/faultline/index/internal/lang/walk"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// condition walks an expression whose truth is tested.
func (x *extractor) condition(n syntax.Node) (facts.ExprID, walk.Knowledge) {
	id, holds := x.test(n)
	return x.MarkTested(id), holds
}

// test walks an expression that may prove something, and whose value is still used.
func (x *extractor) test(n syntax.Node) (facts.ExprID, walk.Knowledge) {
	t := x.Tree
	n = x.unwrap(n)
	if t.Kind(n) == kUnary {
		operand, holds := x.test(t.NamedChild(n, 0))
		if x.has(n, tNot) {
			x.MarkTested(operand)
			return x.Leaf(facts.Boolean, n, 0), holds.Negated()
		} else if bytes.HasPrefix(t.Text(n), []byte(formDelete+" ")) {
			return x.Operate(formDelete, n, operand), walk.Knowledge{}
		}
		if t.Text(n)[0] == 't' { // typeof
			x.Mark(operand, facts.Tested|facts.Compared)
		}
		return x.Leaf(facts.Opaque, n, 0), walk.Knowledge{}
	}
	if t.Kind(n) != kBinary {
		id := x.expr(n)
		return id, x.guarded(n, id)
	}
	left, first := x.test(t.Child(n, fLeft))
	var right facts.ExprID
	var second walk.Knowledge
	walkRight := func() { right, second = x.test(t.Child(n, fRight)) }
	switch {
	case x.has(n, tAnd):
		x.MarkTested(left)
		x.Assuming(first.IfTrue, walkRight)
		return x.Both(n, right), walk.Knowledge{IfTrue: append(first.IfTrue, second.IfTrue...)}
	case x.has(n, tOr):
		x.Assuming(first.IfFalse, walkRight)
		return x.Binary(facts.Otherwise, n, x.MarkTested(left), right), walk.Knowledge{IfFalse: append(first.IfFalse, second.IfFalse...)}
	}
	walkRight()
	switch {
	case x.has(n, tPlus):
		return x.Binary(facts.Add, n, left, right), walk.Knowledge{}
	case x.has(n, tInstanceof):
		x.Mark(left, facts.Tested|facts.Compared)
		return x.Leaf(facts.Boolean, n, 0), x.proves(t.Child(n, fLeft), right, right)
	case x.has(n, tIn):
		return x.Operate(formHas, n, right, left), walk.Knowledge{}
	case left == 0 || right == 0:
	case isEquality(t.Source()[t.End(t.Child(n, fLeft)):t.Start(t.Child(n, fRight))]):
		x.Equate(left, right)
	default:
		x.Mark(left, facts.Computed)
		x.Mark(right, facts.Computed)
	}
	return x.Leaf(facts.Opaque, n, 0), walk.Knowledge{}
}

func isEquality(operator []byte) bool {
	return bytes.Contains(operator, []byte("==")) || bytes.Contains(operator, []byte("!="))
}

// guardedBy marks the object of an optional step, or of an assertion that it is there.
func (x *extractor) guardedBy(object facts.ExprID, holder, next syntax.Node) facts.ExprID {
	if t := x.Tree; object != 0 && next != syntax.None && bytes.ContainsAny(t.Source()[max(t.End(holder), 1)-1:max(t.Start(next), t.End(holder))], "?!") {
		x.Mark(object, facts.Tested|facts.Compared)
	}
	return object
}

func (x *extractor) ternary(n syntax.Node) facts.ExprID {
	t := x.Tree
	var yes, no facts.ExprID
	_, holds := x.condition(t.Child(n, fCondition))
	x.Assuming(holds.IfTrue, func() { yes = x.expr(t.Child(n, fConsequence)) })
	x.Assuming(holds.IfFalse, func() { no = x.expr(t.Child(n, fAlternative)) })
	return x.Listed(facts.Either, n, yes, no)
}

// isPath reports whether n is a name, or a member of one or of this.
func (x *extractor) isPath(n syntax.Node) bool {
	if x.Tree.Kind(n) != kMember {
		return x.Tree.Kind(n) == kIdentifier
	}
	object := x.Tree.Child(n, fObject)
	return x.Tree.Kind(object) == kThis || x.isPath(object)
}

// pathText is the same for a path with and without its optional steps.
func (x *extractor) pathText(n syntax.Node) []byte {
	text := x.Tree.Text(n)
	if bytes.IndexByte(text, '?') >= 0 {
		return bytes.ReplaceAll(text, []byte("?"), nil)
	}
	return text
}

// proves returns what a test says of its subject: that it is one type, or else not another.
func (x *extractor) proves(subject syntax.Node, is, isNot facts.ExprID) walk.Knowledge {
	if !x.isPath(subject) {
		return walk.Knowledge{}
	}
	name, isPath := x.Intern(x.pathText(subject)), x.Tree.Kind(subject) == kMember
	return walk.Knowledge{
		IfTrue:  []walk.Narrowing{{Name: name, IsPath: isPath, Is: is}},
		IfFalse: []walk.Narrowing{{Name: name, IsPath: isPath, IsNot: isNot}},
	}
}

// guarded returns what a call proves if it turns out to be of a type guard. That
// is about its first argument, or about its receiver if it has none.
func (x *extractor) guarded(n syntax.Node, id facts.ExprID) walk.Knowledge {
	t, call := x.Tree, x.Exprs[id]
	if t.Kind(n) != kCall || call.Kind != facts.Call || x.Dialect&facts.Lenient != 0 {
		return walk.Knowledge{}
	}
	subject, value := t.NamedChild(t.Child(n, fArguments), 0), x.Argument(id, 0, "")
	// A receiver that is a path would be worked out again for each earlier test of it.
	if callee := x.Exprs[call.B]; subject == syntax.None && callee.Kind == facts.Member && x.Exprs[callee.B].Kind == facts.Name {
		subject, value = t.Child(t.Child(n, fCallee), fObject), callee.Operand()
	}
	if !x.isPath(subject) {
		return walk.Knowledge{}
	}
	return x.proves(subject, x.Operate(formPassed, n, id, value), x.Operate(formFailed, n, id))
}

// assertion walks a statement's call, and assumes what it asserts. Only a callee
// that is named as assertions are is asked, as there are too many other calls.
func (x *extractor) assertion(n syntax.Node) {
	id := x.Mark(x.expr(n), facts.Discarded)
	if name := x.Name(x.NameOf(id)); strings.HasPrefix(name, "assert") || strings.HasPrefix(name, "ensure") {
		x.Assume(x.guarded(n, id).IfTrue)
	}
}

// narrowed returns the expression id of n, as the tests before it leave it.
func (x *extractor) narrowed(n syntax.Node, id facts.ExprID) facts.ExprID {
	if x.NarrowsPaths && x.Tree.Kind(n) == kMember && x.isPath(n) {
		if def := x.Scopes.Path(x.Lookup(x.pathText(n))); def != 0 {
			return x.AddExpr(facts.Expr{Kind: facts.Narrow, Pos: x.Exprs[id].Pos, A: int32(def), B: int32(id)})
		}
	}
	return id
}
