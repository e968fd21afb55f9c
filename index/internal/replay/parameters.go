package replay

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
)

func (p *Program) bind(fr *frame, callee *closure, c *Call) {
	function, params := callee.function, callee.function.Params()
	f := function.Source.Facts
	fr.params = make(map[facts.DefID]lazy, len(params))
	self := callee.self
	if receiver := p.Receiver(function); self == nil && c.frame == nil && receiver.Is(link.Instance) && function.Decl().Receiver == 0 {
		self = p.byType(receiver)
	}
	if self != nil {
		fr.self, fr.method = self, function
	}
	if self != nil && len(params) > 0 && p.Language().ExplicitReceiver {
		fr.params[params[0].Def], params = known(self), params[1:]
	}
	for position, param := range params {
		switch param.Kind {
		case facts.Rest:
			rest := new(list)
			for i := position; c.find(i, "") != nil; i++ {
				rest.items = append(rest.items, c.find(i, ""))
			}
			fr.params[param.Def] = known(rest)
		case facts.RestKeywords:
			rest := new(dict)
			for _, arg := range c.args {
				if arg.keyword != "" && !slices.ContainsFunc(params, func(p facts.Param) bool { return p.Keyword() && f.Name(p.Name) == arg.keyword }) {
					rest.keys, rest.values = append(rest.keys, arg.keyword), append(rest.values, arg.value)
				}
			}
			fr.params[param.Def] = known(rest)
		default:
			if !param.Positional() {
				position = -1
			}
			given := c.find(position, f.Name(param.Name))
			if given == nil && param.Default != 0 && !c.open {
				given = p.later(callee.frame, param.Default)
			}
			fr.params[param.Def] = p.parameter(fr, param.Def, given)
		}
		// A constructor's parameter may also be a field.
		if b := f.Binding(function.Decl().Parent, f.Name(param.Name)); b != nil && b.Decl != function.Index && f.Decls[b.Decl].Stmt == function.Decl().Stmt {
			if object, ok := self.(*Object); ok {
				object.fields[f.Name(param.Name)] = fr.params[param.Def]
			}
		}
	}
}

func (p *Program) bindCallback(fr *frame, lambda facts.ExprID, c *Call) {
	_, defs := fr.source.Facts.Callback(lambda)
	fr.params = make(map[facts.DefID]lazy, len(defs))
	for position, def := range defs {
		if def != 0 {
			fr.params[facts.DefID(def)] = p.parameter(fr, facts.DefID(def), c.find(position, ""))
		}
	}
}

// parameter returns the argument, or else an object of the declared class about which nothing more is known.
func (p *Program) parameter(fr *frame, def facts.DefID, given lazy) lazy {
	return once(func() (v Value) {
		if given != nil {
			v = given()
		}
		if IsUnknown(v) {
			if typed := p.byType(p.Defined(fr.source, def)); typed != nil {
				return typed
			}
		}
		return v
	})
}
