package link

import (
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Prober repeats, in one version of the workspace, the look-ups that failed in
// another. It is for one goroutine.
type Prober struct {
	world      *world
	evaluators map[string]*Evaluator
	folders    map[graph.Key]string
}

// Evaluator returns one for a language, outside any update.
func (s *State) Evaluator(language string) *Evaluator {
	return newWorld(s.linker, s, nil).evaluator(s.linker.Languages[language])
}

// Prober returns a Prober for s.
func (s *State) Prober() *Prober {
	return &Prober{world: newWorld(s.linker, s, nil), evaluators: map[string]*Evaluator{}}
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
	if miss.Name != "" && miss.Owner == 0 {
		return e.findImport(file.Path, miss.Name, "")
	} else if miss.Name != "" {
		site = new(facts.Expr) // only its owner can have lacked it
	}
	if site.Kind == facts.ImportOf {
		imported := f.Imports[site.A]
		return e.findImport(file.Path, f.Name(imported.Module), f.Name(imported.Member))
	}
	owner, name := p.world.old.Symbol(miss.Owner), miss.Sought(f)
	switch {
	case f.Package != 0 && site.Kind == facts.Name:
		m, found := e.packageMember(packageOf(file.Source), name)
		if !found {
			m = e.inPackage(file.Source, name)
		}
		return m.Decl, m.Decl.Exists() || m.Value.Is(Package)
	case f.Package != 0 && !owner.Exists():
		if imported := (Layout{e}).Package(p.folder(miss.Owner)); imported != nil {
			m, found := e.packageMember(unitOf(imported), name)
			return m.Decl, found
		}
		return owner, false
	case !owner.Exists(), site.Kind == facts.Name && e.language.Unbound == InBuiltins:
		return graph.Symbol{}, false
	case owner.Index == facts.Module:
		return e.findInModule(e.moduleOf(owner.Source), name)
	case owner.Decl().Kind != facts.Class:
		return owner, false
	}
	receiver := &Value{Kind: Instance, Symbol: owner}
	if site.Kind == facts.Member && e.isSuper(f, site.Operand()) {
		receiver = &Value{Kind: Super, Symbol: owner, Of: receiver}
	}
	m, found := e.lookUp(receiver, name, miss.Queried)
	if !m.Decl.Exists() {
		m.Decl = owner
	}
	return m.Decl, found
}

// folder returns the folder that has a key, or "".
func (p *Prober) folder(key graph.Key) string {
	if p.folders == nil {
		p.folders = map[graph.Key]string{}
		for folder := range p.world.layout.files {
			p.folders[graph.ModuleKey(folder)] = folder
		}
	}
	return p.folders[key]
}

func (e *Evaluator) isSuper(f *facts.File, id facts.ExprID) bool {
	kind := f.Exprs[id].Kind
	return kind == facts.Super || kind == facts.Call && e.language.Protocol.Super != "" && f.Name(f.NameOf(id)) == e.language.Protocol.Super
}

func (e *Evaluator) findImport(importer, spelling, member string) (graph.Symbol, bool) {
	module := e.language.Module(Layout{e}, importer, spelling)
	switch {
	case module.Is(Package):
		return e.filesIn(module.Text)[0].Symbol(facts.Module), true
	case !module.Is(Module):
		return graph.Symbol{}, false
	case member == "":
		return module.Symbol, true
	case module.Symbol.Exists() && module.Symbol.Source.Path == importer && e.language.Submodule != nil:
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
