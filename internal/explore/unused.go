package explore

import (
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/dossier"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Unreached is what no code outside tests runs or refers to.
type Unreached struct {
	// Unused has the outermost of such declarations, and Tested those that only tests reach.
	Unused, Tested []graph.Symbol
	// Unimported has the files that only declare, and that nothing imports. Something may load them by name.
	Unimported []*graph.File
	// Doubtful counts the declarations that are left out only because an unresolved name, a string or a template may mean them.
	Doubtful int
}

// marker finds all that some roots lead to.
type marker struct {
	graph *graph.Graph
	live  map[graph.Key]bool
	queue []graph.Key
	// leads has what comes to life with each declaration.
	leads map[graph.Key][]graph.Key
}

// Unused returns what neither an entry point nor the public API reaches.
func Unused(g *graph.Graph) (found Unreached) {
	m := &marker{graph: g, live: map[graph.Key]bool{}, leads: map[graph.Key][]graph.Key{}}
	imported, spoken := map[string]bool{}, map[string]bool{}
	for _, file := range g.Files() {
		m.link(file, imported)
		noteUnlinkedNames(file, spoken)
	}
	m.joinBuilds()
	for _, route := range g.Routes() {
		m.mark(append(dossier.Code(route), g.Around(route)...)...)
	}
	for _, entry := range g.EntryPoints() {
		m.mark(entry.Handler)
	}
	for _, file := range g.Files() {
		if file.Kind == graph.Code && !imported[file.Path] && m.isLoadedByName(file) {
			found.Unimported = append(found.Unimported, file)
			m.mark(file.Keys...)
		}
	}
	m.markAll(graph.Code, func(s graph.Symbol) bool { return s.Index == facts.Module || isRunFromOutside(g, s) || isPublic(g, s) })

	var doubtful []graph.Key
	m.eachUnreached(func(s graph.Symbol) {
		if spoken[s.Name()] || g.Unresolved(s.Name())+g.Mentions(s.Name()) > 0 {
			doubtful = append(doubtful, s.Key())
		}
	})
	found.Doubtful = len(doubtful)
	m.markAll(graph.Code, func(s graph.Symbol) bool { return spoken[s.Name()] || g.Unresolved(s.Name())+g.Mentions(s.Name()) > 0 })

	m.eachUnreached(func(s graph.Symbol) { found.Unused = append(found.Unused, s) })
	m.markAll(graph.TestCode, func(graph.Symbol) bool { return true })
	isTested := func(s graph.Symbol) bool { return m.live[s.Key()] }
	found.Tested = slices.DeleteFunc(slices.Clone(found.Unused), func(s graph.Symbol) bool { return !isTested(s) })
	found.Unused = slices.DeleteFunc(found.Unused, isTested)
	return found
}

func (m *marker) link(file *graph.File, imported map[string]bool) {
	lead := func(from, to graph.Key) { m.leads[from] = append(m.leads[from], to) }
	for _, e := range file.Edges {
		switch from, target := file.Keys[e.From], m.graph.Symbol(e.To); {
		case !target.Exists():
		case e.Kind == graph.Overrides:
			// It runs wherever its base does, and cannot go without leaving that to run in its place.
			if file.Kind == graph.Code {
				lead(e.To, from)
			}
			lead(from, e.To)
		case e.Kind == graph.Imports && file.Facts.Exprs[e.Site].Kind == facts.ImportOf:
			imported[target.Source.Path] = imported[target.Source.Path] || target.Source != file.Source
		default:
			lead(from, target.Key())
		}
	}
	for id := 1; id < len(file.Keys); id++ {
		s := file.Symbol(facts.DeclID(id))
		owner := s.Parent().Key()
		if receiver := s.Decl().Receiver; receiver != 0 {
			owner = ownerOf(m.graph, s)
		}
		if lead(s.Key(), owner); goesWithItsOwner(m.graph, s) {
			lead(owner, s.Key())
		}
	}
}

// joinBuilds has the declarations of one name in a package live together. They are for different builds, and uses lead to only one.
func (m *marker) joinBuilds() {
	type name struct{ folder, pack, qualified string }
	first := map[name]graph.Key{}
	for _, file := range m.graph.Files() {
		if file.Kind != graph.Code || file.Facts.Package == 0 {
			continue
		}
		folder, pack := path.Dir(file.Path), file.Facts.Name(file.Facts.Package)
		for id := 1; id < len(file.Keys); id++ {
			key, n := file.Keys[id], name{folder, pack, file.Symbol(facts.DeclID(id)).QualifiedName()}
			if twin, seen := first[n]; seen {
				m.leads[key], m.leads[twin] = append(m.leads[key], twin), append(m.leads[twin], key)
			} else {
				first[n] = key
			}
		}
	}
}

// ownerOf returns the type of a method that is declared outside it, perhaps in another file.
func ownerOf(g *graph.Graph, method graph.Symbol) graph.Key {
	name := method.Source.Facts.Name(method.Decl().Receiver)
	for _, use := range g.UsesBy(method.Key()) {
		if target := g.Symbol(use.To); target.Exists() && target.Decl().Kind == facts.Class && target.Name() == name {
			return use.To
		}
	}
	return method.Parent().Key().Child(name)
}

func (m *marker) mark(keys ...graph.Key) {
	for m.queue = append(m.queue, keys...); len(m.queue) > 0; {
		key := m.queue[len(m.queue)-1]
		if m.queue = m.queue[:len(m.queue)-1]; !m.live[key] {
			m.live[key], m.queue = true, append(m.queue, m.leads[key]...)
		}
	}
}

func (m *marker) markAll(kind graph.SourceKind, isRoot func(graph.Symbol) bool) {
	for _, file := range m.graph.Files() {
		for id, key := range file.Keys {
			if file.Kind == kind && !m.live[key] && isRoot(file.Symbol(facts.DeclID(id))) {
				m.mark(key)
			}
		}
	}
}

func (m *marker) eachUnreached(visit func(graph.Symbol)) {
	for _, file := range m.graph.Files() {
		for id, key := range file.Keys {
			if s := file.Symbol(facts.DeclID(id)); file.Kind == graph.Code && !m.live[key] && m.live[s.Parent().Key()] && !goesWithItsOwner(m.graph, s) && s.Decl().Ordinal == 0 {
				visit(s)
			}
		}
	}
}

// isLoadedByName reports whether a file does nothing but declare, with no entry point among that.
func (m *marker) isLoadedByName(file *graph.File) bool {
	f := file.Facts
	runs := slices.ContainsFunc(file.Edges, func(e graph.Edge) bool {
		return e.From == facts.Module && e.Kind == graph.Calls && f.Exprs[e.Site].Flags&facts.Discarded != 0
	})
	return f.Package == 0 && len(file.Keys) > 1 && !runs && !slices.ContainsFunc(file.Keys, func(key graph.Key) bool { return m.live[key] })
}

// noteUnlinkedNames adds the names of the members and strings of a file that have no edge.
func noteUnlinkedNames(file *graph.File, names map[string]bool) {
	f := file.Facts
	linked := make([]bool, len(f.Exprs))
	for _, e := range file.Edges {
		if linked[e.Site] = true; f.Exprs[e.Site].Kind == facts.Call {
			linked[f.Exprs[e.Site].B] = true
		}
	}
	for id, x := range f.Exprs {
		if !linked[id] && (x.Kind == facts.Member || x.Kind == facts.String || x.Kind == facts.ImportOf) {
			name := f.Name(f.NameOf(facts.ExprID(id)))
			names[name[strings.LastIndexAny(name, ".:")+1:]] = true
		}
	}
}
