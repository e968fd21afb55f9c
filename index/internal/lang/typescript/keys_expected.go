package typescript

import (
	"cmp"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
)

// Typed visits each expression of the file that is written for a type, with that type.
func (k *Keys) Typed(visit func(Place, *link.Value)) {
	f := k.Source.Facts
	expect := func(id facts.ExprID, expected func() *link.Value) {
		switch f.Exprs[id].Kind {
		case facts.Dict, facts.Object, facts.List, facts.Tuple, facts.Either, facts.Otherwise, facts.Call, facts.Spread:
			visit(k.At(id), link.Awaited(expected()))
		}
	}
	for i := range f.Defs {
		if def := &f.Defs[i]; def.Type != 0 && def.Kind <= facts.Reassigned {
			expect(def.Value, func() *link.Value { return k.Annotation(k.Source, def.Type) })
		}
	}
	for i := range f.Decls {
		for _, result := range f.List(f.Decls[i].Returns) {
			expect(facts.ExprID(result), func() *link.Value { return k.Annotation(k.Source, f.Decls[i].Type) })
		}
	}
	for i := range f.Exprs {
		switch id, x := facts.ExprID(i), &f.Exprs[i]; {
		case x.Kind == facts.Assign:
			expect(x.Operand(), func() *link.Value { return k.Eval(k.Source, facts.ExprID(x.A)) })
		case formOf(f, id) == formSatisfies, formOf(f, id) == formAs:
			asserted := k.Annotation(k.Source, f.Argument(id, 1, ""))
			if formOf(f, id) == formAs {
				asserted = asserted.Map(partial)
			}
			expect(f.Argument(id, 0, ""), func() *link.Value { return asserted })
		case x.Kind == facts.Call && f.IsCall(id):
			for position, arg := range f.Parts(x) {
				if f.Exprs[arg].Kind != facts.Call {
					expect(facts.ExprID(arg), func() *link.Value { return k.parameter(x.Operand(), position) })
				}
			}
		}
	}
}

func (k *Keys) parameter(function facts.ExprID, position int) *link.Value {
	callee := k.Eval(k.Source, function)
	if callee.Is(link.Method) && (callee.Text == "push" || callee.Text == "unshift") {
		return cmp.Or(k.Element(callee.Of), callee.Of)
	}
	return k.Expected(callee, position, nil)
}
