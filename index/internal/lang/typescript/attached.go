package typescript

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/syntax"
)

// A function can be given members by assignment, as in Card.Header = Header.
// Its module binds each under a dotted name, which no import can spell.

func attachedName(function, member string) string { return function + "." + member }

// attach walks an assignment if it gives a member to a function at the top of the file.
func (x *extractor) attach(whole, n syntax.Node) bool {
	t := x.Tree
	target, value := t.Child(n, fLeft), x.unwrap(t.Child(n, fRight))
	object, key := t.Child(target, fObject), t.Child(target, fProperty)
	if x.Owner != facts.Module || x.function != nil || t.Kind(object) != kIdentifier || key == syntax.None ||
		t.Kind(value) != kIdentifier && !x.isFunction(value) {
		return false
	}
	holder := x.name(object)
	function := slices.IndexFunc(x.Decls, func(d facts.Decl) bool {
		return d.Name == holder && d.Kind == facts.Function && d.Parent == facts.Module
	})
	if function < 0 {
		return false
	}
	name := x.Word(attachedName(x.Name(holder), x.Name(x.name(key))))
	if t.Kind(value) == kIdentifier {
		x.Open(facts.Simple, x.Span(whole))
		x.expr(object)
		x.Bind(facts.Module, name, x.AddDef(facts.Def{Kind: facts.Alias, Name: name, Value: x.expr(value)}))
		return true
	}
	x.Apart[whole], x.Owner = true, facts.DeclID(function)
	x.Bind(facts.Module, name, x.DeclaredDef(x.namedValue(facts.Function, key, x.Span(whole), value, syntax.None)))
	x.Owner = facts.Module
	return true
}

// attachedTo returns such a member of a function, or nil.
func attachedTo(e *link.Evaluator, function graph.Symbol, name string) *link.Value {
	if function.Decl().Parent != facts.Module || strings.Contains(name, ".") {
		return nil
	}
	module := &link.Value{Kind: link.Module, Symbol: function.Parent()}
	if m := e.Member(module, attachedName(function.Name(), name)); m.Decl.Exists() {
		return m.Value
	}
	return nil
}
