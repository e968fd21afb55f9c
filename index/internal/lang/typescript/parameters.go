package typescript

import (
	"bytes"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// parameter is one of a function's, taken apart.
type parameter struct {
	whole, pattern, annotation, fallback syntax.Node
	rest, optional                       bool
}

func (x *extractor) eachParameter(function syntax.Node, visit func(position int, p parameter)) {
	t := x.Tree
	if lone := t.Child(function, fParameter); lone != syntax.None {
		visit(0, parameter{lone, lone, syntax.None, syntax.None, false, false})
	}
	position := 0
	for c := range t.NamedChildren(t.Child(function, fParameters)) {
		p := parameter{c, t.Child(c, fPattern), t.Child(c, fType), t.Child(c, fValue), false, t.Kind(c) == kOptionalParameter}
		if p.rest = t.Kind(p.pattern) == kSpread; p.rest {
			p.pattern = t.NamedChild(p.pattern, 0)
		}
		if p.pattern != syntax.None && t.Kind(p.pattern) != kThis {
			visit(position, p)
			position++
		}
	}
}

// thisParameter gives "this" the type that a function declares for it, outside a class.
func (x *extractor) thisParameter(function syntax.Node) {
	t := x.Tree
	if first := t.NamedChild(t.Child(function, fParameters), 0); t.Kind(t.Child(first, fPattern)) == kThis && x.this.class == 0 {
		x.this.annotation = x.typeExpr(t.Child(first, fType))
	}
}

// allowsVoid reports whether a parameter's type lets its argument be left out.
func (x *extractor) allowsVoid(annotation syntax.Node) bool {
	t := x.Tree
	if annotation = x.unwrap(annotation); t.Kind(annotation) == kUnionType {
		return x.allowsVoid(t.NamedChild(annotation, 0)) || x.allowsVoid(t.NamedChild(annotation, 1))
	}
	return x.Is(annotation, "void")
}

// parameters defines those of a declared function.
func (x *extractor) parameters(n syntax.Node, g giver) (params []facts.Param) {
	t := x.Tree
	x.thisParameter(n)
	x.eachParameter(n, func(position int, p parameter) {
		decorators, _ := x.decoratorsOf(p.whole)
		param := facts.Param{Kind: facts.PositionalOnly, Decorators: decorators, Name: x.parameterName(p.pattern), TypeHash: x.hash(p.annotation), DefaultHash: x.hash(p.fallback)}
		param.Type, param.Default = x.typeExpr(p.annotation), x.expr(p.fallback)
		if position == 0 && param.Type != 0 && x.hasDefaultProps(x.Owner) {
			param.Type = x.Compose("Partial", p.whole, param.Type)
		}
		def := facts.Def{Kind: facts.Parameter, Name: param.Name, Of: int32(position)}
		if param.Type == 0 && !p.rest {
			if def.Value = x.given(g, p.whole, position); def.Value == 0 && t.Kind(p.pattern) == kIdentifier {
				def.Value = param.Default
			}
		}
		if p.rest {
			param.Kind = facts.Rest
		} else if param.Default == 0 && (p.optional || x.allowsVoid(p.annotation)) {
			param.Default = x.Leaf(facts.Nothing, p.whole, 0)
		}
		if t.Kind(p.pattern) == kIdentifier {
			v := x.Scopes.Declare(param.Name)
			v.Type, param.Def = param.Type, x.Scopes.Define(v, def)
		} else {
			param.Def = x.AddDef(def)
			x.unpackParameter(p.pattern, facts.Def{Value: x.AddExpr(facts.Expr{Kind: facts.Name, Pos: t.Start(p.pattern), B: int32(param.Def)})})
		}
		params = append(params, param)
	})
	// A default can only be left out if all after it can.
	for i := len(params) - 2; i >= 0; i-- {
		if params[i+1].Required() {
			params[i].Default, params[i].DefaultHash = 0, 0
		}
	}
	return params
}

// unpackParameter defines the names in a pattern. Under an annotation, even an
// unknown one, a function is only one of those that a caller may give.
func (x *extractor) unpackParameter(pattern syntax.Node, def facts.Def) {
	x.destructure(pattern, def, func(name syntax.Node, def facts.Def) {
		if def.Type == 0 && def.Value != 0 && name != pattern {
			def.Type = x.Leaf(facts.Opaque, name, 0)
		}
		x.local(name, def)
	})
}

const longestName = 48

// parameterName names a pattern by its own text.
func (x *extractor) parameterName(pattern syntax.Node) facts.NameID {
	text := x.Tree.Text(pattern)
	if x.Tree.Kind(pattern) != kIdentifier {
		if text = bytes.Join(bytes.Fields(text), []byte{' '}); len(text) > longestName {
			text = []byte("{…}")
		}
	}
	return x.Intern(text)
}
