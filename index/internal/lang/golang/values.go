package golang

import (
	"bytes"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// operands returns a value for each of some places. A lone call may give them all.
func (x *extractor) operands(nodes []syntax.Node, places int) (values []facts.ExprID) {
	for _, n := range nodes {
		values = append(values, x.expr(n))
	}
	if len(nodes) != 1 || places <= 1 {
		return values
	}
	lone := values[0]
	if !x.IsCall(lone) { // "value, ok"
		return append(values, make([]facts.ExprID, places-1)...)
	}
	x.Exprs[lone].Wants = uint8(min(places, 255))
	values = values[:0]
	for i := range places {
		values = append(values, x.AddExpr(facts.Expr{Kind: facts.Unpack, Pos: x.Exprs[lone].Pos, A: int32(i), B: int32(lone)}))
	}
	return values
}

func (x *extractor) assign(targets []syntax.Node, values []facts.ExprID, declaring bool) {
	for i, target := range targets[:min(len(targets), len(values))] {
		switch target = x.unwrap(target); {
		case x.Is(target, "_"), target == syntax.None:
		case x.Tree.Kind(target) != kIdentifier:
			place := x.expr(target)
			x.Exprs[place].Flags |= facts.Stored
			x.Binary(facts.Assign, target, place, values[i])
		case declaring && !x.Scopes.Has(x.name(target)):
			x.publish(x.name(target), facts.Def{Value: values[i]})
		case !x.Scopes.Assign(x.name(target), values[i]):
			variable := x.use(target, x.name(target))
			x.Exprs[variable].Flags |= facts.Stored
			x.Binary(facts.Assign, target, variable, values[i])
		}
	}
}

// values walks a declaration of constants or variables.
func (x *extractor) values(n syntax.Node) {
	t := x.Tree
	// A constant without a value repeats the type and value before it.
	repeated := map[int]facts.Def{}
	var position uint64
	for spec := range t.NamedChildren(n) {
		if t.Kind(spec) != kValueSpec {
			x.values(spec)
			continue
		}
		names, span := x.withField(spec, fName), x.specSpan(n, spec)
		annotation, list := t.Child(spec, fType), t.Child(spec, fValue)
		if annotation == syntax.None && x.closure(names, list, span) {
			continue
		}
		var typed facts.ExprID
		var values []facts.ExprID
		walk := func(facts.DeclID) { typed, values = x.expr(annotation), x.operands(x.items(list), len(names)) }
		decls := make([]facts.DeclID, len(names))
		if x.function != nil || len(names) == 0 {
			x.Open(facts.Simple, span)
			walk(0)
		}
		for i, name := range names {
			d := facts.Decl{Kind: facts.Variable, Name: x.name(name), Pos: t.Start(name), Span: span, TypeHash: x.hash(annotation), BodyHash: x.hash(list)}
			if x.has(n, tConst) && (list == syntax.None || bytes.Contains(t.Text(list), []byte("iota"))) {
				d.BodyHash += position
			}
			switch {
			case x.function != nil:
			case i == 0:
				decls[i] = x.Declare(d, span, walk)
			default:
				d.Stmt = x.Decls[decls[0]].Stmt
				decls[i] = x.AddDecl(d)
			}
		}
		for i, name := range names {
			def := facts.Def{Type: typed}
			if i < len(values) {
				def.Value = values[i]
			} else if typed == 0 {
				def = repeated[i]
			}
			def.Decl, repeated[i] = decls[i], def
			x.publish(x.name(name), def)
		}
		position++
	}
}
