package link

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// SelfType is the annotation for whatever a method's receiver is.
var SelfType = New(Value{Kind: TypeVar, Traits: Self})

// Annotation returns what the values under an annotation are.
func (e *Evaluator) Annotation(source *graph.Source, id facts.ExprID) *Value {
	return e.AsType(e.Eval(source, id))
}

// AsType returns the values that v describes when it is used as a type.
func (e *Evaluator) AsType(v *Value) *Value {
	if v == nil {
		return nil
	}
	switch v.Kind {
	case Class:
		return New(Value{Kind: Instance, Traits: v.Traits & Self, Symbol: v.Symbol, Args: v.Args})
	case External:
		return e.externalType(v, nil)
	case Type:
		return v.Of
	case Dual:
		return e.AsType(v.Args[1])
	case Union:
		return v.Map(e.AsType)
	case Nothing:
		return v
	case TypeVar:
		if !v.Symbol.Exists() {
			return v
		}
	}
	return nil
}

// AsTypes applies AsType to each of values.
func (e *Evaluator) AsTypes(values []*Value) []*Value {
	types := make([]*Value, len(values))
	for i, v := range values {
		types[i] = e.AsType(v)
	}
	return types
}

// ClassOf returns the class of the instances that v may be, or a subclass.
func ClassOf(v *Value) *Value {
	return v.Map(func(v *Value) *Value {
		switch v.Kind {
		case Instance, Class:
			return New(Value{Kind: Class, Traits: Indirect | v.Traits&Self, Symbol: v.Symbol, Args: v.Args})
		case TypeVar:
			return Wrap(Type, v)
		}
		return nil
	})
}

func (e *Evaluator) externalType(form *Value, subscripts []*Value) *Value {
	for _, library := range e.language.Libraries {
		if library.Type != nil {
			if v, ok := library.Type(e, form, subscripts); ok {
				return v
			}
		}
	}
	return ForeignOf(form.Text, e.AsTypes(subscripts)...)
}

func (e *Evaluator) subscripts(source *graph.Source, index facts.ExprID) []*Value {
	if x := &source.Facts.Exprs[index]; x.Kind == facts.Tuple {
		return e.evalAll(source, source.Facts.Parts(x))
	}
	return []*Value{e.Eval(source, index)}
}

// instantiate returns a generic function whose result has the type arguments given.
func (e *Evaluator) instantiate(function *Value, types []*Value) *Value {
	e.askAbout(askResult, function.Symbol)
	result := e.result(function.Symbol)
	if !result.Has(generic) {
		return function
	}
	e.askGenerics(function.Symbol)
	b := e.receiverBindings(function)
	for i, variable := range e.params(function.Symbol).typeParams() {
		if i < len(types) && variable != nil {
			b.bind(variable, types[i])
		}
	}
	instance := *function
	instance.Args = []*Value{b.apply(result)}
	return New(instance)
}

// typeParams returns those of the function whose parameters v is.
func (v *Value) typeParams() []*Value {
	if v == nil {
		return nil
	}
	return v.Of.Args
}

// Generic returns an alias of a type, which has type variables.
func Generic(of *Value, variables []*Value) *Value {
	return New(Value{Kind: Type, Of: of, Args: variables})
}

// subscriptType returns a generic type with its arguments.
func (e *Evaluator) subscriptType(source *graph.Source, form *Value, index facts.ExprID) *Value {
	subscripts := e.subscripts(source, index)
	switch form.Kind {
	case Class:
		return Wrap(Type, New(Value{Kind: Instance, Symbol: form.Symbol, Args: e.AsTypes(subscripts)}))
	case External:
		return Wrap(Type, e.externalType(form, subscripts))
	}
	if len(form.Args) > 0 {
		b := bindings{vars: form.Args, values: e.AsTypes(subscripts)}
		return Wrap(Type, b.apply(form.Of))
	}
	return form
}

// either reads a bar between two operands, which is a union if they are types.
func (e *Evaluator) either(left, right *Value) *Value {
	if left.Is(Collection) || left.Is(Mapping) {
		return left
	}
	for i := range e.language.Libraries {
		if rule := e.language.Libraries[i].Combine; rule != nil && (left.Is(Instance) || left.Is(Foreign)) {
			if v := rule(e, left); v != nil {
				return v
			}
		}
	}
	if union := UnionOf(e.AsType(left), e.AsType(right)); union != nil {
		return Wrap(Type, union)
	}
	return nil
}

