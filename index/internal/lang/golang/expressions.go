package golang

import (
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/lang/walk"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// expr walks an expression or a type, and returns none only for None.
// Pointers are left out: they have the members of what they point to.
func (x *extractor) expr(n syntax.Node) facts.ExprID {
	t := x.Tree
	switch t.Kind(n) {
	case syntax.Dropped, kBlock:
		return 0
	case kIdentifier:
		if x.Is(n, maskedNew) {
			return x.use(n, x.Word("new"))
		} else if !x.Is(n, "_") {
			return x.use(n, x.name(n))
		}
	case kSelector:
		if object, name := x.expr(t.NamedChild(n, 0)), t.NamedChild(n, 1); name != syntax.None {
			return x.Named(facts.Member, name, x.name(name), object)
		}
	case kCall:
		return x.call(n)
	case kConversion:
		callee, mark := x.expr(t.Child(n, fType)), len(x.Operands)
		x.Push(x.expr(t.Child(n, fOperand)))
		return x.endCall(callee, mark)
	case kComposite:
		return x.composite(t.Child(n, fBody), x.expr(t.Child(n, fType)), t.Child(n, fType))
	case kString:
		if text := t.Text(n); len(text) >= 2 && walk.Keeps(text[1:]) {
			return x.text(n)
		}
		return x.Listed(facts.Template, n, x.Leaf(facts.Opaque, n, 0))
	case kNumber:
		return x.Leaf(facts.Number, n, x.name(n))
	case kBoolean:
		return x.Leaf(facts.Boolean, n, x.name(n))
	case kNil:
		return x.Leaf(facts.Nothing, n, 0)
	case kWrapper:
		if inner := x.expr(t.NamedChild(n, 0)); inner != 0 && t.Text(n)[0] == '*' {
			return x.Mark(inner, facts.PointedTo)
		} else if inner != 0 {
			return inner
		}
	case kUnary:
		if operand := x.expr(t.Child(n, fOperand)); x.has(n, tArrow) {
			return x.Unary(facts.Unpack, n, x.Operate(formRange, n, operand))
		} else if operand != 0 {
			return operand
		}
	case kBinary:
		return x.binary(n)
	case kIndex:
		object := x.expr(t.Child(n, fOperand))
		return x.AddExpr(facts.Expr{Kind: facts.Index, Pos: x.Exprs[object].Pos, A: int32(x.expr(t.Child(n, fIndex))), B: int32(object)})
	case kSlice:
		return x.Unary(facts.Slice, n, append(x.exprs(n), 0)[0])
	case kAssertion:
		return x.Operate(formAs, n, x.expr(t.Child(n, fOperand)), x.expr(t.Child(n, fType)))
	case kFuncLiteral:
		if x.servesRequests(n) {
			return x.handler(n)
		}
		return x.literal(n)
	case kSpread:
		return x.Unary(facts.Spread, n, x.expr(t.NamedChild(n, 0)))
	default:
		return x.typeExpr(n)
	}
	return x.Leaf(facts.Opaque, n, 0)
}

// text adds a string as it is written between its quotes.
func (x *extractor) text(n syntax.Node) facts.ExprID {
	quoted := x.Tree.Text(n)
	return x.AddExpr(facts.Expr{Kind: facts.String, Pos: x.Tree.Start(n) + 1, A: int32(x.Intern(quoted[1 : len(quoted)-1]))})
}

func (x *extractor) typeExpr(n syntax.Node) facts.ExprID {
	switch t := x.Tree; t.Kind(n) {
	case kGenericType:
		return x.Instantiate(x.expr(t.Child(n, fType)), n, x.exprs(t.Child(n, fTypeArguments))...)
	case kInstantiation:
		all := append(x.exprs(n), 0)
		return x.Instantiate(all[0], n, all[1:len(all)-1]...)
	case kSliceType:
		all := append([]facts.ExprID{0}, x.exprs(n)...)
		return x.Compose(formSlice, n, all[len(all)-1])
	case kMapType:
		return x.Compose(formMap, n, x.exprs(n)...)
	case kChannelType:
		return x.Compose(formChannel, n, x.exprs(n)...)
	case kFunctionType:
		return x.functionType(n)
	case kStruct, kInterface:
		return x.namelessType(n)
	case kTypeUnion:
		if all := x.exprs(n); len(all) == 1 {
			return all[0]
		}
	default:
		x.exprs(n)
	}
	return x.Leaf(facts.Opaque, n, 0)
}

func (x *extractor) binary(n syntax.Node) facts.ExprID {
	t := x.Tree
	left, right := x.expr(t.Child(n, fLeft)), x.expr(t.Child(n, fRight))
	switch operator := t.Text(t.After(t.Child(n, fLeft))); string(operator) {
	case "==", "!=":
		x.Equate(left, right)
		return x.Leaf(facts.Boolean, n, 0)
	case "<", "<=", ">", ">=":
		x.Mark(left, facts.Computed)
		x.Mark(right, facts.Computed)
		return x.Leaf(facts.Boolean, n, 0)
	case "&&", "||":
		x.Mark(left, facts.Tested)
		x.Mark(right, facts.Tested)
		return x.Leaf(facts.Boolean, n, 0)
	case "<<", ">>":
		return x.Listed(facts.Either, n, left)
	case "+":
		if x.Exprs[left].Kind == facts.String || x.Exprs[right].Kind == facts.String {
			return x.Binary(facts.Add, n, left, right)
		}
	}
	return x.Operate(formArithmetic, n, left, right)
}

func (x *extractor) call(n syntax.Node) facts.ExprID {
	t := x.Tree
	callee := x.expr(t.Child(n, fCallee))
	if args := t.Child(n, fTypeArguments); args != syntax.None {
		callee = x.Instantiate(callee, args, x.exprs(args)...)
	} else if e := x.Exprs[callee]; e.Kind == facts.Name && x.Defs[e.B].Kind == facts.TypeParam {
		return x.Operate(formAs, n, append(x.exprs(t.Child(n, fArguments)), 0)[0], callee)
	}
	mark, outer := len(x.Operands), x.registration
	if outer.first == syntax.None {
		x.registration.callee = callee
	}
	for c := range t.NamedChildren(t.Child(n, fArguments)) {
		if t.Kind(c) == kFuncLiteral && x.registration.callee == callee && x.hasPath() {
			x.Push(x.handler(c))
		} else {
			x.Push(x.expr(c))
		}
		if len(x.Operands) == mark+1 && outer.first == syntax.None && x.mayBePath(c) {
			x.registration.first = c
		}
	}
	x.registration = outer
	return x.endCall(callee, mark)
}

// endCall wants one result, until the statement around it says otherwise.
func (x *extractor) endCall(callee facts.ExprID, mark int) facts.ExprID {
	if len(x.Operands) == mark+1 && !x.takesOneValue(callee) {
		x.Exprs[x.Operands[mark]].Wants = 0 // a lone call may give all the arguments
	}
	x.tagNaming(callee)
	id := x.PopCall(callee, mark)
	x.Exprs[id].Wants = 1
	return id
}

var unary = lang.Words("bool byte cap float32 float64 int int16 int32 int64 int8 len panic rune string uint uint16 uint32 uint64 uint8")

// takesOneValue reports whether a callee is a conversion, or a builtin with one parameter.
func (x *extractor) takesOneValue(callee facts.ExprID) bool {
	e := x.Exprs[callee]
	if e.Kind == facts.Index {
		return x.Exprs[e.B].Kind == facts.Form
	}
	return e.Kind == facts.Name && unary[x.Name(facts.NameID(e.A))] && !x.Scopes.Knows(facts.NameID(e.A))
}

// composite walks the body of a literal of a type. Written is where that type is
// spelled out, if anywhere: before the body, or within the type of an outer literal.
func (x *extractor) composite(body syntax.Node, of facts.ExprID, written syntax.Node) facts.ExprID {
	t, mark := x.Tree, len(x.Operands)
	if body == syntax.None {
		return of
	}
	written = x.unwrap(written)
	value := func(n syntax.Node, form string) facts.ExprID {
		if n = x.unwrap(n); t.Kind(n) != kLiteralValue {
			return x.expr(n)
		}
		part := fElement
		if form == formKey {
			part = fKey
		} else if t.Kind(written) == kMapType {
			part = fValue
		}
		id := x.composite(n, x.Operate(form, n, of), t.Child(written, part))
		x.Exprs[id].Pos = t.Start(n)
		return id
	}
	for c := range t.NamedChildren(body) {
		switch key := x.unwrap(t.NamedChild(c, 0)); {
		case t.Kind(c) != kKeyed:
			x.Push(value(c, formElement))
		case t.Kind(key) == kIdentifier && t.Kind(written) != kMapType && t.Kind(written) != kSliceType:
			x.Push(x.Named(facts.Keyword, key, x.name(key), value(t.NamedChild(c, 1), formElement)))
		default:
			x.Push(x.Binary(facts.Pair, c, value(key, formKey), value(t.NamedChild(c, 1), formElement)))
		}
	}
	x.tagNaming(of)
	id := x.PopCall(of, mark)
	x.Exprs[id].Flags |= facts.Fields
	return id
}
