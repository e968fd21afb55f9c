package replay

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Call is a call with its spreads resolved.
type Call struct {
	m     *machine
	frame *frame
	site  facts.ExprID
	args  []argument
	open  bool // it may have arguments that are not known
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
	return none{}
}

// Text returns an argument as a string, which is empty if it is absent.
func (c *Call) Text(position int, keyword string) string {
	v := c.Arg(position, keyword)
	if _, absent := v.(none); absent {
		return ""
	}
	return Text(v)
}

// Code returns the declarations that run when v is called. Of a class or object
// it also gives those of methods that it has.
func (c *Call) Code(v Value, methods ...string) (code []graph.Key) {
	protocol := c.m.Protocol()
	add := func(owner *link.Value, names ...string) {
		for _, name := range names {
			if method := c.m.Member(owner, name).Decl; method.Exists() {
				code = append(code, method.Key())
			}
		}
	}
	for _, alternative := range alternatives(v) {
		switch v := alternative.(type) {
		case *closure:
			code = append(code, v.function.Key())
		case *Object:
			add(v.Class, append(methods, protocol.Call)...)
		case *link.Value:
			if v.Kind == link.Class {
				code = append(code, v.Symbol.Key())
				add(v, append(methods, protocol.Construct)...)
			}
		}
	}
	return code
}

// Owner returns the declaration that the call is in.
func (c *Call) Owner() graph.Key {
	f := c.frame.source.Facts
	return c.frame.source.Keys[f.Stmts[f.StmtOf(c.site)].Owner]
}

func (m *machine) evalCall(fr *frame, id facts.ExprID) Value {
	f := fr.source.Facts
	x := &f.Exprs[id]
	callee := m.eval(fr, x.Operand())
	if v, ok := callee.(*link.Value); ok && v.Kind == link.External && f.Name(f.NameOf(id)) == m.Protocol().Super {
		if object, ok := fr.self.(*Object); ok {
			return above{object, fr.method.Parent()}
		}
		return nil
	}
	c := &Call{m: m, frame: fr, site: id}
	for _, arg := range f.Parts(x) {
		c.add(fr, facts.ExprID(arg))
	}
	var results []Value
	for _, alternative := range alternatives(callee) {
		results = append(results, m.call(alternative, c))
	}
	return either(results...)
}

func (c *Call) add(fr *frame, id facts.ExprID) {
	f := fr.source.Facts
	switch x := &f.Exprs[id]; x.Kind {
	case facts.Keyword:
		c.args = append(c.args, argument{f.Name(facts.NameID(x.A)), c.m.later(fr, x.Operand())})
	case facts.Spread:
		l, ok := c.m.eval(fr, x.Operand()).(*list)
		if c.open = c.open || !ok; ok {
			for _, item := range l.items {
				c.args = append(c.args, argument{value: item})
			}
		}
	case facts.SpreadKeywords:
		d, ok := c.m.eval(fr, x.Operand()).(*dict)
		if c.open = c.open || !ok; ok {
			for i, key := range d.keys {
				c.args = append(c.args, argument{Text(key), d.values[i]})
			}
		}
	default:
		c.args = append(c.args, argument{value: c.m.later(fr, id)})
	}
}

func (m *machine) call(callee Value, c *Call) Value {
	switch v := callee.(type) {
	case Native:
		return v(c)
	case *closure:
		return m.enter(v, c)
	case *link.Value:
		if v.Kind == link.Class {
			return m.construct(m.AsType(v), c)
		}
		if v.Kind == link.External && v.Text == m.StringClass() {
			return Text(c.Arg(0, ""))
		}
		for _, framework := range m.frameworks {
			if framework.Call != nil {
				if result := framework.Call(v, c); result != nil {
					return result
				}
			}
		}
		if made := m.Eval(c.frame.source, c.site); v.Kind == link.External && made.Is(link.Foreign) && made.Text == v.Text {
			return m.construct(made, c)
		} else if v.Kind == link.External && m.routerOf(m.AsType(v)) != nil {
			return m.construct(m.AsType(v), c)
		}
	}
	return nil
}

func (m *machine) routerOf(instance *link.Value) *Router {
	for i, framework := range m.frameworks {
		if framework.Router != nil {
			if kind, ok := framework.Router(m.Evaluator, instance); ok {
				return &Router{Kind: kind, framework: &m.frameworks[i], tree: &m.tree}
			}
		}
	}
	return nil
}

