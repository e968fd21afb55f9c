package link

import (
	"slices"

	"github.com/faultline/faultline/internal/graph"
)

// Member returns the meaning of a name as a member of v.
func (e *Evaluator) Member(v *Value, name string) Meaning {
	if v == nil {
		return Meaning{}
	}
	switch v.Kind {
	case Union:
		var m Meaning
		m.Value = v.Map(func(alternative *Value) *Value {
			found := e.Member(alternative, name)
			if !m.Decl.Exists() {
				m.Decl = found.Decl
			}
			return found.Value
		})
		return m
	case TypeVar:
		return e.Member(v.Of, name)
	case Dual:
		return e.Member(v.Args[0], name)
	case Module:
		return e.moduleMember(v, name)
	case Package:
		if m, found := e.packageMember(unitOf(v), name); found {
			return m
		}
		return Meaning{Value: missing}
	case Class, Instance, Super:
		if m, found := e.classMember(v, name); found {
			return m
		}
	}
	return Meaning{Value: e.externalMember(v, name)}
}

// Own returns what a class of the workspace itself declares under a name, which may be nothing.
func (e *Evaluator) Own(class *Value, name string) graph.Symbol {
	if class.Is(Class) {
		if b := e.member(class, name); b.Binding != nil && b.Decl != 0 {
			return b.source.Symbol(b.Decl)
		}
	}
	return graph.Symbol{}
}

// Lacks reports whether an instance is proven to have no member of a name.
func (e *Evaluator) Lacks(instance *Value, name string) bool {
	_, absent := e.suppliedFromOutside(instance, name)
	_, declared := e.classMember(instance, name)
	return absent && !declared && e.externalMember(instance, name) == nil
}

func (e *Evaluator) externalMember(v *Value, name string) *Value {
	for _, library := range e.language.Libraries {
		if library.Member != nil {
			if member := library.Member(e, v, name); member != nil {
				return member
			}
		}
	}
	switch v.Kind {
	case External:
		return &Value{Kind: External, Text: v.Text + "." + name}
	case Class, Instance, Super:
		if supplied, _ := e.suppliedFromOutside(v, name); !supplied {
			return nil
		}
	case Foreign, Collection, Mapping, Tuple, Awaitable:
	default:
		return nil
	}
	if v.Kind == Super {
		v = v.Of
	}
	return New(Value{Kind: Method, Text: name, Of: v})
}

// searched returns the classes in which a member of v is looked for.
func (e *Evaluator) searched(v *Value) []*Value {
	if v.Kind == Super {
		lineage := e.Lineage(v.Of)
		return lineage[1+slices.IndexFunc(lineage, func(class *Value) bool { return class.Is(Class) && class.Symbol == v.Symbol }):]
	}
	return e.Lineage(v)
}

// memberKey is all of a plain class or instance that its members depend on.
type memberKey struct {
	class  graph.Symbol
	kind   Kind
	traits Traits
	name   string
}

type foundMember struct {
	Meaning
	found bool
}

// classMember finds a name in the workspace's part of a lineage. Many files use the same few members
// of the same models, so those are remembered where no other value is waiting for them.
func (e *Evaluator) classMember(v *Value, name string) (Meaning, bool) {
	if e.frame.depth > 0 || v.Of != nil || v.Args != nil || v.Text != "" {
		return e.findMember(v, name)
	}
	key := memberKey{v.Symbol, v.Kind, v.Traits, name}
	if v.Symbol.Source == e.own {
		m, known := e.ownMembers[key]
		if !known {
			m.Meaning, m.found = e.findMember(v, name)
			e.ownMembers[key] = m
		}
		return m.Meaning, m.found
	}
	m := settled(e, e.members, key, func() (m foundMember) {
		m.Meaning, m.found = e.findMember(v, name)
		return m
	})
	return m.Meaning, m.found
}

