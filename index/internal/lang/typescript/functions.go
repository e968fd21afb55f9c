package typescript

import (
	"github.com/faultline/faultline/index/internal/lang/flow"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// function collects what the body of a function or callback shows about it.
type function struct {
	returns, yields []facts.ExprID
	result          facts.ExprID // its annotation
	usesArguments   bool
	fallsOff        bool
	// suite is set in a callback that declares others, as a test runner's do.
	suite bool
}

func (x *extractor) isFunction(n syntax.Node) bool {
	return x.Tree.Kind(n) == kArrow || x.Tree.Kind(n) == kFunctionExpression
}

func (x *extractor) functionStatement(whole, n syntax.Node) {
	name := x.Tree.Child(n, fName)
	id := x.declareFunction(facts.Decl{Kind: facts.Function, Name: x.name(name), Pos: x.namePos(name), Span: x.Span(whole)}, n, signature{})
	x.Apart[whole] = true
	if len(x.signatures) > 0 && x.Decls[x.signatures[0]].Name != x.Decls[id].Name {
		x.signatures = nil
	}
	if x.Decls[id].Flags&facts.Overload != 0 {
		x.signatures = append(x.signatures, id)
	}
	// Until an implementation comes, the first signature stands for all.
	main := id
	if x.Tree.Child(n, fBody) == syntax.None {
		main = x.signatures[0]
	}
	x.Decls[main].Overloads = facts.AddList(&x.Builder, x.signatures)
	if main == id {
		x.Defs[x.define(x.variable(name, false), facts.Def{Kind: facts.Declared, Decl: id})].Stmt = x.Decls[id].Stmt
	}
}

// namedValue declares a function or class that is written as the value of a name.
func (x *extractor) namedValue(kind facts.DeclKind, name syntax.Node, span facts.Span, value, annotation syntax.Node) facts.DeclID {
	d := facts.Decl{Kind: kind, Name: x.name(name), Pos: x.namePos(name), Span: span}
	if x.Tree.Kind(value) == kClassExpression {
		return x.declareClass(d, value, value)
	}
	return x.declareFunction(d, value, signature{annotation: annotation})
}

// signature is what a function gets from the place where it is written.
type signature struct {
	annotation syntax.Node  // of the name that it is the value of; the root for none
	memberOf   facts.ExprID // the annotation of the literal that it is in
	decorated  []syntax.Node
	this       *receiver
	argument   int // one more than its position in a call, if it is in one
}

// declareFunction walks a function, method or signature n.
func (x *extractor) declareFunction(d facts.Decl, n syntax.Node, s signature) facts.DeclID {
	t := x.Tree
	body := t.Child(n, fBody)
	d.Flags |= x.functionFlags(n)
	if body == syntax.None {
		d.Flags |= facts.Overload // until it is known to be the only one
	}
	header := facts.Span{Start: d.Span.Start, End: min(d.Span.End, x.upTo(n, body).End)}
	id := x.Declare(d, header, func(id facts.DeclID) {
		defer x.notExporting()()
		x.decorators(id, s.decorated...)
		given := x.context(id, s)
		leave := x.enter(n, s.this)
		if d.Kind == facts.Function && x.Decls[id].Parent == facts.Module && t.Kind(n) != kArrow {
			x.this.maker = id
		}
		x.function.suite = d.Flags&facts.Anonymous != 0
		if own := t.Child(n, fName); t.Kind(n) == kFunctionExpression && own != syntax.None {
			x.Scopes.Define(x.Scopes.Declare(x.name(own)), facts.Def{Kind: facts.Declared, Decl: id})
		}
		typeParams := x.typeParameters(t.Child(n, fTypeParameters))
		params := x.parameters(n, given)
		result := x.resultType(n, t.Child(n, fResult))
		if result == 0 && s.annotation > syntax.Root {
			result = x.Operate(formResult, n, given.of)
		}
		if x.function.result = result; t.Kind(body) == kBlock {
			x.statements(body)
			if x.function.fallsOff || x.MayFallOff(x.Decls[id].Stmt) {
				x.Decls[id].Flags |= facts.FallsOff
			}
		} else if body != syntax.None {
			x.returning(x.Span(body), body)
		}
		if x.function.usesArguments {
			params = append(params, facts.Param{Kind: facts.Rest, Name: x.Word("arguments")})
		}
		returns, yields := facts.AddList(&x.Builder, x.function.returns), facts.AddList(&x.Builder, x.function.yields)
		leave()

		declared := &x.Decls[id]
		declared.TypeParams, declared.Type, declared.Returns, declared.Yields = typeParams, result, returns, yields
		declared.FirstParam, declared.EndParam = int32(len(x.Params)), int32(len(x.Params)+len(params))
		declared.TypeHash, declared.BodyHash = x.hash(t.Child(n, fResult))+x.hash(orNone(s.annotation)), x.hash(body)
		x.Params = append(x.Params, params...)
	})
	x.Apart[n] = true
	return id
}

func orNone(n syntax.Node) syntax.Node {
	if n == syntax.Root {
		return syntax.None
	}
	return n
}

func (x *extractor) functionFlags(n syntax.Node) (flags facts.DeclFlags) {
	for c := range x.Tree.Children(n) {
		switch x.Tree.Kind(c) {
		case tAsync:
			flags |= facts.Async
		case tStar:
			flags |= facts.Generator
		case tGet:
			flags |= facts.Getter
		case tSet:
			flags |= facts.Accessor
		}
	}
	return flags
}

// giver is what gives a function's parameters their types, if anything does.
type giver struct {
	argument int // its position in a call, facts.Annotated, or negative for nothing
	of       facts.ExprID
}

func (x *extractor) context(id facts.DeclID, s signature) giver {
	if s.annotation > syntax.Root {
		x.Decls[id].Flags |= facts.Retyped
		return giver{facts.Annotated, x.typeExpr(s.annotation)}
	}
	if d := x.Decls[id]; s.memberOf != 0 {
		name := x.AddExpr(facts.Expr{Kind: facts.String, Pos: d.Pos, A: int32(d.Name)})
		return giver{facts.Annotated, x.Operate(formLookup, syntax.Root, s.memberOf, name)}
	}
	return giver{argument: s.argument - 1}
}

func (x *extractor) given(g giver, n syntax.Node, position int) facts.ExprID {
	if g.argument < 0 || g.argument > facts.Annotated || position > 255 {
		return 0
	}
	id := x.AddExpr(facts.Expr{Kind: facts.Given, Pos: x.Tree.Start(n), A: int32(g.argument<<8 | position), B: int32(g.of)})
	if g.of == 0 {
		x.givens = append(x.givens, id)
	}
	return id
}

// enter begins the scope of a function. An arrow keeps the receiver around it.
func (x *extractor) enter(n syntax.Node, this *receiver) (leave func()) {
	outer, outerThis := x.function, x.this
	if x.function = new(function); this != nil {
		x.this = *this
	} else if x.Tree.Kind(n) != kArrow {
		x.this = receiver{}
	}
	x.Scopes.Push(flow.FunctionScope, x.Owner)
	return func() {
		x.Scopes.Pop()
		x.function, x.this = outer, outerThis
	}
}

func (x *extractor) typeParameters(n syntax.Node) facts.ListID {
	t, mark := x.Tree, len(x.Operands)
	for c := range t.NamedChildren(n) {
		x.Scopes.Declare(x.name(t.Child(c, fName)))
	}
	for c := range t.NamedChildren(n) {
		name, bound := t.Child(c, fName), x.typeExpr(t.Child(c, fConstraint))
		if fallback := x.typeExpr(t.Child(c, fValue)); bound == 0 {
			bound = fallback
		}
		if name != syntax.None {
			x.Scopes.Define(x.Scopes.Declare(x.name(name)), facts.Def{Kind: facts.TypeParam, Type: bound})
			x.Push(x.Use(t.Start(name), x.name(name)))
		}
	}
	return x.PopList(mark)
}

func (x *extractor) decorators(id facts.DeclID, nodes ...syntax.Node) {
	list, sum := x.decoratorsOf(nodes...)
	x.Decls[id].Decorators, x.Decls[id].HeaderHash = list, sum
}

// decoratorsOf walks those among some nodes and their children, and fingerprints them.
func (x *extractor) decoratorsOf(nodes ...syntax.Node) (list facts.ListID, sum uint64) {
	t, mark := x.Tree, len(x.Operands)
	add := func(decorator syntax.Node) {
		if t.Kind(decorator) == kDecorator {
			x.Push(x.expr(t.NamedChild(decorator, 0)))
			sum = 31*sum + x.hash(decorator)
		}
	}
	for _, n := range nodes {
		add(n)
		for c := range t.NamedChildren(n) {
			add(c)
		}
	}
	return x.PopList(mark), sum
}
