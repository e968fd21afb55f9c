package link

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// maxLineage bounds the ancestors of a class. Past it, only its direct bases are known.
const maxLineage = 256

// Lineage returns where the members of a class or instance come from, in order:
// the class itself, then its bases. An unknown base is nil. Decorators and a
// metaclass come last, as they too can make a class something else.
func (e *Evaluator) Lineage(v *Value) []*Value {
	if !v.Is(Class) && !v.Is(Instance) {
		return nil
	}
	return e.lineageOf(v.Symbol)
}

func (e *Evaluator) lineageOf(class graph.Symbol) []*Value {
	e.askAbout(askResult, class)
	if lineage := e.lineage(class); lineage != nil {
		return lineage.Args
	}
	// The class is needed to work out its own bases.
	return []*Value{{Kind: Class, Symbol: class}, nil}
}

// Inherits reports whether a class or instance has a base or decorator that is
// external and matches.
func (e *Evaluator) Inherits(v *Value, match func(library, name string) bool) bool {
	return slices.ContainsFunc(e.Lineage(v), func(base *Value) bool { return base.Is(Foreign) && match(base.Origin()) })
}

// ancestor returns the entry for a class in the lineage of v, or nil.
func (e *Evaluator) ancestor(v *Value, class graph.Symbol) *Value {
	for _, base := range e.Lineage(v) {
		if base.Is(Class) && base.Symbol == class {
			return base
		}
	}
	return nil
}

// typeParams returns the type variables of a generic class.
func (e *Evaluator) typeParams(class graph.Symbol) []*Value {
	if !class.Exists() || class.Decl().Kind != facts.Class {
		return nil
	}
	return e.lineageOf(class)[0].Args
}

func (e *Evaluator) lineage(class graph.Symbol) *Value {
	return e.memoised(&e.memo(class.Source).decls.at(int(class.Index)).result, class.Source, func() Meaning {
		bases := e.bases(class)
		self := New(Value{Kind: Class, Symbol: class, Args: e.declaredTypeParams(class, bases)})
		ancestors, complete := e.ancestors(bases)
		var traits Traits
		if !complete {
			ancestors, traits = append(slices.Clone(bases[:min(len(bases), maxLineage)]), nil), Open
		}
		lineage := append([]*Value{self}, ancestors...)
		for _, id := range class.Source.Facts.List(class.Decl().Decorators) {
			if decorator := e.DecoratorHead(class.Source, facts.ExprID(id)); decorator.Is(External) {
				lineage = append(lineage, &Value{Kind: Foreign, Traits: Decorates, Text: decorator.Text})
			} else {
				lineage = append(lineage, &Value{Kind: Foreign, Traits: Decorates})
			}
		}
		if class.Source.Facts.ClassKeyword(class.Index, "metaclass") != 0 {
			lineage = append(lineage, &Value{Kind: Foreign, Traits: Decorates})
		}
		return Meaning{Value: &Value{Kind: Tuple, Traits: traits, Args: lineage, Of: &Value{Kind: Tuple, Args: bases}}}
	}).Value
}

// ancestors returns the lineages of some bases as one, unless that is too long.
func (e *Evaluator) ancestors(bases []*Value) (order []*Value, complete bool) {
	if len(bases) > maxLineage {
		return nil, false
	}
	lines := make([][]*Value, 0, len(bases)+1)
	for _, base := range bases {
		if base.Is(Class) {
			e.askAbout(askResult, base.Symbol)
			if line := e.lineage(base.Symbol); line.Has(Open) || line == nil && e.frame.depth == maxDepth {
				return nil, false
			}
		}
		lines = append(lines, e.inherited(base))
	}
	if e.language.Embedding {
		order = e.byDepth(bases, lines)
	} else {
		order = linearise(append(lines, slices.Clone(bases)))
	}
	return order, len(order) <= maxLineage
}

// bases returns each direct base as a Class, or as what its instances are if it
// is external. A rule can make one base stand for several with a tuple.
func (e *Evaluator) bases(class graph.Symbol) (bases []*Value) {
	for _, id := range class.Source.Facts.List(class.Decl().Bases) {
		if class.Source.Facts.Exprs[id].Kind == facts.Keyword {
			continue
		}
		written := []*Value{e.Eval(class.Source, facts.ExprID(id))}
		if written[0].Is(Tuple) {
			written = written[0].Args
		}
		for _, base := range written {
			if base.Is(Union) {
				base = base.Args[0]
			}
			switch instance := e.AsType(base); {
			case instance.Is(Union): // the parts of an intersection
				for _, part := range instance.Args {
					if part.Kind != Nothing {
						bases = append(bases, e.asBase(class, part))
					}
				}
			default:
				bases = append(bases, e.asBase(class, instance))
			}
		}
	}
	return bases
}

