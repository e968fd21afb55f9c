package link

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

func (l *FileLinker) linkExpr(id facts.ExprID) {
	x := &l.Source.Facts.Exprs[id]
	protocol, async := &l.language.Protocol, x.Flags&facts.Awaited != 0
	switch x.Kind {
	case facts.Name:
		l.linkName(id, x)
	case facts.Member:
		l.linkMember(id, x)
	case facts.ImportOf:
		l.linkImport(id, facts.ImportID(x.A))
	case facts.Call:
		l.linkCall(id, x)
	case facts.Index:
		l.linkProtocol(id, x, protocol.Index)
	case facts.Element:
		l.linkProtocol(id, x, form(protocol.Iterate, async), form(protocol.Next, async))
	case facts.Entered:
		l.linkProtocol(id, x, form(protocol.Enter, async), form(protocol.Exit, async))
	}
}

func (l *FileLinker) linkName(id facts.ExprID, x *facts.Expr) {
	m := l.Resolve(l.Source, id)
	l.linked[id] = linkedExpr{m, true}
	if x.Def() == 0 && !m.Decl.Exists() && !l.isStandard(m.Value) {
		l.miss(l.Source.Keys[facts.Module], id, m.Value.Is(Missing))
	}
	l.use(id, x, m, 0)
}

func (l *FileLinker) isStandard(v *Value) bool { return v.Is(External) && l.language.Standard(v.Text) }

func (l *FileLinker) linkMember(id facts.ExprID, x *facts.Expr) {
	name := l.Source.Facts.Name(facts.NameID(x.A))
	var all Meaning
	object := l.Eval(l.Source, x.Operand())
	if object.Is(TypeVar) {
		object = object.Of
	}
	all.Value = object.Map(func(receiver *Value) *Value {
		m := l.Member(receiver, name)
		if !m.Decl.Exists() {
			l.missMember(id, receiver, name, m.Value)
			return m.Value
		}
		if !all.Decl.Exists() {
			all.Decl = m.Decl
		}
		var flags graph.EdgeFlags
		if receiver.Kind == Super || receiver.Has(Exact) || receiver.Kind == Class && !receiver.Has(Indirect) {
			flags = graph.Exact
		}
		l.use(id, x, m, flags)
		for _, library := range l.language.Libraries {
			if library.LinkMember != nil {
				library.LinkMember(l, id, receiver, m.Decl)
			}
		}
		return m.Value
	})
	l.linked[id] = linkedExpr{all, true}
}

func (l *FileLinker) missMember(id facts.ExprID, receiver *Value, name string, found *Value) {
	switch {
	case receiver.Kind == Module && receiver.Symbol.Exists() && (found == nil || found.Kind == Missing):
		l.miss(receiver.Symbol.Key(), id, found != nil)
	case receiver.Kind == Class, receiver.Kind == Instance, receiver.Kind == Super:
		if _, absent := l.suppliedFromOutside(receiver, name); found == nil || found.Kind == Method && !l.isKnownMember(receiver, name) {
			l.miss(receiver.Symbol.Key(), id, absent && found == nil)
		}
	}
}

// isKnownMember reports whether an external base surely gives v a name.
func (l *FileLinker) isKnownMember(v *Value, name string) bool {
	return l.language.Universal(name) || slices.ContainsFunc(l.searched(v), func(base *Value) bool {
		supplies, known := l.supplies(base, name)
		return !base.Is(Class) && supplies && known
	})
}

