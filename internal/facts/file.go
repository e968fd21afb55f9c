// Package facts describes what one source file declares, imports and does, in
// terms that no language owns.
//
// Invariant: facts hold nothing learned from another file, so they stay valid
// for as long as the file's bytes are the same. They are flat arrays without
// pointers, and are never modified once built.
package facts

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// Indexes into the arrays of a File. Zero is none, except that the first
// declaration is the module itself.
type (
	NameID   int32
	DeclID   int32
	DefID    int32
	StmtID   int32
	ExprID   int32
	ImportID int32
	ListID   int32
)

// Module is the declaration that stands for the whole file.
const Module DeclID = 0

// Span is a range of bytes.
type Span struct{ Start, End uint32 }

// Contains reports whether offset is in s or at its end, where a cursor may rest.
func (s Span) Contains(offset uint32) bool { return s.Start <= offset && offset <= s.End }

// File holds the facts of one file.
type File struct {
	Names    Names
	Decls    []Decl
	Params   []Param
	Bindings []Binding // sorted by scope, then name
	Imports  []Import
	Defs     []Def
	Stmts    []Stmt // in source order, each before those that it governs
	Exprs    []Expr // in order of evaluation, each after its operands
	Lists    []int32

	// Public lists the names that a wildcard import takes, if the file says.
	Public    []NameID
	HasPublic bool

	Package  NameID // shared with the files beside it that name the same
	Tags     []Tag
	Settings []Setting
	Dialect  Dialect

	Silences []Silence
	Errors   []Span // syntax errors
	Layout   Layout
}

// Tag is a name by which a declaration can be found from anywhere.
type Tag struct {
	Name NameID
	Decl DeclID
}

// Setting is a value in a manifest. A key may have several, in order.
type Setting struct{ Key, Value NameID }

// Mistake is the key of the reason for which a manifest could not be read.
const Mistake = "mistake"

// Values returns the values of a setting.
func (f *File) Values(key string) (values []string) {
	for _, s := range f.Settings {
		if f.Name(s.Key) == key {
			values = append(values, f.Name(s.Value))
		}
	}
	return values
}

// Dialect says how the calls in a file are bound.
type Dialect uint8

// The flags of a dialect.
const (
	// Lenient calls may give too few arguments or too many.
	Lenient Dialect = 1 << iota
	// Variadic calls spread a list only over the last parameter, and spread the
	// results of a lone call by themselves.
	Variadic
)

// Names holds the file's identifiers and constants, each once.
type Names struct {
	Text string
	Ends []uint32
}

// Name returns the text of a name.
func (f *File) Name(id NameID) string {
	if id == 0 {
		return ""
	}
	return f.Names.Text[f.Names.Ends[id-1]:f.Names.Ends[id]]
}

// List returns the members of a list, which are expressions or definitions.
func (f *File) List(id ListID) []int32 {
	return f.Lists[id+1 : int32(id)+1+f.Lists[id]]
}

// Import is one name that an import statement brings in.
type Import struct {
	Module   NameID // as written, such as "..models"
	Member   NameID // none if the module itself is imported
	Wildcard bool
	// Head is set where the statement binds the first part of a dotted module.
	Head bool
	// Whole is set where it takes what the module exports in place of itself, if anything.
	Whole bool
	// Unnamed is set where the module itself says what name it is bound to.
	Unnamed bool
}

// Binding is a name that others can reach through a module or a class.
type Binding struct {
	Scope DeclID
	Name  NameID
	Decl  DeclID // none for an import
	// Def is what the body of the scope leaves the name bound to, and Assigned
	// what methods store in it. Either may be none.
	Def, Assigned DefID
	// Wildcards counts the wildcard imports before it. Later ones can rebind it.
	Wildcards int32
}

// Binding returns the binding of name in a module or class, or nil.
func (f *File) Binding(scope DeclID, name string) *Binding {
	i := sort.Search(len(f.Bindings), func(i int) bool {
		b := &f.Bindings[i]
		return b.Scope > scope || b.Scope == scope && f.Name(b.Name) >= name
	})
	if i < len(f.Bindings) && f.Bindings[i].Scope == scope && f.Name(f.Bindings[i].Name) == name {
		return &f.Bindings[i]
	}
	return nil
}

// BindingsOf returns the bindings of a module or class.
func (f *File) BindingsOf(scope DeclID) []Binding {
	first := sort.Search(len(f.Bindings), func(i int) bool { return f.Bindings[i].Scope >= scope })
	end := sort.Search(len(f.Bindings), func(i int) bool { return f.Bindings[i].Scope > scope })
	return f.Bindings[first:end]
}

func (f *File) sortBindings() {
	slices.SortStableFunc(f.Bindings, func(a, b Binding) int {
		return cmp.Or(cmp.Compare(a.Scope, b.Scope), strings.Compare(f.Name(a.Name), f.Name(b.Name)))
	})
}

// Moved returns a copy of f for a text in which each offset has moved.
func (f *File) Moved(text []byte, move func(uint32) uint32) *File {
	moved := *f
	moved.Layout = NewLayout(text)
	moved.Decls, moved.Stmts, moved.Exprs = slices.Clone(f.Decls), slices.Clone(f.Stmts), slices.Clone(f.Exprs)
	moved.Errors = nil
	span := func(s Span) Span { return Span{move(s.Start), move(s.End)} }
	for i := range moved.Decls {
		d := &moved.Decls[i]
		d.Pos, d.Span = move(d.Pos), span(d.Span)
	}
	for i := range moved.Stmts {
		moved.Stmts[i].Span = span(moved.Stmts[i].Span)
	}
	for i := range moved.Exprs {
		moved.Exprs[i].Pos = move(moved.Exprs[i].Pos)
	}
	moved.Silences = slices.Clone(f.Silences)
	for i := range moved.Silences {
		moved.Silences[i].Covers = move(moved.Silences[i].Covers)
	}
	return &moved
}
