package python

import (
	"github.com/faultline/faultline/index/internal/lang/flow"
	"github.com/faultline/faultline/index/internal/lang/walk"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/syntax"
)

func (x *extractor) block(n syntax.Node) {
	x.checkIndentation(n)
	for c := range x.Tree.NamedChildren(n) {
		x.statement(c)
	}
}

func (x *extractor) statement(n syntax.Node) {
	switch t := x.Tree; t.Kind(n) {
	case kFunction, kClass:
		x.declaration(n, n)
	case kDecorated:
		x.declaration(n, t.Child(n, fDefinition))
	case kIf:
		x.clause(0, n, func() { x.conditions(n, x.clauses(n)) })
	case kFor, kWhile:
		x.compound(x.Open(facts.Loop, x.header(n)), n, func() { x.loop(n) })
	case kTry:
		x.clause(facts.Attempt, n, func() { x.try(n) })
	case kWith:
		x.clause(0, n, func() { x.with(n) })
	case kMatch:
		x.clause(facts.Choice, n, func() { x.match(n) })
	case syntax.Error, kBlock:
		x.block(n)
	default:
		x.simple(n)
	}
}

// govern walks the statements under a header.
func (x *extractor) govern(header facts.StmtID, walk func()) {
	x.depth++
	x.Govern(header, walk)
	x.depth--
}

func (x *extractor) clause(kind facts.Clause, n syntax.Node, walk func()) {
	x.compound(x.OpenClause(kind, x.header(n)), n, walk)
}

// compound walks all of a statement or clause whose header is open.
func (x *extractor) compound(header facts.StmtID, n syntax.Node, walk func()) {
	x.addToBody(x.Owner, x.hashChildren(n))
	x.govern(header, walk)
}

// header returns the span of a compound statement up to its colon.
func (x *extractor) header(n syntax.Node) facts.Span {
	span := x.Span(n)
	if colon := x.Tree.ChildOfKind(n, tColon); colon != syntax.None {
		span.End = x.Tree.End(colon)
		x.checkLineBreaks(n, colon+1)
	}
	return span
}

func (x *extractor) body(n syntax.Node) {
	block := x.Tree.ChildOfKind(n, kBlock)
	if x.Tree.NamedChild(block, 0) == syntax.None {
		x.ReportError(x.Span(n))
	}
	x.block(block)
}

func (x *extractor) addToBody(owner facts.DeclID, hash uint64) {
	d := &x.Decls[owner]
	d.BodyHash = fingerprint.Mix(d.BodyHash+x.depth, hash)
}

func (x *extractor) simple(n syntax.Node) {
	t := x.Tree
	stmt, first := x.Open(facts.Simple, x.Span(n)), t.NamedChild(n, 0)
	x.checkLineBreaks(n, t.After(n))
	switch t.Kind(n) {
	case kPass:
		return
	case kImport, kImportFrom:
		x.imports(n)
		return
	case kExpressionStatement:
		if x.isDocString(first) && t.After(first) == t.After(n) {
			x.Stmts[stmt].Kind = facts.Doc
			return
		}
		for c := range t.NamedChildren(n) {
			if id := x.expr(c); t.Kind(c) == kCall {
				x.Mark(id, facts.Discarded)
			}
		}
		x.notePublic(first)
	case kReturn:
		x.Stmts[stmt].Kind = facts.Return
		if value := x.expr(first); value != 0 && x.function != nil {
			x.function.returns = append(x.function.returns, value)
		} else if x.function != nil {
			x.Decls[x.function.decl].Flags |= facts.FallsOff
		}
		x.Scopes.Exit()
	case kJump:
		for c := range t.NamedChildren(n) {
			id := x.expr(c)
			if x.noteRaised(id); c == first {
				x.Mark(id, facts.Raised)
			}
		}
		x.Scopes.Exit()
	case kAssert:
		_, holds := x.condition(first)
		x.expr(t.NamedChild(n, 1))
		x.Assume(holds.IfTrue)
	case kDelete:
		x.store(first, 0)
	case kGlobal, kNonlocal:
		for c := range t.NamedChildren(n) {
			x.Scopes.Escape(x.name(c), t.Kind(n) == kGlobal)
		}
	case kTypeAlias:
		x.typeAlias(n)
	default:
		x.expr(n)
	}
	if owner := x.Stmts[stmt].Owner; owner == x.Owner {
		x.addToBody(owner, x.hash(n))
	}
}

func (x *extractor) isDocString(n syntax.Node) bool {
	return x.Tree.Kind(n) == kString && x.Tree.ChildOfKind(n, kInterpolation) == syntax.None
}

