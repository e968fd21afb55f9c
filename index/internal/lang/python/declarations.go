package python

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/lang/flow"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/syntax"
)

// function collects what the body of a function shows about it.
type function struct {
	decl            facts.DeclID
	self            facts.DefID // the receiver, if it is a method
	class           *class
	returns, yields []facts.ExprID
}

// class collects the fields that the methods of a class assign.
type class struct {
	decl   facts.DeclID
	stores []fieldStore
}

type fieldStore struct {
	def facts.DefID
	pos uint32
}

// declaration walks a function or class n. Whole includes its decorators.
func (x *extractor) declaration(whole, n syntax.Node) {
	t := x.Tree
	name := t.Child(n, fName)
	if name == syntax.None {
		x.ReportError(x.Span(whole))
		return
	}
	d := facts.Decl{Kind: facts.Class, Name: x.name(name), Parent: x.Owner, Pos: t.Start(name), Span: x.Span(whole)}
	if t.Kind(n) == kFunction {
		d.Kind = facts.Function
		if x.Scopes.Kind() == flow.ClassScope {
			d.Kind = facts.Method
		}
	}
	outerOwner, outerDepth := x.Owner, x.depth
	id := x.AddDecl(d)
	x.Owner, x.depth = id, 0
	header := x.Open(facts.Declare, facts.Span{Start: t.Start(whole), End: x.header(n).End})
	x.Decls[id].Stmt = header
	static := x.decorators(whole, id)

	generic := t.Child(n, fTypeParameters)
	if generic != syntax.None {
		x.Scopes.Push(flow.HeaderScope, id)
		x.Decls[id].TypeParams = x.typeParameters(generic)
	}
	x.govern(header, func() {
		if d.Kind == facts.Class {
			x.classBody(n, id)
		} else {
			x.functionBody(n, id, static)
		}
	})
	if generic != syntax.None {
		x.Scopes.Pop()
	}
	x.Owner, x.depth = outerOwner, outerDepth

	if x.Decls[id].Flags&facts.Accessor == 0 {
		v := x.Scopes.Variable(d.Name)
		v.Decl = id
		x.Defs[x.Scopes.Define(v, facts.Def{Kind: facts.Declared, Decl: id})].Stmt = header
	}
}

// decorators reads the few decorators that change how names are bound by their
// spelling, since facts cannot follow imports. The linker resolves all of them.
func (x *extractor) decorators(whole syntax.Node, id facts.DeclID) (static bool) {
	t, mark := x.Tree, len(x.Operands)
	for c := range t.NamedChildren(whole) {
		if t.Kind(c) != kDecorator {
			continue
		}
		decorator := t.NamedChild(c, 0)
		x.checkLineBreaks(c, t.After(c))
		applied := x.expr(decorator)
		x.Push(applied)
		x.tagFixture(id, applied)
		d := &x.Decls[id]
		d.HeaderHash = fingerprint.Mix(d.HeaderHash, x.hash(decorator))
		switch string(t.Text(x.lastName(decorator))) {
		case "staticmethod":
			static = true
		case "abstractmethod", "abstractproperty":
			d.Flags |= facts.Abstract
		case "override":
			d.Flags |= facts.Replaces
		case "overload":
			d.Flags |= facts.Overload
		case "setter", "deleter", "expression", "comparator":
			if t.Kind(decorator) == kAttribute && x.Is(decorator+1, x.Name(d.Name)) {
				d.Flags |= facts.Accessor
			}
		}
	}
	x.Decls[id].Decorators = x.PopList(mark)
	return static
}

// typeParameters defines the type parameters in n, and returns a use of each.
func (x *extractor) typeParameters(n syntax.Node) facts.ListID {
	t, mark := x.Tree, len(x.Operands)
	for c := range t.NamedChildren(n) {
		name, def := x.unwrap(c), facts.Def{Kind: facts.TypeParam}
		if t.Kind(name) == kConstrainedType {
			def.Type = x.annotation(t.NamedChild(name, 1))
		}
		for name != syntax.None && t.Kind(name) != kIdentifier {
			name = t.NamedChild(name, 0)
		}
		if name != syntax.None {
			x.Scopes.Define(x.Scopes.Variable(x.name(name)), def)
			x.Push(x.expr(name))
		}
	}
	return x.PopList(mark)
}

