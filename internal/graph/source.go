package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
)

// Key identifies a symbol by its path and qualified name. It is the same in
// every snapshot and process, and moving lines does not change it.
type Key uint64

// ModuleKey returns the key of the file at path.
func ModuleKey(path string) Key { return Key(fingerprint.String(path)) }

// Child returns the key of the main declaration of a name within k.
func (k Key) Child(name string) Key {
	return Key(fingerprint.Mix(uint64(k), fingerprint.String(name)))
}

// SourceKind says what a file is to the workspace.
type SourceKind uint8

// The kinds of file.
const (
	Code     SourceKind = iota
	TestCode            // named or placed as the language's test runners expect
	Template            // only searched for the names that it mentions
	Manifest            // marks or configures a project
	Prose               // Markdown, which may be a note, or our own configuration
)

// Source is one version of a file, before it is linked.
type Source struct {
	Path     string
	Language string
	Kind     SourceKind
	Hash     [20]byte
	Facts    *facts.File
	Keys     []Key // of each declaration

	// Text is kept only where the disk may not have it.
	Text []byte
	// Skipped says why the file was not analysed. Its facts are then blank.
	Skipped string
	// Unparsed is set while the file has a new syntax error. Its facts are then
	// those of the last good form of what the error damages.
	Unparsed bool
	// Mistake says what is wrong with a manifest, at MistakeLine.
	Mistake     string
	MistakeLine int
}

// SetFacts gives a new source its facts.
func (s *Source) SetFacts(f *facts.File) {
	s.Facts, s.Keys = f, make([]Key, len(f.Decls))
	s.Keys[facts.Module] = ModuleKey(s.Path)
	for id := 1; id < len(f.Decls); id++ {
		d := &f.Decls[id]
		holder := s.Keys[f.Holder(facts.DeclID(id))]
		if d.Receiver != 0 {
			holder = holder.Child(f.Name(d.Receiver))
		}
		s.Keys[id] = holder.Child(f.Name(d.Name)) + Key(d.Ordinal)
	}
}

// IsCode reports whether the file is written in a programming language.
func (s *Source) IsCode() bool { return s.Kind == Code || s.Kind == TestCode }

// Symbol returns one of the file's declarations.
func (s *Source) Symbol(id facts.DeclID) Symbol { return Symbol{s, id} }

// Line returns the line of an expression, from 1.
func (s *Source) Line(id facts.ExprID) int { return s.Facts.Layout.Line(s.Facts.Exprs[id].Pos) }

// Symbol is a declaration in one version of a file. The zero Symbol is none.
type Symbol struct {
	Source *Source
	Index  facts.DeclID
}

// Exists reports whether s is a symbol at all.
func (s Symbol) Exists() bool { return s.Source != nil }

// Key returns the key of s, or zero if it is none.
func (s Symbol) Key() Key {
	if s.Source == nil {
		return 0
	}
	return s.Source.Keys[s.Index]
}

// Decl returns the facts of the declaration.
func (s Symbol) Decl() *facts.Decl { return &s.Source.Facts.Decls[s.Index] }

// Parent returns the declaration that s is in. That of a module is itself.
func (s Symbol) Parent() Symbol { return Symbol{s.Source, s.Decl().Parent} }

// Holder is like Parent, but passes over classes without a name.
func (s Symbol) Holder() Symbol { return Symbol{s.Source, s.Source.Facts.Holder(s.Index)} }

// Params returns the parameters of a function.
func (s Symbol) Params() []facts.Param { return s.Source.Facts.ParamsOf(s.Index) }

// Name returns the bare name of s. A module goes by its path.
func (s Symbol) Name() string {
	if s.Index == facts.Module {
		return s.Source.Path
	}
	return s.Source.Facts.Name(s.Decl().Name)
}

// QualifiedName returns the dotted name of s within its file.
func (s Symbol) QualifiedName() string {
	if s.Index == facts.Module {
		return s.Source.Path
	}
	return s.Source.Facts.QualifiedName(s.Index)
}

// ID returns the symbol id that users see.
func (s Symbol) ID() string {
	if s.Index == facts.Module {
		return s.Source.Path
	}
	return s.Source.Path + "::" + s.QualifiedName()
}

// Line returns the line of the name of s, from 1.
func (s Symbol) Line() int { return s.Source.Facts.Layout.Line(s.Decl().Pos) }

// IsTest reports whether a test runner would run s.
func (s Symbol) IsTest() bool { return s.Source.Kind == TestCode && s.Decl().Flags&facts.Test != 0 }

// IsSuite reports whether s is one of the things that tests are written in: a module, a class or a callback.
func (s Symbol) IsSuite() bool {
	if d := s.Decl(); s.Source.Kind != TestCode || d.Kind != facts.Class || d.Form != facts.Plain {
		return s.Source.Kind == TestCode && (s.Index == facts.Module || d.Flags&facts.Suite != 0)
	}
	return slices.ContainsFunc(s.Source.Facts.BindingsOf(s.Index), func(b facts.Binding) bool {
		member := s.Source.Symbol(b.Decl)
		return member.IsTest() || member.Parent() == s && member.IsSuite()
	})
}

// Compare orders symbols by file and position.
func (s Symbol) Compare(other Symbol) int {
	return cmp.Or(
		strings.Compare(s.Source.Path, other.Source.Path),
		cmp.Compare(s.Decl().Pos, other.Decl().Pos),
		cmp.Compare(s.Index, other.Index),
	)
}
