package golang

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// function is what the statements of a body need to know of it.
type function struct {
	results int
	returns []facts.ExprID
	// returning is set within a return statement.
	returning bool
}

var testName = regexp.MustCompile(`^(Test|Benchmark|Fuzz|Example)($|[^a-z])`)

func (x *extractor) functionDecl(n syntax.Node) {
	t := x.Tree
	name := t.Child(n, fName)
	if name == syntax.None {
		return
	}
	d := facts.Decl{Kind: facts.Function, Name: x.name(name), Pos: t.Start(name), Span: x.Span(n)}
	receiver := x.unwrap(t.Child(t.NamedChild(t.Child(n, fReceiver), 0), fType))
	if t.Kind(receiver) == kGenericType {
		receiver = t.Child(receiver, fType)
	}
	switch text := x.Name(d.Name); {
	case receiver != syntax.None:
		d.Kind, d.Receiver = facts.Method, x.name(receiver)
	case t.Child(n, fReceiver) != syntax.None:
		x.ReportError(x.Span(t.Child(n, fReceiver)))
	case text == "init", text == "main", text == "TestMain":
		d.Flags = facts.Entry
	case testName.MatchString(text):
		d.Flags = facts.Test
	}
	id := x.declareFunction(d, n)
	if d.Kind == facts.Method {
		x.Bind(facts.Module, x.Word(x.Name(d.Receiver)+"."+x.Name(d.Name)), x.DeclaredDef(id))
	} else if !x.Is(name, "init") {
		x.publish(d.Name, facts.Def{Kind: facts.Declared, Decl: id})
	}
}

// declareFunction walks a function, a method, a method of an interface or a literal.
func (x *extractor) declareFunction(d facts.Decl, n syntax.Node) facts.DeclID {
	x.Apart[n] = true
	return x.Declare(d, facts.Span{Start: d.Span.Start, End: x.upTo(n, x.Tree.Child(n, fBody)).End}, func(id facts.DeclID) {
		x.inFunction(func() { x.signatureAndBody(id, n) })
	})
}

func (x *extractor) signatureAndBody(id facts.DeclID, n syntax.Node) {
	t := x.Tree
	body := t.Child(n, fBody)
	x.receiver(t.NamedChild(t.Child(n, fReceiver), 0))
	typeParams := x.typeParameters(t.Child(n, fTypeParameters))
	var params []facts.Param
	x.eachParameter(t.Child(n, fParameters), func(name syntax.Node, p facts.Param) {
		def := facts.Def{Kind: facts.Parameter, Of: int32(len(params))}
		if name == syntax.None {
			p.Name, p.Def = x.Word("_"), x.AddDef(def)
		} else {
			v := x.Scopes.Declare(p.Name)
			p.Def = x.Scopes.Define(v, def)
		}
		params = append(params, p)
	})
	result := x.results(t.Child(n, fResult), true)
	declared := &x.Decls[id]
	declared.FirstParam, declared.EndParam = int32(len(x.Params)), int32(len(x.Params)+len(params))
	declared.TypeParams, declared.Type, declared.Results = typeParams, result, uint8(min(x.function.results+1, 255))
	declared.TypeHash, declared.HeaderHash = x.hash(t.Child(n, fResult)), x.hash(t.Child(t.NamedChild(t.Child(n, fReceiver), 0), fType))
	x.Params = append(x.Params, params...)
	x.statements(body)
	x.Decls[id].Returns, x.Decls[id].BodyHash = facts.AddList(&x.Builder, x.function.returns), x.hash(body)
}

// receiver defines it, after its own names for the type parameters of its class.
func (x *extractor) receiver(n syntax.Node) {
	t := x.Tree
	if n == syntax.None {
		return
	}
	def := facts.Def{Kind: facts.Receiver}
	if written := x.unwrap(t.Child(n, fType)); t.Kind(written) == kGenericType {
		class := x.expr(t.Child(written, fType))
		var params []facts.ExprID
		for c := range t.NamedChildren(t.Child(written, fTypeArguments)) {
			param := x.Operate(formTypeParam, c, class, x.Leaf(facts.Number, c, x.Word(strconv.Itoa(len(params)))))
			x.publish(x.name(c), facts.Def{Value: param})
			params = append(params, param)
		}
		def.Type = x.Instantiate(class, written, params...)
	} else {
		def.Type = x.expr(written)
	}
	if name := t.Child(n, fName); name != syntax.None {
		x.publish(x.name(name), def)
	}
}