// bindings gives type variables their values for one use of generic code.
type bindings struct {
	vars, values []*Value
	receiver     *Value
	// function is the one whose arguments are being bound. The parameters of
	// others stay open: they belong to the closures that it returns.
	function graph.Symbol
	partial  bool // all unbound variables stay open
}

func (b *bindings) bind(variable, value *Value) {
	if value != nil && !value.Is(Nothing) && !slices.ContainsFunc(b.vars, variable.sameClass) {
		b.vars, b.values = append(b.vars, variable), append(b.values, value)
	}
}

// apply replaces the type variables in v, and Self.
func (b *bindings) apply(v *Value) *Value {
	switch {
	case !v.Has(generic):
		return v
	case v.Kind == TypeVar && !v.Has(Self):
		if i := slices.IndexFunc(b.vars, v.sameClass); i >= 0 && i < len(b.values) && b.values[i] != nil {
			return b.values[i]
		} else if b.partial || v.Symbol.Exists() && v.Symbol != b.function {
			return v
		}
		return v.Of
	case v.Has(Self) && b.receiver != nil:
		if v.Kind == Class {
			return ClassOf(b.receiver)
		} else if b.receiver.Kind == Instance {
			return b.receiver
		}
		return New(Value{Kind: Instance, Traits: b.receiver.Traits & Self, Symbol: b.receiver.Symbol, Args: b.receiver.Args})
	}
	applied := *v
	applied.Of, applied.Args = b.apply(v.Of), slices.Clone(v.Args)
	for i, arg := range v.Args {
		applied.Args[i] = b.apply(arg)
	}
	switch {
	case v.Kind == Union:
		return UnionOf(applied.Args...)
	case v.Kind == Type && v.Of.Is(TypeVar):
		return ClassOf(applied.Of)
	case v == SelfType:
		return nil
	}
	applied.Traits &^= Self
	return New(applied)
}

// classBindings returns the type arguments that a receiver gives one of its bases.
func (e *Evaluator) classBindings(receiver *Value, owner graph.Symbol) bindings {
	b := bindings{receiver: receiver}
	if base := e.ancestor(receiver, owner); base != nil && len(base.Args) > 0 {
		own := bindings{vars: e.typeParams(receiver.Symbol), values: receiver.Args}
		for i, variable := range e.typeParams(owner) {
			b.bind(variable, own.apply(base.Arg(i)))
		}
	}
	return b
}

// specialise returns a member of the class owner as one receiver sees it.
func (e *Evaluator) specialise(member, receiver *Value, owner graph.Symbol) *Value {
	if !member.Has(generic) {
		return member
	}
	b := e.classBindings(receiver, owner)
	return b.apply(member)
}

// infer binds the type variables in declared so that it matches given.
func (e *Evaluator) infer(b *bindings, declared, given *Value) {
	if !declared.Has(generic) || given == nil {
		return
	}
	switch declared.Kind {
	case TypeVar:
		b.bind(declared, given)
		e.infer(b, declared.Of, given)
	case Type:
		e.infer(b, declared.Of, e.AsType(given))
	case Lambda:
		e.infer(b, declared.Of, e.Result(given))
	case Collection:
		e.infer(b, declared.Of, e.Element(given))
	case Mapping:
		if given = e.Container(given); given.Is(Mapping) {
			e.infer(b, declared.Arg(0), given.Arg(0))
			e.infer(b, declared.Arg(1), given.Arg(1))
		}
	case Union:
		for _, alternative := range declared.Args {
			e.infer(b, alternative, given.Map(func(v *Value) *Value { return v }))
		}
	default:
		if declared.Kind == Instance && given.Kind == Instance && declared.Symbol != given.Symbol {
			given = e.AsType(e.specialise(e.ancestor(given, declared.Symbol), given, given.Symbol))
		}
		if declared.sameClass(given) {
			e.infer(b, declared.Of, given.Of)
			for i, arg := range declared.Args {
				e.infer(b, arg, given.Arg(i))
			}
		}
	}
}
