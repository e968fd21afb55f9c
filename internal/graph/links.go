package graph

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
)

// EdgeKind says how one symbol uses another.
type EdgeKind uint8

// The kinds of edge. What contains what is in the facts, and what handles a
// route is in the Route.
const (
	Calls EdgeKind = iota
	References
	Reads
	Writes
	Extends
	RunsBefore // the target is a dependency, guard, middleware or fixture of the user
	Overrides
	Imports
)

func (k EdgeKind) String() string {
	return [...]string{"calls", "references", "reads", "writes", "extends", "runs-before", "overrides", "imports"}[k]
}

// Is reports whether two kinds are the same.
func (k EdgeKind) Is(other EdgeKind) bool { return k == other }

// Spreads reports whether a change to the target of such an edge reaches its user.
func (k EdgeKind) Spreads() bool { return k < Overrides }

// EdgeFlags qualify an edge.
type EdgeFlags uint8

// The flags of an edge.
const (
	// Bound means that the call supplies the first parameter by itself.
	Bound EdgeFlags = 1 << iota
	// Implicit means that the site does not name the target, as a constructor
	// call does not name the initialiser.
	Implicit
	// Loose means that something in between, such as a decorator, may alter the arguments.
	Loose
	// Exact means that no override can run in place of the target.
	Exact
	// Unchecked means that the arguments of the site are not those of the target.
	Unchecked
	// Partial means that the site passes the target first, then only some of its arguments.
	Partial
	// Fills means that the site gives all the fields of the target, a class, that it gives at all.
	Fills
	// Creates means that the site makes a new row of the target, a model or a table.
	Creates
)

// Part is a word within a string, in bytes. The zero Part is all of its site.
type Part struct{ Offset, Length uint16 }

// In returns where a part of a site stands.
func (p Part) In(f *facts.File, site facts.ExprID) facts.Span {
	span := f.SpanOf(site)
	if p.Length == 0 {
		return span
	}
	start := min(span.Start+uint32(p.Offset), f.Layout.Size)
	return facts.Span{Start: start, End: min(start+uint32(p.Length), f.Layout.Size)}
}

// Edge is one use of a symbol.
type Edge struct {
	To    Key
	From  facts.DeclID
	Site  facts.ExprID // none if the declaration itself is the use
	Part  Part
	Kind  EdgeKind
	Flags EdgeFlags
	// Arguments is the number of results of a lone call that are passed on, if there are several.
	Arguments uint8
}

// Miss is a name that was looked up and not found in the workspace.
type Miss struct {
	// Owner is the module or class that lacks the name. It is zero for an import.
	Owner Key
	Site  facts.ExprID
	Part  Part
	// Name is set where it is not that of the site. Via may be the field of a schema that asks for it.
	Name string
	Via  Key
	// Proven means that nothing outside the workspace can supply the name.
	Proven bool
	// Queried means that only a column or relation would do, not any member.
	Queried bool
}

// Sought returns the name that was looked up.
func (m Miss) Sought(f *facts.File) string {
	if m.Name != "" {
		return m.Name
	}
	return f.Name(f.NameOf(m.Site))
}

// RoleKind says what a framework makes of a declaration.
type RoleKind uint8

// The kinds of role.
const (
	// Router is a variable that routes are registered on. Its users are not
	// affected by all that it is set up with, so reach stops there.
	Router RoleKind = iota
	// Entry is a function that a framework runs by its name.
	Entry
	// Supplier is a field that gives another class the member Name. A module is one
	// of "Model.name" where a query in it adds that name to some rows.
	Supplier
	// Collected is a module or class whose tests a runner finds. Those of any other run only in its subclasses.
	Collected
)

// Role is the part that a declaration plays in a framework.
type Role struct {
	Decl facts.DeclID
	Kind RoleKind
	Name string
}

// Question is the fingerprint of something that a file wants to know of others. It is
// short, as they are many: two that share one only make a file be linked needlessly.
type Question uint32

// Answer is the fingerprint of what a file says to one question.
type Answer struct {
	Question Question
	Sum      uint64
}

// Links is all that linking learned about one file.
type Links struct {
	Edges      []Edge
	Misses     []Miss
	Unresolved []facts.ExprID // calls, or in a template the names that it mentions
	Roles      []Role
	Stores     []Store
	Entries    []EntryPoint
	SetUp      []facts.ExprID // calls that may register routes
	// Sum is a fingerprint of the edges, misses and stores.
	Sum uint64

	// Answers is what other files can learn from this one, and Asked what it
	// learned from them. Both are sorted by question.
	Answers []Answer
	Asked   []Question
	// Entangled is set if the file is on a cycle of questions with another.
	Entangled bool
}

// File is a source with its links.
type File struct {
	*Source
	*Links
}

// Role returns the role of a declaration, if it has one.
func (f *File) Role(id facts.DeclID) (Role, bool) {
	if i := slices.IndexFunc(f.Roles, func(r Role) bool { return r.Decl == id && r.Kind != Supplier }); i >= 0 {
		return f.Roles[i], true
	}
	return Role{}, false
}
