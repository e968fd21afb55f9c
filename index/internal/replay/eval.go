package replay

import (
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
)

func (p *Program) later(fr *frame, id facts.ExprID) lazy {
	return func() Value { return p.eval(fr, id) }
}

// eval works out an expression once for each run of the code around it, so that
// a call makes one object however often that is named.
func (p *Program) eval(fr *frame, id facts.ExprID) Value {
	fr = fr.holding(id)
	if v, seen := fr.values[id]; seen || id == 0 {
		return v
	}
	if p.steps++; p.steps > maxSteps || p.nesting == maxNesting {
		return nil
	}
	p.nesting++
	fr.values[id] = nil // for an expression that leads back to itself
	v := p.compute(fr, id)
	if kind := fr.source.Facts.Exprs[id].Kind; v == nil && (kind == facts.Member || kind == facts.Name || kind == facts.This) {
		v = p.byType(p.Eval(fr.source, id))
	}
	fr.values[id] = v
	p.nesting--
	return v
}

func (p *Program) compute(fr *frame, id facts.ExprID) Value {
	if len(p.stored) > 0 {
		if stored := p.stored[p.packageVariable(fr, id)]; stored != nil {
			return stored()
		}
	}
	f := fr.source.Facts
	switch x := &f.Exprs[id]; x.Kind {
	case facts.String:
		return f.Name(facts.NameID(x.A))
	case facts.Number:
		return number(f.Name(facts.NameID(x.A)))
	case facts.Boolean:
		if x.A != 0 {
			return strings.EqualFold(f.Name(facts.NameID(x.A)), "true")
		}
	case facts.Form:
		return p.Eval(fr.source, id)
	case facts.Lambda:
		return &closure{frame: fr, lambda: id}
	case facts.This:
		return fr.self
	case facts.Super:
		return fr.above()
	case facts.Object:
		object := p.newObject(p.Eval(fr.source, id))
		object.program, object.frames[object.Class.Symbol] = p, fr
		return object
	case facts.Assign:
		return p.eval(fr, x.Operand())
	case facts.Nothing:
		return None
	case facts.Template:
		text := ""
		for _, part := range f.Parts(x) {
			text = concatenate(text, Text(p.eval(fr, facts.ExprID(part))))
		}
		return text
	case facts.Add:
		return Add(p.eval(fr, facts.ExprID(x.A)), p.eval(fr, x.Operand()))
	case facts.Name:
		if x.Def() != 0 {
			return p.def(fr, x.Def())
		}
		return p.fromLinker(p.Resolve(fr.source, id))
	case facts.ImportOf:
		return p.fromLinker(p.Resolve(fr.source, id))
	case facts.Member:
		return p.Member(p.eval(fr, x.Operand()), f.Name(facts.NameID(x.A)))
	case facts.Call:
		return p.evalCall(fr, id)
	case facts.ListOf, facts.SetOf, facts.GeneratorOf:
		return p.comprehension(fr, id)
	case facts.Await, facts.Narrow:
		return p.eval(fr, x.Operand())
	case facts.List, facts.Tuple, facts.Set:
		return p.list(fr, f.Parts(x))
	case facts.Dict:
		return p.dict(fr, f.Parts(x))
	case facts.Either:
		return Either(Items(p.list(fr, f.Parts(x)))...)
	case facts.Otherwise:
		return otherwise(p.eval(fr, facts.ExprID(x.A)), p.later(fr, x.Operand()))
	case facts.Unpack:
		return item(p.eval(fr, x.Operand()), int(x.A))
	case facts.Index:
		return p.index(fr, x)
	}
	return nil
}

