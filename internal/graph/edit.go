package graph

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
)

// Edit is the difference between two graphs.
type Edit struct {
	Put    []*File
	Remove []string
	// Routing gives all of it. It is called last, so it may be worked out meanwhile.
	Routing func() Routing
}

// Apply returns the graph that results from an edit.
func (g *Graph) Apply(edit Edit) *Graph {
	next := &Graph{
		files:      slices.Clone(g.files),
		entries:    g.entries,
		free:       g.free,
		ids:        g.ids.fork(),
		nodes:      g.nodes.fork(),
		unresolved: g.unresolved.fork(),
		mentions:   g.mentions.fork(),
		version:    g.version + 1,
	}
	if next.nodes.length == 0 {
		next.nodes.grow() // so that no symbol is numbered zero
		symbols := 0
		for _, file := range edit.Put {
			symbols += len(file.Keys)
		}
		next.ids.reserve(symbols)
	}
	for _, path := range edit.Remove {
		if i, ok := findFile(next.files, path); ok {
			next.replace(next.files[i], noFile)
			next.files = slices.Delete(next.files, i, i+1)
		}
	}
	var added []*File
	for _, file := range edit.Put {
		if i, ok := findFile(next.files, file.Path); ok {
			next.replace(next.files[i], file)
			next.files[i] = file
		} else {
			next.replace(noFile, file)
			added = append(added, file)
		}
	}
	if len(added) > 0 {
		next.files = append(next.files, added...)
		slices.SortFunc(next.files, byPath)
	}
	next.noted, next.prose = g.selectionAfter(edit, g.noted, (*File).isNoted), g.selectionAfter(edit, g.prose, (*File).isProse)
	if g.altersEntries(edit) {
		next.entries = entriesOf(next.noted)
	}
	next.routing = edit.Routing()
	return next
}

// selectionAfter returns the files that pass a test after an edit, given those that did before it.
func (g *Graph) selectionAfter(edit Edit, before []*File, passes func(*File) bool) []*File {
	var added []*File
	dropped := map[*File]bool{}
	drop := func(path string) {
		if old := g.File(path); old != nil && passes(old) {
			dropped[old] = true
		}
	}
	for _, path := range edit.Remove {
		drop(path)
	}
	for _, file := range edit.Put {
		if drop(file.Path); passes(file) {
			added = append(added, file)
		}
	}
	if len(added)+len(dropped) == 0 {
		return before
	}
	after := append(slices.DeleteFunc(slices.Clone(before), func(f *File) bool { return dropped[f] }), added...)
	slices.SortFunc(after, byPath)
	return after
}

func byPath(a, b *File) int { return strings.Compare(a.Path, b.Path) }

var noFile = &File{&Source{}, &Links{}}

func (g *Graph) replace(old, file *File) {
	for _, key := range old.Keys {
		g.editNode(g.ids.get(key)).file = nil
	}
	ids := g.declare(file)
	dropped := g.rewire(old, file, ids)
	g.restore(old.Stores, file.Stores)
	for _, s := range old.Stores {
		dropped = append(dropped, s.Key())
	}
	for _, key := range append(dropped, old.Keys...) {
		g.forgetIfUnused(key)
	}
	g.tally(old, file)
}

func (g *Graph) declare(file *File) []nodeID {
	ids := make([]nodeID, len(file.Keys))
	for i, key := range file.Keys {
		ids[i] = g.number(key)
		n, decl := g.editNode(ids[i]), facts.DeclID(i)
		n.file, n.decl, n.test, n.stop = file, decl, file.Symbol(decl).IsTest(), false
	}
	for _, role := range file.Roles {
		if role.Kind == Router {
			g.editNode(ids[role.Decl]).stop = true
		}
	}
	return ids
}

func (g *Graph) number(key Key) nodeID {
	id := g.ids.get(key)
	if id != 0 {
		return id
	}
	if id = g.free; id != 0 {
		g.free = nodeID(g.node(id).decl)
	} else {
		id = nodeID(g.nodes.grow())
	}
	*g.editNode(id) = node{key: key, version: g.version}
	g.ids.set(key, id)
	return id
}

// forgetIfUnused frees a number for the next symbol, as each letter that is typed into a name makes a new one.
func (g *Graph) forgetIfUnused(key Key) {
	id := g.ids.get(key)
	if n := g.node(id); id != 0 && n.file == nil && len(n.users)+len(n.overridden)+len(n.stores) == 0 {
		g.ids.set(key, 0)
		*g.editNode(id), g.free = node{decl: facts.DeclID(g.free)}, id
	}
}

func (g *Graph) editNode(id nodeID) *node { return g.nodes.edit(int(id)) }

// editArcs returns a node whose arrays no other graph shares.
func (g *Graph) editArcs(id nodeID) *node {
	n := g.editNode(id)
	if n.version != g.version {
		n.users, n.overridden, n.stores, n.version = slices.Clone(n.users), slices.Clone(n.overridden), slices.Clone(n.stores), g.version
	}
	return n
}

// wire is an arc in terms that hold across versions of a file.
type wire struct {
	from, to Key
	kind     EdgeKind
	exact    bool
}

func (f *File) wire(e Edge) wire { return wire{f.Keys[e.From], e.To, e.Kind, e.Flags&Exact != 0} }

// rewire returns the keys that have lost a user.
func (g *Graph) rewire(old, file *File, ids []nodeID) (dropped []Key) {
	if slices.EqualFunc(old.Edges, file.Edges, func(a, b Edge) bool { return old.wire(a) == file.wire(b) }) {
		return nil
	}
	kept := make(map[wire]bool, len(old.Edges))
	for _, e := range old.Edges {
		kept[old.wire(e)] = false
	}
	for _, e := range file.Edges {
		w := file.wire(e)
		if _, had := kept[w]; had {
			kept[w] = true
		} else {
			g.connect(ids[e.From], w)
		}
	}
	for w, stays := range kept {
		if !stays {
			g.disconnect(w)
			dropped = append(dropped, w.to)
		}
	}
	return dropped
}

func (g *Graph) connect(from nodeID, w wire) {
	to, a := g.number(w.to), arc{from, w.kind, w.exact}
	if n := g.editArcs(to); len(n.users) == 0 || n.users[len(n.users)-1] != a {
		n.users = append(n.users, a)
	}
	if w.kind == Overrides {
		n := g.editArcs(from)
		n.overridden = append(n.overridden, to)
	}
}

func (g *Graph) disconnect(w wire) {
	from, to := g.ids.get(w.from), g.ids.get(w.to)
	n := g.editArcs(to)
	n.users = slices.DeleteFunc(n.users, func(a arc) bool { return a == arc{from, w.kind, w.exact} })
	if w.kind == Overrides {
		n := g.editArcs(from)
		n.overridden = slices.DeleteFunc(n.overridden, func(id nodeID) bool { return id == to })
	}
}

// tally updates the counts of the names that are used without a known target.
func (g *Graph) tally(old, file *File) {
	change := map[string]int32{}
	for _, site := range old.Unresolved {
		change[old.Facts.Name(old.Facts.NameOf(site))]--
	}
	for _, site := range file.Unresolved {
		change[file.Facts.Name(file.Facts.NameOf(site))]++
	}
	counts := &g.unresolved
	if old.Kind == Template || file.Kind == Template {
		counts = &g.mentions
	}
	for name, by := range change {
		if key := nameKey(name); by != 0 {
			counts.set(key, counts.get(key)+by)
		}
	}
}