func (e *Evaluator) asBase(class graph.Symbol, instance *Value) *Value {
	switch {
	case instance.Is(Instance):
		traits := instance.Traits & Loose
		embeds := slices.ContainsFunc(class.Source.Facts.BindingsOf(class.Index), func(b facts.Binding) bool { return b.Decl != 0 })
		if e.language.Embedding && !embeds && instance.Symbol.Decl().Form != facts.Interface {
			traits |= Underlies
		}
		return New(Value{Kind: Class, Traits: traits, Symbol: instance.Symbol, Args: instance.Args})
	case instance.Is(Foreign), instance.Is(Collection), instance.Is(Mapping), instance.Is(Lambda):
		return instance
	}
	return nil
}

// declaredTypeParams returns those that a class lists, or else the type
// variables in its bases. The last base comes first, as it is the one that
// lists them where any does.
func (e *Evaluator) declaredTypeParams(class graph.Symbol, bases []*Value) (params []*Value) {
	if listed := class.Source.Facts.List(class.Decl().TypeParams); len(listed) > 0 {
		return e.evalAll(class.Source, listed)
	}
	var collect func(*Value)
	collect = func(v *Value) {
		if v.Is(TypeVar) && !slices.ContainsFunc(params, v.equal) {
			params = append(params, v)
		} else if v.Has(generic) && !v.Is(TypeVar) {
			collect(v.Of)
			for _, arg := range v.Args {
				collect(arg)
			}
		}
	}
	for _, base := range slices.Backward(bases) {
		collect(base)
	}
	return params
}

// inherited returns the lineage of a base, with the base's type arguments.
func (e *Evaluator) inherited(base *Value) []*Value {
	if !base.Is(Class) {
		return []*Value{base}
	}
	line := slices.Clone(e.Lineage(base))
	given := bindings{vars: line[0].Args, values: base.Args}
	for i, ancestor := range line {
		line[i] = given.apply(ancestor).With(base.Traits & Loose)
	}
	line[0] = line[0].With(base.Traits & Underlies)
	return line
}

// byDepth orders embedded classes, whose lineages are given, with the shallowest
// first. At one depth no two can have the same member.
func (e *Evaluator) byDepth(level []*Value, lines [][]*Value) (order []*Value) {
	all := slices.Concat(lines...)
	for len(level) > 0 && len(order) <= maxLineage {
		var next, external []*Value
		for _, base := range level {
			i := slices.IndexFunc(all, base.sameClass)
			switch {
			case i < 0 || slices.ContainsFunc(order, base.sameClass):
			case base.Is(Class):
				order = append(order, all[i])
				if own := e.lineage(base.Symbol); own != nil {
					e.askAbout(askResult, base.Symbol)
					next = append(next, own.Of.Args...)
				}
			default:
				external = append(external, all[i])
			}
		}
		order, level = append(order, external...), next
	}
	return order
}

// linearise merges the lineages of a class's bases by C3. Where no order
// satisfies them all, it takes them as they come. It uses up the lines.
func linearise(lines [][]*Value) (order []*Value) {
	for {
		lines = slices.DeleteFunc(lines, func(line []*Value) bool { return len(line) == 0 })
		if len(lines) == 0 || len(order) > maxLineage {
			return order
		}
		free := slices.IndexFunc(lines, func(candidate []*Value) bool {
			return !slices.ContainsFunc(lines, func(line []*Value) bool { return slices.ContainsFunc(line[1:], candidate[0].sameClass) })
		})
		next := lines[max(free, 0)][0]
		order = append(order, next)
		for i, line := range lines {
			lines[i] = slices.DeleteFunc(line, next.sameClass)
		}
	}
}

func (v *Value) sameClass(other *Value) bool {
	if v == nil || other == nil {
		return v == other
	}
	return v.Kind == other.Kind && v.Symbol == other.Symbol && v.Text == other.Text
}
