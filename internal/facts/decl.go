package facts

import "strconv"

// DeclKind says what a declaration declares.
type DeclKind uint8

// The kinds of declaration.
const (
	ModuleDecl DeclKind = iota
	Class
	Function
	Method
	Variable
	Field
)

func (k DeclKind) String() string {
	return [...]string{"module", "class", "function", "method", "variable", "field"}[k]
}

// Callable reports whether declarations of this kind have parameters and a body.
func (k DeclKind) Callable() bool { return k == Function || k == Method }

// DeclFlags are what the text of a declaration shows about it.
type DeclFlags uint8

// The flags of a declaration.
const (
	Async     DeclFlags = 1 << iota
	Generator           // it yields
	Overload            // a signature of a function that is implemented elsewhere
	Accessor            // sets or deletes the property of the same name
	Test                // named as the language's test runners expect
	Fallback            // supplies the names that its class or module lacks
	Dynamic             // a module whose names cannot all be known
)

// Decl is a declaration: something that has a symbol id.
type Decl struct {
	Kind   DeclKind
	Flags  DeclFlags
	Name   NameID
	Parent DeclID
	// Ordinal tells apart declarations of one name in one parent. The main one has 0.
	Ordinal int32
	Pos     uint32 // of the name
	Span    Span   // of all of it, with its decorators
	Stmt    StmtID // that declares it

	FirstParam, EndParam int32
	Type                 ExprID // the annotation of a result, variable or field
	Decorators           ListID
	Bases                ListID
	TypeParams           ListID
	Returns, Yields      ListID

	// Fingerprints of tokens, blind to comments and formatting. Header covers
	// decorators and bases; Body leaves out nested declarations.
	HeaderHash, TypeHash, BodyHash uint64
}

// ParamKind says how an argument can be given for a parameter.
type ParamKind uint8

// The kinds of parameter.
const (
	Ordinary ParamKind = iota
	PositionalOnly
	KeywordOnly
	Rest
	RestKeywords
)

// Param is a parameter of a function.
type Param struct {
	Kind                  ParamKind
	Name                  NameID
	Def                   DefID
	Type, Default         ExprID
	TypeHash, DefaultHash uint64
}

// Positional reports whether p takes one argument by position.
func (p Param) Positional() bool { return p.Kind == Ordinary || p.Kind == PositionalOnly }

// Keyword reports whether p takes one argument by name.
func (p Param) Keyword() bool { return p.Kind == Ordinary || p.Kind == KeywordOnly }

// Required reports whether every call must give an argument for p.
func (p Param) Required() bool { return p.Default == 0 && p.Kind != Rest && p.Kind != RestKeywords }

// ParamsOf returns the parameters of a function.
func (f *File) ParamsOf(id DeclID) []Param {
	return f.Params[f.Decls[id].FirstParam:f.Decls[id].EndParam]
}

// QualifiedName returns the dotted name of a declaration within its file.
func (f *File) QualifiedName(id DeclID) string {
	d := &f.Decls[id]
	name := f.Name(d.Name)
	if d.Ordinal > 0 {
		name += "#" + strconv.Itoa(int(d.Ordinal)+1)
	}
	if d.Parent == Module {
		return name
	}
	return f.QualifiedName(d.Parent) + "." + name
}

// NameSpan returns where the name of a declaration stands.
func (f *File) NameSpan(id DeclID) Span {
	return f.word(f.Decls[id].Pos, f.Decls[id].Name)
}

// DeclAt returns the innermost declaration that overlaps s. A field that a
// method assigns is part of that method.
func (f *File) DeclAt(s Span) DeclID {
	best := Module
	for id := DeclID(1); int(id) < len(f.Decls); id++ {
		d := &f.Decls[id]
		overlaps := d.Span.Start <= s.End && s.Start < d.Span.End
		if overlaps && f.Stmts[d.Stmt].Owner == id && (best == Module || d.Parent == best) {
			best = id
		}
	}
	return best
}

// Encloser returns the function or module whose run executes the statement
// that declares id.
func (f *File) Encloser(id DeclID) DeclID {
	for id = f.Decls[id].Parent; id != Module && !f.Decls[id].Kind.Callable(); {
		id = f.Decls[id].Parent
	}
	return id
}

// ClassKeyword returns the value of a keyword among the bases of a class, or none.
func (f *File) ClassKeyword(class DeclID, keyword string) ExprID {
	for _, id := range f.List(f.Decls[class].Bases) {
		if e := &f.Exprs[id]; e.Kind == Keyword && f.Name(NameID(e.A)) == keyword {
			return e.Operand()
		}
	}
	return 0
}
