package replay

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Code returns the declarations that run when v is called, with the one that
// stands for it first. Of a class or object it also gives those of methods that
// it has, and of a wrapper those of what it wraps.
func (p *Program) Code(v Value, methods ...string) []graph.Key {
	g := gatherer{Program: p, methods: methods}
	g.gather(v)
	return g.keys
}

// CodeOf returns the code of each of some values, or of lists of them.
func (p *Program) CodeOf(values []Value, methods ...string) []graph.Key {
	return p.Code(ListOf(values...), methods...)
}

// Catches returns the code of a handler of errors. One for a class of the workspace runs only where
// that is used. A library's errors may come from anywhere.
func (p *Program) Catches(raised, handler Value, methods ...string) (all []graph.Catch) {
	var class graph.Key
	if v, _ := raised.(*link.Value); v.Is(link.Class) {
		class = v.Symbol.Key()
	}
	for _, code := range p.Code(handler, methods...) {
		all = append(all, graph.Catch{Handler: code, Error: class})
	}
	return all
}

type gatherer struct {
	*Program
	methods []string
	keys    []graph.Key
	steps   int
}

// maxWrapped bounds the values that are looked at for one handler.
const maxWrapped = 200

func (g *gatherer) add(s graph.Symbol) {
	if s.Exists() && !slices.Contains(g.keys, s.Key()) {
		g.keys = append(g.keys, s.Key())
	}
}

func (g *gatherer) addMethods(owner *link.Value, implied string) {
	for _, name := range append(slices.Clip(g.methods), implied) {
		if name != "" {
			g.add(g.Evaluator.Member(owner, name).Decl)
		}
	}
}

func (g *gatherer) gather(value Value) {
	if g.steps++; g.steps > maxWrapped {
		return
	}
	switch v := value.(type) {
	case *choice:
		for _, alternative := range v.values {
			g.gather(alternative)
		}
	case *list:
		for _, item := range v.items {
			g.gather(item())
		}
	case *closure:
		g.gatherClosure(v)
	case *product:
		inner, typed := g.wraps(v)
		if !typed {
			inner = v.call.Rest(0)
			slices.Reverse(inner)
		}
		g.gather(ListOf(inner...))
		g.gather(v.result)
		// Set-up code names every handler, and has ended before any request comes.
		maker, isFunction := v.callee.(*closure)
		if _, isClass := v.callee.(*link.Value); !isClass && (!isFunction || !g.setsUp[maker.function.Key()]) {
			g.gather(v.callee)
		}
		g.addVariable(v.call)
	case *Object:
		if v.router == nil {
			inner, _ := g.wraps(v)
			g.gather(ListOf(inner...))
			g.addMethods(v.Class, g.Protocol().Call)
		}
		if v.router == nil && v.Made != nil && v.Class.Is(link.Foreign) {
			g.addVariable(v.Made)
		}
	case *link.Value:
		if v.Kind == link.Class {
			g.add(v.Symbol)
			g.addMethods(v, g.Protocol().Construct)
		}
	}
}

// wraps also reports whether the language has a rule for it.
func (p *Program) wraps(v Value) ([]Value, bool) {
	for _, framework := range p.frameworks {
		if framework.Wraps != nil {
			return framework.Wraps(p, v), true
		}
	}
	return nil, false
}

// addVariable adds the one that a call is the value of, if any.
func (g *gatherer) addVariable(made *Call) {
	if owner := made.Owner(); owner.Exists() && owner.Decl().Kind == facts.Variable && !g.isRouter(owner) {
		g.add(owner)
	}
}

// isRouter also holds for a table of routes.
func (g *gatherer) isRouter(variable graph.Symbol) bool {
	if i, found := slices.BinarySearchFunc(g.Files, variable.Source.Path, func(f *graph.File, path string) int { return strings.Compare(f.Path, path) }); found {
		if role, ok := g.Files[i].Role(variable.Index); ok && role.Kind == graph.Router {
			return true
		}
	}
	return g.IsRouter(g.Eval(variable.Source, variable.Source.Facts.Assigned(variable.Index)))
}

