package fix

import (
	"path"
	"sync"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// workspace says what names and imports mean in one snapshot.
type workspace struct {
	*graph.Graph
	finder  func() func(*graph.File, graph.Miss) (graph.Symbol, bool)
	resolve func(from *graph.Source, spelling string) graph.Symbol
}

func newWorkspace(s *index.Snapshot) *workspace {
	return &workspace{s.Graph(), sync.OnceValue(s.Finder), s.Importer()}
}

// member looks a name up in a module, a class or the folder of a package, as a file would.
func (w *workspace) member(from *graph.File, owner graph.Key, name string) (graph.Symbol, bool) {
	return w.finder()(from, graph.Miss{Owner: owner, Name: name})
}

// nameIn returns the name by which a module or package offers a declaration, or "".
func (w *workspace) nameIn(from *graph.File, owner graph.Key, s graph.Symbol) (name string) {
	if !s.Exists() || isHidden(s, from.Source) {
		return ""
	}
	if found, _ := w.member(from, owner, s.Name()); found == s {
		return s.Name()
	}
	module := w.Symbol(owner)
	if !module.Exists() {
		return ""
	}
	for _, b := range module.Source.Facts.BindingsOf(facts.Module) {
		if found, _ := w.member(from, owner, module.Source.Facts.Name(b.Name)); found == s {
			if name != "" {
				return ""
			}
			name = module.Source.Facts.Name(b.Name)
		}
	}
	return name
}

// wouldCycle reports whether a file cannot import a module, because loading that already loads the file.
func (w *workspace) wouldCycle(from *graph.Source, module graph.Symbol) bool {
	seen, queue := map[string]bool{unitOf(module.Source): true}, []string{unitOf(module.Source)}
	for ; len(queue) > 0; queue = queue[1:] {
		if queue[0] == unitOf(from) {
			return true
		}
		for _, file := range w.filesOf(queue[0]) {
			f := file.Facts
			for id, x := range f.Exprs {
				if x.Kind != facts.ImportOf || f.Runner(f.StmtOf(facts.ExprID(id))) != facts.Module {
					continue
				}
				imported := w.resolve(file.Source, f.Name(f.Imports[x.A].Module))
				for _, next := range []graph.Symbol{imported, w.submodule(file, imported, f.Name(f.Imports[x.A].Member))} {
					if next.Exists() && !seen[unitOf(next.Source)] {
						seen[unitOf(next.Source)], queue = true, append(queue, unitOf(next.Source))
					}
				}
			}
		}
	}
	return false
}

func (w *workspace) submodule(from *graph.File, module graph.Symbol, name string) graph.Symbol {
	if module.Exists() && name != "" {
		if s, _ := w.member(from, module.Key(), name); s.Exists() && s.Index == facts.Module {
			return s
		}
	}
	return graph.Symbol{}
}

// unitOf returns what is imported to get a file: itself, or the folder of its package.
func unitOf(file *graph.Source) string {
	if file.Facts.Package != 0 {
		return path.Dir(file.Path)
	}
	return file.Path
}

func (w *workspace) filesOf(unit string) (files []*graph.File) {
	if file := w.File(unit); file != nil {
		return []*graph.File{file}
	}
	for _, file := range w.Files() {
		if file.Kind == graph.Code && file.Facts.Package != 0 && path.Dir(file.Path) == unit {
			files = append(files, file)
		}
	}
	return files
}

// manifest returns the nearest project file of a name above a file, or nil.
func (w *workspace) manifest(file, name string) *graph.File {
	for folder := path.Dir(file); ; folder = path.Dir(folder) {
		if found := w.File(path.Join(folder, name)); found != nil || folder == "." {
			return found
		}
	}
}
