// Package replay finds routes by following set-up code in the order in which it
// would run, through helpers, factories and loops over literals. It takes both
// arms of every condition, and works out a value only when a rule needs it.
//
// Invariant: no code of the workspace is run, and what cannot be known is a
// hole in a path, never a guess.
package replay

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Framework is the rules of one web framework. Any may be nil.
type Framework struct {
	// Router returns the kind of router that instances of a class are, if any.
	Router func(e *link.Evaluator, instance *link.Value) (RouterKind, bool)
	// Construct runs the framework's part of the constructor of a router.
	Construct func(*Router, *Call)
	// Member returns a member that a router has from the framework.
	Member func(r *Router, name string) Value
	// Call returns the result of an external function.
	Call func(callee *link.Value, c *Call) Value
}

// The bounds of one replay. Past them, values are unknown.
const (
	maxSteps     = 2_000_000
	maxCallDepth = 24
	maxNesting   = 400
)

type machine struct {
	*link.Evaluator
	frameworks []Framework
	marks      map[*graph.Source][]facts.ExprID
	modules    map[*graph.Source]*frame
	entered    map[graph.Symbol]bool
	tree       tree

	steps, callDepth, nesting int
}

// Routes returns the routes that the set-up calls of some files register.
func Routes(e *link.Evaluator, files []*graph.File, frameworks []Framework) []graph.Route {
	m := &machine{
		Evaluator: e, frameworks: frameworks,
		marks: map[*graph.Source][]facts.ExprID{}, modules: map[*graph.Source]*frame{}, entered: map[graph.Symbol]bool{},
	}
	var functions []graph.Symbol
	for _, file := range files {
		m.marks[file.Source] = file.SetUp
		for _, site := range file.SetUp {
			if runner := file.Facts.Runner(file.Facts.StmtOf(site)); runner != facts.Module {
				functions = append(functions, file.Symbol(runner))
			}
		}
	}
	for _, file := range files {
		m.module(file.Source)
	}
	// A server or a plug-in loader may call what nothing in the workspace does.
	// Those that need no arguments go first, as they may call the others.
	slices.SortStableFunc(functions, func(a, b graph.Symbol) int { return requiredParams(a) - requiredParams(b) })
	for _, function := range functions {
		if !m.entered[function] {
			m.enter(&closure{function, m.module(function.Source), nil}, &Call{m: m, open: requiredParams(function) > 0})
		}
	}
	return m.tree.routes()
}

func requiredParams(function graph.Symbol) (count int) {
	for _, p := range function.Params() {
		if p.Required() {
			count++
		}
	}
	return count
}

// frame is one run of a module, a function or the body of a loop.
type frame struct {
	source     *graph.Source
	parent     *frame
	first, end facts.ExprID // the expressions whose values it holds
	values     map[facts.ExprID]Value
	params     map[facts.DefID]lazy
	self       Value
	method     graph.Symbol // that self is the receiver of
}

// inner returns a frame for the statements under a header.
func (fr *frame) inner(header facts.StmtID) *frame {
	f := fr.source.Facts
	first, _ := f.ExprsOf(header)
	_, end := f.ExprsOf(f.Stmts[header].After - 1)
	return &frame{source: fr.source, parent: fr, first: first, end: end, values: map[facts.ExprID]Value{}, self: fr.self, method: fr.method}
}

func (fr *frame) holding(id facts.ExprID) *frame {
	for fr.parent != nil && (id < fr.first || id >= fr.end) {
		fr = fr.parent
	}
	return fr
}

// module returns the frame of a module, which runs when it is first needed.
func (m *machine) module(source *graph.Source) *frame {
	fr := m.modules[source]
	if fr == nil {
		m.Consult(source)
		fr = &frame{source: source, values: map[facts.ExprID]Value{}}
		m.modules[source] = fr
		if len(m.marks[source]) > 0 {
			depth := m.callDepth
			m.callDepth = 0
			m.run(fr, 0, false)
			m.callDepth = depth
		}
	}
	return fr
}