// use links a name that has a declaration. A call links its own callee.
func (l *FileLinker) use(id facts.ExprID, x *facts.Expr, m Meaning, flags graph.EdgeFlags) {
	if !m.Decl.Exists() || x.Flags&facts.Called != 0 {
		return
	}
	kind := graph.References
	switch declared := m.Decl.Decl().Kind; {
	case declared == facts.ModuleDecl:
		return // its members are used, not all of it
	case x.Flags&facts.Stored != 0:
		kind = graph.Writes
	case declared == facts.Variable, declared == facts.Field:
		kind = graph.Reads
	case declared == facts.Class && l.isBase(id):
		kind = graph.Extends
	}
	l.Edge(m.Decl, id, kind, flags)
	if m.Value.Is(Union) && kind == graph.References {
		// A function can be declared once in each arm of a condition.
		for _, alternative := range m.Value.Args {
			if alternative.Kind == Function && !alternative.Has(Indirect) {
				l.Edge(alternative.Symbol, id, kind, flags)
			}
		}
	}
}

func (l *FileLinker) isBase(id facts.ExprID) bool {
	f := l.Source.Facts
	return slices.ContainsFunc(f.List(f.Decls[l.owner].Bases), func(base int32) bool {
		x := &f.Exprs[base]
		return facts.ExprID(base) == id || x.Kind == facts.Index && x.Operand() == id
	})
}

func (l *FileLinker) linkImport(id facts.ExprID, imported facts.ImportID) {
	module := l.importedModule(l.Source, imported)
	m := l.importFrom(l.Source.Path, module, l.Source.Facts.Name(l.Source.Facts.Imports[imported].Member))
	if module.Is(Module) {
		l.Edge(module.Symbol, id, graph.Imports, 0)
	}
	switch {
	case m.Decl.Exists():
		l.Edge(m.Decl, id, graph.Imports, 0)
	case m.Value.Is(Missing):
		l.miss(0, id, true)
	case module.Is(External) && !l.isStandard(module):
		// It cannot be told from a module that was deleted until the baseline is asked.
		l.miss(0, id, true)
	case m.Value == nil:
		l.miss(0, id, !module.Symbol.Exists())
	}
}

func (l *FileLinker) linkCall(id facts.ExprID, x *facts.Expr) {
	callee := l.Resolve(l.Source, x.Operand())
	if callee.Value.Is(Missing) {
		callee.Value = nil
	}
	named, external, aliased := false, false, callee.Decl.Exists()
	for v := range callee.Value.Alternatives {
		if v.Kind == Type && v.Of.Is(Instance) && l.Source.Facts.Exprs[x.B].Kind == facts.Index {
			v = &Value{Kind: Class, Symbol: v.Of.Symbol}
		}
		l.linkCallee(id, v)
		external = external || v.Kind == External || v.Kind == Method || v.Kind == Foreign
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
	case !named && !external:
		l.links.Unresolved = append(l.links.Unresolved, id)
	}
	if callee.Value == nil {
		l.linkByRules(id, nil)
	}
	l.linked[id] = linkedExpr{Meaning{Value: l.call(l.Source, id, callee.Value)}, true}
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
		if callee.Has(Indirect) {
			flags |= graph.Implicit | graph.Loose
		}
		l.Edge(callee.Symbol, id, graph.Calls, flags)
	case Class:
		l.linkConstruction(id, callee)
	case Instance:
		if method, found := l.protocolMethod(callee, l.language.Protocol.Call); found {
			l.Edge(method.Symbol, id, graph.Calls, callFlags(method)|graph.Implicit)
		}
	}
}

func (l *FileLinker) linkConstruction(id facts.ExprID, class *Value) {
	initialiser := l.Initialiser(class)
	allocator, allocates := l.classMember(class, l.language.Protocol.Allocate)
	var flags graph.EdgeFlags
	if class.Has(Indirect) {
		flags = graph.Implicit
	}
	// A class with nothing behind it takes no arguments. That of a subclass may.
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

// linkDecorators links those that are called without parentheses.
func (l *FileLinker) linkDecorators(s graph.Symbol) {
	f := l.Source.Facts
	for _, part := range f.List(s.Decl().Decorators) {
		id := facts.ExprID(part)
		if decorator := l.Eval(l.Source, id); decorator.Is(Function) && f.Exprs[id].Kind != facts.Call {
			l.linkCallee(id, decorator)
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