// clauses returns the later clauses of a compound statement.
func (x *extractor) clauses(n syntax.Node) (clauses []syntax.Node) {
	for c := range x.Tree.NamedChildren(n) {
		if kind := x.Tree.Kind(c); kind == kElif || kind == kElse || kind == kExcept || kind == kFinally {
			clauses = append(clauses, c)
		}
	}
	return clauses
}

func (x *extractor) plainClause(kind facts.Clause, n syntax.Node) {
	x.clause(kind, n, func() { x.body(n) })
}

// conditions walks an if, whose header is open, and the clauses after it.
func (x *extractor) conditions(n syntax.Node, clauses []syntax.Node) {
	var arms []flow.Arm
	var failed []walk.Narrowing
	arm := func(clause syntax.Node) {
		_, holds := x.condition(x.Tree.NamedChild(clause, 0))
		arms = append(arms, x.Scopes.Branch(func() {
			x.Assume(failed)
			x.Assume(holds.IfTrue)
			x.body(clause)
		}))
		if len(failed) < flow.MaxNarrowings {
			failed = append(failed, holds.IfFalse...)
		}
	}
	arm(n)
	otherwise := syntax.None
	for _, clause := range clauses {
		if x.Tree.Kind(clause) == kElse {
			otherwise = clause
		} else {
			x.clause(facts.Alternative, clause, func() { arm(clause) })
		}
	}
	x.Scopes.Join(append(arms, x.Scopes.Branch(func() {
		x.Assume(failed)
		if otherwise != syntax.None {
			x.plainClause(facts.Default, otherwise)
		}
	}))...)
}

func (x *extractor) loop(n syntax.Node) {
	if x.Tree.Kind(n) == kFor {
		item := x.element(n)
		x.Scopes.Loop(func() {
			x.store(x.Tree.Child(n, fLeft), item)
			x.body(n)
		})
	} else {
		x.Scopes.Loop(func() {
			_, holds := x.condition(x.Tree.NamedChild(n, 0))
			x.Assume(holds.IfTrue)
			x.body(n)
		})
	}
	for _, otherwise := range x.clauses(n) {
		x.Scopes.Join(x.Scopes.Branch(func() { x.plainClause(0, otherwise) }), flow.Arm{})
	}
}

// element returns the item of a for statement or clause.
func (x *extractor) element(n syntax.Node) facts.ExprID {
	return x.awaitedIfAsync(n, x.Unary(facts.Element, n, x.expr(x.Tree.Child(n, fRight))))
}

func (x *extractor) awaitedIfAsync(n syntax.Node, id facts.ExprID) facts.ExprID {
	if x.Tree.Kind(n+1) == tAsync {
		x.Exprs[id].Flags |= facts.Awaited
	}
	return id
}

func (x *extractor) try(n syntax.Node) {
	since := facts.DefID(len(x.Defs))
	attempt := x.Scopes.Branch(func() { x.body(n) })
	arms, finally := []flow.Arm{attempt}, syntax.None
	for _, clause := range x.clauses(n) {
		switch x.Tree.Kind(clause) {
		case kExcept:
			arms = append(arms, x.Scopes.Branch(func() {
				x.Scopes.Interrupted(attempt, since)
				x.clause(facts.Handler, clause, func() { x.handler(clause) })
			}))
		case kElse:
			arms[0] = x.Scopes.Branch(func() {
				x.Scopes.Join(attempt)
				x.plainClause(facts.Afterwards, clause)
			})
		case kFinally:
			finally = clause
		}
	}
	x.Scopes.Join(arms...)
	if finally != syntax.None {
		x.plainClause(facts.Afterwards, finally)
	}
}

func (x *extractor) handler(n syntax.Node) {
	t := x.Tree
	switch caught := t.NamedChild(n, 0); t.Kind(caught) {
	case kAsPattern:
		class := x.Mark(x.expr(t.NamedChild(caught, 0)), facts.Caught)
		x.Scopes.Define(x.Scopes.Variable(x.name(x.unwrap(t.Child(caught, fAlias)))), facts.Def{Type: class})
	case kBlock:
	default:
		x.Mark(x.expr(caught), facts.Caught)
	}
	x.body(n)
}

func (x *extractor) with(n syntax.Node) {
	t := x.Tree
	for item := range t.NamedChildren(t.NamedChild(n, 0)) {
		manager, target := x.unwrap(item), syntax.None
		if t.Kind(manager) == kAsPattern {
			manager, target = t.NamedChild(manager, 0), t.Child(manager, fAlias)
		}
		x.store(target, x.awaitedIfAsync(n, x.Unary(facts.Entered, item, x.expr(manager))))
	}
	x.body(n)
}
