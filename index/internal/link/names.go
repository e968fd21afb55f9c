package link

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// def returns the meaning that a definition gives its name.
func (e *Evaluator) def(source *graph.Source, id facts.DefID) Meaning {
	if id == 0 {
		return Meaning{}
	}
	d := &source.Facts.Defs[id]
	if d.Kind == facts.Declared {
		return Meaning{e.Declared(source.Symbol(d.Decl)), source.Symbol(d.Decl)}
	}
	m := e.memoised(&e.memo(source).defs[id], source, func() Meaning { return e.define(source, d) })
	if d.Decl != 0 && !m.Decl.Exists() {
		m.Decl = source.Symbol(d.Decl)
	}
	return m
}

func (e *Evaluator) define(source *graph.Source, d *facts.Def) Meaning {
	f := source.Facts
	switch d.Kind {
	case facts.Imported:
		return e.Resolve(source, d.Value)
	case facts.Parameter:
		return Meaning{Value: e.parameter(source.Symbol(f.Stmts[d.Stmt].Owner), int(d.Of))}
	case facts.TypeParam:
		return Meaning{Value: New(Value{Kind: TypeVar, Text: f.Name(d.Name), Of: e.Annotation(source, d.Type)})}
	case facts.Merged:
		return e.merge(source, f.List(facts.ListID(d.Of)))
	case facts.Narrowed:
		m := e.def(source, facts.DefID(d.Of))
		m.Value = e.narrow(m.Value, e.Eval(source, d.Type))
		return m
	case facts.Reassigned:
		if v := e.Eval(source, d.Value); v.Is(Instance) || v.Is(Collection) && v.Of != nil {
			return Meaning{Value: v}
		}
	}
	return Meaning{Value: e.assigned(source, d)}
}

func (e *Evaluator) assigned(source *graph.Source, d *facts.Def) *Value {
	if field := source.Symbol(d.Decl); field.Decl().Kind == facts.Field {
		for _, library := range e.language.Libraries {
			if library.Field != nil {
				if v := library.Field(e, field); v != nil {
					return v
				}
			}
		}
	}
	if d.Type == 0 {
		return e.Eval(source, d.Value)
	}
	if declared := e.Annotation(source, d.Type); declared != nil {
		return declared
	}
	// Under an annotation, a function is only one of those that it allows.
	return indirect(e.Eval(source, d.Value))
}

func (e *Evaluator) merge(source *graph.Source, defs []int32) (merged Meaning) {
	var room [maxAlternatives]*Value
	values := room[:0]
	for _, id := range defs {
		m := e.def(source, facts.DefID(id))
		if values = append(values, m.Value); !merged.Decl.Exists() {
			merged.Decl = m.Decl
		}
	}
	merged.Value = UnionOf(values...)
	return merged
}

// narrow returns what v is where it is known to be an instance of classes.
func (e *Evaluator) narrow(v, classes *Value) *Value {
	if classes.Is(Tuple) {
		classes = UnionOf(classes.Args...)
	}
	return e.AsType(classes).Map(func(wanted *Value) *Value {
		var fitting []*Value
		for had := range v.Alternatives {
			if had.Kind == wanted.Kind && (had.Kind == Collection || had.Kind == Mapping) ||
				had.Kind == Instance && wanted.Kind == Instance && e.ancestor(had, wanted.Symbol) != nil {
				fitting = append(fitting, had)
			}
		}
		if len(fitting) == 0 {
			return wanted
		}
		return UnionOf(fitting...)
	})
}

// bound returns the meaning of a binding of a module or class.
func (e *Evaluator) bound(source *graph.Source, b *facts.Binding) Meaning {
	m := e.def(source, b.Def)
	// What methods store matters only where the class does not say what it is.
	if b.Assigned != 0 && !m.Value.Is(Function) && (source.Facts.Defs[b.Def].Type == 0 || m.Value == nil) {
		if stored := e.def(source, b.Assigned).Value; b.Def == 0 {
			m.Value = stored
		} else {
			m.Value = UnionOf(m.Value, stored)
		}
	}
	if b.Decl != 0 && !m.Decl.Exists() {
		m.Decl = source.Symbol(b.Decl)
	}
	return m
}

// binding looks for a name in a module or class itself.
func (e *Evaluator) binding(scope graph.Symbol, name string) *facts.Binding {
	if scope.Source != e.own {
		e.ask(question(askBinding, scope.Key().Child(name)))
	}
	return scope.Source.Facts.Binding(scope.Index, name)
}

// unbound finds a name that no definition in its file reaches.
func (e *Evaluator) unbound(source *graph.Source, name string) Meaning {
	if m, found := e.fromWildcards(source, 0, name); found {
		return m
	}
	if builtin := e.language.Builtin(name); builtin != nil {
		return Meaning{Value: builtin}
	}
	return e.moduleMember(e.moduleOf(source), name)
}

func (e *Evaluator) moduleOf(source *graph.Source) *Value {
	m := e.memo(source)
	if m.module == nil {
		m.module = &Value{Kind: Module, Symbol: source.Symbol(facts.Module), Text: e.language.Folder(source.Path)}
	}
	return m.module
}

func moduleMeaning(module *Value) Meaning {
	if module == nil {
		return Meaning{Value: missing}
	}
	return Meaning{module, module.Symbol}
}

// importedModule returns the module that an import names, or nil if there is none.
func (e *Evaluator) importedModule(source *graph.Source, id facts.ImportID) *Value {
	return e.memoised(&e.memo(source).imports[id], source, func() Meaning {
		return Meaning{Value: e.language.Module(Layout{e}, source.Path, source.Facts.Name(source.Facts.Imports[id].Module))}
	}).Value
}

