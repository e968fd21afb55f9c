// Package request describes the routes of JavaScript's servers. It hands their
// handlers and middleware a made-up request, and sees what they read and check.
package request

import (
	"slices"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/zod"
	"github.com/faultline/faultline/index/internal/lang/typescript"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Trace is one made-up request to a route.
type Trace struct {
	*describe.Reader
	Contract *endpoint.Contract
	// Arguments are what the framework gives each handler.
	Arguments []replay.Value

	caller  *replay.Call
	visited map[graph.Key]bool
	notes   []note
	replies []graph.Place
}

// Begin returns a Trace in which nothing has run. It knows the schemas of Zod, and of any other rules that it is given.
func Begin(r *describe.Reader, contract *endpoint.Contract, schemas ...replay.Framework) *Trace {
	t := &Trace{Reader: r, Contract: contract, visited: map[graph.Key]bool{}}
	t.caller = &replay.Call{Program: r.Constants.Tracer(t.watch, append(schemas, zod.Values(r))...)}
	return t
}

// CallAt returns the arguments of a call that set the route up, or nil.
func (t *Trace) CallAt(place graph.Place) *replay.Call {
	if file := t.Graph.File(place.Path); file != nil {
		return t.caller.CallAt(file.Source, place.Site)
	}
	return nil
}

// Finish runs the middleware that the route passes, then its own chain, and completes the contract.
func (t *Trace) Finish(chain ...replay.Value) {
	for _, place := range t.Route.Through {
		if used := t.CallAt(place); used != nil {
			t.run(used.Rest(0), 0)
		}
	}
	t.run(chain, 0)
	// What those calls show only as a parameter or a loop's variable is still known by its key.
	for _, key := range append(slices.Clip(t.Route.Before), t.Route.Handler) {
		if s := t.Graph.Symbol(key); s.Exists() && s.Decl().Kind.Callable() && !t.visited[key] {
			t.runDeclared(s)
		}
	}
	t.settle()
}

func (t *Trace) runDeclared(s graph.Symbol) {
	function := t.caller.Declaration(s)
	if result := t.Result(t.Evaluator.Declared(s)); result.Is(link.Lambda) || result.Is(link.Function) {
		function = t.caller.Invoke(function)
	}
	t.run([]replay.Value{function}, 0)
}

// maxWrappers bounds the calls around one handler.
const maxWrappers = 8

func (t *Trace) run(chain []replay.Value, depth int) {
	for _, v := range replay.Flatten(chain) {
		v = replay.Alternatives(v)[0]
		switch made := replay.Making(v); {
		case replay.Arity(v) > len(t.Arguments): // it handles errors
		case replay.IsFunction(v):
			t.caller.Invoke(v, t.Arguments...)
		case made == nil || depth == maxWrappers || !replay.IsUnknown(v):
		case replay.IsFunction(callee(made)):
			t.run([]replay.Value{made.Invoke(callee(made), made.Rest(0)...)}, depth+1)
		case !t.library(made):
			t.run(made.Rest(0), depth+1)
		}
	}
}

func callee(c *replay.Call) replay.Value {
	source, site := c.Site()
	return c.Value(source.Facts.Exprs[site].Operand())
}

func (t *Trace) watch(c *replay.Call) {
	t.visited[c.Owner().Key()] = true
	source, site := c.Site()
	x := &source.Facts.Exprs[site]
	if part, ok := c.Value(site).(Part); ok && x.Flags&(facts.Called|facts.Stored) == 0 {
		t.read(part, c)
	}
	if x.Kind == facts.Call {
		t.watchCall(c)
	}
}

func (t *Trace) watchCall(c *replay.Call) {
	if schema := zod.Parses(c); schema != nil {
		t.validate(c.Arg(0, ""), *schema)
		return
	}
	source, site := c.Site()
	f := source.Facts
	name := f.Name(f.NameOf(site))
	if method := &f.Exprs[f.Exprs[site].B]; method.Kind == facts.Member && receivers[name] != "" {
		if part, ok := c.Value(method.Operand()).(Part); ok {
			t.treats(part, receivers[name])
		}
	}
	for position, arg := range c.Rest(0) {
		part, isPart := arg.(Part)
		switch {
		case !isPart:
		case !f.IsCall(site):
			t.Typed(part, source, typescript.Asserted(f, site))
		case position == 0 && conversions[name] != "":
			t.treats(part, conversions[name])
		case c.Callee().Is(link.Function) && position < len(c.Callee().Symbol.Params()):
			t.Typed(part, c.Callee().Symbol.Source, c.Callee().Symbol.Params()[position].Type)
		}
	}
}

// What a value is taken for by a function that it is given to, and by a method that is called on it.
var (
	conversions = map[string]endpoint.Type{
		"Number": endpoint.Number, "parseFloat": endpoint.Number, "parseInt": endpoint.Integer, "isArray": endpoint.Array,
	}
	receivers = map[string]endpoint.Type{
		"trim": endpoint.String, "toLowerCase": endpoint.String, "toUpperCase": endpoint.String, "split": endpoint.String,
		"map": endpoint.Array, "forEach": endpoint.Array, "filter": endpoint.Array, "reduce": endpoint.Array, "join": endpoint.Array,
	}
)

func (t *Trace) treats(part Part, as endpoint.Type) {
	schema := endpoint.Schema{Type: as}
	if as == endpoint.Array {
		schema.Items = new(describe.Unknown)
	}
	t.notes = append(t.notes, note{part, schema, converted, true})
}

// validate notes a schema for a part of the request, for the whole, or for an object of its parts.
func (t *Trace) validate(input replay.Value, schema endpoint.Schema) {
	if part, ok := input.(Part); ok {
		t.Validated(part, schema)
		return
	}
	for _, field := range schema.Fields {
		if part, ok := t.caller.Member(input, field.Name).(Part); ok {
			t.notes = append(t.notes, note{part, field.Schema, validated, !field.Required})
		}
	}
}
