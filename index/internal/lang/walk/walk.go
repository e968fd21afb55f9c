// Package walk has what every extractor does while it turns a tree into facts.
package walk

import (
	"github.com/faultline/faultline/index/internal/lang/flow"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/syntax"
)

// Walker is the part of an extractor that knows no grammar.
type Walker struct {
	facts.Builder
	Tree   *syntax.Tree
	Scopes flow.Scopes

	Parent facts.StmtID // that governs the statements being walked
	Owner  facts.DeclID
	// Operands is a stack of the lists that are under construction.
	Operands []facts.ExprID
	// Apart marks the nodes that are left out of the fingerprints of those around them.
	Apart []bool
	// NarrowsPaths is set once any dotted path has been narrowed.
	NarrowsPaths bool
}

// Begin returns a Walker for a new tree, in the memory of an old one.
func Begin(old *Walker, tree *syntax.Tree) Walker {
	return Walker{
		Builder: old.Builder, Scopes: old.Scopes, Tree: tree,
		Operands: old.Operands[:0], Apart: append(old.Apart[:0], make([]bool, tree.Len())...),
	}
}

// Start enters the module, and records the parser's errors.
func (w *Walker) Start() {
	w.Reset()
	w.Scopes.Reset(&w.Builder)
	t := w.Tree
	for n := syntax.Root; int(n) < t.Len(); {
		if !t.Damaged(n) {
			n = t.After(n)
			continue
		}
		innermost := true
		for c := range t.Children(n) {
			innermost = innermost && !t.Damaged(c)
		}
		if innermost || t.Kind(n) == syntax.Error {
			w.ReportError(w.Span(n))
		}
		n++
	}
}

// End returns the facts of the text, or why they could not be completed.
func (w *Walker) End(text []byte) (*facts.File, error) {
	if w.Tree = nil; w.Scopes.Exhausted() {
		return nil, flow.ErrTooIntricate
	}
	return w.Finish(text), nil
}

const maxErrors = 100

// ReportError records a syntax error.
func (w *Walker) ReportError(span facts.Span) {
	if len(w.Errors) < maxErrors {
		w.Errors = append(w.Errors, span)
	}
}

// Is reports whether n has exactly this text.
func (w *Walker) Is(n syntax.Node, text string) bool { return string(w.Tree.Text(n)) == text }

// Span returns the bytes of n.
func (w *Walker) Span(n syntax.Node) facts.Span {
	return facts.Span{Start: w.Tree.Start(n), End: w.Tree.End(n)}
}

// Word interns a constant name.
func (w *Walker) Word(name string) facts.NameID { return w.Intern([]byte(name)) }

// Open begins a statement, to which the next expressions belong.
func (w *Walker) Open(kind facts.StmtKind, span facts.Span) facts.StmtID {
	id := facts.StmtID(len(w.Stmts))
	w.Stmts = append(w.Stmts, facts.Stmt{
		Kind: kind, Parent: w.Parent, After: id + 1, Owner: w.Owner, First: facts.ExprID(len(w.Exprs)), Span: span,
	})
	return id
}

// OpenClause begins the header of a clause.
func (w *Walker) OpenClause(clause facts.Clause, span facts.Span) facts.StmtID {
	id := w.Open(facts.Branch, span)
	w.Stmts[id].Clause = clause
	return id
}

// Govern walks the statements under a header.
func (w *Walker) Govern(header facts.StmtID, walk func()) {
	outer := w.Parent
	w.Parent = header
	walk()
	w.Parent = outer
	w.Stmts[header].After = facts.StmtID(len(w.Stmts))
}

// Nest walks statements that stand within an expression, such as the body of a
// callback. They cut the open statement short, and its rest comes after them.
func (w *Walker) Nest(within facts.Span, walk func()) {
	last := facts.StmtID(len(w.Stmts) - 1)
	head, cut := last, w.Stmts[last]
	if cut.Kind == facts.Resume {
		head = cut.Parent
	}
	w.Stmts[last].Span.End = min(max(cut.Span.Start, within.Start), cut.Span.End)
	w.Govern(head, func() {
		walk()
		rest := w.Open(facts.Resume, facts.Span{Start: within.End, End: max(within.End, cut.Span.End)})
		w.Stmts[rest].Owner = cut.Owner
	})
}

// Declare adds a declaration within the owner, and opens its statement.
// Walk runs with it as the owner, and under that statement.
func (w *Walker) Declare(d facts.Decl, header facts.Span, walk func(facts.DeclID)) facts.DeclID {
	outer, kind := w.Owner, facts.Declare
	if d.Parent = outer; d.Kind == facts.Variable || d.Kind == facts.Field {
		kind = facts.Simple
	}
	id := w.AddDecl(d)
	w.Owner = id
	w.Decls[id].Stmt = w.Open(kind, header)
	w.Govern(w.Decls[id].Stmt, func() { walk(id) })
	w.Owner = outer
	return id
}

// Bind makes a name a member of a module or class.
func (w *Walker) Bind(scope facts.DeclID, name facts.NameID, def facts.DefID) {
	w.Bindings = append(w.Bindings, facts.Binding{Scope: scope, Name: name, Decl: w.Defs[def].Decl, Def: def})
}

// DeclaredDef returns a definition that stands for a function or class.
func (w *Walker) DeclaredDef(id facts.DeclID) facts.DefID {
	def := w.AddDef(facts.Def{Kind: facts.Declared, Name: w.Decls[id].Name, Decl: id})
	w.Defs[def].Stmt = w.Decls[id].Stmt
	return def
}

