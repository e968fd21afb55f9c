package facts

import (
	"slices"
	"unsafe"
)

// Builder accumulates the facts of one file after another, in the same memory.
type Builder struct {
	File
	text  []byte
	names map[string]NameID
}

// Reset begins the facts of a new file.
func (b *Builder) Reset() {
	b.File = File{
		Names:    Names{Ends: append(b.Names.Ends[:0], 0)},
		Decls:    append(b.Decls[:0], Decl{}),
		Params:   b.Params[:0],
		Bindings: b.Bindings[:0],
		Imports:  append(b.Imports[:0], Import{}),
		Defs:     append(b.Defs[:0], Def{}),
		Stmts:    append(b.Stmts[:0], Stmt{First: 1}),
		Exprs:    append(b.Exprs[:0], Expr{}),
		Lists:    append(b.Lists[:0], 0),
	}
	b.text = b.text[:0]
	if b.names == nil {
		b.names = map[string]NameID{}
	}
	clear(b.names)
}

// Intern returns the id of a name.
func (b *Builder) Intern(name []byte) NameID {
	if id, ok := b.names[string(name)]; ok || len(name) == 0 {
		return id
	}
	// The text only grows until Reset, so views of it need no copies.
	b.text = append(b.text, name...)
	b.Names.Text = unsafe.String(&b.text[0], len(b.text))
	b.Names.Ends = append(b.Names.Ends, uint32(len(b.text)))
	id := NameID(len(b.Names.Ends) - 1)
	b.names[b.Name(id)] = id
	return id
}

// Lookup returns the id of a name that is already interned, or none.
func (b *Builder) Lookup(name []byte) NameID { return b.names[string(name)] }

// AddExpr appends an expression.
func (b *Builder) AddExpr(e Expr) ExprID {
	b.Exprs = append(b.Exprs, e)
	return ExprID(len(b.Exprs) - 1)
}

// AddDef appends a definition, made by the latest statement.
func (b *Builder) AddDef(d Def) DefID {
	d.Stmt = StmtID(len(b.Stmts) - 1)
	b.Defs = append(b.Defs, d)
	return DefID(len(b.Defs) - 1)
}

// AddDecl appends a declaration.
func (b *Builder) AddDecl(d Decl) DeclID {
	b.Decls = append(b.Decls, d)
	return DeclID(len(b.Decls) - 1)
}

// AddList appends a list of expressions or definitions.
func AddList[ID ExprID | DefID | DeclID](b *Builder, ids []ID) ListID {
	if len(ids) == 0 {
		return 0
	}
	list := ListID(len(b.Lists))
	b.Lists = append(b.Lists, int32(len(ids)))
	for _, id := range ids {
		b.Lists = append(b.Lists, int32(id))
	}
	return list
}

// Finish returns the facts of text, which share no memory with the builder.
func (b *Builder) Finish(text []byte) *File {
	b.Decls[Module].Span.End = uint32(len(text))
	b.Stmts[0].After = StmtID(len(b.Stmts))
	b.numberNamesakes()
	b.sortBindings()
	b.mergeBindings()
	return &File{
		Names:     Names{string(b.text), slices.Clone(b.Names.Ends)},
		Decls:     slices.Clone(b.Decls),
		Params:    append([]Param(nil), b.Params...),
		Bindings:  append([]Binding(nil), b.Bindings...),
		Imports:   slices.Clone(b.Imports),
		Defs:      slices.Clone(b.Defs),
		Stmts:     slices.Clone(b.Stmts),
		Exprs:     slices.Clone(b.Exprs),
		Lists:     slices.Clone(b.Lists),
		Tags:      b.Tags,
		Settings:  b.Settings,
		Package:   b.Package,
		Dialect:   b.Dialect,
		Public:    b.Public,
		HasPublic: b.HasPublic,
		Silences:  b.Silences,
		Errors:    b.Errors,
		Layout:    NewLayout(text),
	}
}

// numberNamesakes puts overloads last, so that a new one does not change the
// id of the implementation.
func (b *Builder) numberNamesakes() {
	type place struct {
		parent         DeclID
		receiver, name NameID
	}
	seen := make(map[place]int32, len(b.Decls))
	for _, overload := range []DeclFlags{0, Overload} {
		for i := 1; i < len(b.Decls); i++ {
			if d := &b.Decls[i]; d.Flags&Overload == overload {
				at := place{b.Holder(DeclID(i)), d.Receiver, d.Name}
				d.Ordinal = seen[at]
				seen[at]++
			}
		}
	}
}

// mergeBindings makes one of the sorted bindings of a name, such as a type and a value.
func (b *Builder) mergeBindings() {
	merged := b.Bindings[:0]
	for _, binding := range b.Bindings {
		last := len(merged) - 1
		switch {
		case last < 0 || merged[last].Scope != binding.Scope || merged[last].Name != binding.Name:
			merged = append(merged, binding)
		case merged[last].Def != binding.Def:
			both := Def{Kind: Merged, Name: binding.Name, Of: int32(AddList(b, []DefID{merged[last].Def, binding.Def}))}
			merged[last].Def = b.AddDef(both)
		}
	}
	b.Bindings = merged
}

// Set adds a setting to a manifest.
func (b *Builder) Set(key string, values ...string) {
	for _, value := range values {
		b.Settings = append(b.Settings, Setting{b.Intern([]byte(key)), b.Intern([]byte(value))})
	}
}

// Refuse says why a manifest cannot be read, and where.
func (b *Builder) Refuse(offset uint32, reason string) {
	b.Errors = append(b.Errors, Span{offset, offset})
	b.Set(Mistake, reason)
}

// Blank returns the facts of a text that is not analysed: a module about whose
// names nothing is known.
func Blank(text []byte) *File {
	var b Builder
	b.Reset()
	b.Decls[Module].Flags = Dynamic
	return b.Finish(text)
}
