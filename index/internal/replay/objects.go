package replay

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Object is an instance of a class.
type Object struct {
	Class *link.Value // the Instance or Foreign that it is to the linker
	// Made is the call that made it, if that was seen.
	Made   *Call
	router *Router
	setsUp bool // a method of its class registers routes
	fields map[string]lazy
	// frames has, for a class or a literal, the one in which its fields get their values.
	frames  map[graph.Symbol]*frame
	program *Program // only of a literal
}

func (p *Program) newObject(instance *link.Value) *Object {
	object := &Object{Class: instance, fields: map[string]lazy{}, frames: map[graph.Symbol]*frame{}}
	for _, class := range p.Lineage(instance) {
		if class.Is(link.Class) && len(p.marks[class.Symbol.Source]) > 0 {
			first, end := class.Symbol.Source.Facts.ExprsUnder(class.Symbol.Decl().Stmt)
			object.setsUp = object.setsUp || p.marked(class.Symbol.Source, first, end)
		}
	}
	if class, _ := p.RouterClass(instance); class != "" {
		for i, framework := range p.frameworks {
			if framework.Router == nil {
				continue
			}
			if kind, ok := framework.Router(class); ok {
				p.tree.plant(object, &p.frameworks[i], kind)
				break
			}
		}
	}
	return object
}

// byType returns what little the linker knows of a value that could not be followed.
func (p *Program) byType(typed *link.Value) Value {
	for v := range typed.Alternatives {
		if v.Is(link.TypeVar) {
			v = v.Of
		}
		switch {
		case v.Is(link.Function) && !v.Has(link.Indirect):
			function := &closure{function: v.Symbol, frame: p.module(v.Symbol.Source)}
			if v.Of.Is(link.Instance) {
				function.self = p.byType(v.Of)
			}
			return function
		case v.Is(link.Instance), p.IsRouter(v):
			object := p.newObject(v)
			if object.router != nil {
				object.router.adrift = true
			}
			return object
		}
	}
	return nil
}

func (p *Program) construct(instance *link.Value, c *Call) *Object {
	object := p.newObject(instance)
	object.Made = c
	if name := p.Protocol().Construct; name != "" || instance.Is(link.Foreign) {
		if initialiser := p.classMember(object, instance, name); !IsUnknown(initialiser) {
			p.initialiseFields(object)
			p.call(initialiser, c)
			return object
		}
	}
	// A record or settings object takes its fields by name.
	for _, arg := range c.args {
		if arg.keyword != "" {
			object.fields[arg.keyword] = arg.value
		}
	}
	p.initialiseFields(object)
	return object
}

// initialiseFields works out those with marks, where each instance has its own.
func (p *Program) initialiseFields(object *Object) {
	if !object.setsUp || p.Language().ExplicitReceiver {
		return
	}
	for _, field := range p.Fields(object.Class) {
		if first, end := field.Source.Facts.ExprsUnder(field.Decl().Stmt); p.marked(field.Source, first, end) {
			p.Member(object, field.Name())
		}
	}
}

// literal returns a value that lists its fields or items after its type.
func (p *Program) literal(fr *frame, id facts.ExprID) Value {
	f := fr.source.Facts
	parts := f.Parts(&f.Exprs[id])
	typed := p.Eval(fr.source, id)
	switch container := p.Container(typed); {
	case !p.Language().Embedding:
		return nil // an element of markup
	case container.Is(link.Collection):
		return p.list(fr, parts)
	case container.Is(link.Mapping):
		return p.dict(fr, parts)
	case !typed.Is(link.Instance) && !typed.Is(link.Foreign):
		return nil
	}
	c := p.newCall(fr, id)
	if typed.Is(link.Foreign) {
		if result := p.call(p.eval(fr, f.Exprs[id].Operand()), c); result != nil {
			return result
		}
	}
	object := p.construct(typed, c)
	if len(parts) > 0 && f.Exprs[parts[0]].Kind != facts.Keyword {
		own := slices.DeleteFunc(p.Fields(typed), func(field graph.Symbol) bool { return field.Parent() != typed.Symbol })
		for i, field := range own[:min(len(own), len(parts))] {
			object.fields[field.Name()] = c.find(i, "")
		}
	}
	return object
}

// Member returns a member of anything, which may be unknown.
func (p *Program) Member(receiver Value, name string) Value {
	own := p.ownMember(receiver, name)
	if outside, ok := receiver.(*link.Value); own != nil && (!ok || !outside.Is(link.External)) {
		return own
	}
	for _, framework := range p.frameworks {
		if framework.Member != nil {
			if member := framework.Member(p, receiver, name); member != nil {
				return member
			}
		}
	}
	return own
}

