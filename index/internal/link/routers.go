package link

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// MarkSetUp says that an expression may take part in registering routes. With none, the file itself does.
func (l *FileLinker) MarkSetUp(site facts.ExprID) {
	if l.Source.Kind == graph.Code {
		l.links.SetUp = append(l.links.SetUp, site)
	}
}

// RouterClass returns the external class that makes v a router, and the library that says so.
func (e *Evaluator) RouterClass(v *Value) (class string, library *Library) {
	for alternative := range v.Alternatives {
		if alternative.Kind == TypeVar {
			alternative = alternative.Of
		}
		if alternative.Is(Foreign) {
			if library = e.routing(alternative.Text); library != nil {
				return alternative.Text, library
			}
		} else if alternative.Is(Instance) {
			for _, base := range e.Lineage(alternative) {
				if base.Is(Foreign) && e.routing(base.Text) != nil {
					return base.Text, e.routing(base.Text)
				}
			}
		}
	}
	return "", nil
}

// IsRouter reports whether v may be a router of any framework.
func (e *Evaluator) IsRouter(v *Value) bool {
	_, library := e.RouterClass(v)
	return library != nil
}

func (e *Evaluator) routing(class string) *Library {
	library, seen := e.routers[class]
	if !seen {
		if i := slices.IndexFunc(e.language.Libraries, func(l Library) bool { return l.IsRouter != nil && l.IsRouter(class) }); i >= 0 {
			library = &e.language.Libraries[i]
		}
		e.routers[class] = library
	}
	return library
}

// setsUp reports whether a call makes a router, registers something on one, or hands one on.
func (c Call) setsUp(result *Value) bool {
	receiver, name := c.Method()
	if _, library := c.RouterClass(receiver); library != nil {
		return library.Registers(name)
	}
	switch {
	case c.Callee.Is(External):
		return c.Source.Facts.IsCall(c.Site) && c.IsRouter(result)
	case c.Callee.Is(Function) && c.IsRouter(c.Callee.Of), c.Callee.Is(Class) && c.IsRouter(result):
		return true
	case !c.Callee.Is(Function) && !c.Callee.Is(Class) && !receiver.Is(Collection):
		return false
	}
	return slices.ContainsFunc(c.Args(), func(arg int32) bool {
		f, id := c.Source.Facts, facts.ExprID(arg)
		if f.Exprs[id].Kind == facts.Keyword {
			id = f.Exprs[id].Operand()
		}
		if kind := f.Exprs[id].Kind; f.NameOf(id) == 0 && kind != facts.Spread && kind != facts.List && kind != facts.Tuple {
			return false
		}
		v := c.Eval(c.Source, id)
		return c.IsRouter(v) || (v.Is(Collection) || v.Is(Tuple)) && c.IsRouter(c.Element(v))
	})
}

func (l *FileLinker) linkRouter(s graph.Symbol) {
	if kind := s.Decl().Kind; kind != facts.Variable && kind != facts.Field {
		return
	}
	if v, assigned := l.Variable(s); l.IsRouter(v) {
		l.Role(s, graph.Router, "")
		if l.Source.Facts.Exprs[assigned].Kind == facts.Call {
			l.MarkSetUp(assigned)
		}
	}
}