func (e *Evaluator) imported(source *graph.Source, id facts.ImportID) Meaning {
	f := source.Facts
	imported, module := f.Imports[id], e.importedModule(source, id)
	if imported.Head {
		if head, _, dotted := strings.Cut(f.Name(imported.Module), "."); dotted {
			module = e.language.Module(Layout{e}, source.Path, head)
		}
	}
	return e.importFrom(source.Path, module, f.Name(imported.Member))
}

// importFrom returns a member of a module, or the module itself if none is named.
func (e *Evaluator) importFrom(importer string, module *Value, member string) Meaning {
	switch {
	case module == nil || member == "":
		return moduleMeaning(module)
	case module.Symbol.Exists() && module.Symbol.Source.Path == importer:
		// The name that a package takes from itself is not bound yet.
		return moduleMeaning(e.language.Submodule(Layout{e}, module.Text, member))
	}
	return e.Member(module, member)
}

// moduleMember returns a name of a module. Its value is missing only where
// nothing could supply it.
func (e *Evaluator) moduleMember(module *Value, name string) Meaning {
	if module.Symbol.Exists() {
		if m, found := e.exported(module.Symbol.Source, name); found {
			return m
		}
	}
	if module.Text != "" {
		if submodule := e.language.Submodule(Layout{e}, module.Text, name); submodule != nil {
			return moduleMeaning(submodule)
		}
	}
	if !module.Symbol.Exists() {
		return Meaning{} // other distributions may add to a package that is only a folder
	}
	switch open := e.openings(module.Symbol.Source, nil); {
	case len(open) == 0:
		return Meaning{Value: missing}
	case len(open) == 1 && open[0].Is(External):
		return e.Member(open[0], name)
	}
	return Meaning{}
}

// exported finds a name that a module binds or takes by a wildcard import.
func (e *Evaluator) exported(source *graph.Source, name string) (Meaning, bool) {
	b := e.binding(source.Symbol(facts.Module), name)
	if b == nil {
		return e.fromWildcards(source, 0, name)
	}
	if int(b.Wildcards) < len(e.memo(source).wildcards) {
		if m, found := e.fromWildcards(source, int(b.Wildcards), name); found {
			return m, true
		}
	}
	return e.bound(source, b), true
}

// fromWildcards finds a name in the wildcard imports of a module, from the first given.
func (e *Evaluator) fromWildcards(source *graph.Source, first int, name string) (Meaning, bool) {
	e.askAbout(askShape, source.Symbol(facts.Module))
	wildcards := e.memo(source).wildcards[first:]
	if len(wildcards) == 0 {
		return Meaning{}, false
	}
	holder := e.findInWildcards(source, wildcards, name, map[*graph.Source]bool{source: true})
	if holder == nil {
		return Meaning{}, false
	}
	if b := e.binding(holder.Symbol, name); b != nil {
		return e.bound(holder.Symbol.Source, b), true
	}
	return moduleMeaning(e.language.Submodule(Layout{e}, holder.Text, name)), true
}

// findInWildcards returns the module that a wildcard import takes a name from.
func (e *Evaluator) findInWildcards(source *graph.Source, wildcards []facts.ImportID, name string, seen map[*graph.Source]bool) *Value {
	for _, id := range slices.Backward(wildcards) {
		module := e.importedModule(source, id)
		if !module.Is(Module) || !module.Symbol.Exists() || seen[module.Symbol.Source] {
			continue
		}
		from := module.Symbol.Source
		e.askAbout(askShape, module.Symbol)
		listed := slices.ContainsFunc(from.Facts.Public, func(id facts.NameID) bool { return from.Facts.Name(id) == name })
		if !listed && (from.Facts.HasPublic || e.language.Private(name)) {
			continue
		}
		b, further := e.binding(module.Symbol, name), e.memo(from).wildcards
		if b != nil {
			further = further[b.Wildcards:]
		}
		seen[from] = true
		if holder := e.findInWildcards(from, further, name, seen); holder != nil {
			return holder
		}
		if b != nil || listed && module.Text != "" && e.language.Submodule(Layout{e}, module.Text, name) != nil {
			return module
		}
	}
	return nil
}

// openings returns what may give a module names that cannot be seen: the
// external modules that it takes all names of, and nil for anything else.
func (e *Evaluator) openings(source *graph.Source, seen map[*graph.Source]bool) (open []*Value) {
	e.askAbout(askShape, source.Symbol(facts.Module))
	if source.Facts.Decls[facts.Module].Flags&facts.Dynamic != 0 {
		return []*Value{nil}
	}
	for _, id := range e.memo(source).wildcards {
		if seen == nil {
			seen = map[*graph.Source]bool{source: true}
		}
		switch module := e.importedModule(source, id); {
		case module.Is(External):
			open = append(open, module)
		case module.Is(Module) && module.Symbol.Exists() && !seen[module.Symbol.Source]:
			seen[module.Symbol.Source] = true
			open = append(open, e.openings(module.Symbol.Source, seen)...)
		}
	}
	return open
}

// ClassesNamed returns the classes of a name that modules declare, for
// frameworks that keep a registry of them.
func (e *Evaluator) ClassesNamed(name string) []*Value {
	e.ask(classQuestion(name))
	var classes []*Value
	for _, source := range e.world.declarers(name) {
		if m, _ := e.exported(source, name); m.Value.Is(Class) {
			classes = append(classes, m.Value)
		}
	}
	return classes
}
