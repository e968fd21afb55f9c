// Package replay finds routes by following set-up code in the order in which it
// would run, through helpers, factories and loops over literals. It takes both
// arms of every condition, and works out a value only when a rule needs it.
//
// Invariant: no code of the workspace is run, and what cannot be known is a
// hole in a path, never a guess.
package replay

import (
	"cmp"
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Framework is the rules of one framework or standard library. Any may be nil.
type Framework struct {
	Name string
	// Router returns the kind of router that an external class is, if any.
	Router func(class string) (RouterKind, bool)
	// Construct runs the framework's part of making a router.
	Construct func(*Router, *Call)
	// Methods has those of a router that set it up.
	Methods map[string]Method
	// Field returns another member of a router.
	Field func(r *Router, name string) Value
	// Join puts a path under a prefix. Nil means that they are only put together.
	Join func(prefix, path string) string

	// Call returns the result of an external function, or nil if it has nothing to say.
	Call func(callee *link.Value, c *Call) Value
	// Member returns a member that the workspace does not declare, or nil.
	Member func(p *Program, receiver Value, name string) Value
	// Wraps returns the handlers and middleware that a call or an object was given,
	// innermost first. Nil means any of a call's arguments.
	Wraps func(p *Program, v Value) []Value
	// Finish runs last. It is for routes that are declared, and not registered by calls.
	Finish func(*Program)
}

// Method is one of a router's.
type Method func(*Router, *Call) Value

// The bounds of one replay. Past them, values are unknown.
const (
	maxSteps     = 2_000_000
	maxCallDepth = 24
	maxNesting   = 400
	// maxCallers is how far above a function with marks its callers are looked for.
	maxCallers = 3
)

// Program is one replay of the code of one language.
type Program struct {
	*link.Evaluator
	// Files has those with marks, by path.
	Files []*graph.File

	frameworks []Framework
	marks      map[*graph.Source][]facts.ExprID
	modules    map[*graph.Source]*frame
	regions    map[*graph.Source][]region
	setsUp     map[graph.Key]bool // the functions with marks
	entered    map[code]bool
	kept       map[code]bool // the callbacks that rules hold
	globals    map[global]Value
	stored     map[graph.Symbol]lazy // in the variables of packages, so far
	shared     map[string]*Router
	tree       tree
	watch      func(*Call) // see Tracer

	steps, callDepth, nesting int
}

// New returns a Program in which nothing has run, for working out constants.
func New(e *link.Evaluator, frameworks []Framework) *Program {
	return &Program{
		Evaluator: e, frameworks: frameworks,
		marks: map[*graph.Source][]facts.ExprID{}, modules: map[*graph.Source]*frame{}, regions: map[*graph.Source][]region{},
		setsUp: map[graph.Key]bool{}, entered: map[code]bool{}, kept: map[code]bool{},
		globals: map[global]Value{}, stored: map[graph.Symbol]lazy{}, shared: map[string]*Router{},
	}
}

// Routes returns what some set-up code registers.
func Routes(s *link.SetUp, frameworks []Framework) graph.Routing {
	p := New(s.Evaluator, frameworks)
	p.Files = s.Files
	sources, functions, called := p.mark(s)
	for _, source := range sources {
		p.module(source)
	}
	// A server or a plug-in loader may call what nothing in the workspace does.
	// What is likely to call the others goes first.
	lateness := func(function graph.Symbol) (rank int) {
		for _, param := range function.Params() {
			if rank++; p.IsRouter(p.Annotation(function.Source, param.Type)) {
				rank += 100
			}
		}
		if called[function.Key()] {
			rank += 10_000
		}
		return rank
	}
	slices.SortStableFunc(functions, func(a, b graph.Symbol) int { return cmp.Compare(lateness(a), lateness(b)) })
	for _, function := range functions {
		if callee := (&closure{function: function, frame: p.module(function.Source)}); !p.entered[callee.code()] {
			p.enter(callee, &Call{Program: p, open: slices.ContainsFunc(function.Params(), facts.Param.Required)})
		}
	}
	for _, framework := range frameworks {
		if framework.Finish != nil {
			framework.Finish(p)
		}
	}
	return p.tree.routing()
}

// mark takes the linker's marks, and adds the calls of the functions that have
// any, since those may give them their prefix or hold their router.
func (p *Program) mark(s *link.SetUp) (sources []*graph.Source, functions []graph.Symbol, called map[graph.Key]bool) {
	called = map[graph.Key]bool{}
	fresh := map[graph.Key]bool{}
	add := func(source *graph.Source, site facts.ExprID) {
		if p.marks[source] == nil {
			sources = append(sources, source)
		}
		if i, found := slices.BinarySearch(p.marks[source], site); !found {
			p.marks[source] = slices.Insert(p.marks[source], i, site)
		}
		if site == 0 {
			return
		}
		runner := source.Symbol(source.Facts.Runner(source.Facts.StmtOf(site)))
		if runner.Index != facts.Module && !p.setsUp[runner.Key()] {
			p.setsUp[runner.Key()], fresh[runner.Key()], functions = true, true, append(functions, runner)
		}
	}
	for _, file := range s.Files {
		for _, site := range file.SetUp {
			add(file.Source, site)
		}
	}
	for round := 0; round < maxCallers && len(fresh) > 0; round++ {
		calls := s.Callers(fresh)
		clear(fresh)
		for _, call := range calls {
			called[call.To] = true
			add(call.File.Source, call.Site)
		}
	}
	return sources, functions, called
}

func (p *Program) marked(source *graph.Source, first, end facts.ExprID) bool {
	i, _ := slices.BinarySearch(p.marks[source], first)
	return i < len(p.marks[source]) && p.marks[source][i] < end
}

// At returns the value of an expression, outside any call of the function around it.
func (p *Program) At(source *graph.Source, id facts.ExprID) Value {
	return p.eval(p.module(source), id)
}

// CallAt returns the arguments of a call such as a decorator, without running it.
// Any other expression has none.
func (p *Program) CallAt(source *graph.Source, id facts.ExprID) *Call {
	return p.newCall(p.module(source), id)
}

// Declaration returns the value of a function, class, variable or field.
func (p *Program) Declaration(s graph.Symbol) Value { return p.fromLinker(link.Meaning{Decl: s}) }