// Mention returns an expression that stands for a function or class where it is written.
func (w *Walker) Mention(id facts.DeclID) facts.ExprID {
	return w.AddExpr(facts.Expr{Kind: facts.Name, Pos: w.Decls[id].Pos, B: int32(w.DeclaredDef(id))})
}

// Leaf adds an expression without operands.
func (w *Walker) Leaf(kind facts.ExprKind, n syntax.Node, name facts.NameID) facts.ExprID {
	return w.AddExpr(facts.Expr{Kind: kind, Pos: w.Tree.Start(n), A: int32(name)})
}

// Unary adds an expression with one operand.
func (w *Walker) Unary(kind facts.ExprKind, n syntax.Node, operand facts.ExprID) facts.ExprID {
	return w.Binary(kind, n, 0, operand)
}

// Binary adds an expression with two operands.
func (w *Walker) Binary(kind facts.ExprKind, n syntax.Node, a, b facts.ExprID) facts.ExprID {
	return w.AddExpr(facts.Expr{Kind: kind, Pos: w.Tree.Start(n), A: int32(a), B: int32(b)})
}

// Listed adds an expression with a list of parts.
func (w *Walker) Listed(kind facts.ExprKind, n syntax.Node, parts ...facts.ExprID) facts.ExprID {
	return w.AddExpr(facts.Expr{Kind: kind, Pos: w.Tree.Start(n), A: int32(facts.AddList(&w.Builder, parts))})
}

// Operate adds an operation on values that the language's rules define, by its name.
func (w *Walker) Operate(form string, n syntax.Node, operands ...facts.ExprID) facts.ExprID {
	callee := w.Leaf(facts.Form, n, w.Word(form))
	id := w.Listed(facts.Call, n, operands...)
	w.Exprs[id].B = int32(callee)
	return id
}

// Compose adds a type that the language's rules make of other types, by its name.
func (w *Walker) Compose(form string, n syntax.Node, types ...facts.ExprID) facts.ExprID {
	return w.Instantiate(w.Leaf(facts.Form, n, w.Word(form)), n, types...)
}

// Instantiate gives something generic its type arguments.
func (w *Walker) Instantiate(generic facts.ExprID, n syntax.Node, types ...facts.ExprID) facts.ExprID {
	return w.AddExpr(facts.Expr{Kind: facts.Index, Flags: facts.InType, Pos: w.Exprs[generic].Pos, A: int32(w.Listed(facts.Tuple, n, types...)), B: int32(generic)})
}

// Lambda adds a function that belongs to the code around it. Its expressions began at first.
func (w *Walker) Lambda(n syntax.Node, first int, params []facts.DefID, result facts.ExprID) facts.ExprID {
	list := facts.AddList(&w.Builder, append([]facts.DefID{facts.DefID(first)}, params...))
	return w.AddExpr(facts.Expr{Kind: facts.Lambda, Pos: w.Tree.Start(n), A: int32(list), B: int32(result)})
}

// Push adds an operand to the list under construction.
func (w *Walker) Push(id facts.ExprID) { w.Operands = append(w.Operands, id) }

// PopList makes a list of the operands that were pushed since mark.
func (w *Walker) PopList(mark int) facts.ListID {
	list := facts.AddList(&w.Builder, w.Operands[mark:])
	w.Operands = w.Operands[:mark]
	return list
}

// PopExpr adds an expression whose parts were pushed since mark.
func (w *Walker) PopExpr(kind facts.ExprKind, pos uint32, mark int) facts.ExprID {
	return w.AddExpr(facts.Expr{Kind: kind, Pos: pos, A: int32(w.PopList(mark))})
}

// PopCall adds a call whose arguments were pushed since mark.
func (w *Walker) PopCall(callee facts.ExprID, mark int) facts.ExprID {
	w.Exprs[callee].Flags |= facts.Called
	if generic := w.Exprs[callee]; generic.Kind == facts.Index && generic.Flags&facts.InType != 0 {
		w.Exprs[generic.B].Flags |= facts.Called
	}
	return w.AddExpr(facts.Expr{Kind: facts.Call, Pos: w.Exprs[callee].Pos, A: int32(w.PopList(mark)), B: int32(callee)})
}

// Use adds a use of a name.
func (w *Walker) Use(pos uint32, name facts.NameID) facts.ExprID {
	id := w.AddExpr(facts.Expr{Kind: facts.Name, Pos: pos, A: int32(name)})
	w.Scopes.Use(id)
	return id
}

// Named adds a member or keyword, whose name is the text of n.
func (w *Walker) Named(kind facts.ExprKind, n syntax.Node, name facts.NameID, operand facts.ExprID) facts.ExprID {
	return w.AddExpr(facts.Expr{Kind: kind, Pos: w.Tree.Start(n), A: int32(name), B: int32(operand)})
}

// Fingerprint covers the tokens of n, but for what is apart and the kinds of
// node that a formatter may add or drop.
func (w *Walker) Fingerprint(n syntax.Node, isLayout func(syntax.Kind) bool) (sum uint64) {
	if n == syntax.None {
		return 0
	}
	t := w.Tree
	for c, end := n, t.After(n); c < end; c++ {
		switch {
		case w.Apart[c] && c != n:
			c = t.After(c) - 1
		case t.Leaf(c) && !isLayout(t.Kind(c)):
			sum = fingerprint.Mix(sum, fingerprint.Bytes(t.Text(c)))
		}
	}
	return sum
}