func (x *extractor) functionBody(n syntax.Node, id facts.DeclID, static bool) {
	t := x.Tree
	params := x.parameters(t.Child(n, fParameters))
	result := x.annotation(t.Child(n, fResult))

	outer := x.function
	x.function = &function{decl: id}
	x.Scopes.Push(flow.FunctionScope, id)
	for i := range params {
		v := x.Scopes.Variable(params[i].Name)
		v.Type = params[i].Type
		params[i].Def = x.Scopes.Define(v, facts.Def{Kind: facts.Parameter, Of: int32(i)})
	}
	d := &x.Decls[id]
	d.Type, d.TypeHash = result, x.hash(t.Child(n, fResult))
	d.FirstParam, d.EndParam = int32(len(x.Params)), int32(len(x.Params)+len(params))
	x.Params = append(x.Params, params...)
	if t.Kind(n+1) == tAsync {
		d.Flags |= facts.Async
	}
	if outer == nil && d.Flags&facts.Fixture == 0 && strings.HasPrefix(x.Name(d.Name), "test") {
		d.Flags |= facts.Test
	}
	if x.Name(d.Name) == "__getattr__" {
		d.Flags |= facts.Fallback
	}
	if d.Kind == facts.Method && !static && len(params) > 0 && params[0].Positional() {
		x.function.self, x.function.class = params[0].Def, x.class
	}

	x.body(n)
	if x.MayFallOff(x.Decls[id].Stmt) {
		x.Decls[id].Flags |= facts.FallsOff
	}
	x.Scopes.Pop()
	x.Decls[id].Returns = facts.AddList(&x.Builder, x.function.returns)
	x.Decls[id].Yields = facts.AddList(&x.Builder, x.function.yields)
	x.function = outer
}

// parameters walks the annotations and defaults in n, which belong to the outer scope.
func (x *extractor) parameters(n syntax.Node) (params []facts.Param) {
	t, kind := x.Tree, facts.Ordinary
	for c := range t.NamedChildren(n) {
		p, name := facts.Param{Kind: kind}, c
		switch t.Kind(c) {
		case kPositionalSeparator:
			for i := range params {
				params[i].Kind = facts.PositionalOnly
			}
			continue
		case kKeywordSeparator:
			kind = facts.KeywordOnly
			continue
		case kTypedParameter, kDefaultParameter:
			name = t.NamedChild(c, 0)
			p.Type, p.TypeHash = x.annotation(t.Child(c, fType)), x.hash(t.Child(c, fType))
			p.Default, p.DefaultHash = x.expr(t.Child(c, fValue)), x.hash(t.Child(c, fValue))
		}
		switch t.Kind(name) {
		case kListSplat:
			p.Kind, kind, name = facts.Rest, facts.KeywordOnly, t.NamedChild(name, 0)
		case kDictSplat:
			p.Kind, name = facts.RestKeywords, t.NamedChild(name, 0)
		}
		if t.Kind(name) != kIdentifier {
			continue
		}
		x.checkIdentifier(name)
		p.Name = x.name(name)
		if !mayFollow(params, p) {
			x.ReportError(x.Span(c))
		}
		params = append(params, p)
	}
	if kind == facts.KeywordOnly && !slices.ContainsFunc(params, func(p facts.Param) bool { return p.Kind == facts.KeywordOnly || p.Kind == facts.Rest }) {
		x.ReportError(x.Span(n)) // a star that nothing follows
	}
	return params
}

// mayFollow applies the rules for parameters that the grammar does not.
func mayFollow(earlier []facts.Param, p facts.Param) bool {
	return !slices.ContainsFunc(earlier, func(e facts.Param) bool {
		return e.Name == p.Name || e.Kind == facts.RestKeywords || e.Default != 0 && p.Positional() && p.Required()
	})
}

func (x *extractor) classBody(n syntax.Node, id facts.DeclID) {
	t, mark := x.Tree, len(x.Operands)
	bases := t.Child(n, fSuperclasses)
	for c := range t.NamedChildren(bases) {
		x.Push(x.argument(c))
	}
	d := &x.Decls[id]
	if d.Bases = x.PopList(mark); d.Bases != 0 {
		d.HeaderHash = fingerprint.Mix(d.HeaderHash, x.hash(bases))
	}

	outer := x.class
	x.class = &class{decl: id}
	x.Scopes.Push(flow.ClassScope, id)
	x.body(n)
	first := len(x.Bindings)
	x.Scopes.Pop()
	x.bindStoredFields(first)
	x.class = outer
}

// bindStoredFields adds what methods store in the receiver to the bindings of
// the class, which begin at first.
func (x *extractor) bindStoredFields(first int) {
	stores := map[facts.NameID][]fieldStore{}
	var order []facts.NameID
	for _, store := range x.class.stores {
		name := x.Defs[store.def].Name
		if stores[name] == nil {
			order = append(order, name)
		}
		stores[name] = append(stores[name], store)
	}
	for _, name := range order {
		at := slices.IndexFunc(x.Bindings[first:], func(b facts.Binding) bool { return b.Name == name })
		if at < 0 {
			store := stores[name][0]
			def := x.Defs[store.def]
			decl := x.AddDecl(facts.Decl{
				Kind: facts.Field, Name: name, Parent: x.class.decl, Pos: store.pos, Span: x.Stmts[def.Stmt].Span, Stmt: def.Stmt,
			})
			at = len(x.Bindings) - first
			x.Bindings = append(x.Bindings, facts.Binding{Scope: x.class.decl, Name: name, Decl: decl})
		}
		var defs []facts.DefID
		for _, store := range stores[name] {
			if x.Defs[store.def].Type != 0 {
				defs = []facts.DefID{store.def}
				break
			}
			defs = append(defs, store.def)
		}
		x.Bindings[first+at].Assigned = x.Scopes.Merge(defs)
	}
}
