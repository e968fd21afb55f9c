package replay

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Call is a call with its spreads resolved.
type Call struct {
	*Program
	frame  *frame // nil where no code makes the call
	site   facts.ExprID
	args   []argument
	open   bool // it may have arguments that are not known
	handed bool // one of them is a router
}

type argument struct {
	keyword string
	value   lazy
}

func (c *Call) find(position int, keyword string) lazy {
	for _, arg := range c.args {
		if arg.keyword == "" && position == 0 || arg.keyword != "" && arg.keyword == keyword {
			return arg.value
		}
		if arg.keyword == "" {
			position--
		}
	}
	return nil
}

// Arg returns the argument at a position or with a keyword. One that is absent
// is neither a string nor unknown, and has no items.
func (c *Call) Arg(position int, keyword string) Value {
	if arg := c.find(position, keyword); arg != nil {
		return arg()
	}
	return None
}

// Rest returns the positional arguments from one on.
func (c *Call) Rest(position int) (values []Value) {
	for ; c.find(position, "") != nil; position++ {
		values = append(values, c.Arg(position, ""))
	}
	return values
}

// Text returns an argument as a string, which is empty if it is absent.
func (c *Call) Text(position int, keyword string) string {
	if v := c.Arg(position, keyword); v != None {
		return Text(v)
	}
	return ""
}

// Site returns where the call stands. The source is nil if no code makes it.
func (c *Call) Site() (*graph.Source, facts.ExprID) {
	if c.frame == nil {
		return nil, 0
	}
	return c.frame.source, c.site
}

// Owner returns the declaration that the call is in.
func (c *Call) Owner() graph.Symbol {
	if c.frame == nil {
		return graph.Symbol{}
	}
	return c.frame.source.Symbol(c.frame.source.Facts.Owner(c.site))
}

// Invoke calls a function or class as a framework would, and returns the result.
func (c *Call) Invoke(callee Value, args ...Value) Value {
	inner := &Call{Program: c.Program, frame: c.frame, site: c.site, handed: slices.ContainsFunc(args, holdsRouter)}
	for _, arg := range args {
		inner.args = append(inner.args, argument{value: known(arg)})
	}
	return c.callAny(callee, inner)
}

func (p *Program) newCall(fr *frame, id facts.ExprID) *Call {
	c := &Call{Program: p, frame: fr, site: id}
	if x := &fr.source.Facts.Exprs[id]; x.Kind == facts.Call {
		for _, arg := range fr.source.Facts.Parts(x) {
			c.add(fr, facts.ExprID(arg))
		}
	}
	return c
}

func (c *Call) add(fr *frame, id facts.ExprID) {
	f := fr.source.Facts
	switch x := &f.Exprs[id]; x.Kind {
	case facts.Keyword:
		c.args = append(c.args, argument{f.Name(facts.NameID(x.A)), c.later(fr, x.Operand())})
	case facts.Spread:
		l, ok := c.eval(fr, x.Operand()).(*list)
		if c.open = c.open || !ok; ok {
			for _, item := range l.items {
				c.args = append(c.args, argument{value: item})
			}
		}
	case facts.SpreadKeywords:
		d, ok := c.eval(fr, x.Operand()).(*dict)
		if c.open = c.open || !ok; ok {
			for i, key := range d.keys {
				c.args = append(c.args, argument{Text(key), d.values[i]})
			}
		}
	default:
		c.args = append(c.args, argument{value: c.later(fr, id)})
	}
}

func (p *Program) evalCall(fr *frame, id facts.ExprID) Value {
	f := fr.source.Facts
	x := &f.Exprs[id]
	if x.Flags&facts.Fields != 0 {
		return p.literal(fr, id)
	}
	callee := p.eval(fr, x.Operand())
	if v, ok := callee.(*link.Value); ok && v.Kind == link.External && p.isSuper(f, id) {
		return fr.above()
	}
	c := p.newCall(fr, id)
	result := p.callAny(callee, c)
	if result == nil && f.IsCall(id) {
		result = p.byType(p.Eval(fr.source, id))
	}
	switch v := result.(type) {
	case *choice: // such as a handler that a loop wraps
		if f.IsCall(id) && p.Language().Embedding && slices.ContainsFunc(v.values, isProduct) {
			return &product{c, callee, result}
		}
	case nil, *closure, *product:
		if _, byRule := callee.(Native); f.IsCall(id) && (!byRule || result == nil) {
			return &product{c, callee, result}
		}
	}
	return result
}

