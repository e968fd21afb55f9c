package replay

import (
	"slices"
	"strconv"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

func (m *machine) later(fr *frame, id facts.ExprID) lazy {
	return func() Value { return m.eval(fr, id) }
}

// eval works out an expression once for each run of the code around it, so that
// a call makes one object however often that is named.
func (m *machine) eval(fr *frame, id facts.ExprID) Value {
	fr = fr.holding(id)
	if v, seen := fr.values[id]; seen || id == 0 {
		return v
	}
	if m.steps++; m.steps > maxSteps || m.nesting == maxNesting {
		return nil
	}
	m.nesting++
	fr.values[id] = nil // for an expression that leads back to itself
	v := m.compute(fr, id)
	fr.values[id] = v
	m.nesting--
	return v
}

func (m *machine) compute(fr *frame, id facts.ExprID) Value {
	f := fr.source.Facts
	switch x := &f.Exprs[id]; x.Kind {
	case facts.String:
		return f.Name(facts.NameID(x.A))
	case facts.Number:
		return number(f.Name(facts.NameID(x.A)))
	case facts.Nothing:
		return none{}
	case facts.Template:
		text := ""
		for _, part := range f.Parts(x) {
			text = concatenate(text, Text(m.eval(fr, facts.ExprID(part))))
		}
		return text
	case facts.Add:
		return add(m.eval(fr, facts.ExprID(x.A)), m.eval(fr, x.Operand()))
	case facts.Name:
		if x.Def() != 0 {
			return m.def(fr, x.Def())
		}
		return m.fromLinker(m.Resolve(fr.source, id))
	case facts.ImportOf:
		return m.fromLinker(m.Resolve(fr.source, id))
	case facts.Member:
		return m.member(m.eval(fr, x.Operand()), f.Name(facts.NameID(x.A)))
	case facts.Call:
		return m.evalCall(fr, id)
	case facts.ListOf, facts.SetOf, facts.GeneratorOf:
		return m.comprehension(fr, id)
	case facts.Await, facts.Narrow:
		return m.eval(fr, x.Operand())
	case facts.List, facts.Tuple, facts.Set:
		return m.list(fr, f.Parts(x))
	case facts.Dict:
		return m.dict(fr, f.Parts(x))
	case facts.Either:
		return either(Items(m.list(fr, f.Parts(x)))...)
	case facts.Otherwise:
		return otherwise(m.eval(fr, facts.ExprID(x.A)), m.later(fr, x.Operand()))
	case facts.Unpack:
		return item(m.eval(fr, x.Operand()), int(x.A))
	case facts.Index:
		return m.index(fr, x)
	}
	return nil
}

// comprehension follows one that has a single loop.
func (m *machine) comprehension(fr *frame, id facts.ExprID) Value {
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
	for _, item := range Items(m.eval(fr, f.Exprs[loops[0]].Operand())) {
		round := &frame{source: fr.source, parent: fr, first: loops[0], end: id, values: map[facts.ExprID]Value{loops[0]: item}, self: fr.self, method: fr.method}
		result.items = append(result.items, known(m.eval(round, f.Exprs[id].Operand())))
	}
	return result
}

func add(left, right Value) Value {
	if isString(left) || isString(right) {
		return concatenate(Text(left), Text(right))
	}
	_, leftIsList := left.(*list)
	if _, rightIsList := right.(*list); !leftIsList && !rightIsList {
		return nil
	}
	return listOf(append(Items(left), Items(right)...)...)
}

func otherwise(first Value, second lazy) Value {
	switch v := first.(type) {
	case none:
		return second()
	case string:
		if v == "" {
			return second()
		}
	case nil:
		return either(nil, second())
	}
	return first
}

func item(v Value, position int) Value {
	l, ok := v.(*list)
	if !ok || position >= len(l.items) || position < -len(l.items) {
		return nil
	}
	return l.items[(position+len(l.items))%len(l.items)]()
}

func (m *machine) index(fr *frame, x *facts.Expr) Value {
	switch v := m.eval(fr, x.Operand()).(type) {
	case *dict:
		if key, ok := m.eval(fr, facts.ExprID(x.A)).(string); ok {
			if i := slices.Index(v.keys, Value(key)); i >= 0 {
				return v.values[i]()
			}
		}
	case *list:
		if position, err := strconv.Atoi(fr.source.Facts.Literal(facts.ExprID(x.A))); err == nil {
			return item(v, position)
		}
	case *link.Value: // a generic class
		return v
	}
	return nil
}

func (m *machine) list(fr *frame, ids []int32) *list {
	l := new(list)
	for _, id := range ids {
		if x := &fr.source.Facts.Exprs[id]; x.Kind == facts.Spread {
			l.items = append(l.items, listOf(Items(m.eval(fr, x.Operand()))...).items...)
		} else {
			l.items = append(l.items, m.later(fr, facts.ExprID(id)))
		}
	}
	return l
}

func (m *machine) dict(fr *frame, pairs []int32) Value {
	d := new(dict)
	for _, id := range pairs {
		if x := &fr.source.Facts.Exprs[id]; x.Kind == facts.Pair {
			d.keys, d.values = append(d.keys, m.eval(fr, facts.ExprID(x.A))), append(d.values, m.later(fr, x.Operand()))
		} else if more, ok := m.eval(fr, x.Operand()).(*dict); ok {
			d.keys, d.values = append(d.keys, more.keys...), append(d.values, more.values...)
		}
	}
	return d
}

func (m *machine) def(fr *frame, id facts.DefID) Value {
	f := fr.source.Facts
	switch d := &f.Defs[id]; d.Kind {
	case facts.Declared:
		return m.declared(fr, fr.source.Symbol(d.Decl))
	case facts.Parameter:
		for ; fr != nil; fr = fr.parent {
			if param := fr.params[id]; param != nil {
				return param()
			}
		}
		return nil
	case facts.Narrowed:
		return m.def(fr, facts.DefID(d.Of))
	case facts.Merged:
		if m.steps++; m.steps > maxSteps || m.nesting == maxNesting {
			return nil
		}
		m.nesting++
		defer func() { m.nesting-- }()
		var values []Value
		for _, part := range f.List(facts.ListID(d.Of)) {
			// Only a loop makes a definition refer to a later one, and then it is already listed.
			if f.Defs[part].Kind != facts.Merged || facts.DefID(part) < id {
				values = append(values, m.def(fr, facts.DefID(part)))
			}
		}
		return either(values...)
	default:
		return m.eval(fr, d.Value)
	}
}

func (m *machine) declared(fr *frame, s graph.Symbol) Value {
	if s.Decl().Kind == facts.Class {
		return m.Declared(s)
	}
	return &closure{s, fr, nil}
}

// fromLinker follows what the linker found for a name to the value that it has here.
func (m *machine) fromLinker(found link.Meaning) Value {
	s := found.Decl
	if !s.Exists() || s.Index == facts.Module {
		if found.Value.Is(link.Module) || found.Value.Is(link.External) {
			return found.Value
		}
		return nil
	}
	fr := m.module(s.Source)
	if kind := s.Decl().Kind; kind != facts.Variable && kind != facts.Field {
		return m.declared(fr, s)
	}
	if b := s.Source.Facts.Binding(s.Decl().Parent, s.Name()); b != nil && b.Def != 0 {
		return m.def(fr, b.Def)
	}
	return nil
}

func (m *machine) member(receiver Value, name string) Value {
	switch v := receiver.(type) {
	case *choice:
		var members []Value
		for _, alternative := range v.values {
			members = append(members, m.member(alternative, name))
		}
		return either(members...)
	case *link.Value:
		member := m.fromLinker(m.Member(v, name))
		if method, ok := member.(*closure); ok && v.Kind == link.Class && m.Declared(method.function).Has(link.ClassMethod) {
			method.self = v
		}
		return member
	case *Object:
		if field := v.fields[name]; field != nil {
			return field()
		}
		return m.classMember(v, v.Class, name)
	case above:
		return m.classMember(v.object, &link.Value{Kind: link.Super, Symbol: v.class, Of: v.object.Class}, name)
	}
	return builtinMember(receiver, name)
}

func (m *machine) classMember(object *Object, view *link.Value, name string) Value {
	found := m.Member(view, name)
	if r := object.router; r != nil && !found.Decl.Exists() {
		if name == m.Protocol().Construct {
			return Native(func(c *Call) Value {
				r.framework.Construct(r, c)
				return none{}
			})
		}
		return r.framework.Member(r, name)
	}
	member := m.fromLinker(found)
	if method, ok := member.(*closure); ok && found.Decl == method.function {
		traits := m.Declared(method.function)
		if !traits.Has(link.Static) {
			method.self = object
		}
		if traits.Has(link.Property) {
			return m.enter(method, &Call{m: m})
		}
	}
	return member
}
