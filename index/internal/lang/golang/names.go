package golang

import (
	"github.com/faultline/faultline/index/internal/lang/flow"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// A local name is in scope only after its declaration, and a name at the top
// in all of the file. So Scopes is told only of the locals as declared, and any
// other use waits until the walk is back at the top, where no later local can take it.

func (x *extractor) use(n syntax.Node, name facts.NameID) facts.ExprID {
	if x.Scopes.Knows(name) {
		return x.Use(x.Tree.Start(n), name)
	}
	id := x.Leaf(facts.Name, n, name)
	x.waiting = append(x.waiting, id)
	return id
}

func (x *extractor) bindWaiting() {
	for _, id := range x.waiting {
		x.Scopes.Use(id)
	}
	x.Scopes.Finish()
}

func (x *extractor) variable(name facts.NameID) *flow.Variable {
	if x.Scopes.Kind() == flow.ModuleScope {
		return x.Scopes.Variable(name)
	}
	return x.Scopes.Declare(name)
}

// publish gives a name its definition. At the top, the whole package sees it.
func (x *extractor) publish(name facts.NameID, def facts.Def) {
	v := x.variable(name)
	v.Decl, v.Type = def.Decl, def.Type
	id := x.Scopes.Define(v, def)
	if def.Decl != 0 {
		x.Defs[id].Stmt = x.Decls[def.Decl].Stmt
	}
	if x.function == nil && x.Name(name) != "_" {
		x.Bind(facts.Module, name, id)
	}
}

func (x *extractor) scoped(walk func()) {
	x.Scopes.Push(flow.BlockScope, x.Owner)
	walk()
	x.Scopes.Pop()
}

// inFunction walks a function. One within another is like the body of a loop,
// so that what it captures is bound where it is written.
func (x *extractor) inFunction(walk func()) {
	outer, around := x.function, x.registration
	x.function, x.registration = new(function), unregistered
	if outer != nil {
		x.Scopes.Loop(func() { x.scoped(walk) })
	} else {
		x.Scopes.Push(flow.FunctionScope, x.Owner)
		walk()
		x.Scopes.Pop()
	}
	x.function, x.registration = outer, around
}
