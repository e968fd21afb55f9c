// Package describe reads a route's contract from its code, when it is asked for.
// It runs outside any update, so its rules may read the facts of any file.
//
// Invariant: what the code does not show is unknown, and is never guessed.
package describe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules are those of one framework or library of schemas. Any may be nil, and
// each is asked about every route of its language.
type Rules struct {
	// Route adds what a route's registration and signatures show.
	Route func(*Reader, *endpoint.Contract)
	// Call adds what one call shows, in the code that the route runs.
	Call func(*Reader, link.Call, *endpoint.Contract)
	// Schema returns what an annotation or a schema's expression describes, or nil.
	Schema func(r *Reader, source *graph.Source, id facts.ExprID) *endpoint.Schema
	// Class returns the schema of an instance, of the workspace or external, or nil.
	Class func(r *Reader, instance *link.Value) *endpoint.Schema
	// Field refines what a field's type says. It returns false to leave the field out.
	Field func(r *Reader, class *link.Value, decl graph.Symbol, field *endpoint.Field) bool
}

// Reader reads one route.
type Reader struct {
	*link.Evaluator
	Graph *graph.Graph
	Route graph.Route
	// Handler is the route's.
	Handler graph.Symbol
	// Constants works out strings, lists and options.
	Constants *replay.Program

	rules []Rules
	open  []graph.Symbol // the classes that are being read
	steps int
	cuts  int // of a class within itself
	memo  Memo
}

var pathParameter = regexp.MustCompile(`\{([^{}?]+)\}`)

// Contract returns what a route takes and gives.
func Contract(g *graph.Graph, route graph.Route, constants *replay.Program, rules []Rules, memo Memo) *endpoint.Contract {
	r := &Reader{Evaluator: constants.Evaluator, Graph: g, Route: route, Handler: g.Symbol(route.Handler), Constants: constants, rules: rules, memo: memo}
	c := &endpoint.Contract{Parameters: []endpoint.Parameter{}, Security: []endpoint.Security{}}
	for _, match := range pathParameter.FindAllStringSubmatch(route.Path, -1) {
		c.Take(endpoint.InPath, endpoint.Field{Name: match[1]})
	}
	for _, rule := range rules {
		if rule.Route != nil {
			rule.Route(r, c)
		}
	}
	for _, code := range r.Code() {
		r.readCalls(code, c)
	}
	for i := range c.Parameters {
		if schema := &c.Parameters[i].Schema; schema.Type == endpoint.Unknown {
			schema.Type = endpoint.String // as all that travels there is
		}
	}
	if c.Body != nil && c.Encoding == "" {
		c.Encoding = endpoint.JSON
	}
	return c
}

// InPath reports whether the route's path has a parameter.
func (r *Reader) InPath(name string) bool { return strings.Contains(r.Route.Path, "{"+name+"}") }

// Registration returns the call that registered the route. The source is nil if none did.
func (r *Reader) Registration() (*graph.Source, facts.ExprID) {
	if file := r.Graph.File(r.Route.Registered.Path); file != nil {
		return file.Source, r.Route.Registered.Site
	}
	return nil, 0
}

// The bounds of the code that is searched for reads of the request.
const (
	maxHops      = 3
	maxFunctions = 200
)

// Code returns the handler, what runs before it, and then what those call, a few hops deep.
func (r *Reader) Code() (all []graph.Symbol) {
	add := func(key graph.Key) {
		if s := r.Graph.Symbol(key); s.Exists() && s.Index != facts.Module && len(all) < maxFunctions && !slices.Contains(all, s) {
			all = append(all, s)
		}
	}
	add(r.Route.Handler)
	for _, key := range r.Route.Before {
		add(key)
	}
	for hop, done := 0, 0; hop < maxHops; hop++ {
		level := all[done:]
		done = len(all)
		for _, s := range level {
			for _, use := range r.Graph.UsesBy(s.Key()) {
				if use.Kind == graph.Calls || use.Kind == graph.RunsBefore || use.Kind == graph.References && r.isInline(use.To) {
					add(use.To)
				}
			}
		}
	}
	return all
}

// isInline reports whether a function is written within another declaration.
func (r *Reader) isInline(key graph.Key) bool {
	s := r.Graph.Symbol(key)
	return s.Exists() && s.Decl().Kind == facts.Function && s.Decl().Parent != facts.Module
}

// Exprs yields the expressions of a declaration, without those of others within it.
func Exprs(s graph.Symbol) func(yield func(facts.ExprID, *facts.Expr) bool) {
	return func(yield func(facts.ExprID, *facts.Expr) bool) {
		f, header := s.Source.Facts, s.Decl().Stmt
		for stmt := header; stmt < f.Stmts[header].After; stmt++ {
			for id, end := f.ExprsOf(stmt); id < end && f.Stmts[stmt].Owner == s.Index; id++ {
				if !yield(id, &f.Exprs[id]) {
					return
				}
			}
		}
	}
}

func (r *Reader) readCalls(code graph.Symbol, c *endpoint.Contract) {
	for id, x := range Exprs(code) {
		if !code.Source.Facts.IsCall(id) {
			continue
		}
		callees := slices.Collect(r.Eval(code.Source, x.Operand()).Alternatives)
		if len(callees) == 0 {
			callees = []*link.Value{nil}
		}
		for _, callee := range callees {
			for _, rule := range r.rules {
				if rule.Call != nil {
					rule.Call(r, link.Call{Evaluator: r.Evaluator, Source: code.Source, Site: id, Callee: callee}, c)
				}
			}
		}
	}
}

// Header adds a header that some code reads. That of Authorization is a credential.
func Header(c *endpoint.Contract, name string, reader graph.Symbol) {
	if strings.EqualFold(name, "Authorization") {
		c.Ask(endpoint.Bearer(reader.Key()))
	} else if name != "" {
		c.Take(endpoint.InHeader, endpoint.Field{Name: name})
	}
}
