package link

import (
	"cmp"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

func (l *FileLinker) linkCall(id facts.ExprID, x *facts.Expr) {
	callee := l.Resolve(l.Source, x.Operand())
	if callee.Value.Is(Missing) {
		callee.Value = nil
	}
	if callee.Value.Is(Super) {
		callee = l.Member(callee.Value, l.language.Protocol.Construct)
		callee.Value = cmp.Or(callee.Value, &Value{Kind: Method})
	}
	if x.Flags&facts.Fields != 0 {
		l.linkFields(id, callee.Value)
	}
	named, external, aliased := false, false, callee.Decl.Exists()
	for v := range callee.Value.Alternatives {
		if v.Kind == Type && v.Of.Is(Instance) && l.Source.Facts.Exprs[x.B].Kind == facts.Index {
			v = &Value{Kind: Class, Symbol: v.Of.Symbol}
		}
		if l.isForAnotherBuild(v, callee.Value) {
			v = v.With(Unchecked)
		}
		l.linkCallee(id, v)
		external = external || v.Kind == External || v.Kind == Method || v.Kind == Foreign || v.Kind == Type
		if (v.Kind == Function || v.Kind == Class) && !v.Has(Indirect) {
			named, aliased = true, aliased && v.Symbol != callee.Decl
		}
		l.linkByRules(id, v)
	}
	switch {
	case named && aliased:
		l.Edge(callee.Decl, x.Operand(), graph.Reads, 0)
	case aliased && callee.Decl.Index != facts.Module:
		l.Edge(callee.Decl, id, graph.Calls, graph.Unchecked)
	case !named && !external && l.Source.Facts.IsCall(id):
		l.links.Unresolved = append(l.links.Unresolved, id)
	}
	if callee.Value == nil {
		l.linkByRules(id, nil)
	}
	l.linkHandover(id)
	result := l.call(l.Source, id, callee.Value)
	l.linked[id] = linkedExpr{Meaning{Value: result}, true}
	for v := range callee.Value.Alternatives {
		if l.Source.Kind == graph.Code && (Call{l.Evaluator, l.Source, id, v}).setsUp(result) {
			l.MarkSetUp(id)
		}
	}
	// A method may be chosen by a name that is worked out, as in router[verb](path).
	if method := &l.Source.Facts.Exprs[x.B]; callee.Value == nil && method.Kind == facts.Index && l.IsRouter(l.Eval(l.Source, method.Operand())) {
		l.MarkSetUp(id)
	}
}

// isForAnotherBuild reports whether a function is built apart from the file, while one of its namesakes is not.
func (l *FileLinker) isForAnotherBuild(function, namesakes *Value) bool {
	if l.language.Usual == nil || !namesakes.Is(Union) {
		return false
	}
	together := func(v *Value) bool {
		return v.Is(Function) && l.language.Usual(v.Symbol.Source) == l.language.Usual(l.Source)
	}
	return function.Is(Function) && !together(function) && slices.ContainsFunc(namesakes.Args, together)
}

func (l *FileLinker) linkByRules(id facts.ExprID, callee *Value) {
	for _, library := range l.language.Libraries {
		if library.LinkCall != nil {
			library.LinkCall(l, Call{l.Evaluator, l.Source, id, callee})
		}
	}
}

func (l *FileLinker) linkCallee(id facts.ExprID, callee *Value) {
	switch callee.Kind {
	case Function:
		flags := callFlags(callee)
		if !l.hasPlainArguments(id) {
			flags |= graph.Unchecked
		}
		if callee.Has(Indirect) {
			flags |= graph.Implicit | graph.Loose
		}
		before := len(l.links.Edges)
		if l.Edge(callee.Symbol, id, graph.Calls, flags); len(l.links.Edges) > before {
			l.links.Edges[before].Arguments = l.spreadResults(id)
		}
	case Class:
		l.linkConstruction(id, callee)
	case Instance:
		if method, found := l.protocolMethod(callee, l.language.Protocol.Call); found {
			flags := callFlags(method) | graph.Implicit
			if !l.hasPlainArguments(id) {
				flags |= graph.Unchecked
			}
			l.Edge(method.Symbol, id, graph.Calls, flags)
		}
	}
}

func (l *FileLinker) linkConstruction(id facts.ExprID, class *Value) {
	initialiser := l.Initialiser(class)
	allocator, allocates := Meaning{}, false
	if name := l.language.Protocol.Allocate; name != "" {
		allocator, allocates = l.classMember(class, name)
	}
	var flags graph.EdgeFlags
	if class.Has(Indirect) {
		flags = graph.Implicit
	}
	// A class with nothing behind it takes no arguments. That of a subclass may.
	if !l.hasPlainArguments(id) || l.language.Embedding {
		l.Edge(class.Symbol, id, graph.Calls, flags|graph.Unchecked)
		return
	}
	if initialiser != nil || allocates || class.Has(Indirect) || slices.ContainsFunc(l.Lineage(class), func(base *Value) bool { return !base.Is(Class) }) {
		flags |= graph.Unchecked
	}
	l.Edge(class.Symbol, id, graph.Calls, flags)
	if allocator.Value.Is(Function) {
		l.Edge(allocator.Value.Symbol, id, graph.Calls, callFlags(allocator.Value)|graph.Implicit|graph.Bound)
	}
	if initialiser != nil {
		l.Edge(initialiser.Symbol, id, graph.Calls, callFlags(initialiser)|graph.Implicit)
	}
}

// CallInPart links a call that gives a function, its first argument, some of its own.
func (l *FileLinker) CallInPart(site facts.ExprID, function *Value) {
	if function.Is(Function) && !function.Has(Indirect) {
		l.Edge(function.Symbol, site, graph.Calls, callFlags(function)|graph.Implicit|graph.Partial)
	}
}

// linkDecorators links the calls that apply them.
func (l *FileLinker) linkDecorators(s graph.Symbol) {
	f := l.Source.Facts
	if !l.language.ExplicitReceiver {
		return // what a decorator is given depends on the compiler's settings
	}
	for _, part := range f.List(s.Decl().Decorators) {
		id := facts.ExprID(part)
		decorator := l.Eval(l.Source, id)
		if decorator.Is(Function) && f.Exprs[id].Kind != facts.Call {
			l.linkCallee(id, decorator)
		} else if runs := l.signature(decorator); runs.Is(Function) {
			l.Edge(runs.Symbol, id, graph.Calls, graph.Implicit|graph.Unchecked)
		}
	}
}

func callFlags(function *Value) (flags graph.EdgeFlags) {
	if function.Has(Bound) {
		flags |= graph.Bound
	}
	if function.Has(Loose) {
		flags |= graph.Loose
	}
	if function.Has(Unchecked) {
		flags |= graph.Unchecked
	}
	if function.Has(Exact) {
		flags |= graph.Exact
	}
	return flags
}

// linkProtocol links the methods that the language calls on an operand.
func (l *FileLinker) linkProtocol(id facts.ExprID, x *facts.Expr, methods ...string) {
	for v := range l.Eval(l.Source, x.Operand()).Alternatives {
		for _, name := range methods {
			if method, found := l.protocolMethod(v, name); found && v.Kind == Instance {
				l.Edge(method.Symbol, id, graph.Calls, callFlags(method)|graph.Implicit|graph.Unchecked)
			}
		}
	}
}

// hasPlainArguments reports whether the arguments of a call are for parameters, and not for fields.
func (l *FileLinker) hasPlainArguments(id facts.ExprID) bool {
	x := &l.Source.Facts.Exprs[id]
	return x.Kind != facts.Call || x.Flags&facts.Fields == 0
}

// spreadResults returns the number of arguments that a call's lone one stands for, if it is several.
func (l *FileLinker) spreadResults(id facts.ExprID) uint8 {
	f := l.Source.Facts
	if x := &f.Exprs[id]; f.Dialect&facts.Variadic != 0 && x.Kind == facts.Call && len(f.Parts(x)) == 1 {
		if lone := l.Eval(l.Source, facts.ExprID(f.Parts(x)[0])); lone.Is(Tuple) {
			return uint8(min(len(lone.Args), 255))
		}
	}
	return 0
}
