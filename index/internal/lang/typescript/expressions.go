package typescript

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/faultline/faultline/index/internal/lang/walk"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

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
		object := x.guardedBy(x.expr(t.Child(n, fObject)), t.Child(n, fObject), t.Child(n, fIndex))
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
	case kRegex:
		if walk.Keeps(t.Text(n)) {
			return x.Leaf(facts.Opaque, n, x.name(n))
		}
	case kNothing:
		return x.Leaf(facts.Nothing, n, x.name(n))
	case kWrapper, kExpressionStatement:
		if inner := x.expr(t.NamedChild(n, 0)); inner != 0 {
			return inner
		}
	case kArray:
		return x.array(n)
	case kObject:
		return x.passed(n, 0)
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
		id, _ := x.test(n)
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
	switch {
	case x.isOwnExports(n):
		return x.escapingExports(n)
	case x.Is(n, "arguments") && x.function != nil:
		x.function.usesArguments = true
		return x.Leaf(facts.Opaque, n, 0)
	default:
		return x.Use(x.Tree.Start(n), x.name(n))
	}
}

func (x *extractor) memberExpr(n syntax.Node) facts.ExprID {
	t := x.Tree
	if x.isOwnExports(n) {
		return x.escapingExports(n)
	}
	var object facts.ExprID
	holder, name := t.NamedChild(n, 0), t.NamedChild(n, 1)
	if x.isOwnExports(holder) {
		object = x.ownExports(holder)
	} else {
		object = x.narrowed(holder, x.guardedBy(x.expr(holder), holder, name))
	}
	if name == syntax.None {
		return object
	}
	return x.Named(facts.Member, name, x.name(name), object)
}

func (x *extractor) receiver(n syntax.Node) facts.ExprID {
	if x.this.annotation != 0 && x.Tree.Kind(n) == kThis {
		return x.Operate(formAs, n, x.Leaf(facts.Opaque, n, 0), x.this.annotation)
	}
	if x.this.exports {
		return x.ownExports(n)
	}
	if x.this.class == 0 {
		return x.noteReceiver(x.this.maker, n)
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
	case t.Kind(function) == kImportKeyword && x.isPlainText(first):
		return x.Operate(formPromise, n, x.addImport(first, facts.Import{Module: x.name(first)}))
	case x.isTable(n):
		return x.table(n)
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
		x.Push(x.argument(n, callee, c, len(x.Operands)-mark))
	}
	return x.finishCall(callee, mark, givens)
}

// finishCall adds a call, and gives it to the parameters of its callbacks.
func (x *extractor) finishCall(callee facts.ExprID, mark, givens int) facts.ExprID {
	id := x.PopCall(callee, mark)
	for _, given := range x.givens[givens:] {
		x.Exprs[given].B = int32(id)
	}
	x.givens = x.givens[:givens]
	return id
}

func (x *extractor) argument(call syntax.Node, callee facts.ExprID, n syntax.Node, position int) facts.ExprID {
	inner := x.unwrap(n)
	if x.Tree.Kind(inner) == kObject && x.isFinder(callee) && x.hasFunctions(inner) {
		return x.passed(inner, x.Operate(formTypeOf, n, callee))
	}
	if !x.isFunction(inner) {
		x.writtenFor(inner, func() facts.ExprID {
			return x.Operate(formArgument, n, callee, x.Leaf(facts.Number, n, x.Word(strconv.Itoa(position))))
		})
		return x.expr(n)
	}
	if handler := x.handler(call, inner, position); handler != 0 {
		return handler
	}
	g := giver{argument: min(position, facts.Annotated-1)}
	if name := x.Name(x.NameOf(callee)); position == 0 && (name == "memo" || name == "forwardRef") {
		return x.wrappedComponent(inner, g)
	}
	return x.callback(inner, g)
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
		case t.Kind(c) == kFragment && walk.Keeps(t.Text(c)), bytes.HasPrefix(t.Text(c), []byte(`\`)):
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

func (x *extractor) assignment(n syntax.Node) facts.ExprID {
	t := x.Tree
	target, value := x.unwrap(t.Child(n, fLeft)), x.kept(t.Child(n, fRight))
	if t.Kind(n) == kAugmented && t.Kind(target) == kIdentifier {
		kind := facts.Otherwise
		if bytes.HasPrefix(bytes.TrimSpace(t.Source()[t.End(target):]), []byte("+=")) {
			kind = facts.Add
		}
		value = x.Binary(kind, n, x.expr(target), value)
	}
	if t.Start(n) < t.Start(target) && t.Source()[t.Start(n)] == 'u' { // the grammar reads "using a = b" as an assignment
		x.destructure(target, facts.Def{Value: value}, x.local)
		return value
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
		return cmp.Or(x.satisfies(n, value, asserted), asserted)
	}
	return x.Operate(formAs, n, value, asserted)
}

// satisfies notes the type that a value is checked against, if it is, and returns the value.
func (x *extractor) satisfies(n syntax.Node, value, checked facts.ExprID) facts.ExprID {
	if x.Tree.Kind(n) == kSatisfies && value != 0 && checked != 0 {
		x.Operate(formSatisfies, n, value, checked)
	}
	return value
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