func (m *machine) marked(source *graph.Source, first, end facts.ExprID) bool {
	i, _ := slices.BinarySearch(m.marks[source], first)
	return i < len(m.marks[source]) && m.marks[source][i] < end
}

// run replays the statements under a header. The linker has marked the calls
// that it knows to matter. If handed is set, this code was given a router that
// the linker could not see, so each call is looked at.
func (m *machine) run(fr *frame, header facts.StmtID, handed bool) {
	f := fr.source.Facts
	for id := header + 1; id < f.Stmts[header].After && m.steps < maxSteps; id = f.Stmts[id].After {
		stmt := &f.Stmts[id]
		first, end := f.ExprsOf(id)
		switch {
		case stmt.Kind == facts.Declare && f.Decls[stmt.Owner].Kind.Callable():
			if handed || m.marked(fr.source, first, end) {
				m.decorate(fr, fr.source.Symbol(stmt.Owner))
			}
		case stmt.Kind == facts.Loop:
			if body := fr.inner(id); handed || m.marked(fr.source, body.first, body.end) {
				m.loop(fr, id, handed)
			}
		default:
			m.execute(fr, first, end, handed)
			m.run(fr, id, handed)
		}
	}
}

func (m *machine) execute(fr *frame, first, end facts.ExprID, handed bool) {
	f := fr.source.Facts
	for id := first; id < end; id++ {
		switch x := &f.Exprs[id]; {
		case x.Kind == facts.Call:
			// A decorator can also be applied by calling it.
			_, calleeRan := fr.values[x.Operand()].(Native)
			if calleeRan || m.marked(fr.source, id, id+1) || handed && m.involvesRouter(fr, x) {
				m.eval(fr, id)
			}
		case x.Kind == facts.Assign && fr.self != nil && f.Exprs[x.A].Kind == facts.Member:
			if place := &f.Exprs[x.A]; f.Exprs[place.B].Kind == facts.Name {
				if object, ok := m.eval(fr, place.Operand()).(*Object); ok {
					object.fields[f.Name(facts.NameID(place.A))] = m.later(fr, x.Operand())
				}
			}
		}
	}
}

// involvesRouter reports whether a call is on a router or is given one.
func (m *machine) involvesRouter(fr *frame, call *facts.Expr) bool {
	f := fr.source.Facts
	operands := slices.Clone(f.Parts(call))
	if callee := &f.Exprs[call.B]; callee.Kind == facts.Member {
		operands = append(operands, callee.B)
	}
	return slices.ContainsFunc(operands, func(id int32) bool {
		if kind := f.Exprs[id].Kind; kind == facts.Keyword || kind == facts.Spread {
			id = f.Exprs[id].B
		}
		kind := f.Exprs[id].Kind
		return (kind == facts.Name || kind == facts.Member || kind == facts.List || kind == facts.Call && f.Name(f.NameOf(facts.ExprID(id))) == m.Protocol().Super) &&
			holdsRouter(m.eval(fr, facts.ExprID(id)))
	})
}

func (m *machine) decorate(fr *frame, function graph.Symbol) {
	target := &closure{function, fr, nil}
	for _, id := range slices.Backward(fr.source.Facts.List(function.Decl().Decorators)) {
		for _, decorator := range alternatives(m.eval(fr, facts.ExprID(id))) {
			m.call(decorator, &Call{m: m, frame: fr, site: facts.ExprID(id), args: []argument{{value: known(target)}}})
		}
	}
}

// loop runs a body once for each item, or else once with an unknown one.
func (m *machine) loop(fr *frame, header facts.StmtID, handed bool) {
	f := fr.source.Facts
	first, end := f.ExprsOf(header)
	element := end - 1
	for element >= first && f.Exprs[element].Kind != facts.Element {
		element--
	}
	items := []Value{nil}
	if element >= first {
		items = Items(m.eval(fr, f.Exprs[element].Operand()))
	}
	for _, item := range items {
		body := fr.inner(header)
		if element >= first {
			body.values[element] = item
		}
		m.run(body, header, handed || holdsRouter(item))
	}
}
