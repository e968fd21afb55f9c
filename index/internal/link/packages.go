package link

import (
	"path"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// unit is the files in one folder that name one package, and share their names.
type unit struct{ folder, name string }

func packageOf(source *graph.Source) unit {
	return unit{path.Dir(source.Path), source.Facts.Name(source.Facts.Package)}
}

func unitOf(v *Value) unit { return unit{v.Text, v.Args[0].Text} }

func (u unit) key() graph.Key { return graph.ModuleKey(u.folder).Child(u.name) }

// rank puts first the files that an ordinary build has.
func (e *Evaluator) rank(source *graph.Source) int {
	rank := 0
	if source.Kind == graph.TestCode {
		rank++
	}
	if e.language.Usual != nil && !e.language.Usual(source) {
		rank += 2
	}
	return rank
}

// filesIn returns the files of the language in a folder, by rank.
func (e *Evaluator) filesIn(folder string) []*graph.Source {
	files, seen := e.folders[folder]
	if !seen {
		var byRank [4][]*graph.Source
		for _, p := range e.world.layout.files[folder] {
			if source := e.world.source(p); e.speaks(source) {
				rank := e.rank(source)
				byRank[rank] = append(byRank[rank], source)
			}
		}
		files = slices.Concat(byRank[:]...)
		e.folders[folder] = files
	}
	return files
}

// Package returns the package that importing a folder gives, or nil if there is none.
func (l Layout) Package(folder string) *Value {
	l.e.ask(question(askShape, graph.ModuleKey(folder)))
	for _, source := range l.e.filesIn(folder) {
		if source.Facts.Package != 0 {
			return &Value{Kind: Package, Text: folder, Args: []*Value{{Text: packageOf(source).name}}}
		}
	}
	return nil
}

// place is a binding with its file.
type place struct {
	source *graph.Source
	*facts.Binding
}

// declarers returns the bindings of a name in a package. There are several
// where files are for different builds.
func (e *Evaluator) declarers(u unit, name string) []place {
	e.ask(question(askBinding, u.key().Child(name)))
	names := e.units[u]
	if names == nil {
		names = map[string][]place{}
		for _, source := range e.filesIn(u.folder) {
			if f := source.Facts; f.Name(f.Package) == u.name {
				bindings := f.BindingsOf(facts.Module)
				for i, b := range bindings {
					names[f.Name(b.Name)] = append(names[f.Name(b.Name)], place{source, &bindings[i]})
				}
			}
		}
		e.units[u] = names
	}
	return names[name]
}

func (e *Evaluator) packageMember(u unit, name string) (m Meaning, found bool) {
	for i, p := range e.declarers(u, name) {
		if next := e.bound(p.source, p.Binding); i == 0 {
			m, found = next, true
		} else if m.Value.Is(Function) && next.Value.Is(Function) || m.Value.Is(Union) {
			m.Value = UnionOf(m.Value, next.Value)
		}
	}
	return m, found
}

// forOtherBuilds returns the namesakes of a variable or a type, which a file that all builds share uses too.
func (l *FileLinker) forOtherBuilds(s graph.Symbol) (twins []graph.Symbol) {
	if d := s.Decl(); s.Source.Facts.Package == 0 || d.Parent != facts.Module || d.Kind.Callable() || s.Source == l.Source {
		return nil
	}
	for _, p := range l.declarers(packageOf(s.Source), s.Name()) {
		if p.source != s.Source && p.source.Kind == s.Source.Kind && p.Decl != facts.Module {
			twins = append(twins, p.source.Symbol(p.Decl))
		}
	}
	return twins
}

// inPackage finds a name that a file of a package does not define.
func (e *Evaluator) inPackage(source *graph.Source, name string) Meaning {
	if m, found := e.packageMember(packageOf(source), name); found {
		return m
	}
	if builtin := e.language.Builtin(name); builtin != nil {
		return Meaning{Value: builtin}
	}
	absent := Meaning{Value: missing}
	for id, imported := range source.Facts.Imports {
		if !imported.Wildcard && !imported.Unnamed {
			continue
		}
		switch module := e.importedModule(source, facts.ImportID(id)); {
		case module.Is(Package) && imported.Wildcard:
			if m, found := e.packageMember(unitOf(module), name); found {
				return m
			}
		case module.Is(Package) && unitOf(module).name == name:
			return Meaning{Value: module}
		case module.Is(External) && imported.Wildcard && !e.language.Private(name):
			absent = e.Member(module, name)
		}
	}
	return absent
}

// classOfMethod returns the class that a method belongs to, which may be none.
func (e *Evaluator) classOfMethod(method graph.Symbol) graph.Symbol {
	if receiver := method.Decl().Receiver; receiver != 0 {
		m, _ := e.packageMember(packageOf(method.Source), method.Source.Facts.Name(receiver))
		if !m.Value.Is(Class) {
			return graph.Symbol{}
		}
		return m.Value.Symbol
	}
	return method.Parent()
}

// member looks for a name in a class itself, or among the methods that its package gives it.
func (e *Evaluator) member(in *Value, name string) place {
	class := in.Symbol
	if b := e.binding(class, name); b != nil || class.Source.Facts.Package == 0 || class.Decl().Parent != facts.Module || in.Has(Underlies) {
		return place{class.Source, b}
	}
	if methods := e.methods(class, name); len(methods) > 0 {
		return methods[0]
	}
	return place{}
}

// methods returns those of one name that a package gives a class: the one beside
// it, or else one for each build.
func (e *Evaluator) methods(class graph.Symbol, name string) []place {
	all := e.declarers(packageOf(class.Source), class.Name()+"."+name)
	if i := slices.IndexFunc(all, func(p place) bool { return p.source == class.Source }); i >= 0 {
		return all[i : i+1]
	}
	return all
}
