package facts

import "sort"

// StmtKind says what a statement does to the flow of control.
type StmtKind uint8

// The kinds of statement.
const (
	Simple StmtKind = iota
	Doc             // a documentation string
	Return
	Declare // the header of a function or class
	Branch  // the header of a condition, handler or other block
	Loop
	Resume // the rest of a statement, after others that stand within it
)

// Clause says which part of a choice or an attempt the header of a block is.
type Clause uint8

// The kinds of clause.
const (
	Attempt     Clause = iota + 1 // a block whose errors its handlers may catch
	Handler                       // of the attempt that it is in; it catches all unless it has Caught expressions
	Afterwards                    // runs after an attempt, and is not covered by its handlers
	Choice                        // of one case by a value
	Alternative                   // a later condition, or a case
	Default                       // runs if no alternative does
)

// Stmt is a simple statement, or the header of a compound one. A later clause,
// such as else, is a child of the first.
type Stmt struct {
	Kind   StmtKind
	Clause Clause
	Parent StmtID
	After  StmtID // the first statement that it does not govern
	Owner  DeclID // the declaration that it is a part of
	First  ExprID // its expressions end where those of the next statement begin
	Span   Span
}

// ExprsOf returns the range of the expressions of a statement.
func (f *File) ExprsOf(id StmtID) (first, end ExprID) {
	if int(id)+1 == len(f.Stmts) {
		return f.Stmts[id].First, ExprID(len(f.Exprs))
	}
	return f.Stmts[id].First, f.Stmts[id+1].First
}

// StmtOf returns the statement that an expression is in.
func (f *File) StmtOf(id ExprID) StmtID {
	return StmtID(sort.Search(len(f.Stmts), func(i int) bool { return f.Stmts[i].First > id }) - 1)
}

// Runner returns the function or module whose run executes a statement.
func (f *File) Runner(id StmtID) DeclID {
	owner := f.Stmts[id].Owner
	if d := &f.Decls[owner]; owner == Module || d.Kind.Callable() && d.Stmt != id {
		return owner
	}
	return f.Encloser(owner)
}

// DefKind says how a name came by a value.
type DefKind uint8

// The kinds of definition.
const (
	Assigned   DefKind = iota // Value, under the annotation Type; either may be none
	Reassigned                // Value, to a name that was annotated with Type, or first defined as Of
	Imported                  // Value is the import
	Declared                  // the function or class Decl
	Parameter                 // parameter number Of, of the function that Stmt declares; Value is what its context gives it
	TypeParam                 // a type parameter, bounded by Type
	Alias                     // another name for Value, and for its declaration
	Merged                    // any definition in the list Of
	Receiver                  // of the method that Stmt declares, where that is no parameter; under the annotation Type
	Narrowed                  // the definition Of, known here to be a Type, or not to be a Value
)

// Def is one way in which a name got its value. Each use of a name points to
// the definition that reaches it, so a language's scoping rules end here.
type Def struct {
	Kind        DefKind
	Name        NameID
	Stmt        StmtID
	Decl        DeclID // the declaration that the name stands for, if it has one
	Value, Type ExprID
	Of          int32
}

// ExprKind says what an expression does, and so what its operands A and B are.
type ExprKind uint8

// The kinds of expression.
const (
	// Opaque is one of whose value nothing is known. For its own rules, a language may
	// keep in A and B the operands of an operator, or the text of a regular expression.
	Opaque ExprKind = iota

	// A is a name.
	Name    // B is its definition; none if no scope of the file has bound it
	Member  // of B
	Keyword // an argument, with the value B
	String
	Number
	Boolean
	Form // an operation or type that the language's rules define; B may be what it is applied to

	// A is a list of expressions.
	Call     // of B
	Template // a string made of its parts
	List
	Set
	Tuple
	Dict   // of pairs and spreads
	Either // one of its parts, by a condition

	// A and B are expressions.
	Index     // B[A]
	Pair      // A: B
	Add       // A + B
	Union     // A | B
	Otherwise // A, or B if A is empty
	Assign    // stores B in the member or index A

	// B is an expression.
	Spread
	SpreadKeywords
	Slice   // a part of B
	Await   // what B resolves to
	Element // an item of B, as a loop sees it
	Entered // what the context manager B gives
	Unpack  // item number A of B; from its end if negative
	Narrow  // the member B, as the definition A narrows it
	Given   // what the call B gives a callback: see Position
	ListOf  // a comprehension of B
	SetOf
	DictOf // B is a pair
	GeneratorOf
	Lambda // that returns B; see Callback for A

	ImportOf // A is an import
	Object   // the literal whose class is the declaration A
	This     // the receiver, in the class A
	Super    // the same, seen past that class
	Nothing  // None, null or nil
	Ellipsis
)

// ExprFlags say how an expression is used.
type ExprFlags uint16

// The flags of an expression.
const (
	Called   ExprFlags = 1 << iota
	Stored             // it is assigned to or deleted
	InType             // it names a type, or gives type arguments
	OfClass            // the receiver is the class itself
	Exported           // it is only named to be exported
	Fields             // a call whose keywords are the fields of a record: a literal, or an element of markup
	Awaited            // a loop or context that is asynchronous
	Equates            // a condition that holds if its operands are equal, or the first is in the second

	// These say what is done with a value where no other expression has it as an operand.
	Tested    // it is asked whether it is empty or nothing
	Compared  // for equality
	Computed  // it is an operand of arithmetic, or is ordered
	Repeated  // or of an operator that may also repeat or format text
	Searched  // for an item
	Discarded // it is all of a statement
	Raised
	Caught // a class that a handler catches

	// PointedTo marks a type that a pointer is to. No type is ever searched.
	PointedTo = Searched
)

