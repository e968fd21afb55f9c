package inspect

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

func instanceOf(class graph.Symbol) *link.Value {
	return &link.Value{Kind: link.Instance, Symbol: class}
}

// Constructor returns the fields that a class takes, in order, if a library makes its constructor of them.
func (in *Inspector) Constructor(class graph.Symbol) (fields []shape.Field, positional, known bool) {
	v := in.Declared(class)
	if in.Initialiser(v) != nil || in.Member(v, in.Protocol().Allocate).Decl.Exists() {
		return nil, false, false
	}
	for _, rules := range in.rules {
		if rules.Constructor != nil {
			if fields, positional, known = rules.Constructor(in, v); known {
				break
			}
		}
	}
	return fields, positional, known
}

// Converts reports whether a library's base may turn what a field is given into its type.
func (in *Inspector) Converts(field graph.Symbol) bool {
	return !in.Compiled && !in.isBare(shape.Shape{Class: field.Parent()})
}

// IsContract reports whether a class is met by having its members, without deriving from it.
func (in *Inspector) IsContract(class graph.Symbol) bool {
	return class.Decl().Form == facts.Interface || in.Contract != nil && in.Contract(class)
}

// Required returns the members that whatever stands for a class must have.
func (in *Inspector) Required(class graph.Symbol) (members []graph.Symbol) {
	seen := map[string]bool{}
	for _, part := range in.Lineage(instanceOf(class)) {
		if !part.Is(link.Class) || part.Has(link.Loose) {
			continue
		}
		for _, b := range part.Symbol.Source.Facts.BindingsOf(part.Symbol.Index) {
			m := part.Symbol.Source.Symbol(b.Decl)
			if b.Decl != 0 && !seen[m.Name()] && m.Decl().Flags&(facts.Optional|facts.Static|facts.Anonymous) == 0 && m.Name() != in.Protocol().Construct {
				members = append(members, m)
			}
			seen[m.Name()] = true
		}
	}
	return members
}

// Has reports whether the workspace gives a class a member.
func (in *Inspector) Has(class graph.Symbol, name string) bool {
	return in.Member(instanceOf(class), name).Decl.Exists()
}

// InheritsNothingOf reports whether the bases of a method's class are proven to have no member of its name.
func (in *Inspector) InheritsNothingOf(method graph.Symbol) bool {
	return in.Lacks(link.New(link.Value{Kind: link.Super, Symbol: method.Parent(), Of: instanceOf(method.Parent())}), method.Name())
}

// Unmet returns the members of a contract that a class is proven to lack, or to have with another signature.
func (in *Inspector) Unmet(class, contract graph.Symbol) []graph.Symbol {
	return slices.DeleteFunc(in.Required(contract), func(m graph.Symbol) bool {
		if have := in.Member(instanceOf(class), m.Name()).Value; have.Is(link.Function) && in.Pointers {
			return m.Decl().Kind != facts.Method || in.SameSignature(have.Symbol, m)
		}
		return !in.Lacks(instanceOf(class), m.Name())
	})
}

func (in *Inspector) standsFor(class, wanted graph.Symbol) shape.Verdict {
	lineage := in.Lineage(instanceOf(class))
	switch {
	case class == wanted, !in.Pointers && slices.ContainsFunc(lineage, func(base *link.Value) bool { return base.Is(link.Class) && base.Symbol == wanted }):
		return shape.Fits
	case in.IsContract(wanted), in.Structural && wanted.Decl().Form != facts.Enum:
		return verdictOf(len(in.Unmet(class, wanted)) == 0)
	case slices.Contains(lineage, nil), class.Name() == wanted.Name(): // it may be that of another build
		return shape.Unsure
	}
	return shape.Fails
}

// Unimplemented returns what a class that can be made must implement, and does not.
func (in *Inspector) Unimplemented(class graph.Symbol) (members []graph.Symbol) {
	d, f := class.Decl(), class.Source.Facts
	lineage := in.Lineage(instanceOf(class))
	if d.Form != facts.Plain || d.Flags&facts.Abstract != 0 || in.EnforcesAbstract != nil && !slices.ContainsFunc(lineage, in.EnforcesAbstract) {
		return nil
	}
	seen := map[string]bool{}
	for _, base := range lineage {
		if !base.Is(link.Class) {
			if !base.Has(link.Decorates) && !in.externallyLacks(base, "") {
				break // it may implement all that comes after it
			}
			continue
		}
		for _, b := range base.Symbol.Source.Facts.BindingsOf(base.Symbol.Index) {
			m, name := base.Symbol.Source.Symbol(b.Decl), base.Symbol.Source.Facts.Name(b.Name)
			if b.Def == 0 || seen[name] {
				continue
			}
			if seen[name] = true; m.Decl().Flags&(facts.Abstract|facts.Optional) == facts.Abstract {
				members = append(members, m)
			}
		}
	}
	for _, id := range f.List(d.Bases) {
		if x := &f.Exprs[id]; x.Kind == facts.Keyword && f.Name(facts.NameID(x.A)) == in.Protocol().Implements {
			if contract := in.Evaluator.Annotation(class.Source, x.Operand()); contract.Is(link.Instance) && !contract.Has(link.Loose) {
				members = append(members, in.Unmet(class, contract.Symbol)...)
			}
		}
	}
	return members
}