func (fr *frame) above() Value {
	if object, ok := fr.self.(*Object); ok && fr.method.Exists() {
		return above{object, fr.method.Parent()}
	}
	return nil
}

func (p *Program) callAny(callee Value, c *Call) Value {
	var results []Value
	for _, alternative := range Alternatives(callee) {
		results = append(results, p.call(alternative, c))
	}
	return Either(results...)
}

func (p *Program) call(callee Value, c *Call) Value {
	switch v := callee.(type) {
	case Native:
		return v(c)
	case *closure:
		return p.enter(v, c)
	case *product:
		if v.result == nil {
			// What wraps a function most likely passes its arguments on.
			for _, arg := range v.call.Rest(0) {
				if _, wrapped := arg.(*closure); wrapped && c.handsRouter() {
					return p.call(arg, c)
				}
			}
		}
		return p.call(v.result, c)
	case above:
		return p.call(p.Member(v, p.Protocol().Construct), c)
	case *link.Value:
		if v.Kind == link.Class {
			return p.construct(p.AsType(v), c)
		}
		return p.callExternal(v, c)
	}
	return nil
}

func (p *Program) callExternal(callee *link.Value, c *Call) Value {
	if callee.Kind != link.External {
		return nil
	}
	if callee.Text == p.StringClass() {
		return Text(c.Arg(0, ""))
	}
	for _, framework := range p.frameworks {
		if framework.Call != nil {
			if result := framework.Call(callee, c); result != nil {
				return result
			}
		}
	}
	if c.frame != nil && c.frame.source.Facts.IsCall(c.site) {
		if made := p.Eval(c.frame.source, c.site); made.Is(link.Foreign) && (made.Text == callee.Text || p.IsRouter(made)) {
			return p.construct(made, c)
		}
	}
	if instance := p.AsType(callee); p.IsRouter(instance) {
		return p.construct(instance, c)
	}
	return nil
}

// enter runs a function of the workspace, and returns its result.
func (p *Program) enter(callee *closure, c *Call) Value {
	if p.callDepth == maxCallDepth {
		return nil
	}
	p.callDepth++
	defer func() { p.callDepth-- }()
	p.entered[callee.code()] = true
	f, r := callee.frame.source.Facts, callee.region()
	fr := callee.frame.inner(r.first, r.end)
	returns, body := []int32{f.Exprs[callee.lambda].B}, r.first
	if callee.lambda != 0 {
		fr.end--
		p.bindCallback(fr, callee.lambda, c)
	} else {
		// Its defaults belong outside, but not the patterns that take its parameters apart.
		if _, body = f.ExprsOf(r.stmt); !p.Language().Structural {
			fr.first = body
		}
		returns = f.List(callee.function.Decl().Returns)
		p.bind(fr, callee, c)
	}
	captures := callee.frame.handed && (callee.lambda != 0 || callee.function.Decl().Flags&facts.Anonymous != 0)
	fr.handed = captures || holdsRouter(fr.self) || c.handsRouter() || p.marked(fr.source, body, fr.end)
	if fr.handed || fr.self != nil {
		p.run(fr, r, body)
	}
	if p.watch != nil {
		p.trace(fr, c)
	}
	if count := callee.results(); count > 1 {
		return p.tuples(fr, returns, count)
	}
	return Either(Items(p.list(fr, returns))...)
}

// tuples returns a list of what each of a function's several results may be.
func (p *Program) tuples(fr *frame, returns []int32, count int) Value {
	results := new(list)
	for position := range count {
		var column []int32
		for i := position; i < len(returns); i += count {
			column = append(column, returns[i])
		}
		results.items = append(results.items, once(func() Value { return Either(Items(p.list(fr, column))...) }))
	}
	return results
}

func (c *Call) handsRouter() bool {
	if c.frame == nil || c.handed {
		return c.handed
	}
	x := &c.frame.source.Facts.Exprs[c.site]
	return x.Kind == facts.Call && c.involvesRouter(c.frame, x)
}