// Expr is a small expression. Pos is the offset of its own token: for a member
// that of the name, and for a call that of the callee's name.
type Expr struct {
	Kind ExprKind
	// Wants is the number of results that a call must give, or of the items that are unpacked. Zero is any.
	Wants uint8
	Flags ExprFlags
	Pos   uint32
	A, B  int32
}

// Operand returns B as an expression.
func (e *Expr) Operand() ExprID { return ExprID(e.B) }

// Annotated stands for the argument of a Given whose B is the callback's annotation.
const Annotated = 255

// Position returns which argument a Given is about, and which of its parameters.
func (e *Expr) Position() (argument, parameter int) { return int(e.A >> 8), int(e.A & 255) }

// Def returns the definition that reaches a name.
func (e *Expr) Def() DefID { return DefID(e.B) }

// Parts returns the list of an expression that has one.
func (f *File) Parts(e *Expr) []int32 { return f.List(ListID(e.A)) }

// Items returns those of a list or a tuple that is written out, or else the expression itself.
func (f *File) Items(id ExprID) (items []ExprID) {
	x := &f.Exprs[id]
	if x.Kind != List && x.Kind != Tuple {
		return []ExprID{id}
	}
	for _, part := range f.Parts(x) {
		items = append(items, ExprID(part))
	}
	return items
}

// Callback returns the first expression within a Lambda, and the definition of
// each of its parameters, which may be none.
func (f *File) Callback(id ExprID) (first ExprID, params []int32) {
	list := f.Parts(&f.Exprs[id])
	return ExprID(list[0]), list[1:]
}

// ExprsUnder returns the range of the expressions of a statement and of those that it governs.
func (f *File) ExprsUnder(id StmtID) (first, end ExprID) {
	_, end = f.ExprsOf(f.Stmts[id].After - 1)
	return f.Stmts[id].First, end
}

// Owner returns the declaration that an expression is a part of.
func (f *File) Owner(id ExprID) DeclID { return f.Stmts[f.StmtOf(id)].Owner }

// NameOf returns the name by which an expression goes: its own, that of its
// callee, or the one that it imports. It is none for other expressions.
func (f *File) NameOf(id ExprID) NameID {
	switch e := &f.Exprs[id]; e.Kind {
	case Name, Member, Keyword, String:
		return NameID(e.A)
	case Call, Index, Form:
		if operand := f.Exprs[e.B].Kind; operand == Name || operand == Member || operand == Index || operand == Form {
			return f.NameOf(e.Operand())
		}
	case ImportOf:
		if imported := f.Imports[e.A]; imported.Member != 0 {
			return imported.Member
		}
		return f.Imports[e.A].Module
	}
	return 0
}

// SpanOf returns where the name of an expression stands.
func (f *File) SpanOf(id ExprID) Span { return f.word(f.Exprs[id].Pos, f.NameOf(id)) }

// IsCall reports whether an expression is a call as a reader would count them.
func (f *File) IsCall(id ExprID) bool {
	e := &f.Exprs[id]
	return e.Kind == Call && e.Flags&Fields == 0 && f.Exprs[e.B].Kind != Form
}

func (f *File) word(pos uint32, name NameID) Span {
	return Span{pos, min(pos+uint32(len(f.Name(name))), f.Layout.Size)}
}

// Argument returns the argument of a call at a position or with a keyword, or
// none. Past a spread, positions are not known.
func (f *File) Argument(call ExprID, position int, keyword string) ExprID {
	for i, id := range f.Parts(&f.Exprs[call]) {
		switch arg := &f.Exprs[id]; {
		case arg.Kind == Keyword && f.Name(NameID(arg.A)) == keyword:
			return arg.Operand()
		case arg.Kind == Spread:
			position = -1
		case i == position && arg.Kind != Keyword && arg.Kind != SpreadKeywords:
			return ExprID(id)
		}
	}
	return 0
}

// Entry returns the value under a literal key of a dictionary or an object that is written out, or none.
func (f *File) Entry(id ExprID, key string) ExprID {
	switch x := &f.Exprs[id]; x.Kind {
	case Dict:
		for _, part := range f.Parts(x) {
			if pair := &f.Exprs[part]; pair.Kind == Pair && f.Literal(ExprID(pair.A)) == key {
				return pair.Operand()
			}
		}
	case Object:
		if b := f.Binding(DeclID(x.A), key); b != nil {
			return f.Defs[b.Def].Value
		}
	}
	return 0
}

// Assigned returns what is first assigned to a variable or field where it is declared, or none.
func (f *File) Assigned(id DeclID) ExprID {
	d := &f.Decls[id]
	if b := f.Binding(d.Parent, f.Name(d.Name)); b != nil && f.Defs[b.Def].Decl == id && f.Defs[b.Def].Kind == Assigned {
		return f.Defs[b.Def].Value
	}
	for i := range f.Defs {
		if def := &f.Defs[i]; def.Decl == id && def.Kind == Assigned {
			return def.Value
		}
	}
	return 0
}

// Literal returns the text of a plain string, number or boolean, and otherwise "".
func (f *File) Literal(id ExprID) string {
	if e := &f.Exprs[id]; e.Kind == String || e.Kind == Number || e.Kind == Boolean {
		return f.Name(NameID(e.A))
	}
	return ""
}