func (m *machine) newObject(instance *link.Value) *Object {
	object := &Object{Class: instance, router: m.routerOf(instance), fields: map[string]lazy{}}
	for _, class := range m.Lineage(instance) {
		if class.Is(link.Class) && len(m.marks[class.Symbol.Source]) > 0 {
			body := (&frame{source: class.Symbol.Source}).inner(class.Symbol.Decl().Stmt)
			object.setsUp = object.setsUp || m.marked(body.source, body.first, body.end)
		}
	}
	if object.router != nil {
		object.router.Object = object
		m.tree.routers = append(m.tree.routers, object.router)
	}
	return object
}

func (m *machine) construct(instance *link.Value, c *Call) *Object {
	object := m.newObject(instance)
	object.Made = c
	if initialiser := m.member(object, m.Protocol().Construct); initialiser != nil {
		m.call(initialiser, c)
		return object
	}
	// A record or settings object takes its fields by name.
	for _, arg := range c.args {
		if arg.keyword != "" {
			object.fields[arg.keyword] = arg.value
		}
	}
	return object
}

// enter runs a function of the workspace, and returns its result.
func (m *machine) enter(callee *closure, c *Call) Value {
	if m.callDepth == maxCallDepth {
		return nil
	}
	m.callDepth++
	defer func() { m.callDepth-- }()
	function := callee.function
	m.entered[function] = true
	fr := callee.frame.inner(function.Decl().Stmt)
	_, fr.first = fr.source.Facts.ExprsOf(function.Decl().Stmt) // its defaults belong outside
	m.bind(fr, callee, c)

	handed := holdsRouter(fr.self) || c.frame != nil && c.site != 0 && c.handsRouter()
	if handed || fr.self != nil || m.marked(fr.source, fr.first, fr.end) {
		m.run(fr, function.Decl().Stmt, handed || m.marked(fr.source, fr.first, fr.end))
	}
	return either(Items(m.list(fr, fr.source.Facts.List(function.Decl().Returns)))...)
}

// handsRouter looks only at plain names, as other arguments may be costly.
func (c *Call) handsRouter() bool {
	if x := &c.frame.source.Facts.Exprs[c.site]; x.Kind == facts.Call {
		return c.m.involvesRouter(c.frame, x)
	}
	return false
}

func (m *machine) bind(fr *frame, callee *closure, c *Call) {
	function, params := callee.function, callee.function.Params()
	f := function.Source.Facts
	fr.params = make(map[facts.DefID]lazy, len(params))
	self := callee.self
	if receiver := m.Receiver(function); self == nil && c.frame == nil && receiver.Is(link.Instance) {
		self = m.newObject(receiver)
	}
	if self != nil && len(params) > 0 {
		fr.self, fr.method, fr.params[params[0].Def], params = self, function, known(self), params[1:]
	}
	for position, p := range params {
		switch p.Kind {
		case facts.Rest:
			rest := new(list)
			for i := position; c.find(i, "") != nil; i++ {
				rest.items = append(rest.items, c.find(i, ""))
			}
			fr.params[p.Def] = known(rest)
		case facts.RestKeywords:
			rest := new(dict)
			for _, arg := range c.args {
				if arg.keyword != "" && !slices.ContainsFunc(params, func(p facts.Param) bool { return p.Keyword() && f.Name(p.Name) == arg.keyword }) {
					rest.keys, rest.values = append(rest.keys, arg.keyword), append(rest.values, arg.value)
				}
			}
			fr.params[p.Def] = known(rest)
		default:
			if !p.Positional() {
				position = -1
			}
			fr.params[p.Def] = m.parameter(callee, p, c.find(position, f.Name(p.Name)), c.open)
		}
	}
}

// parameter returns the argument, else the default, else an object of the
// annotated class about which nothing more is known.
func (m *machine) parameter(callee *closure, p facts.Param, given lazy, open bool) lazy {
	if given == nil && p.Default != 0 && !open {
		given = m.later(callee.frame, p.Default)
	}
	return once(func() Value {
		if given != nil {
			if v := given(); v != nil {
				return v
			}
		}
		for class := range m.Annotation(callee.function.Source, p.Type).Alternatives {
			if class.Is(link.Instance) || m.routerOf(class) != nil {
				object := m.newObject(class)
				if object.router != nil {
					object.router.adrift = true
				}
				return object
			}
		}
		return nil
	})
}
