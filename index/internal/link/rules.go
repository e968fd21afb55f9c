package link

import (
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Language is what the linker needs to know of a programming language beyond
// the facts of its files.
type Language struct {
	// Module finds a module as the file at from spells it. The result is a
	// Module, an External, or nil if it is proven not to exist.
	Module func(l Layout, from, spelling string) *Value
	// Submodule finds a module in a package, or returns nil.
	Submodule func(l Layout, module *Value, name string) *Value
	// Folder returns the folder of the package that a file stands for, if any.
	Folder func(path string) string
	// Standard reports whether an external name is of the standard library.
	Standard func(qualified string) bool
	// Builtin returns the value of a name that needs no import, or nil.
	Builtin func(name string) *Value
	// Global returns that of one that the workspace declares for all its files, or nil.
	Global func(e *Evaluator, name string) *Value
	// Private reports whether a wildcard import leaves a name out.
	Private func(name string) bool
	// Universal reports whether every object has a member.
	Universal func(name string) bool
	// Implied returns the traits that a method has by its name alone.
	Implied func(name string) Traits

	// Unbound says where a name that its file does not define is looked for.
	Unbound Search
	// ExplicitReceiver is set if a method's first parameter is its receiver.
	ExplicitReceiver bool
	// FixedTypes is set if a variable keeps the type of its declaration.
	FixedTypes bool
	// Promises is set if an awaitable of an awaitable is one, and results are annotated as such.
	Promises bool
	// WholeRest is set if the annotation of a rest parameter is that of all its arguments.
	WholeRest bool
	// Structural is set if a union is narrowed by the members that it has, so that
	// only a name that all of its classes lack is missing.
	Structural bool
	// Embedding is set if bases are embedded: their members are promoted by depth and
	// never overridden, and interfaces are satisfied without saying so.
	Embedding bool
	// Usual reports whether a file is built on an ordinary machine. Nil means that all are.
	Usual func(*graph.Source) bool

	String, Number, Boolean *Value
	Protocol                Protocol

	// Visits has the methods of a list that give each item to a callback, as its first argument.
	Visits map[string]bool

	// Libraries has the standard library first, then the frameworks.
	Libraries []Library
}

// Search is a way to look for a name.
type Search uint8

// The ways to look for a name.
const (
	InBuiltins Search = iota
	InModule          // its wildcard imports, the builtins, then its own later names
	InPackage         // its imports, the files beside it, its wildcard imports, then the builtins
)

// Protocol names the methods that the language calls by itself.
type Protocol struct {
	Allocate, Construct, Call, Index, Add, Describe, Fallback string
	// Range is the form that gives a loop its keys and items.
	Range string
	// Super is the function that looks past a method's own class.
	Super string
	// Implements is the keyword of a base that gives a class no members.
	Implements string
	// Whole is the name under which a module exports something in place of itself,
	// and Default the one that falls back to that.
	Whole, Default string
	// Each of these has a synchronous and an asynchronous form.
	Enter, Exit, Iterate, Next [2]string
}

// Library is a set of rules about code that is not in the workspace. Any rule
// may be nil, and returns nil or false where it has nothing to say. A rule
// reads the facts only of the file that it is given, and of declarations that it
// has told Read of. The rest it asks the Evaluator, which notes the question.
type Library struct {
	// Call returns the result of calling something external or unknown.
	Call func(Call) *Value
	// Member returns a member that the workspace does not declare.
	Member func(e *Evaluator, receiver *Value, name string) *Value
	// Derived finds a member that a framework gives a class of the workspace, with
	// the declaration that it comes from, if any.
	Derived func(e *Evaluator, v *Value, name string) (Meaning, bool)
	// Open says whether an instance may be given members that its class does not declare.
	Open func(e *Evaluator, instance *Value) bool
	// Queried finds what a name means in a query of a model, where that is not
	// just any of its members.
	Queried func(e *Evaluator, model *Value, name string) (Meaning, bool)
	// IsModel says whether an instance is a row of a table.
	IsModel func(e *Evaluator, v *Value) bool
	// Element returns what a loop over something external sees.
	Element func(e *Evaluator, v *Value) *Value
	// Combine returns left | right, where left is an instance.
	Combine func(e *Evaluator, left *Value) *Value
	// Index returns v[key]. The key is "" unless it is a literal.
	Index func(e *Evaluator, v *Value, key string) *Value
	// Callback returns what something external gives a parameter of a function that it is passed.
	Callback func(c Call, argument, parameter int) *Value
	// Parameter returns what a parameter without an annotation holds, given its default.
	Parameter func(byDefault *Value) *Value
	// Injected returns what a test runner gives a parameter of a test or a fixture.
	Injected func(e *Evaluator, function graph.Symbol, parameter int) *Value
	// Type returns the values of an annotation that names something external,
	// given its subscripts, which are not yet read as types.
	Type func(e *Evaluator, form *Value, subscripts []*Value) (*Value, bool)
	// Field returns the value of a field, if not what was assigned to it.
	Field func(e *Evaluator, field graph.Symbol) *Value
	// Decorator returns what an external decorator, or its factory, makes of a
	// function whose arguments it leaves alone.
	Decorator func(e *Evaluator, decorator *Value) (Traits, bool)
	// Supplies says whether an external base gives its subclasses a name.
	Supplies func(base *Value, name string) (supplies, known bool)

	// IsRouter says which external classes are routers, and Registers which of their methods set them up.
	IsRouter, Registers func(name string) bool

	// These add edges and roles to a file's own. LinkFile runs last, and once.
	LinkFile   func(*FileLinker)
	LinkCall   func(*FileLinker, Call)
	LinkMember func(l *FileLinker, site facts.ExprID, receiver *Value, member graph.Symbol)
	LinkIndex  func(l *FileLinker, key facts.ExprID, object *Value) // of a class or an instance, by a string
	LinkDecl   func(*FileLinker, graph.Symbol)
}

// Call is a call, as the rules see it.
type Call struct {
	*Evaluator
	Source *graph.Source
	Site   facts.ExprID
	Callee *Value // never a union
}

// Method returns the receiver and the name of an external method. It also
// gives the name of one whose receiver is unknown.
func (c Call) Method() (receiver *Value, name string) {
	if c.Callee.Is(Method) {
		return c.Callee.Of, c.Callee.Text
	}
	f := c.Source.Facts
	if callee := &f.Exprs[f.Exprs[c.Site].B]; c.Callee == nil && callee.Kind == facts.Member {
		return nil, f.Name(facts.NameID(callee.A))
	}
	return nil, ""
}

// Arity returns the number of parameters of the callback at a position that get their types from this call.
func (c Call) Arity(argument int) (count int) {
	f := c.Source.Facts
	for _, x := range f.Exprs[min(f.Exprs[c.Site].B, int32(c.Site)):c.Site] {
		if at, parameter := x.Position(); x.Kind == facts.Given && x.Operand() == c.Site && at == argument {
			count = max(count, parameter+1)
		}
	}
	return count
}

// TypeArg returns what the values of an explicit type argument are.
func (c Call) TypeArg(position int) *Value {
	f := c.Source.Facts
	if callee := &f.Exprs[f.Exprs[c.Site].B]; callee.Kind == facts.Index && callee.Flags&facts.InType != 0 {
		if types := f.Parts(&f.Exprs[callee.A]); position < len(types) {
			return c.Annotation(c.Source, facts.ExprID(types[position]))
		}
	}
	return nil
}

// Args returns all arguments, as they are written.
func (c Call) Args() []int32 { return c.Source.Facts.Parts(&c.Source.Facts.Exprs[c.Site]) }

// Arg returns the argument at a position or with a keyword, or none.
func (c Call) Arg(position int, keyword string) facts.ExprID {
	return c.Source.Facts.Argument(c.Site, position, keyword)
}

// Value returns the value of the argument at a position or with a keyword.
func (c Call) Value(position int, keyword string) *Value {
	return c.Eval(c.Source, c.Arg(position, keyword))
}

// Literal returns the text of an argument that is a plain string or boolean.
func (c Call) Literal(position int, keyword string) string {
	return c.Source.Facts.Literal(c.Arg(position, keyword))
}