// Option returns what a dictionary or an object of options has under a key, or None.
func (p *Program) Option(options Value, key string) Value {
	switch v := options.(type) {
	case *dict:
		if v.get(key) == nil {
			return None
		}
		return v.get(key)()
	case *Object:
		if v.fields[key] == nil && !v.Class.Is(link.Foreign) && p.Evaluator.Member(v.Class, key) == (link.Meaning{}) && p.Member(v, key) == nil {
			return None
		}
	case none, string:
		return None
	}
	return p.Member(options, key)
}

func (p *Program) ownMember(receiver Value, name string) Value {
	switch v := receiver.(type) {
	case *choice:
		var members []Value
		for _, alternative := range v.values {
			members = append(members, p.Member(alternative, name))
		}
		return Either(members...)
	case *link.Value:
		member := p.fromLinker(p.Evaluator.Member(v, name))
		if method, ok := member.(*closure); ok && v.Kind == link.Class && method.lambda == 0 && method.self == nil {
			if p.Declared(method.function).Has(link.ClassMethod) || !p.Language().ExplicitReceiver && !p.Language().Embedding {
				method.self = v
			}
		}
		return member
	case *Object:
		if v.fields[name] == nil {
			// Whatever stands in for an unknown field must be the same each time.
			v.fields[name] = once(func() Value { return p.classMember(v, v.Class, name) })
		}
		return v.fields[name]()
	case Probe:
		return v.Member(name)
	case above:
		return p.classMember(v.object, &link.Value{Kind: link.Super, Symbol: v.class, Of: v.object.Class}, name)
	case *dict:
		if item := v.get(name); item != nil && p.Language().Structural {
			return item()
		} else if v.rest != nil {
			return v.rest.Member(name)
		}
	}
	return builtinMember(receiver, name)
}

func (p *Program) classMember(object *Object, view *link.Value, name string) Value {
	if written := object.frames[view.Symbol]; written != nil && view.Symbol.Decl().Transparent() {
		return p.literalMember(object, written, name)
	}
	found := p.Evaluator.Member(view, name)
	if !found.Decl.Exists() {
		return p.routerMember(object, name)
	}
	var member Value
	switch class := found.Decl.Parent(); {
	case found.Decl.Decl().Kind != facts.Field || p.Language().ExplicitReceiver:
		member = p.fromLinker(found)
	case p.Language().Embedding && class != object.Class.Symbol:
		// It is promoted from an embedded value.
		if embedded := object.fields[class.Name()]; embedded != nil {
			member = p.Member(embedded(), name)
		}
	default:
		if object.frames[class] == nil {
			object.frames[class] = p.module(class.Source).inner(class.Source.Facts.ExprsUnder(class.Decl().Stmt))
			object.frames[class].self = object
		}
		member = p.eval(object.frames[class], class.Source.Facts.Assigned(found.Decl.Index))
	}
	if method, ok := member.(*closure); ok && found.Decl == method.function {
		traits := p.Declared(method.function)
		if !traits.Has(link.Static) {
			method.self = object
		}
		if traits.Has(link.Property) {
			return p.enter(method, &Call{Program: p})
		}
	}
	if member == nil || member == None {
		if typed := p.byType(found.Value); typed != nil {
			return typed
		}
	}
	return member
}

func (p *Program) routerMember(object *Object, name string) Value {
	r := object.router
	if r == nil {
		return nil
	}
	// A router that is embedded is a value of its own.
	if class, _ := p.RouterClass(object.Class); p.Language().Embedding && object.Class.Is(link.Instance) {
		_, embedded := (&link.Value{Kind: link.Foreign, Text: class}).Origin()
		if given := Routers(p.Member(object, embedded)); name != embedded && len(given) == 1 {
			r = given[0]
		}
	}
	switch method := r.framework.Methods[name]; {
	case method != nil:
		return Native(func(c *Call) Value { return method(r, c) })
	case name == p.Protocol().Construct:
		return Native(func(c *Call) Value {
			if r.framework.Construct != nil {
				r.framework.Construct(r, c)
			}
			return None
		})
	case r.framework.Field != nil:
		return r.framework.Field(r, name)
	}
	return nil
}

// literalMember returns one of an object that is written out, or of what is spread into it.
func (p *Program) literalMember(object *Object, fr *frame, name string) Value {
	f, class := fr.source.Facts, object.Class.Symbol
	if b := f.Binding(class.Index, name); b != nil {
		member := p.def(fr, b.Def)
		if method, ok := member.(*closure); ok && method.lambda == 0 && method.function.Parent() == class {
			method.self = object
		}
		return member
	}
	for _, base := range f.List(class.Decl().Bases) {
		if member := p.Member(p.eval(fr, facts.ExprID(base)), name); member != nil {
			return member
		}
	}
	return nil
}
