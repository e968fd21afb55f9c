package inspect

import (
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

// Type returns the values of an annotation, which may be none.
func (in *Inspector) Type(source *graph.Source, id facts.ExprID) shape.Any {
	declared := in.written(source, id)
	if source.Facts.Exprs[id].Flags&facts.PointedTo != 0 && !declared.Has(shape.Object) {
		return shape.Anything // the facts do not say where a pointer is taken or followed
	}
	return declared
}

func (in *Inspector) written(source *graph.Source, id facts.ExprID) shape.Any {
	return in.deeper(func() shape.Any {
		f := source.Facts
		switch x := &f.Exprs[id]; x.Kind {
		case facts.Nothing:
			return in.Of(shape.Nothing)
		case facts.Ellipsis:
			return nil
		case facts.Union:
			return in.Type(source, facts.ExprID(x.A)).Or(in.Type(source, x.Operand()))
		case facts.Index:
			parts := []int32{x.A}
			if index := &f.Exprs[x.A]; index.Kind == facts.Tuple {
				parts = f.Parts(index)
			}
			return in.named(source, x.Operand(), parts)
		case facts.Name, facts.Member, facts.Form:
			return in.named(source, id, nil)
		case facts.Call:
			if f.Exprs[x.B].Kind == facts.Form && f.Name(facts.NameID(f.Exprs[x.B].A)) == in.Alias {
				return in.Type(source, f.Argument(id, 0, ""))
			}
		}
		return shape.Anything
	})
}

func (in *Inspector) named(source *graph.Source, id facts.ExprID, parts []int32) shape.Any {
	m := in.Resolve(source, id)
	switch {
	case m.Value.Is(link.Class):
		return in.instance(m.Value)
	case m.Value.Is(link.External):
		args := make([]shape.Any, len(parts))
		for i, part := range parts {
			args[i] = in.Type(source, facts.ExprID(part))
		}
		return in.Language.Annotation(in, m.Value.Text, args)
	case m.Value.Is(link.Type) && m.Decl.Exists() && m.Decl.Decl().Kind == facts.Variable:
		return in.Type(m.Decl.Source, m.Decl.Source.Facts.Assigned(m.Decl.Index))
	}
	return shape.Anything
}

// instance returns what those of a class are.
func (in *Inspector) instance(class *link.Value) shape.Any {
	for _, rules := range in.rules {
		if rules.Class != nil {
			if s := rules.Class(in, class); s != nil {
				return s
			}
		}
	}
	if s := class.Symbol; s.Decl().Transparent() && in.Structural {
		return in.record(s)
	}
	return shape.Any{{Kind: shape.Object, Class: class.Symbol}}
}

// record reads an object, or its type, that is written in place.
func (in *Inspector) record(class graph.Symbol) shape.Any {
	s, f := in.Of(shape.Mapping)[0], class.Source.Facts
	s.Closed, s.Keys = class.Decl().Bases == 0, []string{}
	for _, b := range f.BindingsOf(class.Index) {
		s.Keys, s.Items = append(s.Keys, f.Name(b.Name)), append(s.Items, in.definition(class.Source, b.Def))
	}
	return shape.Any{s}
}

// Held returns what a variable, a field or a getter holds.
func (in *Inspector) Held(s graph.Symbol) shape.Any {
	d, f := s.Decl(), s.Source.Facts
	switch {
	case d.Kind.Callable() && in.Declared(s).Has(link.Property):
		return in.Result(s)
	case d.Kind != facts.Variable && d.Kind != facts.Field:
		return shape.Anything
	case d.Kind == facts.Field && !in.Compiled:
		return in.Type(s.Source, d.Type) // what is assigned in a class may be a descriptor
	}
	if b := f.Binding(d.Parent, s.Name()); b != nil && b.Decl == s.Index && b.Assigned == 0 {
		held := in.opened(in.definition(s.Source, b.Def), s)
		if d.Flags&facts.Optional != 0 && !in.Pointers && held.Known() {
			held = held.Or(in.Of(shape.Nothing))
		}
		return held
	}
	return in.Type(s.Source, d.Type)
}

// opened allows for what a file's functions may put into one of its variables.
func (in *Inspector) opened(held shape.Any, variable graph.Symbol) shape.Any {
	if !held.Has(shape.Mapping, shape.List, shape.Set) || in.Compiled && variable.Source.Facts.Dialect&facts.Lenient == 0 {
		return held
	}
	f := variable.Source.Facts
	for _, x := range f.Exprs {
		mutates := x.Kind == facts.Index && x.Flags&facts.Stored != 0 || x.Kind == facts.Member && (x.Flags&facts.Stored != 0 || x.Flags&facts.Called != 0 && !readers[f.Name(facts.NameID(x.A))])
		if mutates && f.NameOf(x.Operand()) == variable.Decl().Name {
			return vague(held)
		}
	}
	return held
}

// readers are the methods of a container that leave it as it is.
var readers = map[string]bool{"get": true, "keys": true, "values": true, "items": true, "copy": true, "includes": true, "map": true}

// vague forgets what containers hold.
func vague(held shape.Any) shape.Any {
	return held.Map(func(s shape.Shape) shape.Any {
		if s.Kind == shape.Mapping || s.Kind == shape.List || s.Kind == shape.Set {
			s.Items, s.Keys, s.Closed = nil, nil, false
		}
		return shape.Any{s}
	})
}