// findMember puts what a class declares before what the methods of any class store in the instance.
func (e *Evaluator) findMember(v *Value, name string) (Meaning, bool) {
	var owner *Value
	var binding place
	var traits Traits
	for _, class := range e.searched(v) {
		if !class.Is(Class) {
			if supplies, known := e.supplies(class, name); supplies && known && binding.Binding == nil {
				break
			} else if !known {
				traits = Loose // that base may have the member, and hide this one
			}
			continue
		}
		if b := e.member(class, name); b.Binding != nil && (binding.Binding == nil || b.Def != 0) {
			if owner, binding = class, b; b.Def != 0 {
				break
			}
		}
	}
	if binding.Binding == nil || binding.Def == 0 {
		if m, found := e.derived(v, name); found || binding.Binding == nil {
			return m, found
		}
	}
	receiver := v
	if v.Kind == Super {
		receiver = v.Of
	}
	m := e.bound(binding.source, binding.Binding)
	if m.Value.Is(Missing) {
		m.Value = nil
	}
	if binding.source != owner.Symbol.Source {
		for _, namesake := range e.methods(owner.Symbol, name)[1:] {
			m.Value = UnionOf(m.Value, e.bound(namesake.source, namesake.Binding).Value)
		}
	}
	m.Value = e.specialise(m.Value, receiver, owner.Symbol)
	if binding.Def != 0 {
		if v.Kind == Super || v.Has(Exact) || v.Kind == Class && !v.Has(Indirect) {
			traits |= Exact
		}
		m.Value = e.through(receiver, m.Value, traits)
	}
	return m, true
}

func (e *Evaluator) derived(v *Value, name string) (Meaning, bool) {
	for i := range e.language.Libraries {
		if derived := e.language.Libraries[i].Derived; derived != nil {
			if m, found := derived(e, v, name); found {
				return m, true
			}
		}
	}
	return Meaning{}, false
}

// through returns what an attribute of a class becomes when a receiver gives it.
func (e *Evaluator) through(receiver, attribute *Value, traits Traits) *Value {
	switch {
	case attribute.Is(Union):
		return attribute.Map(func(alternative *Value) *Value { return e.through(receiver, alternative, traits) })
	case attribute.Is(Function) && !attribute.Has(Bound):
		method := *attribute
		method.Of, method.Traits = receiver, method.Traits|traits
		if e.language.ExplicitReceiver && !attribute.Has(Static) && (receiver.Is(Instance) || attribute.Has(ClassMethod)) {
			method.Traits |= Bound
		}
		if e.language.Embedding && receiver.Is(Class) {
			method.Traits |= Unchecked // the receiver becomes its first argument
		}
		if method.Has(Property) {
			return e.apply(&method, nil)
		}
		return New(method)
	case attribute.Is(Instance) && attribute.Has(Exact):
		if getter, found := e.protocolMethod(attribute, e.language.Protocol.Describe); found {
			return e.apply(getter, nil)
		}
	}
	return attribute
}

// protocolMethod finds a method that the language calls by itself.
func (e *Evaluator) protocolMethod(instance *Value, name string) (*Value, bool) {
	if name == "" {
		return nil, false
	}
	for _, class := range e.Lineage(instance) {
		if !class.Is(Class) {
			continue
		}
		if b := e.binding(class.Symbol, name); b != nil {
			method := e.bound(class.Symbol.Source, b).Value
			if !method.Is(Function) {
				break
			}
			if e.language.ExplicitReceiver {
				method = method.With(Bound)
			}
			return New(Value{Kind: Function, Traits: method.Traits | instance.Traits&Exact, Symbol: method.Symbol, Of: instance}), true
		}
	}
	return nil, false
}

func (e *Evaluator) callMethod(instance *Value, name string) *Value {
	if method, found := e.protocolMethod(instance, name); found {
		return e.apply(method, nil)
	}
	return nil
}

// supplies says whether a base that is not in the workspace has a member.
func (e *Evaluator) supplies(base *Value, name string) (supplies, known bool) {
	if base == nil {
		return false, false
	}
	for _, library := range e.language.Libraries {
		if library.Supplies != nil {
			if supplies, known := library.Supplies(base, name); known {
				return supplies, true
			}
		}
	}
	return false, base.Has(Decorates)
}

// suppliedFromOutside says whether an external base may give v a name that the
// workspace does not, and whether its absence is proven otherwise.
func (e *Evaluator) suppliedFromOutside(v *Value, name string) (supplied, absent bool) {
	if e.language.Universal(name) {
		return true, false
	}
	lineage := e.searched(v)
	for _, base := range lineage {
		if base != nil && base.Kind != Class {
			if supplies, known := e.supplies(base, name); supplies || !known {
				return true, false
			}
		}
	}
	isOpen := func(library Library) bool { return library.Open != nil && v.Kind == Instance && library.Open(e, v) }
	return false, !slices.ContainsFunc(e.language.Libraries, isOpen) && !slices.ContainsFunc(lineage, func(base *Value) bool {
		return base == nil || base.Kind == Class && e.language.Protocol.Fallback != "" && e.binding(base.Symbol, e.language.Protocol.Fallback) != nil
	})
}
