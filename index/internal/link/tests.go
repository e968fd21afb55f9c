package link

import (
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// linkSuite makes a test depend on what it is written in, since all that sets
// up a suite or a module runs for each of its tests.
func (l *FileLinker) linkSuite(s graph.Symbol) {
	if s.IsTest() || s.IsSuite() {
		l.Edge(s.Parent(), 0, graph.RunsBefore, graph.Implicit)
	}
}

// isRunByRunner reports whether s is a test or a suite that is written as a callback.
func isRunByRunner(s graph.Symbol) bool {
	return s.Decl().Flags&facts.Anonymous != 0 && (s.IsTest() || s.IsSuite())
}

func (e *Evaluator) injected(function graph.Symbol, parameter int) *Value {
	if !function.IsTest() && function.Decl().Flags&facts.Fixture == 0 {
		return nil
	}
	for i := range e.language.Libraries {
		if rule := e.language.Libraries[i].Injected; rule != nil {
			if v := rule(e, function, parameter); v != nil {
				return v
			}
		}
	}
	return nil
}

// UseAttribute links a word to what it names in a module, a class or an instance,
// and returns its value. Where there is none, fails says whether that is an error.
func (l *FileLinker) UseAttribute(owner *Value, w Word, fails bool) *Value {
	if owner.Is(Class) || owner.Is(Instance) {
		if m := l.Member(owner, w.Name); !m.Decl.Exists() && (!fails || l.isKnownMember(owner, w.Name)) {
			return m.Value
		}
		return l.UseWord(owner, w, graph.References, fails).Value
	}
	if !owner.Is(Module) {
		return nil
	}
	m := l.Member(owner, w.Name)
	switch {
	case m.Decl.Exists() && m.Decl.Index != facts.Module:
		l.edgeAt(m.Decl.Key(), w, graph.References, 0)
	case m.Value.Is(Missing) && fails:
		l.links.Misses = append(l.links.Misses, graph.Miss{Owner: owner.Symbol.Key(), Site: w.Site, Part: w.Part, Name: w.Name, Proven: true})
	}
	return m.Value
}

// UseModule returns the module that a word spells as an import would, and notes if the
// workspace lacks it. Whether it is then a library's or was removed, only the baseline can tell.
func (l *FileLinker) UseModule(w Word, fails bool) *Value {
	module := l.Import(l.Source, w.Name)
	if fails && (module == nil || module.Is(External) && !l.isStandard(module) && !module.Has(Required)) {
		l.links.Misses = append(l.links.Misses, graph.Miss{Site: w.Site, Part: w.Part, Name: w.Name, Proven: true})
	}
	return module
}

// ModuleOf returns the module that a file is.
func (e *Evaluator) ModuleOf(source *graph.Source) *Value { return e.moduleOf(source) }

// PackageBeside returns the package of a name in the folder of a file, whether or not any file is of it.
func (e *Evaluator) PackageBeside(source *graph.Source, name string) *Value {
	return &Value{Kind: Package, Text: packageOf(source).folder, Args: []*Value{{Text: name}}}
}
