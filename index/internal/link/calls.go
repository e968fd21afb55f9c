package link

import (
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// arguments gives the value of the argument at a position or with a keyword.
// It is nil where there are none.
type arguments func(position int, keyword string) *Value

func (e *Evaluator) call(source *graph.Source, site facts.ExprID, callee *Value) *Value {
	if callee.Is(Union) {
		return callee.Map(func(alternative *Value) *Value { return e.call(source, site, alternative) })
	}
	if callee.Is(TypeVar) {
		callee = callee.Of
	}
	c := Call{e, source, site, callee}
	switch {
	case callee.Is(Function):
		return e.apply(e.overloadFor(callee, source, site), c.arguments())
	case callee.Is(Class):
		return e.construct(callee, c.Value)
	case callee.Is(Instance):
		if function := e.signature(callee); function != nil {
			return e.call(source, site, function)
		}
		return nil
	case callee.Is(Type):
		return callee.Of
	case callee.Is(Lambda):
		return indirect(callee.Of)
	}
	for _, library := range e.language.Libraries {
		if library.Call != nil {
			if result := library.Call(c); result != nil {
				return result
			}
		}
	}
	return nil
}

// arguments spreads the results of a lone call, where the language does.
func (c Call) arguments() arguments {
	if c.Source.Facts.Dialect&facts.Variadic == 0 || len(c.Args()) != 1 {
		return c.Value
	}
	return func(position int, _ string) *Value {
		if lone := c.Value(0, ""); lone.Is(Tuple) {
			return lone.Arg(position)
		}
		return c.Value(position, "")
	}
}

// Result returns what calling v gives, whatever the arguments.
func (e *Evaluator) Result(v *Value) *Value {
	return v.Map(func(v *Value) *Value {
		switch v.Kind {
		case Function:
			return e.apply(v, nil)
		case Lambda:
			return v.Of
		case Class:
			return e.AsType(v)
		case Instance:
			return e.callMethod(v, e.language.Protocol.Call)
		}
		return nil
	})
}

// apply returns the result of calling a function of the workspace.
func (e *Evaluator) apply(function *Value, args arguments) *Value {
	if replaced := function.Arg(0); replaced != nil {
		return indirect(replaced)
	}
	e.askAbout(askResult, function.Symbol)
	result := e.result(function.Symbol)
	if result.Has(generic) {
		b := e.receiverBindings(function)
		e.bindArguments(&b, function, args)
		result = b.apply(result)
	}
	if function.Has(Manager) {
		return Wrap(Context, e.Element(result))
	}
	return indirect(result)
}

func (e *Evaluator) receiverBindings(function *Value) (b bindings) {
	if function.Of != nil {
		b = e.classBindings(function.Of, e.classOfMethod(function.Symbol))
	}
	b.function = function.Symbol
	return b
}

func (e *Evaluator) bindArguments(b *bindings, function *Value, args arguments) {
	if args == nil {
		return
	}
	e.askGenerics(function.Symbol)
	declared, skipped := e.params(function.Symbol), 0
	if function.Has(Bound) {
		skipped = 1
	}
	for i, p := range function.Symbol.Params() {
		if i < skipped || !declared.Arg(i).Has(generic) || p.Kind == facts.RestKeywords {
			continue
		}
		position := i - skipped
		if p.Kind == facts.Rest {
			if declared.Arg(i).Is(Collection) {
				e.infer(b, declared.Arg(i).Of, args(position, ""))
			}
			continue
		}
		if !p.Positional() {
			position = -1
		}
		e.infer(b, declared.Arg(i), args(position, function.Symbol.Source.Facts.Name(p.Name)))
	}
}

func (e *Evaluator) construct(class *Value, args arguments) *Value {
	instance := Value{Kind: Instance, Traits: class.Traits & Self, Symbol: class.Symbol, Args: class.Args}
	if !class.Has(Indirect) {
		instance.Traits |= Exact
	}
	if params := e.typeParams(class.Symbol); len(params) > 0 && len(class.Args) == 0 {
		if initialiser := e.Initialiser(class); initialiser != nil {
			var b bindings
			e.bindArguments(&b, initialiser, args)
			for _, param := range params {
				instance.Args = append(instance.Args, b.apply(param))
			}
		}
	}
	return New(instance)
}

// Initialiser returns the method that a call of a class runs, or nil if the
// workspace does not declare it.
func (e *Evaluator) Initialiser(class *Value) *Value {
	instance := &Value{Kind: Instance, Traits: Exact, Symbol: class.Symbol}
	if m, _ := e.classMember(instance, e.language.Protocol.Construct); m.Value.Is(Function) {
		return m.Value
	}
	return nil
}

// SuperAt returns the receiver of the method around an expression, seen past its class.
func (e *Evaluator) SuperAt(source *graph.Source, site facts.ExprID) *Value {
	f := source.Facts
	method := source.Symbol(f.Runner(f.StmtOf(site)))
	for method.Index != facts.Module && method.Decl().Kind != facts.Method {
		method = method.Parent()
	}
	if method.Index == facts.Module {
		return nil
	}
	receiver := e.Receiver(method)
	if receiver == nil {
		receiver = &Value{Kind: Class, Symbol: method.Parent()}
	}
	past := method.Parent()
	if named := e.Eval(source, f.Argument(site, 0, "")); named.Is(Class) && e.ancestor(receiver, named.Symbol) != nil {
		past = named.Symbol
	} else if named.Is(External) {
		return nil // what comes after a library's class is not known
	}
	return New(Value{Kind: Super, Symbol: past, Of: receiver})
}
