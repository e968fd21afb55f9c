package golang

import (
	"github.com/faultline/faultline/index/internal/lang/flow"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

func (x *extractor) statements(n syntax.Node) {
	for c := range x.Tree.NamedChildren(n) {
		x.statement(c)
	}
}

func (x *extractor) statement(n syntax.Node) {
	switch t := x.Tree; t.Kind(n) {
	case syntax.Dropped:
	case kTypes:
		for spec := range t.NamedChildren(n) {
			x.typeSpec(n, spec)
		}
	case kValues:
		x.values(n)
	case kBlock, syntax.Error:
		x.scoped(func() { x.statements(n) })
	case kLabeled:
		x.statements(n)
	case kIf:
		x.scoped(func() { x.conditional(n, 0) })
	case kFor:
		x.scoped(func() { x.loop(n) })
	case kSwitch, kTypeSwitch:
		x.scoped(func() { x.switchStatement(n) })
	case kReturn:
		x.Open(facts.Return, x.Span(n))
		if x.function != nil {
			x.function.returning = true
			x.function.returns = append(x.function.returns, x.operands(x.items(t.NamedChild(n, 0)), x.function.results)...)
			x.function.returning = false
		}
		x.Scopes.Exit()
	case kJump:
		x.Open(facts.Simple, x.Span(n))
		x.Scopes.Exit()
	default:
		if t.Kind(n) != kShortVar || !x.closure(x.items(t.Child(n, fLeft)), t.Child(n, fRight), x.Span(n)) {
			x.Open(facts.Simple, x.Span(n))
			x.simple(n)
		}
	}
}

// closure declares a function where a lone name is declared as a literal, whose signature it keeps.
func (x *extractor) closure(names []syntax.Node, values syntax.Node, span facts.Span) bool {
	t := x.Tree
	value := t.NamedChild(values, 0)
	if len(names) != 1 || t.Kind(value) != kFuncLiteral {
		return false
	}
	name := names[0]
	id := x.declareFunction(facts.Decl{Kind: facts.Function, Name: x.name(name), Pos: t.Start(name), Span: span}, value)
	x.publish(x.name(name), facts.Def{Kind: facts.Declared, Decl: id})
	return true
}

// simple walks a statement that can also stand in a header.
func (x *extractor) simple(n syntax.Node) {
	switch t := x.Tree; t.Kind(n) {
	case syntax.Dropped:
	case kShortVar, kAssignment, kReceive:
		targets := x.items(t.Child(n, fLeft))
		values := x.operands(x.items(t.Child(n, fRight)), len(targets))
		if t.Kind(n) == kAssignment && !x.has(n, tAssign) { // it also reads its target
			value := x.expr(targets[0])
			if kind := x.Exprs[values[0]].Kind; kind == facts.String || kind == facts.Add {
				value = x.Binary(facts.Add, n, value, values[0])
			}
			values = []facts.ExprID{value}
		}
		x.assign(targets, values, x.has(n, tDefine))
	case kStep:
		x.assign([]syntax.Node{t.NamedChild(n, 0)}, []facts.ExprID{0}, false)
	case kExpressionStatement, kDeferred:
		operand := t.NamedChild(n, 0)
		x.Exprs[x.expr(operand)].Wants = 0
		// Half-typed code, such as "a.b", passes for an expression.
		if kind := t.Kind(x.unwrap(operand)); kind != kCall && kind != kConversion && kind != kUnary {
			x.ReportError(x.Span(n))
		}
	default:
		x.exprs(n)
	}
}

func (x *extractor) conditional(n syntax.Node, kind facts.Clause) {
	t := x.Tree
	then, otherwise := t.Child(n, fConsequence), t.Child(n, fAlternative)
	header := x.OpenClause(kind, x.upTo(n, then))
	x.simple(t.Child(n, fInitializer))
	x.Mark(x.expr(t.Child(n, fCondition)), facts.Tested)
	x.Govern(header, func() {
		x.Scopes.Join(x.Scopes.Branch(func() { x.statement(then) }), x.Scopes.Branch(func() {
			if t.Kind(otherwise) == kBlock {
				x.Govern(x.OpenClause(facts.Default, x.upTo(otherwise, otherwise)), func() { x.statement(otherwise) })
			} else if otherwise != syntax.None {
				x.scoped(func() { x.conditional(otherwise, facts.Alternative) })
			}
		}))
	})
}

func (x *extractor) loop(n syntax.Node) {
	t := x.Tree
	body, clause := t.Child(n, fBody), t.NamedChild(n, 0)
	header := x.Open(facts.Loop, x.upTo(n, body))
	switch t.Kind(clause) {
	case kRange:
		item, targets := x.Operate(formRange, clause, x.expr(t.Child(clause, fRight))), x.items(t.Child(clause, fLeft))
		var values []facts.ExprID
		for i, target := range targets {
			values = append(values, x.AddExpr(facts.Expr{Kind: facts.Unpack, Pos: t.Start(target), A: int32(i), B: int32(item)}))
		}
		x.assign(targets, values, x.has(clause, tDefine))
	case kForClause:
		x.simple(t.Child(clause, fInitializer))
		x.expr(t.Child(clause, fCondition))
		x.simple(t.Child(clause, fUpdate))
	default:
		x.expr(clause)
	}
	x.Govern(header, func() { x.Scopes.Loop(func() { x.statement(body) }) })
}

// switchStatement also walks a select.
func (x *extractor) switchStatement(n syntax.Node) {
	t := x.Tree
	span := x.Span(n)
	if first := t.ChildOfKind(n, kCase); first != syntax.None {
		span.End = t.End(first - 1)
	}
	header := x.OpenClause(facts.Choice, span)
	x.simple(t.Child(n, fInitializer))
	subject, alias := x.expr(t.Child(n, fValue)), t.NamedChild(t.Child(n, fAlias), 0)
	x.Govern(header, func() {
		// A case can break anywhere, just as the body of a loop can.
		x.Scopes.Loop(func() {
			for clause := range t.NamedChildren(n) {
				if t.Kind(clause) == kCase {
					x.Scopes.Join(flow.Arm{}, x.Scopes.Branch(func() { x.scoped(func() { x.switchCase(clause, subject, alias) }) }))
				}
			}
		})
	})
}

func (x *extractor) switchCase(n syntax.Node, subject facts.ExprID, alias syntax.Node) {
	t := x.Tree
	var body []syntax.Node
	span := x.Span(n)
	for c := range t.NamedChildren(n) {
		if t.Field(c) == 0 {
			if body = append(body, c); len(body) == 1 {
				span.End = t.End(c - 1)
			}
		}
	}
	header := x.OpenClause(facts.Alternative, span)
	if t.Text(n)[0] == 'd' {
		x.Stmts[header].Clause = facts.Default
	}
	for _, id := range x.exprs(t.Child(n, fValue)) {
		if subject == 0 && x.Stmts[header].Clause == facts.Alternative {
			x.Mark(id, facts.Tested)
		}
	}
	x.simple(t.Child(n, fCommunication))
	def, types := facts.Def{Value: subject}, x.withField(n, fType)
	for _, matched := range types {
		if id := x.expr(matched); len(types) == 1 && !x.Is(matched, "nil") {
			def = facts.Def{Type: id}
		}
	}
	if alias != syntax.None {
		x.publish(x.name(alias), def)
	}
	x.Govern(header, func() {
		for _, c := range body {
			x.statement(c)
		}
	})
}
