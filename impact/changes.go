package impact

import (
	"cmp"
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
	Result     ChangeKind = "result" // it became or stopped being asynchronous or a generator
	Annotation ChangeKind = "annotation"
	Header     ChangeKind = "header" // its decorators or bases
	Body       ChangeKind = "body"
	Imports    ChangeKind = "imports"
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

	name string // of an import that was dropped
}

// Subject returns the declaration as it is now, or else as it was.
func (c *Change) Subject() graph.Symbol { return cmp.Or(c.After, c.Before) }

func (c *comparison) record(kind ChangeKind, score Score, before, after graph.Symbol) *Change {
	change := &Change{ID: cmp.Or(before, after).ID(), Kind: kind, Score: score, Before: before, After: after, At: after}
	for s := before; !change.At.Exists(); s = s.Parent() {
		if change.At = c.now.Symbol(s.Key()); s.Index == facts.Module {
			break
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
	for id, key := range is.Keys {
		if before, after := c.before.Symbol(key), is.Symbol(facts.DeclID(id)); before.Exists() {
			if kind, score := difference(before, after); score > 0 {
				c.record(kind, score, before, after)
			}
		}
	}
	added := only(is, c.before, 0)
	for _, s := range only(was, c.now, 0) {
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
		if parent := s.Parent().Key(); !other.Symbol(s.Key()).Exists() && (parent == within || other.Symbol(parent).Exists()) {
			symbols = append(symbols, s)
		}
	}
	return symbols
}

// recordRemoval takes a declaration's successor, if it has one, out of added.
func (c *comparison) recordRemoval(s graph.Symbol, file *graph.File, added *[]graph.Symbol) {
	score := Hard
	if s.Parent().Decl().Kind.Callable() || s.Decl().Ordinal > 0 {
		score = Soft // nothing outside could name it
	}
	alike := func(a graph.Symbol) bool {
		d, old := a.Decl(), s.Decl()
		return a.Parent().Key() == s.Parent().Key() && d.Kind == old.Kind && d.BodyHash == old.BodyHash && d.TypeHash == old.TypeHash &&
			d.HeaderHash == old.HeaderHash && (d.BodyHash != 0 && d.Kind.Callable() || a.Line() == s.Line())
	}
	i := slices.IndexFunc(*added, alike)
	switch {
	case s.Decl().Parent == facts.Module && score == Hard && file.Facts.Binding(facts.Module, s.Name()) != nil:
		c.record(Moved, Soft, s, graph.Symbol{})
	case i >= 0 && !slices.ContainsFunc((*added)[i+1:], alike):
		c.record(Renamed, score, s, (*added)[i])
		*added = slices.Delete(*added, i, i+1)
	default:
		c.record(Removed, score, s, graph.Symbol{})
	}
}

// difference returns a score of zero for declarations that are the same.
func difference(before, after graph.Symbol) (ChangeKind, Score) {
	old, d := before.Decl(), after.Decl()
	if old.Kind != d.Kind {
		return Redeclared, Hard
	}
	params := compareParams(before, after)
	switch {
	case params == Hard:
		return Signature, Hard
	case (old.Flags^d.Flags)&(facts.Async|facts.Generator) != 0:
		return Result, Hard
	case losesBase(before, after):
		return Header, Hard
	case params == Medium:
		return Signature, Medium
	case old.TypeHash != d.TypeHash:
		return Annotation, Medium
	case old.HeaderHash != d.HeaderHash:
		return Header, Soft
	case old.BodyHash != d.BodyHash:
		return Body, Soft
	}
	return "", 0
}

func compareParams(before, after graph.Symbol) (score Score) {
	old, fresh := before.Params(), after.Params()
	if len(fresh) != len(old) {
		score = Medium
	}
	for i, p := range old {
		j := paramIndex(after, paramName(before, i))
		if j < 0 || fresh[j].Kind != p.Kind || j != i && p.Positional() || fresh[j].Required() && !p.Required() {
			return Hard
		}
		if fresh[j].TypeHash != p.TypeHash || fresh[j].DefaultHash != p.DefaultHash {
			score = Medium
		}
	}
	for i, p := range fresh {
		if p.Required() && paramIndex(before, paramName(after, i)) < 0 {
			return Hard
		}
	}
	return score
}

func paramName(function graph.Symbol, i int) string {
	return function.Source.Facts.Name(function.Params()[i].Name)
}

func paramIndex(function graph.Symbol, name string) int {
	return slices.IndexFunc(function.Params(), func(p facts.Param) bool { return function.Source.Facts.Name(p.Name) == name })
}

func losesBase(before, after graph.Symbol) bool {
	names := func(class graph.Symbol) (all []string) {
		f := class.Source.Facts
		for _, id := range f.List(class.Decl().Bases) {
			all = append(all, f.Name(f.NameOf(facts.ExprID(id))))
		}
		return all
	}
	kept := names(after)
	return slices.ContainsFunc(names(before), func(base string) bool { return !slices.Contains(kept, base) })
}

func (c *comparison) compareImports(was, is *graph.File) {
	module, now := was.Symbol(facts.Module), is.Symbol(facts.Module)
	for _, b := range was.Facts.BindingsOf(facts.Module) {
		if name := was.Facts.Name(b.Name); b.Decl == 0 && is.Facts.Binding(facts.Module, name) == nil {
			c.dropped = append(c.dropped, &Change{ID: was.Path + "::" + name, Kind: Removed, Before: module, At: now, name: name})
		}
	}
	if c.byKey[module.Key()] == nil && !slices.Equal(importsOf(was.Facts), importsOf(is.Facts)) {
		c.record(Imports, Soft, module, now)
	}
}

// importsOf describes a file's imports, whatever their order.
func importsOf(f *facts.File) (all []string) {
	describe := func(id facts.ImportID) string {
		return f.Name(f.Imports[id].Module) + " " + f.Name(f.Imports[id].Member)
	}
	for _, d := range f.Defs {
		if d.Kind == facts.Imported {
			all = append(all, describe(facts.ImportID(f.Exprs[d.Value].A))+" "+f.Name(d.Name))
		}
	}
	for id, imported := range f.Imports {
		if imported.Wildcard {
			all = append(all, describe(facts.ImportID(id)))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
