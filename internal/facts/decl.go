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
type DeclFlags uint32

// The flags of a declaration.
const (
	Async     DeclFlags = 1 << iota
	Generator           // it yields
	Overload            // a signature of a function that is implemented elsewhere
	Accessor            // sets or deletes the property of the same name
	Test                // named as the language's test runners expect
	Getter              // a method that runs when it is read
	Static              // a member of the class, not of its instances
	Optional            // a field that may be left out
	Retyped             // a function whose callers see an annotation in place of its signature
	Anonymous           // its name is made up, and is not in the text
	Local               // a variable that is declared only to be the target of calls
	Entry               // the language runs it by its name
	Fallback            // supplies the names that its class or module lacks
	Dynamic             // a module whose names cannot all be known
	FallsOff            // a function that may end without giving a value
	Abstract            // a class or member that is declared to be
	Replaces            // a member that is declared to override another
	Suite               // a callback that declares tests
	Fixture             // a function that is spelled as one that tests ask for by name
)

// ClassForm says what kind of class a Class is. Whatever has members is one.
type ClassForm uint8

// The forms of class.
const (
	Plain ClassForm = iota
	Interface
	Struct // or another defined type
	Enum
	Namespace
	Record  // an object written out, whose members are only values
	Literal // one whose members are declarations
)

// Decl is a declaration: something that has a symbol id.
type Decl struct {
	Kind  DeclKind
	Form  ClassForm
	Flags DeclFlags
	// Results is one more than the number of results, where a language counts them.
	Results uint8
	Name    NameID
	Parent  DeclID
	// Receiver names the class of a method that is declared outside it.
	Receiver NameID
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
	Overloads            ListID // the signatures that its callers see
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
	Decorators            ListID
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

// Transparent reports whether d is a nameless class, such as an object or a type
// that is written in place. Its members go by the name of what it is in.
func (d *Decl) Transparent() bool { return d.Kind == Class && d.Name == 0 }

// Holder returns the declaration whose name comes before that of id.
func (f *File) Holder(id DeclID) DeclID {
	for id = f.Decls[id].Parent; f.Decls[id].Transparent(); {
		id = f.Decls[id].Parent
	}
	return id
}

// QualifiedName returns the dotted name of a declaration within its file.
func (f *File) QualifiedName(id DeclID) string {
	d := &f.Decls[id]
	name := f.Name(d.Name)
	if d.Transparent() {
		name = "{}"
	}
	if d.Ordinal > 0 {
		name += "#" + strconv.Itoa(int(d.Ordinal)+1)
	}
	if d.Receiver != 0 {
		return f.Name(d.Receiver) + "." + name
	}
	if holder := f.Holder(id); holder != Module {
		return f.QualifiedName(holder) + "." + name
	}
	return name
}

// NameSpan returns where the name of a declaration stands.
func (f *File) NameSpan(id DeclID) Span {
	d := &f.Decls[id]
	if d.Flags&Anonymous != 0 {
		return Span{d.Pos, min(d.Pos+1, f.Layout.Size)}
	}
	return f.word(d.Pos, d.Name)
}

// DeclAt returns the innermost declaration that overlaps s. A field that a
// method assigns is part of that method.
func (f *File) DeclAt(s Span) DeclID {
	best := Module
	for id := DeclID(1); int(id) < len(f.Decls); id++ {
		d := &f.Decls[id]
		overlaps := d.Span.Start <= s.End && s.Start < d.Span.End
		// Of two that begin on one line, the outer is meant.
		inner := best == Module || f.Holder(id) == best && (f.Decls[best].Pos < s.Start || d.Flags&Anonymous != 0)
		if overlaps && inner && f.Stmts[d.Stmt].Owner == id && !d.Transparent() {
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