// comprehension follows one that has a single loop.
func (p *Program) comprehension(fr *frame, id facts.ExprID) Value {
	f := fr.source.Facts
	first, _ := f.ExprsOf(f.StmtOf(id))
	var loops []facts.ExprID
	for i := id - 1; i >= first && f.Exprs[i].Pos >= f.Exprs[id].Pos; i-- {
		if f.Exprs[i].Kind == facts.Element {
			loops = append(loops, i)
		}
	}
	if len(loops) != 1 {
		return nil
	}
	result := new(list)
	for _, item := range Items(p.eval(fr, f.Exprs[loops[0]].Operand())) {
		round := fr.inner(loops[0], id)
		round.values[loops[0]] = item
		result.items = append(result.items, known(p.eval(round, f.Exprs[id].Operand())))
	}
	return result
}

// Add joins two strings or two lists.
func Add(left, right Value) Value {
	if isString(left) || isString(right) {
		return concatenate(Text(left), Text(right))
	}
	if !slices.ContainsFunc(Alternatives(left), IsList) && !slices.ContainsFunc(Alternatives(right), IsList) {
		return nil
	}
	return ListOf(append(distinctItems(left), distinctItems(right)...)...)
}

// distinctItems keeps a list that grows under one condition after another from doubling each time.
func distinctItems(v Value) []Value {
	if len(Alternatives(v)) == 1 {
		return Items(v)
	}
	seen := map[Value]bool{}
	return slices.DeleteFunc(Items(v), func(item Value) bool {
		if _, incomparable := item.(Native); incomparable {
			return false
		}
		again := seen[item]
		seen[item] = true
		return again
	})
}

func otherwise(first Value, second lazy) Value {
	switch v := first.(type) {
	case none:
		return second()
	case string:
		if v == "" {
			return second()
		}
	}
	if IsUnknown(first) {
		return Either(first, second())
	}
	return first
}

func item(v Value, position int) Value {
	l, ok := v.(*list)
	if made, isProduct := v.(*product); isProduct && position == 0 && made.call.Language().Embedding {
		return v // the others are mostly an error
	}
	if !ok || position >= len(l.items) || position < -len(l.items) {
		return nil
	}
	return l.items[(position+len(l.items))%len(l.items)]()
}

func (p *Program) index(fr *frame, x *facts.Expr) Value {
	object := p.eval(fr, x.Operand())
	if x.Flags&facts.InType != 0 && !p.Language().Embedding {
		return object // it is only given type arguments
	}
	switch v := object.(type) {
	case *dict:
		if key, ok := p.eval(fr, facts.ExprID(x.A)).(string); ok && v.get(key) != nil {
			return v.get(key)()
		}
	case *Object, Probe:
		if key, ok := p.eval(fr, facts.ExprID(x.A)).(string); ok && p.Language().Structural {
			return p.Member(v, key)
		}
	case *closure: // a generic function
		return v
	case *list:
		if position, err := strconv.Atoi(Text(p.eval(fr, facts.ExprID(x.A)))); err == nil {
			return item(v, position)
		}
	case *link.Value: // a generic class
		return v
	}
	return nil
}

func (p *Program) list(fr *frame, ids []int32) *list {
	l := new(list)
	for _, id := range ids {
		if x := &fr.source.Facts.Exprs[id]; x.Kind == facts.Spread {
			l.items = append(l.items, listOf(Items(p.eval(fr, x.Operand()))...).items...)
		} else {
			l.items = append(l.items, p.later(fr, facts.ExprID(id)))
		}
	}
	return l
}

func (p *Program) dict(fr *frame, pairs []int32) Value {
	d := new(dict)
	for _, id := range pairs {
		if x := &fr.source.Facts.Exprs[id]; x.Kind == facts.Pair {
			d.keys, d.values = append(d.keys, p.eval(fr, facts.ExprID(x.A))), append(d.values, p.later(fr, x.Operand()))
		} else if more := dictOf(p.eval(fr, x.Operand())); more != nil {
			d.keys, d.values = append(d.keys, more.keys...), append(d.values, more.values...)
		} else if probe, ok := p.eval(fr, x.Operand()).(Probe); ok {
			d.rest = probe
		}
	}
	return d
}
