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
		x.compound(facts.Branch, n, func() { x.conditions(n, x.clauses(n)) })
	case kFor, kWhile:
		x.compound(facts.Loop, n, func() { x.loop(n) })
	case kTry:
		x.compound(facts.Branch, n, func() { x.try(n) })
	case kWith:
		x.compound(facts.Branch, n, func() { x.with(n) })
	case kMatch:
		x.compound(facts.Branch, n, func() { x.match(n) })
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

// compound opens the header of a statement or clause, and walks all of it.
func (x *extractor) compound(kind facts.StmtKind, n syntax.Node, walk func()) {
	header := x.Open(kind, x.header(n))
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
		x.operandsOf(n)
		x.notePublic(first)
	case kReturn:
		x.Stmts[stmt].Kind = facts.Return
		if value := x.expr(first); value != 0 && x.function != nil {
			x.function.returns = append(x.function.returns, value)
		}
		x.Scopes.Exit()
	case kJump:
		for c := range t.NamedChildren(n) {
			x.noteRaised(x.expr(c))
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

func (x *extractor) plainClause(n syntax.Node) {
	x.compound(facts.Branch, n, func() { x.body(n) })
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
		failed = append(failed, holds.IfFalse...)
	}
	arm(n)
	otherwise := syntax.None
	for _, clause := range clauses {
		if x.Tree.Kind(clause) == kElse {
			otherwise = clause
		} else {
			x.compound(facts.Branch, clause, func() { arm(clause) })
		}
	}
	x.Scopes.Join(append(arms, x.Scopes.Branch(func() {
		x.Assume(failed)
		if otherwise != syntax.None {
			x.plainClause(otherwise)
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
		x.Scopes.Join(x.Scopes.Branch(func() { x.plainClause(otherwise) }), flow.Arm{})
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
				x.compound(facts.Branch, clause, func() { x.handler(clause) })
			}))
		case kElse:
			arms[0] = x.Scopes.Branch(func() {
				x.Scopes.Join(attempt)
				x.plainClause(clause)
			})
		case kFinally:
			finally = clause
		}
	}
	x.Scopes.Join(arms...)
	if finally != syntax.None {
		x.plainClause(finally)
	}
}

func (x *extractor) handler(n syntax.Node) {
	t := x.Tree
	switch caught := t.NamedChild(n, 0); t.Kind(caught) {
	case kAsPattern:
		class := x.expr(t.NamedChild(caught, 0))
		x.Scopes.Define(x.Scopes.Variable(x.name(x.unwrap(t.Child(caught, fAlias)))), facts.Def{Type: class})
	case kBlock:
	default:
		x.expr(caught)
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

func (x *extractor) match(n syntax.Node) {
	t := x.Tree
	subject := t.NamedChild(n, 0)
	x.operandsOf(n)
	arms := []flow.Arm{{}}
	for clause := range t.NamedChildren(t.ChildOfKind(n, kBlock)) {
		arms = append(arms, x.Scopes.Branch(func() {
			x.compound(facts.Branch, clause, func() {
				for part := range t.NamedChildren(clause) {
					if class := x.pattern(part); class != 0 && t.Kind(subject) == kIdentifier {
						x.Scopes.Narrow(x.name(subject), class, 0)
					}
				}
				x.body(clause)
			})
		}))
	}
	x.Scopes.Join(arms...)
}

// pattern walks a part of a case's header, and returns the class that it matches.
func (x *extractor) pattern(n syntax.Node) (class facts.ExprID) {
	t := x.Tree
	switch t.Kind(n) {
	case syntax.Dropped, kBlock:
	case kIfClause, kString, kConcatenated:
		x.expr(n)
	case kIdentifier:
		x.store(n, 0)
	case kDottedName:
		if t.After(n) == n+2 {
			x.store(n+1, 0)
		} else {
			x.dotted(n)
		}
	case kAsPattern:
		class = x.pattern(t.NamedChild(n, 0))
		x.assign(t.NamedChild(n, 1), facts.Def{Type: class})
	case kKeywordPattern:
		x.pattern(t.NamedChild(n, 1))
	case kClassPattern:
		class = x.dotted(n + 1)
		for c := range t.NamedChildren(n) {
			if c != n+1 {
				x.pattern(c)
			}
		}
	default:
		for c := range t.NamedChildren(n) {
			if inner := x.pattern(c); t.After(c) == t.After(n) && c == n+1 {
				class = inner
			}
		}
	}
	return class
}
