// Package link turns facts into edges, by working out what each expression is.
//
// Invariants: an edge follows from scopes, imports and types, never from a
// matching name. A file's links are a function of the workspace's facts alone,
// so an update gives what a fresh start would. It knows no grammar and no
// framework: those are a Language and its libraries.
package link

import (
	"maps"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Linker holds the rules for one workspace.
type Linker struct {
	// Languages is keyed by the Language of a source.
	Languages map[string]*Language
	// RootName is the name of the workspace's folder, which may be a package.
	RootName string
	// Routes replays the set-up calls of the files of one language.
	Routes func(e *Evaluator, files []*graph.File) []graph.Route
}

// State is a linked workspace. It never changes.
type State struct {
	Graph *graph.Graph
	// Relinked counts the files that the last update linked.
	Relinked int

	linker      *Linker
	layout      *layout
	routesAsked []uint64
}

// Empty returns the state of a workspace without files.
func (l *Linker) Empty() *State {
	return &State{Graph: new(graph.Graph), linker: l, layout: newLayout(nil)}
}

// Answers returns every answer that the workspace gives.
func (s *State) Answers() Answers {
	answers := Answers(maps.Clone(s.layout.answers))
	for _, file := range s.Graph.Files() {
		answers.add(file.Links)
	}
	return answers
}

// Prober repeats, in one version of the workspace, the look-ups that failed in
// another. It is for one goroutine.
type Prober struct {
	world      *world
	evaluators map[string]*Evaluator
}

// Prober returns a Prober for s.
func (s *State) Prober() *Prober {
	return &Prober{newWorld(s.linker, s, nil), map[string]*Evaluator{}}
}

// Find reports whether the look-up of a miss succeeds here. It returns the
// declaration that it finds, or else the module or class that binds the name.
func (p *Prober) Find(file *graph.File, miss graph.Miss) (graph.Symbol, bool) {
	e := p.evaluators[file.Language]
	if e == nil {
		e = p.world.evaluator(p.world.Languages[file.Language])
		p.evaluators[file.Language] = e
	}
	defer e.takeQuestions()
	f := file.Facts
	site := &f.Exprs[miss.Site]
	if site.Kind == facts.ImportOf {
		imported := f.Imports[site.A]
		return e.findImport(file.Path, f.Name(imported.Module), f.Name(imported.Member))
	}
	owner, name := p.world.old.Symbol(miss.Owner), f.Name(f.NameOf(miss.Site))
	switch {
	case !owner.Exists():
		return owner, false
	case owner.Index == facts.Module:
		return e.findInModule(e.moduleOf(owner.Source), name)
	case owner.Decl().Kind != facts.Class:
		return owner, false
	}
	receiver := &Value{Kind: Instance, Symbol: owner}
	if site.Kind == facts.Member && f.Exprs[site.B].Kind == facts.Call && f.Name(f.NameOf(site.Operand())) == e.language.Protocol.Super {
		receiver = &Value{Kind: Super, Symbol: owner, Of: receiver}
	}
	m, found := e.classMember(receiver, name)
	if !m.Decl.Exists() {
		m.Decl = owner
	}
	return m.Decl, found
}

func (e *Evaluator) findImport(importer, spelling, member string) (graph.Symbol, bool) {
	module := e.language.Module(Layout{e}, importer, spelling)
	switch {
	case !module.Is(Module):
		return graph.Symbol{}, false
	case member == "":
		return module.Symbol, true
	case module.Symbol.Exists() && module.Symbol.Source.Path == importer:
		m := e.importFrom(importer, module, member)
		return m.Decl, !m.Value.Is(Missing)
	}
	return e.findInModule(module, member)
}

func (e *Evaluator) findInModule(module *Value, name string) (graph.Symbol, bool) {
	m := e.moduleMember(module, name)
	if m.Decl.Exists() || m.Value.Is(Missing) || !module.Symbol.Exists() {
		return m.Decl, m.Decl.Exists() || m.Value.Is(Module)
	}
	_, found := e.exported(module.Symbol.Source, name)
	return module.Symbol, found
}
