package link

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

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
		return moduleMeaning(e.language.Submodule(Layout{e}, module, member))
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
	if submodule := e.language.Submodule(Layout{e}, module, name); submodule != nil {
		return moduleMeaning(submodule)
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

// rebound finds a name that its module bound, and that a later wildcard import replaced.
func (e *Evaluator) rebound(source *graph.Source, use facts.ExprID) (Meaning, bool) {
	f := source.Facts
	x := &f.Exprs[use]
	if wildcards := e.memo(source).wildcards; len(wildcards) > 0 {
		name := f.Name(facts.NameID(x.A))
		b := f.Binding(facts.Module, name)
		if b != nil && b.Def == x.Def() && int(b.Wildcards) < len(wildcards) && f.Runner(f.StmtOf(use)) != facts.Module {
			return e.fromWildcards(source, int(b.Wildcards), name)
		}
	}
	return Meaning{}, false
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
	return moduleMeaning(e.language.Submodule(Layout{e}, holder, name)), true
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
		if b != nil || listed && e.language.Submodule(Layout{e}, module, name) != nil {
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