func (x *extractor) typeParameters(n syntax.Node) facts.ListID {
	t, mark := x.Tree, len(x.Operands)
	for c := range t.NamedChildren(n) {
		for _, name := range x.withField(c, fName) {
			x.Scopes.Declare(x.name(name))
		}
	}
	for c := range t.NamedChildren(n) {
		bound := x.expr(t.Child(c, fType))
		for _, name := range x.withField(c, fName) {
			x.Scopes.Define(x.Scopes.Declare(x.name(name)), facts.Def{Kind: facts.TypeParam, Type: bound})
			x.Push(x.Use(t.Start(name), x.name(name)))
		}
	}
	return x.PopList(mark)
}

// eachParameter walks all the types in a list, and only then visits its
// parameters, as their names may hide those of types.
func (x *extractor) eachParameter(list syntax.Node, visit func(name syntax.Node, p facts.Param)) {
	t := x.Tree
	var names []syntax.Node
	var params []facts.Param
	for c := range t.NamedChildren(list) {
		p := facts.Param{Kind: facts.PositionalOnly, Type: x.expr(t.Child(c, fType)), TypeHash: x.hash(t.Child(c, fType))}
		if t.Kind(c) == kVariadic {
			p.Kind = facts.Rest
		}
		own := x.withField(c, fName)
		if len(own) == 0 {
			own = []syntax.Node{syntax.None}
		}
		for _, name := range own {
			p.Name = x.name(name)
			names, params = append(names, name), append(params, p)
		}
	}
	for i, p := range params {
		// The grammar allows a name twice or without a type, and more after a variadic parameter.
		repeated := p.Name != 0 && x.Name(p.Name) != "_" && slices.ContainsFunc(params[:i], func(q facts.Param) bool { return q.Name == p.Name })
		if repeated || (names[i] == syntax.None) != (names[0] == syntax.None) || p.Kind == facts.Rest && i < len(params)-1 {
			x.ReportError(x.Span(list))
		}
		visit(names[i], p)
	}
}

// results returns the type of a function's results. In a body it also defines them.
func (x *extractor) results(n syntax.Node, inBody bool) facts.ExprID {
	var types []facts.ExprID
	if x.Tree.Kind(n) == kParameters {
		x.eachParameter(n, func(name syntax.Node, p facts.Param) {
			if types = append(types, p.Type); inBody && name != syntax.None {
				x.publish(p.Name, facts.Def{Type: p.Type})
			}
		})
	} else if n != syntax.None {
		types = []facts.ExprID{x.expr(n)}
	}
	if inBody {
		x.function.results = len(types)
	}
	switch len(types) {
	case 0:
		return 0
	case 1:
		return types[0]
	}
	return x.Compose(formResults, n, types...)
}

// literal walks a function that belongs to the code that it is written in.
func (x *extractor) literal(n syntax.Node) facts.ExprID {
	t := x.Tree
	var result facts.ExprID
	var params []facts.DefID
	var returns []facts.ExprID
	first := len(x.Exprs)
	x.inFunction(func() {
		x.eachParameter(t.Child(n, fParameters), func(name syntax.Node, p facts.Param) {
			if p.Kind == facts.Rest {
				p.Type = x.Compose(formSlice, n, p.Type)
			}
			defs := len(x.Defs)
			if params = append(params, 0); name != syntax.None {
				x.publish(p.Name, facts.Def{Type: p.Type})
			}
			if len(x.Defs) > defs {
				params[len(params)-1] = facts.DefID(defs)
			}
		})
		result = x.results(t.Child(n, fResult), true)
		if body := t.Child(n, fBody); body != syntax.None {
			x.Nest(facts.Span{Start: t.Start(body) + 1, End: t.End(body) - 1}, func() { x.statements(body) })
		}
		returns = x.function.returns
	})
	return x.Lambda(n, first, params, x.Operate(formAs, n, x.Listed(facts.Either, n, returns...), result))
}
