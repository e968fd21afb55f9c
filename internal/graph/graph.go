// Package graph holds the linked workspace: its files, who uses what, and its routes.
//
// Invariant: a Graph never changes. An edit makes a new one that shares all
// that it did not touch, and no answer depends on the edits that led to it.
package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
)

// Graph is one version of a workspace. The zero Graph is empty.
type Graph struct {
	files   []*File // sorted by path
	routing Routing
	noted   []*File // sorted by path
	prose   []*File // sorted by path
	entries []Registered

	ids   table[nodeID]
	nodes vector[node]
	free  nodeID // the first that stands for nothing. Its decl is the next

	unresolved, mentions table[int32] // by name

	raisers raisers
	version int
}

// nodeID numbers a symbol, so that a walk needs no maps. Zero is none.
// The numbers depend on the order of edits, and must never order an answer.
type nodeID int32

type node struct {
	key        Key
	file       *File // nil while nothing declares the key
	decl       facts.DeclID
	test, stop bool
	users      []arc
	overridden []nodeID // also the tables and columns that it stands for
	stores     []Store  // of a table or a column
	version    int      // of the graph that owns those arrays
}

// arc stands for all edges of one kind between two symbols. It may be repeated.
type arc struct {
	from  nodeID
	kind  EdgeKind
	exact bool
}

func (g *Graph) node(id nodeID) *node {
	if id == 0 {
		return &noNode
	}
	return g.nodes.get(int(id))
}

var noNode node

func (n *node) symbol() Symbol {
	if n.file == nil {
		return Symbol{}
	}
	return n.file.Symbol(n.decl)
}

// Files returns all files, sorted by path.
func (g *Graph) Files() []*File { return g.files }

// Noted returns the few files that were skipped, have a mistake, or may register routes or
// entry points, sorted by path. It spares a keystroke a look at all the others.
func (g *Graph) Noted() []*File { return g.noted }

func (f *File) isNoted() bool {
	return f.Skipped != "" || f.Mistake != "" || len(f.SetUp) > 0 || len(f.Entries) > 0
}

// Prose returns the notes, the decision records and the configuration, sorted by path.
// It is the same array for as long as none of them changes.
func (g *Graph) Prose() []*File { return g.prose }

func (f *File) isProse() bool { return f.Kind == Prose && len(f.Facts.Settings) > 0 }

// File returns the file at path, or nil.
func (g *Graph) File(path string) *File { return g.node(g.ids.get(ModuleKey(path))).file }

func findFile(files []*File, path string) (int, bool) {
	return slices.BinarySearchFunc(files, path, func(f *File, path string) int { return strings.Compare(f.Path, path) })
}

// Symbol returns the declaration of a key, which may be none. That of a table or
// a column is the first model or field that stands for it.
func (g *Graph) Symbol(key Key) Symbol {
	n := g.node(g.ids.get(key))
	if len(n.stores) > 0 {
		n = g.node(g.ids.get(n.stores[0].Decl))
	}
	return n.symbol()
}

// Role returns the role of a symbol, if it has one.
func (g *Graph) Role(key Key) (Role, bool) {
	if id := g.ids.get(key); id != 0 && g.node(id).file != nil {
		return g.node(id).file.Role(g.node(id).decl)
	}
	return Role{}, false
}

// IsRouter reports whether a symbol holds a router.
func (g *Graph) IsRouter(key Key) bool {
	role, has := g.Role(key)
	return has && role.Kind == Router
}

// Unresolved counts the calls of a name whose target is not known.
func (g *Graph) Unresolved(name string) int { return int(g.unresolved.get(nameKey(name))) }

// Mentions counts the times that templates mention a name.
func (g *Graph) Mentions(name string) int { return int(g.mentions.get(nameKey(name))) }

func nameKey(name string) Key { return Key(fingerprint.String(name)) }

// Use is an edge with the file that it is in.
type Use struct {
	File *File
	Edge
}

// User returns the declaration that the use is in.
func (u Use) User() Symbol { return u.File.Symbol(u.From) }

// Span returns where the use stands.
func (u Use) Span() facts.Span {
	if u.Site == 0 {
		return u.File.Facts.NameSpan(u.From)
	}
	return u.Part.In(u.File.Facts, u.Site)
}

// Uses returns the edges to a symbol, by file and in order of evaluation.
func (g *Graph) Uses(key Key) []Use { return g.UsesWhere(key, func(EdgeKind) bool { return true }) }

// UsesWhere returns those of some kinds, and reads only the files that have any.
func (g *Graph) UsesWhere(key Key, wanted func(EdgeKind) bool) []Use {
	id := g.ids.get(key)
	if id == 0 {
		return nil
	}
	var files []*File
	for _, a := range g.node(id).users {
		if !wanted(a.kind) {
			continue
		}
		if file := g.node(a.from).file; len(files) == 0 || files[len(files)-1] != file {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, byPath)
	var uses []Use
	for _, file := range slices.Compact(files) {
		for _, e := range file.Edges {
			if e.To == key && wanted(e.Kind) {
				uses = append(uses, Use{file, e})
			}
		}
	}
	return uses
}

// Dependents returns the uses that a change to a symbol affects directly, from
// other declarations, each site once.
func (g *Graph) Dependents(key Key) []Use {
	uses := g.Uses(key)
	if id := g.ids.get(key); id != 0 {
		for _, base := range g.node(id).overridden {
			uses = append(uses, slices.DeleteFunc(g.Uses(g.node(base).key), func(u Use) bool { return u.Flags&Exact != 0 })...)
		}
	}
	uses = slices.DeleteFunc(uses, func(u Use) bool { return !u.Kind.Spreads() || u.User().Key() == key })
	slices.SortStableFunc(uses, func(a, b Use) int {
		return cmp.Or(strings.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Span().Start, b.Span().Start))
	})
	return slices.CompactFunc(uses, func(a, b Use) bool { return a.File == b.File && a.Span().Start == b.Span().Start })
}

// UsesBy returns the edges from a symbol, in order of evaluation.
func (g *Graph) UsesBy(key Key) []Use {
	id := g.ids.get(key)
	if id == 0 || g.node(id).file == nil {
		return nil
	}
	var uses []Use
	n := g.node(id)
	for _, e := range n.file.Edges {
		if e.From == n.decl {
			uses = append(uses, Use{n.file, e})
		}
	}
	return uses
}

// Overrides returns the members outside tests that may run in place of one, by file and position.
func (g *Graph) Overrides(key Key) (members []Symbol) {
	if n := g.node(g.ids.get(key)); n.file != nil && n.symbol().Decl().Kind == facts.Method {
		for _, a := range n.users {
			if from := g.node(a.from); a.kind == Overrides && from.file.Kind == Code {
				members = append(members, from.symbol())
			}
		}
	}
	slices.SortFunc(members, Symbol.Compare)
	return slices.Compact(members)
}

// Subclasses returns the classes that extend one, however indirectly, nearest first.
func (g *Graph) Subclasses(class Symbol) []Symbol {
	all := []Symbol{class}
	for i := 0; i < len(all); i++ {
		for _, use := range g.UsesWhere(all[i].Key(), Extends.Is) {
			if !slices.Contains(all, use.User()) {
				all = append(all, use.User())
			}
		}
	}
	return all[1:]
}
