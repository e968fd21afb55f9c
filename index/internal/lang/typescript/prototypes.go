package typescript

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// A function whose prototype is given methods returns an instance of a nameless class that has them.

// maker is what is known of a function that may turn out to be a constructor.
type maker struct {
	prototype facts.DeclID
	receivers []facts.ExprID // each this in its body
}

// extendPrototype walks an assignment if it is F.prototype.name = function, or
// F.prototype = {…}, for a function or class at the top of the file.
func (x *extractor) extendPrototype(whole, n syntax.Node) bool {
	t := x.Tree
	target, value, key := t.Child(n, fLeft), x.unwrap(t.Child(n, fRight)), syntax.None
	if x.isFunction(value) {
		target, key = t.Child(target, fObject), t.Child(target, fProperty)
	} else if t.Kind(value) != kObject || !x.hasFunctions(value) {
		return false
	}
	if x.Owner != facts.Module || x.function != nil || !x.Is(t.Child(target, fProperty), "prototype") {
		return false
	}
	name := x.Lookup(t.Text(t.Child(target, fObject)))
	holder := facts.DeclID(slices.IndexFunc(x.Decls, func(d facts.Decl) bool {
		return d.Name == name && d.Parent == facts.Module && (d.Kind == facts.Function || d.Kind == facts.Class && key != syntax.None)
	}))
	if holder < 0 || name == 0 {
		return false
	}
	defer func() { x.Owner = facts.Module }()
	x.Apart[whole] = true
	if key == syntax.None {
		x.Open(facts.Simple, x.Span(whole))
		x.Owner = holder
		x.construct(holder, facts.DeclID(x.Exprs[x.literal(value, 0)].A))
		return true
	}
	class := x.prototypeOf(holder, target)
	var s signature
	if t.Kind(value) != kArrow {
		s.this = &receiver{class: class}
	}
	x.Owner = class
	d := facts.Decl{Kind: facts.Method, Name: x.name(key), Pos: t.Start(key), Span: x.Span(whole)}
	x.Bind(class, d.Name, x.DeclaredDef(x.declareFunction(d, value, s)))
	return true
}

func (x *extractor) prototypeOf(holder facts.DeclID, at syntax.Node) facts.DeclID {
	if x.Decls[holder].Kind == facts.Class {
		return holder
	}
	if x.makers[holder].prototype == 0 {
		class := x.nameless(facts.Plain, at)
		x.Decls[class].Parent = holder
		x.construct(holder, class)
	}
	return x.makers[holder].prototype
}

// construct makes a class the result of a function, and its receiver.
func (x *extractor) construct(function, class facts.DeclID) {
	m := x.makers[function]
	for _, id := range m.receivers {
		x.Exprs[id].Kind, x.Exprs[id].A = facts.This, int32(class)
	}
	x.makers[function] = maker{class, m.receivers}
	instance := x.AddExpr(facts.Expr{Kind: facts.Object, Pos: x.Decls[class].Pos, A: int32(class)})
	x.Decls[function].Returns = facts.AddList(&x.Builder, []facts.ExprID{instance})
}

// noteReceiver adds a this whose class is not known, unless its function is given a prototype.
func (x *extractor) noteReceiver(function facts.DeclID, n syntax.Node) facts.ExprID {
	id := x.Leaf(facts.Opaque, n, 0)
	if function != 0 {
		x.makers[function] = maker{receivers: append(x.makers[function].receivers, id)}
	}
	return id
}
