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
		l.linkKey(x)
	case facts.Element:
		l.linkProtocol(id, x, form(protocol.Iterate, async), form(protocol.Next, async))
	case facts.Entered:
		l.linkProtocol(id, x, form(protocol.Enter, async), form(protocol.Exit, async))
	}
}

func (l *FileLinker) linkKey(x *facts.Expr) {
	if l.Source.Facts.Exprs[x.A].Kind != facts.String || x.Flags&facts.Stored != 0 {
		return
	}
	if object := l.Eval(l.Source, x.Operand()); object.Is(Instance) || object.Is(Class) {
		for _, library := range l.language.Libraries {
			if library.LinkIndex != nil {
				library.LinkIndex(l, facts.ExprID(x.A), object)
			}
		}
	}
}

func (l *FileLinker) linkName(id facts.ExprID, x *facts.Expr) {
	m := l.Resolve(l.Source, id)
	l.linked[id] = linkedExpr{m, true}
	if (x.Def() == 0 || m.Value.Is(Missing) && l.Source.Facts.Package != 0) && !m.Decl.Exists() && !l.isStandard(m.Value) && !m.Value.Is(Package) {
		l.miss(l.Source.Keys[facts.Module], id, m.Value.Is(Missing))
	}
	l.use(id, x, m, 0)
}

func (l *FileLinker) isStandard(v *Value) bool { return v.Is(External) && l.language.Standard(v.Text) }

func (l *FileLinker) linkMember(id facts.ExprID, x *facts.Expr) {
	name := l.Source.Facts.Name(facts.NameID(x.A))
	var all Meaning
	misses, finds := len(l.links.Misses), 0
	all.Value = l.object(l.Source, x).Map(func(receiver *Value) *Value {
		m := l.Member(receiver, name).as(x)
		if receiver.Is(Instance) && receiver.Symbol.Decl().Form == facts.Literal && m.Decl.Exists() {
			l.dropUseOfWhole(x.Operand())
		}
		if !m.Decl.Exists() {
			before := len(l.links.Misses)
			if l.missMember(id, receiver, name, m.Value); len(l.links.Misses) == before {
				finds++
			}
			return m.Value
		}
		finds++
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
	if finds > 0 && (l.language.Structural || l.language.Embedding) { // with embedding, a union is of different builds
		l.links.Misses = l.links.Misses[:misses]
	}
	l.linked[id] = linkedExpr{all, true}
}

// dropUseOfWhole keeps a change to any part of a literal from reaching those who use another.
func (l *FileLinker) dropUseOfWhole(site facts.ExprID) {
	if last := len(l.links.Edges) - 1; last >= 0 && l.links.Edges[last].Site == site && l.links.Edges[last].Kind == graph.Reads {
		l.links.Edges[last].Kind = graph.Imports
	}
}

func (l *FileLinker) missMember(id facts.ExprID, receiver *Value, name string, found *Value) {
	switch {
	case receiver.Kind == Module && receiver.Symbol.Exists() && (found == nil || found.Kind == Missing):
		l.miss(receiver.Symbol.Key(), id, found != nil)
	case receiver.Kind == Package:
		l.miss(graph.ModuleKey(receiver.Text), id, true)
	case receiver.Kind == Class, receiver.Kind == Instance, receiver.Kind == Super:
		if _, declared := l.classMember(receiver, name); declared {
			return
		}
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
	case isRunByRunner(m.Decl):
		return // what declares it does not use it
	case x.Flags&facts.Exported != 0:
		kind = graph.Imports
	case x.Flags&facts.Stored != 0:
		kind = graph.Writes
	case declared == facts.Variable, declared == facts.Field:
		kind = graph.Reads
	case declared == facts.Class && l.isBase(id):
		kind = graph.Extends
	}
	l.Edge(m.Decl, id, kind, flags)
	for _, twin := range l.forOtherBuilds(m.Decl) {
		l.Edge(twin, id, kind, flags)
	}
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
		return facts.ExprID(base) == id || (x.Kind == facts.Index || x.Kind == facts.Keyword && x.Flags&facts.InType != 0) && x.Operand() == id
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
	case module.Is(External) && !l.isStandard(module) && !module.Has(Required):
		// It cannot be told from a module that was deleted until the baseline is asked.
		l.miss(0, id, true)
	case m.Value == nil:
		l.miss(0, id, !module.Symbol.Exists())
	}
}
