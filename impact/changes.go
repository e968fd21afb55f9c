package impact

import (
	"cmp"
	"path"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// ChangeKind says what happened to a declaration. Where several things did, it is the gravest.
type ChangeKind string

// The kinds of change.
const (
	Added      ChangeKind = "added"
	Removed    ChangeKind = "removed"
	Renamed    ChangeKind = "renamed"
	Moved      ChangeKind = "moved"      // it is now imported where it was declared
	Redeclared ChangeKind = "redeclared" // as another kind of thing
	Signature  ChangeKind = "signature"
	Result     ChangeKind = "result" // what it returns or holds has another shape
	Annotation ChangeKind = "annotation"
	Header     ChangeKind = "header" // its decorators or bases
	Body       ChangeKind = "body"
	Imports    ChangeKind = "imports"
	Settings   ChangeKind = "settings" // of a project file
	Rerouted   ChangeKind = "route"    // a route is gone, or has another path or method
)

// Change is one declaration that differs from the baseline.
type Change struct {
	ID    string
	Kind  ChangeKind
	Score Score
	// Before and After are the declaration in each snapshot, if it is there.
	Before, After graph.Symbol
	// At is where to show the change now: After, or else what is left around
	// it. It is none for a file that is gone.
	At       graph.Symbol
	Findings []*Finding
	// Detail says what it now does otherwise, as in "now returns a generator". It may be empty.
	Detail string
	// Successor is the route that the handler of a changed one has now, if any.
	Successor string

	name string // of an import that was dropped
}

// Subject returns the declaration as it is now, or else as it was.
func (c *Change) Subject() graph.Symbol { return cmp.Or(c.After, c.Before) }

func (c *comparison) record(kind ChangeKind, score Score, before, after graph.Symbol) *Change {
	change := &Change{ID: cmp.Or(before, after).ID(), Kind: kind, Score: score, Before: before, After: after, At: after}
	for s := before; !change.At.Exists(); s = s.Parent() {
		if change.At = c.now.Symbol(s.Key()); s.Index == facts.Module {
			break
		} else if s.Decl().Transparent() {
			change.At = graph.Symbol{}
		}
	}
	c.Changes = append(c.Changes, change)
	c.byKey[change.Subject().Key()], c.byKey[cmp.Or(before, after).Key()] = change, change
	return change
}

// changeAround returns the change of a symbol, or of what was added or removed with it inside.
func (c *comparison) changeAround(s graph.Symbol) *Change {
	if change := c.byKey[s.Key()]; change != nil {
		return change
	}
	for s.Index != facts.Module {
		s = s.Parent()
		if change := c.byKey[s.Key()]; change != nil && (change.Kind == Added || change.gone()) {
			return change
		}
	}
	return nil
}

func (c *Change) gone() bool { return c.Kind == Removed || c.Kind == Renamed || c.Kind == Moved }

func (c *comparison) compareDeclarations(was, is *graph.File) {
	switch {
	case was == nil:
		c.record(Added, Soft, graph.Symbol{}, is.Symbol(facts.Module))
		for _, s := range only(is, c.before, is.Keys[facts.Module]) {
			c.record(Added, Soft, graph.Symbol{}, s)
		}
		return
	case is == nil:
		c.record(Removed, Hard, was.Symbol(facts.Module), graph.Symbol{})
		return
	}
	removed := only(was, c.now, 0)
	for id, key := range is.Keys {
		if before, after := c.before.Symbol(key), is.Symbol(facts.DeclID(id)); before.Exists() && isNamed(after) {
			if c.isNoLongerColumn(before, after) {
				removed = append(removed, before)
			} else if kind, score := difference(before, after); score > 0 {
				c.record(kind, score, before, after)
			}
		}
	}
	added := only(is, c.before, 0)
	for _, s := range removed {
		c.recordRemoval(s, is, &added)
	}
	for _, s := range added {
		c.record(Added, Soft, graph.Symbol{}, s)
	}
	c.compareImports(was, is)
}

// only returns the outermost declarations of a file that another graph lacks.
// Those directly in the declaration within count as outermost.
func only(file *graph.File, other *graph.Graph, within graph.Key) (symbols []graph.Symbol) {
	for id := 1; id < len(file.Keys); id++ {
		s := file.Symbol(facts.DeclID(id))
		if holder := s.Holder().Key(); isNamed(s) && !other.Symbol(s.Key()).Exists() && (holder == within || other.Symbol(holder).Exists()) {
			symbols = append(symbols, s)
		}
	}
	return symbols
}

// isNamed reports whether a declaration is one that users know as such.
func isNamed(s graph.Symbol) bool { return !s.Decl().Transparent() && s.Decl().Flags&facts.Local == 0 }

// recordRemoval takes a declaration's successor, if it has one, out of added.
func (c *comparison) recordRemoval(s graph.Symbol, file *graph.File, added *[]graph.Symbol) {
	score := Hard
	if s.Holder().Decl().Kind.Callable() || s.Decl().Ordinal > 0 || s.Decl().Flags&facts.Anonymous != 0 {
		score = Soft // nothing outside could name it
	}
	alike := func(a graph.Symbol) bool {
		d, old := a.Decl(), s.Decl()
		return a.Holder().Key() == s.Holder().Key() && receiverOf(a) == receiverOf(s) && d.Kind == old.Kind && d.BodyHash == old.BodyHash && d.TypeHash == old.TypeHash &&
			d.HeaderHash == old.HeaderHash && (d.BodyHash != 0 && d.Kind.Callable() || a.Line() == s.Line())
	}
	i := slices.IndexFunc(*added, alike)
	switch {
	case s.Decl().Parent == facts.Module && score == Hard && c.stillBound(file, s.QualifiedName()):
		c.record(Moved, Soft, s, graph.Symbol{})
	case i >= 0 && !slices.ContainsFunc((*added)[i+1:], alike):
		c.record(Renamed, score, s, (*added)[i])
		*added = slices.Delete(*added, i, i+1)
	default:
		c.record(Removed, score, s, graph.Symbol{})
	}
}

func receiverOf(s graph.Symbol) string { return s.Source.Facts.Name(s.Decl().Receiver) }

// stillBound reports whether a module, or another file of its package, has a name.
func (c *comparison) stillBound(file *graph.File, name string) bool {
	has := func(other *graph.File) bool { return other.Facts.Binding(facts.Module, name) != nil }
	return has(file) || file.Facts.Package != 0 && slices.ContainsFunc(c.now.Files(), func(other *graph.File) bool {
		return other.Facts.Package != 0 && path.Dir(other.Path) == path.Dir(file.Path) && has(other)
	})
}
