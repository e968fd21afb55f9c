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
	Moved      ChangeKind = "moved"      // to another file, perhaps under another name
	Redeclared ChangeKind = "redeclared" // as another kind of thing
	Signature  ChangeKind = "signature"
	Result     ChangeKind = "result" // what it returns or holds has another shape
	Annotation ChangeKind = "annotation"
	Header     ChangeKind = "header" // its decorators or bases
	Body       ChangeKind = "body"
	Imports    ChangeKind = "imports"
	Settings   ChangeKind = "settings" // of a project file
	Rerouted   ChangeKind = "route"    // a route is gone, or has another path or method
	Contract   ChangeKind = "contract" // a route requires more, or returns less: see ContractChange
)

// Change is one declaration that differs from the baseline.
type Change struct {
	ID    string
	Kind  ChangeKind
	Score Score
	// Before and After are the declaration in each snapshot, if it is there.
	Before, After graph.Symbol
	// Heir is what a declaration that was renamed or moved has become, if that is known.
	Heir graph.Symbol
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
		c.gained = append(append(c.gained, is.Symbol(facts.Module)), only(is, c.before, is.Keys[facts.Module])...)
		return
	case is == nil:
		c.lost = append(c.lost, was.Symbol(facts.Module))
		return
	}
	c.lost, c.gained = append(c.lost, only(was, c.now, 0)...), append(c.gained, only(is, c.before, 0)...)
	for id, key := range is.Keys {
		if before, after := c.before.Symbol(key), is.Symbol(facts.DeclID(id)); before.Exists() && isNamed(after) {
			if c.isNoLongerColumn(before, after) {
				c.lost = append(c.lost, before)
			} else if kind, score := difference(before, after); score > 0 {
				c.record(kind, score, before, after)
			}
		}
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

func (c *comparison) recordLostAndGained() {
	for _, s := range slices.Concat(c.lost, c.findHeirs(c.lost, c.gained)) {
		if c.recordLoss(s); s.Index != facts.Module || c.heirs[s.Key()].Exists() {
			continue
		}
		// A module that is gone speaks for its declarations, but for those that were taken out of it.
		for _, member := range membersOf(s) {
			if c.heirs[member.Key()].Exists() {
				c.recordLoss(member)
			}
		}
	}
	for _, s := range c.gained {
		if change := c.byKey[s.Key()]; change == nil || change.Kind != Renamed {
			c.record(Added, Soft, graph.Symbol{}, s)
		}
	}
}

func (c *comparison) recordLoss(s graph.Symbol) {
	heir, score := c.heirs[s.Key()], Hard
	if s.Holder().Decl().Kind.Callable() || s.Decl().Ordinal > 0 || s.Decl().Flags&facts.Anonymous != 0 {
		score = Soft // nothing outside could name it
	}
	var change *Change
	switch {
	case score == Hard && c.isStillBound(s):
		change = c.record(Moved, Soft, s, graph.Symbol{})
	case !heir.Exists():
		change = c.record(Removed, score, s, graph.Symbol{})
	case s.Index != facts.Module && (heir.Source.Path == s.Source.Path || s.Holder().Index != facts.Module):
		change = c.record(Renamed, score, s, heir)
	case s.Index == facts.Module && s.Source.Facts.Package != 0 && path.Dir(heir.Source.Path) == path.Dir(s.Source.Path):
		change = c.record(Moved, Soft, s, graph.Symbol{}) // nothing names one file of a package
	default:
		change = c.record(Moved, score, s, graph.Symbol{})
	}
	change.Heir, change.At = heir, cmp.Or(change.At, heir, c.heirs[s.Holder().Key()])
}

// Fate says what became of a declaration that has an heir, in words that follow its name.
func (c *Change) Fate() string {
	switch old, heir := c.Before, c.Heir; {
	case old.Index == facts.Module, old.Name() == heir.Name() && old.Source.Path != heir.Source.Path:
		return "has moved to " + heir.Source.Path
	case old.Source.Path == heir.Source.Path || old.Holder().Index != facts.Module:
		return "is now called " + heir.Name()
	}
	return "is now called " + c.Heir.Name() + ", in " + c.Heir.Source.Path
}

func receiverOf(s graph.Symbol) string { return s.Source.Facts.Name(s.Decl().Receiver) }

// isStillBound reports whether the module of a former declaration, or another file of its package, still has its name.
func (c *comparison) isStillBound(s graph.Symbol) bool {
	if s.Index == facts.Module || s.Decl().Parent != facts.Module {
		return false
	}
	name, file := s.QualifiedName(), c.now.File(s.Source.Path)
	has := func(other *graph.File) bool {
		f := other.Facts
		b := f.Binding(facts.Module, name)
		if b == nil {
			return false
		}
		// An export of the name may have been left behind.
		value := &f.Exprs[f.Defs[b.Def].Value]
		return f.Defs[b.Def].Kind != facts.Alias || value.Kind != facts.Name || value.Def() != 0
	}
	return file != nil && has(file) || s.Source.Facts.Package != 0 && slices.ContainsFunc(c.now.Files(), func(other *graph.File) bool {
		return other.Facts.Package != 0 && path.Dir(other.Path) == path.Dir(s.Source.Path) && has(other)
	})
}
