// Package inspect works out, on demand, how values behave: their shapes, what a
// function raises, and what a class must be given or must implement.
//
// Invariant: nothing here is stored or runs while indexing. It fails no use unless that is proven.
package inspect

import (
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

// Language is what the inspector needs to know of one.
type Language struct {
	// Types has its own, by the name that a shape has.
	Types map[string]Type
	// Usual names the type of each kind that is meant where no other is said.
	Usual map[shape.Kind]string
	// Annotation returns the values of a type from outside the workspace, or of a form.
	Annotation func(in *Inspector, name string, args []shape.Any) shape.Any
	// Alias and Cast are the forms whose first operand is a type, and whose second is one.
	Alias, Cast string
	// Append is the function that adds its other arguments to its first.
	Append string
	// Needs says what a function from outside does with an argument. Zero is nothing that could fail.
	Needs func(c link.Call, position int) (op shape.Op, known bool)
	// Visitor says what one does with the results of a function that it is given, or that it lists them. It may be nil.
	Visitor func(c link.Call, position int, keyword string) (op shape.Op, collects bool)
	// Unpacks reports whether the instances of a class are tuples of its fields. It may be nil.
	Unpacks func(in *Inspector, class graph.Symbol) bool
	// Methods has those of which a class needs any one for an operation.
	Methods map[shape.Op][]string
	// Parent returns the base of an error from outside the workspace, or "".
	Parent func(class string) string
	// Synonyms has the errors that are only other names for one.
	Synonyms map[string]string
	// Enumeration returns the class of the set of constants that a declaration is one of, if any.
	Enumeration func(in *Inspector, member graph.Symbol) graph.Symbol
	// Contract reports whether a class that is no interface is met as one is. It may be nil.
	Contract func(class graph.Symbol) bool
	// EnforcesAbstract reports whether a base makes abstract members more than a remark. Nil means that they always are.
	EnforcesAbstract func(base *link.Value) bool

	// Compiled is set if a value of the wrong type does not compile. Otherwise
	// annotations are only claims, and what a function returns comes first.
	Compiled bool
	// Structural is set if a class fits any other whose members it has.
	Structural bool
	// Promises is set if anything can be awaited, and awaitables do not nest.
	Promises bool
	// Pointers is set if nothing is a value of most types, and results are counted.
	Pointers bool
}

// Type is what the values of one of a language's own types can do. All else fails.
type Type struct {
	Kind          shape.Kind
	Allows, Risks shape.Op
	Members       map[string]bool // nil if they are not known
}

// Rules are what a library adds. Any may be nil.
type Rules struct {
	// Call returns the result of calling something outside the workspace, or nil.
	Call func(in *Inspector, c link.Call) shape.Any
	// Class returns what the instances of a class are, if they are no plain objects.
	Class func(in *Inspector, class *link.Value) shape.Any
	// Lacks reports whether an external base surely has no method for some operation, or with "" none at all.
	Lacks func(base *link.Value, method string) bool
	// Constructor returns the fields that a class takes without declaring a constructor.
	Constructor func(in *Inspector, class *link.Value) (fields []shape.Field, positional, known bool)
	// Answers has the errors that a framework turns into responses by itself, each as
	// "library.Class" or as the start of such names.
	Answers []string
}

// Inspector answers for one language in one snapshot. It is for one goroutine.
type Inspector struct {
	*link.Evaluator
	*Language
	rules []Rules

	results     map[graph.Symbol]shape.Any
	definitions map[definition]shape.Any
	consumers   map[graph.Symbol]*facts.Consumers
	depth       int
}

type definition struct {
	source *graph.Source
	id     facts.DefID
}

// New returns an Inspector.
func New(e *link.Evaluator, language *Language, rules []Rules) *Inspector {
	return &Inspector{
		Evaluator: e, Language: language, rules: rules,
		results: map[graph.Symbol]shape.Any{}, definitions: map[definition]shape.Any{}, consumers: map[graph.Symbol]*facts.Consumers{},
	}
}

// Named returns a value of one of the language's own types.
func (in *Inspector) Named(name string, items ...shape.Any) shape.Any {
	return shape.Any{{Kind: in.Types[name].Kind, Name: name, Items: items}}
}

// Of returns a value of the usual type of a kind.
func (in *Inspector) Of(kind shape.Kind, items ...shape.Any) shape.Any {
	return shape.Any{{Kind: kind, Name: in.Usual[kind], Items: items}}
}

// TupleOf returns a tuple of just these items.
func (in *Inspector) TupleOf(items ...shape.Any) shape.Any {
	return shape.Any{{Kind: shape.Tuple, Name: in.Usual[shape.Tuple], Items: items, Closed: true}}
}

// Deferred returns what an asynchronous function gives for a result.
func (in *Inspector) Deferred(result shape.Any) shape.Any {
	if in.Promises {
		result = result.Map(func(s shape.Shape) shape.Any {
			if s.Kind == shape.Awaitable {
				return s.Item(0)
			}
			return shape.Any{s}
		})
	}
	return in.Of(shape.Awaitable, result)
}

// Consumers returns those of the values around an expression.
func (in *Inspector) Consumers(source *graph.Source, id facts.ExprID) *facts.Consumers {
	f := source.Facts
	// A closure sees the names of the functions around it.
	scope := f.Runner(f.StmtOf(id))
	for scope != facts.Module && f.Encloser(scope) != facts.Module {
		scope = f.Encloser(scope)
	}
	s := source.Symbol(scope)
	if in.consumers[s] == nil {
		in.consumers[s] = f.Consumers(scope)
	}
	return in.consumers[s]
}

// maxDepth bounds the expressions, definitions and calls that one shape is followed through.
const maxDepth = 48

func (in *Inspector) deeper(work func() shape.Any) shape.Any {
	if in.depth == maxDepth {
		return shape.Anything
	}
	in.depth++
	defer func() { in.depth-- }()
	return work()
}

// remembered takes what is still being worked out to be unknown, which ends recursion.
func remembered[K comparable](memo map[K]shape.Any, key K, work func() shape.Any) shape.Any {
	known, ok := memo[key]
	if !ok {
		memo[key] = shape.Anything
		known = work()
		memo[key] = known
	}
	return known
}
