package link

import (
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

func (e *Evaluator) moduleOf(source *graph.Source) *Value {
	m := e.memo(source)
	if m.module == nil {
		m.module = &Value{Kind: Module, Symbol: source.Symbol(facts.Module)}
		if e.language.Folder != nil {
			m.module.Text = e.language.Folder(source.Path)
		}
	}
	return m.module
}

func moduleMeaning(module *Value) Meaning {
	if module == nil {
		return Meaning{Value: missing}
	}
	return Meaning{module, module.Symbol}
}

// Import returns the module that a file would mean by a spelling, or nil.
func (e *Evaluator) Import(from *graph.Source, spelling string) *Value {
	return e.findModule(from.Path, spelling)
}

// importedModule returns the module that an import names, or nil if there is none.
func (e *Evaluator) importedModule(source *graph.Source, id facts.ImportID) *Value {
	return e.memoised(e.memo(source).imports.at(int(id)), source, func() Meaning {
		return Meaning{Value: e.findModule(source.Path, source.Facts.Name(source.Facts.Imports[id].Module))}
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
	if imported.Whole && module.Is(Module) {
		if m, found := e.exported(module.Symbol.Source, e.language.Protocol.Whole); found {
			return m
		}
	}
	return e.importFrom(source.Path, module, f.Name(imported.Member))
}

// importFrom returns a member of a module, or the module itself if none is named.
func (e *Evaluator) importFrom(importer string, module *Value, member string) Meaning {
	switch {
	case module == nil || member == "":
		return moduleMeaning(module)
	case module.Symbol.Exists() && module.Symbol.Source.Path == importer && e.language.Submodule != nil:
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
	if e.language.Submodule != nil {
		if submodule := e.language.Submodule(Layout{e}, module, name); submodule != nil {
			return moduleMeaning(submodule)
		}
	}
	if protocol := &e.language.Protocol; protocol.Whole != "" {
		if whole, found := e.exported(module.Symbol.Source, protocol.Whole); found && name == protocol.Default {
			return whole
		} else if found {
			return e.Member(whole.Value, name)
		}
	}
	if !module.Symbol.Exists() {
		return Meaning{} // other distributions may add to a package that is only a folder
	}
	switch open := e.openings(module.Symbol.Source); {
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
