package explore

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Timing says when an import takes effect. A greater one binds two files less.
type Timing uint8

// The timings.
const (
	AtLoad     Timing = iota
	InFunction        // when a function runs
	TypeOnly          // never
)

func (t Timing) String() string { return [...]string{"load", "function", "type"}[t] }

// Import stands for all those of one file from another, at the one that binds them most.
type Import struct {
	File, Target string
	Line         int
	Timing       Timing
	// from and to are the units that import one another: files, or in Go their folders.
	from, to string
}

func unitOf(source *graph.Source) string {
	if source.Facts.Package != 0 {
		return path.Dir(source.Path) + "/"
	}
	return source.Path
}

// Imports remembers those of each version of a file. The zero Imports is ready, and is safe for concurrent use.
type Imports struct {
	mu    sync.Mutex
	known map[string]remembered
}

type remembered struct {
	links   *graph.Links
	imports []Import
}

// importReader gives the imports of one graph, as they are asked for.
type importReader struct {
	*Imports
	graph *graph.Graph
}

func (m *Imports) of(g *graph.Graph) importReader { return importReader{m, g} }

func (r importReader) ofFile(file *graph.File) []Import {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.known == nil || len(r.known) > 2*len(r.graph.Files()) {
		r.known = map[string]remembered{}
	}
	if r.known[file.Path].links != file.Links {
		r.known[file.Path] = remembered{file.Links, readImports(r.graph, file)}
	}
	return r.known[file.Path].imports
}

// ofUnit returns the imports that take effect no later than some time.
func (r importReader) ofUnit(unit string, latest Timing) (all []Import) {
	files := r.graph.Files()
	prefix := strings.TrimPrefix(unit, "./")
	first, _ := slices.BinarySearchFunc(files, prefix, func(f *graph.File, prefix string) int { return strings.Compare(f.Path, prefix) })
	for _, file := range files[first:] {
		if !strings.HasPrefix(file.Path, prefix) {
			break
		}
		if unitOf(file.Source) == unit {
			all = append(all, r.ofFile(file)...)
		}
	}
	return slices.DeleteFunc(all, func(i Import) bool { return i.Timing > latest })
}

// between returns a shortest chain of imports from one unit to another, or nil.
func (r importReader) between(from, to string, latest Timing) (chain []Import) {
	reachedBy := map[string]Import{from: {}}
	for queue := []string{from}; len(queue) > 0 && reachedBy[to].File == ""; queue = queue[1:] {
		for _, i := range r.ofUnit(queue[0], latest) {
			if _, seen := reachedBy[i.to]; !seen {
				reachedBy[i.to], queue = i, append(queue, i.to)
			}
		}
	}
	for i := reachedBy[to]; i.File != ""; i = reachedBy[i.from] {
		chain = append(chain, i)
	}
	slices.Reverse(chain)
	return chain
}

func readImports(g *graph.Graph, file *graph.File) (all []Import) {
	f, own := file.Facts, unitOf(file.Source)
	if !file.IsCode() || f.Package != 0 && file.Kind == graph.TestCode { // Go's tests may stand outside their package
		return nil
	}
	var needed map[facts.ExprID]bool
	for i, e := range file.Edges {
		var timing Timing
		if f.Package == 0 && (e.Kind != graph.Imports || f.Exprs[e.Site].Kind != facts.ImportOf) {
			continue
		}
		target := g.Symbol(e.To)
		switch {
		case !target.Exists() || target.Key() != e.To || !target.Source.IsCode() || unitOf(target.Source) == own:
			continue
		case f.Package != 0:
			if !NamesPackage(f, e.Site, target) {
				continue
			}
		case target.Index != facts.Module || isOnlyTheWay(g, file, i):
			continue
		default:
			if needed == nil {
				needed = neededAtRunTime(g, file)
			}
			timing = timingOf(f, e.Site, needed)
		}
		found := Import{file.Path, target.Source.Path, file.Line(e.Site), timing, own, unitOf(target.Source)}
		if at := slices.IndexFunc(all, func(other Import) bool { return other.to == found.to }); at < 0 {
			all = append(all, found)
		} else if timing < all[at].Timing {
			all[at] = found
		}
	}
	return all
}

// NamesPackage reports whether a site qualifies its target by the name of a package.
// A package is no one symbol, so such sites stand for its import.
func NamesPackage(f *facts.File, site facts.ExprID, target graph.Symbol) bool {
	x := &f.Exprs[site]
	if x.Kind == facts.Call {
		x = &f.Exprs[x.B]
	}
	return f.Package != 0 && x.Kind == facts.Member && f.Exprs[x.B].Kind == facts.Name && f.Defs[f.Exprs[x.B].B].Kind <= facts.Imported &&
		target.Decl().Parent == facts.Module && target.Decl().Receiver == 0
}

// isOnlyTheWay reports whether an edge is to a package from which the same import takes one of its own modules.
func isOnlyTheWay(g *graph.Graph, file *graph.File, edge int) bool {
	if edge+1 == len(file.Edges) || file.Edges[edge+1].Site != file.Edges[edge].Site {
		return false
	}
	holder, taken := g.Symbol(file.Edges[edge].To), g.Symbol(file.Edges[edge+1].To)
	return taken.Exists() && taken.Index == facts.Module && taken != holder && strings.HasPrefix(path.Base(holder.Source.Path), "__init__.")
}

func timingOf(f *facts.File, site facts.ExprID, needed map[facts.ExprID]bool) Timing {
	own := f.StmtOf(site)
	for stmt := own; stmt > 0; stmt = f.Stmts[stmt].Parent {
		if f.Stmts[stmt].Clause < facts.Alternative && isForCheckers(f, f.Stmts[stmt].Parent) {
			return TypeOnly
		}
	}
	if runs, known := needed[site]; known && !runs {
		return TypeOnly
	} else if f.Runner(own) != facts.Module {
		return InFunction
	}
	return AtLoad
}

// isForCheckers reports whether a condition holds only for a type checker.
func isForCheckers(f *facts.File, header facts.StmtID) bool {
	id, end := f.ExprsOf(header)
	for f.Stmts[header].Kind == facts.Branch && id < end && f.Name(f.NameOf(id)) != "TYPE_CHECKING" {
		id++
	}
	negated := id+1 < end && f.Exprs[id+1].Kind == facts.Boolean && f.Literal(id+1) != "True"
	return f.Stmts[header].Kind == facts.Branch && id < end && !negated
}

// neededAtRunTime says of the imports that a compiler may erase whether it leaves each in.
func neededAtRunTime(g *graph.Graph, file *graph.File) map[facts.ExprID]bool {
	f, needed := file.Facts, map[facts.ExprID]bool{}
	if file.Language == "python" || f.Dialect&facts.Lenient != 0 {
		return needed
	}
	inType := make([]bool, len(f.Exprs))
	for id, x := range slices.Backward(f.Exprs) {
		inType[id] = inType[id] || x.Flags&facts.InType != 0
		if x.Kind == facts.Member || x.Kind == facts.Index {
			inType[x.B] = inType[id]
		} else if x.Kind == facts.Name && f.Defs[x.B].Kind == facts.Imported {
			site := f.Defs[x.B].Value
			needed[site] = needed[site] || !inType[id]
		}
	}
	for _, e := range file.Edges {
		if target := g.Symbol(e.To); e.Kind == graph.Imports && target.Exists() && target.Decl().Form == facts.Interface {
			needed[e.Site] = false
		}
	}
	return needed
}
