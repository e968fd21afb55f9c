package typescript

import (
	"slices"

	"github.com/faultline/faultline/index/internal/lang/flow"
	"github.com/faultline/faultline/index/internal/lang/walk"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// statements walks the children of n in the current scope.
func (x *extractor) statements(n syntax.Node) {
	for c := range x.Tree.NamedChildren(n) {
		x.hoist(c)
	}
	for c := range x.Tree.NamedChildren(n) {
		x.statement(c, c)
	}
}

// hoist declares the names that a statement declares, for all of its block.
func (x *extractor) hoist(n syntax.Node) {
	switch t := x.Tree; t.Kind(n) {
	case kFunction, kClass, kInterface, kEnum, kTypeAlias:
		x.Scopes.Declare(x.name(t.Child(n, fName)))
	case kLexical, kVar:
		for declarator := range t.NamedChildren(n) {
			x.eachName(t.Child(declarator, fName), func(name syntax.Node) { x.variable(name, t.Kind(n) == kVar) })
		}
	case kExport:
		x.hoist(t.Child(n, fDeclaration))
	case kAmbient:
		x.hoist(t.NamedChild(n, 0))
	}
}

func (x *extractor) variable(name syntax.Node, hoisted bool) *flow.Variable {
	if hoisted {
		return x.Scopes.DeclareHoisted(x.name(name))
	}
	return x.Scopes.Declare(x.name(name))
}

func (x *extractor) scoped(walk func()) {
	x.Scopes.Push(flow.BlockScope, x.Owner)
	walk()
	x.Scopes.Pop()
}

// statement walks n. Whole includes an export that it is in.
func (x *extractor) statement(whole, n syntax.Node) {
	switch t := x.Tree; t.Kind(n) {
	case syntax.Dropped:
	case kImport:
		x.imports(n)
	case kExport:
		x.export(n)
	case kAmbient:
		x.ambient(whole, n)
	case kFunction:
		x.functionStatement(whole, n)
	case kClass:
		id := x.class(whole, n, t.Child(n, fName))
		x.defineType(x.Decls[id].Name, x.DeclaredDef(id))
	case kInterface, kTypeAlias:
		x.typeStatement(whole, n)
	case kEnum:
		x.enum(whole, n)
	case kNamespace:
		x.namespace(whole, n, t.Child(n, fName), t.Child(n, fBody))
	case kLexical, kVar:
		x.variables(whole, n)
	case kBlock, syntax.Error:
		x.scoped(func() { x.statements(n) })
	case kWrapper, kLabeled: // else, or a label
		x.statement(t.NamedChild(n, 0), t.NamedChild(n, 0))
	case kIf:
		x.conditional(n, 0)
	case kFor, kForIn, kWhile:
		x.scoped(func() { x.loop(n) })
	case kSwitch:
		x.switchStatement(n)
	case kTry:
		x.try(n)
	default:
		x.simple(n)
	}
}

func (x *extractor) simple(n syntax.Node) {
	t := x.Tree
	first := t.NamedChild(n, 0)
	switch {
	case t.Kind(first) == kNamespace:
		x.statement(n, first)
	case t.Kind(n) == kReturn:
		x.returning(x.Span(n), first)
	case t.Kind(n) == kImportAlias:
		x.Open(facts.Simple, x.Span(n))
		x.define(x.variable(first, false), facts.Def{Kind: facts.Alias, Value: x.expr(t.NamedChild(n, 1))})
	case t.Kind(first) == kAssignment && (x.commonExport(n, first) || x.attach(n, first) || x.extendPrototype(n, first)):
	case t.Kind(n) == kExpressionStatement && t.Kind(first) == kCall:
		x.Open(facts.Simple, x.Span(n))
		x.assertion(first)
	default:
		x.Open(facts.Simple, x.Span(n))
		if t.Kind(n) != kJump {
			x.operands(n)
			return
		}
		if id := x.expr(first); t.Text(n)[0] == 't' {
			x.Mark(id, facts.Raised)
		}
		x.Scopes.Exit()
	}
}

func (x *extractor) returning(span facts.Span, value syntax.Node) {
	x.Open(facts.Return, span)
	if x.function == nil {
		x.expr(value)
	} else if id := x.keptAs(value, x.function.result); id != 0 {
		x.function.returns = append(x.function.returns, id)
	} else {
		x.function.fallsOff = true
	}
	x.Scopes.Exit()
}

func (x *extractor) nested(n syntax.Node) { x.statement(n, n) }

func (x *extractor) conditional(n syntax.Node, kind facts.Clause) {
	t := x.Tree
	then, otherwise := t.Child(n, fConsequence), t.Child(n, fAlternative)
	header := x.OpenClause(kind, x.upTo(n, then))
	_, holds := x.condition(t.Child(n, fCondition))
	x.Govern(header, func() {
		x.Scopes.Join(x.arm(holds.IfTrue, then), x.Scopes.Branch(func() {
			x.Assume(holds.IfFalse)
			if body := t.NamedChild(otherwise, 0); t.Kind(body) == kIf {
				x.conditional(body, facts.Alternative)
			} else if body != syntax.None {
				x.clause(facts.Default, otherwise, body)
			}
		}))
	})
}

func (x *extractor) arm(holds []walk.Narrowing, body syntax.Node) flow.Arm {
	return x.Scopes.Branch(func() {
		x.Assume(holds)
		x.nested(body)
	})
}

func (x *extractor) clause(kind facts.Clause, n, body syntax.Node) {
	x.Govern(x.OpenClause(kind, x.upTo(n, body)), func() { x.nested(body) })
}

func (x *extractor) loop(n syntax.Node) {
	t := x.Tree
	body := t.Child(n, fBody)
	header := x.Open(facts.Loop, x.upTo(n, body))
	if t.Kind(n) == kForIn {
		items := x.expr(t.Child(n, fRight))
		if !x.has(n, tOf) {
			items = x.Operate(globalPrefix+"Object.keys", n, items)
		}
		item := x.Unary(facts.Element, n, items)
		if x.has(n, tAwait) {
			item = x.Unary(facts.Await, n, item)
		}
		x.destructure(t.Child(n, fLeft), facts.Def{Value: item}, x.local)
	}
	for c := range t.NamedChildren(n) {
		switch kind := t.Kind(c); {
		case c >= body || t.Kind(n) == kForIn:
		case kind == kLexical || kind == kVar:
			for declarator := range t.NamedChildren(c) {
				x.destructure(t.Child(declarator, fName), x.initial(declarator), func(name syntax.Node, def facts.Def) {
					v := x.variable(name, kind == kVar)
					v.Type = def.Type
					x.Scopes.Define(v, def)
				})
			}
		case t.Field(c) == fCondition:
			x.condition(c)
		default:
			x.expr(c)
		}
	}
	x.Govern(header, func() {
		x.Scopes.Loop(func() { x.nested(body) })
		if test := t.Child(n, fCondition); test > body {
			x.Open(facts.Simple, x.Span(test))
			x.expr(test)
		}
	})
}

func (x *extractor) switchStatement(n syntax.Node) {
	t := x.Tree
	body := t.Child(n, fBody)
	header := x.OpenClause(facts.Choice, x.upTo(n, body))
	x.Mark(x.expr(t.Child(n, fValue)), facts.Compared)
	x.scoped(func() {
		// A case can fall through or break anywhere, just as the body of a loop can.
		x.Govern(header, func() {
			x.Scopes.Loop(func() {
				for clause := range t.NamedChildren(body) {
					x.switchCase(clause)
				}
			})
		})
	})
}

func (x *extractor) switchCase(n syntax.Node) {
	t := x.Tree
	header := x.OpenClause(facts.Alternative, x.upTo(n, t.Child(n, fBody)))
	if x.expr(t.Child(n, fValue)) == 0 {
		x.Stmts[header].Clause = facts.Default
	}
	x.Govern(header, func() {
		x.Scopes.Join(flow.Arm{}, x.Scopes.Branch(func() {
			for c := range t.NamedChildren(n) {
				if t.Field(c) == fBody {
					x.hoist(c)
					x.nested(c)
				}
			}
		}))
	})
}

func (x *extractor) try(n syntax.Node) {
	t := x.Tree
	body, handler, finalizer := t.Child(n, fBody), t.Child(n, fHandler), t.Child(n, fFinalizer)
	x.Govern(x.OpenClause(facts.Attempt, x.upTo(n, body)), func() {
		since := facts.DefID(len(x.Defs))
		arms := []flow.Arm{x.arm(nil, body)}
		if handler != syntax.None {
			arms = append(arms, x.Scopes.Branch(func() {
				x.Scopes.Interrupted(arms[0], since)
				x.scoped(func() {
					header := x.OpenClause(facts.Handler, x.upTo(handler, t.Child(handler, fBody)))
					x.destructure(t.Child(handler, fParameter), facts.Def{}, x.local)
					x.Govern(header, func() { x.nested(t.Child(handler, fBody)) })
					x.markCaught(header, x.name(t.Child(handler, fParameter)))
				})
			}))
		}
		x.Scopes.Join(arms...)
		if finalizer != syntax.None {
			x.clause(facts.Afterwards, finalizer, t.Child(finalizer, fBody))
		}
	})
}

// markCaught marks the classes that a handler tests its error for, if it throws that error again.
func (x *extractor) markCaught(handler facts.StmtID, caught facts.NameID) {
	first, end := x.ExprsUnder(handler)
	if !slices.ContainsFunc(x.Exprs[first:end], func(e facts.Expr) bool {
		return e.Flags&facts.Raised != 0 && e.Kind == facts.Name && facts.NameID(e.A) == caught
	}) {
		return
	}
	for _, def := range slices.Backward(x.Defs) {
		if def.Stmt < handler {
			break
		} else if def.Kind == facts.Narrowed && def.Name == caught && x.Exprs[def.Type].Kind != facts.Call {
			x.Mark(def.Type, facts.Caught)
		}
	}
}