// gatherClosure takes a lambda to be the code around it. Set-up code names every
// handler, though, so there it stands only for what it names itself.
func (g *gatherer) gatherClosure(c *closure) {
	if c.lambda == 0 {
		g.add(c.function)
		// Middleware may return an object, whose method is what runs.
		if g.Language().Embedding && Arity(c) == 1 && c.results() == 1 && !g.setsUp[c.function.Key()] {
			if object, ok := g.enter(c, &Call{Program: g.Program, open: true}).(*Object); ok {
				g.addMethods(object.Class, "")
			}
		}
		return
	}
	source, r := c.frame.source, c.region()
	if owner := source.Symbol(source.Facts.Owner(c.lambda)); owner.Index != facts.Module && !g.setsUp[owner.Key()] && !g.isRouter(owner) {
		g.add(owner)
		return
	}
	for id := r.first; id < r.end; id++ {
		if kind := source.Facts.Exprs[id].Kind; kind == facts.Name || kind == facts.Member {
			if named := g.Resolve(source, id); named.Value.Is(link.Function) {
				g.add(named.Decl)
			}
		}
	}
}

// Handler returns the declaration that stands for a handler, and the others that
// run with it. One that is not declared is a part of the code that registers it.
func (c *Call) Handler(v Value, methods ...string) (handler graph.Key, others []graph.Key) {
	code := c.Code(v, methods...)
	if inline, ok := v.(*closure); len(code) == 0 || ok && inline.lambda != 0 && code[0] != inline.frame.source.Keys[inline.frame.source.Facts.Owner(inline.lambda)] {
		return c.Owner().Key(), code
	}
	return code[0], code[1:]
}

// Wrapped returns the routers that v is or wraps, and the code that wraps them.
func (p *Program) Wrapped(v Value, methods ...string) (routers []*Router, around []graph.Key) {
	queue := []Value{v}
	for i := 0; i < min(len(queue), maxWrapped); i++ {
		for _, next := range Flatten(Alternatives(queue[i])) {
			if found := Routers(next); found == nil {
				queue = append(queue, p.within(next)...)
			} else if !slices.Contains(routers, found[0]) {
				routers = append(routers, found...)
			}
		}
	}
	if len(routers) == 0 {
		return nil, nil
	}
	return routers, p.Code(v, methods...)
}

// within returns what v was made of.
func (p *Program) within(v Value) []Value {
	parts, typed := p.wraps(v)
	if made := Making(v); made != nil && !typed {
		for _, arg := range made.args {
			parts = append(parts, arg.value())
		}
	}
	if made, ok := v.(*product); ok {
		parts = append(parts, made.result)
	}
	return parts
}

// Making returns the call that made an object, a function or something unknown, or nil.
func Making(v Value) *Call {
	switch v := v.(type) {
	case *product:
		return v.call
	case *Object:
		return v.Made
	}
	return nil
}

// Returned returns what the call that made v was seen to return, or nil.
func Returned(v Value) Value {
	if made, ok := v.(*product); ok {
		return made.result
	}
	return nil
}

// FunctionOf returns the declaration of a function that v is itself, if any.
func FunctionOf(v Value) graph.Symbol {
	if function, ok := v.(*closure); ok {
		return function.function
	}
	return graph.Symbol{}
}

// Method returns what a call is made on and the name that it calls, if it is of a member.
func (c *Call) Method() (receiver Value, name string) {
	if source, site := c.Site(); source != nil && source.Facts.Exprs[site].Kind == facts.Call {
		if callee := &source.Facts.Exprs[source.Facts.Exprs[site].B]; callee.Kind == facts.Member {
			return c.eval(c.frame, callee.Operand()), source.Facts.Name(facts.NameID(callee.A))
		}
	}
	return nil, ""
}

// Callee returns what a call is of, as the linker sees it.
func (c *Call) Callee() *link.Value {
	if c.frame == nil || c.frame.source.Facts.Exprs[c.site].Kind != facts.Call {
		return nil
	}
	return c.Eval(c.frame.source, c.frame.source.Facts.Exprs[c.site].Operand())
}
