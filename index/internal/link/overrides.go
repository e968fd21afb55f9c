package link

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// linkOverrides links a member to those that it may be called in place of.
func (l *FileLinker) linkOverrides(s graph.Symbol) {
	class := l.classOfMethod(s)
	if !class.Exists() || class.Decl().Kind != facts.Class || s.Name() == l.language.Protocol.Construct {
		return
	}
	if l.language.Embedding {
		if s.Decl().Kind == facts.Method {
			l.linkSatisfied(s, class)
		}
		return
	}
	l.override(s, l.lineageOf(class)[1:])
	f := l.Source.Facts
	for _, id := range f.List(class.Decl().Bases) {
		if x := &f.Exprs[id]; x.Kind == facts.Keyword && f.Name(facts.NameID(x.A)) == l.language.Protocol.Implements {
			for contract := range l.Annotation(l.Source, x.Operand()).Alternatives {
				l.override(s, l.Lineage(contract))
			}
		}
	}
}

func (l *FileLinker) override(s graph.Symbol, bases []*Value) {
	for _, base := range bases {
		if base.Is(Class) {
			if p := l.member(base, s.Name()); p.Binding != nil {
				l.Edge(l.bound(p.source, p.Binding).Decl, 0, graph.Overrides, 0)
			}
		}
	}
}

// MethodTag returns the tag of the interfaces that declare a method.
func MethodTag(name string) string { return "()" + name }

// EmbedTag returns the tag of the structs that embed a type of some name.
func EmbedTag(name string) string { return "{}" + name }

// promoting returns the class of a method, and those that have it by embedding.
func (l *FileLinker) promoting(method, class graph.Symbol) []graph.Symbol {
	owners := []graph.Symbol{class}
	for i := 0; i < len(owners) && class.Decl().Form != facts.Interface; i++ {
		for _, outer := range l.tagged(EmbedTag(owners[i].Name())) {
			if !slices.Contains(owners, outer) && l.Member(&Value{Kind: Instance, Symbol: outer}, method.Name()).Decl == method {
				owners = append(owners, outer)
			}
		}
	}
	return owners
}

// linkSatisfied links a method to its namesake in each interface that a class with it satisfies.
func (l *FileLinker) linkSatisfied(method, class graph.Symbol) {
	contracts := l.tagged(MethodTag(method.Name()))
	if len(contracts) == 0 {
		return
	}
	owners := l.promoting(method, class)
	for _, contract := range contracts {
		// A private name is another one in another package.
		foreign := l.language.Private(method.Name()) && packageOf(contract.Source) != packageOf(l.Source)
		if contract != class && !foreign && slices.ContainsFunc(owners, func(owner graph.Symbol) bool { return l.satisfies(owner, contract) }) {
			l.override(method, l.lineageOf(contract)[:1])
		}
	}
}

// satisfies reports whether a class has each method that the workspace knows an
// interface to have, with types that agree wherever both are known.
func (l *FileLinker) satisfies(class, contract graph.Symbol) bool {
	type satisfaction struct{ class, contract graph.Symbol }
	return Once(l, satisfaction{class, contract}, func() bool {
		verdict, instance := true, &Value{Kind: Instance, Symbol: class}
		for _, part := range l.lineageOf(contract) {
			if !part.Is(Class) {
				continue
			}
			l.askAbout(askShape, part.Symbol)
			f := part.Symbol.Source.Facts
			for _, b := range f.BindingsOf(part.Symbol.Index) {
				if have := l.Member(instance, f.Name(b.Name)).Value; verdict && !have.Is(Method) {
					verdict = have.Is(Function) && l.SameSignature(have.Symbol, part.Symbol.Source.Symbol(b.Decl))
				}
			}
		}
		return verdict
	})
}

// SameSignature reports whether the types of two functions agree wherever both are known.
func (e *Evaluator) SameSignature(a, b graph.Symbol) bool {
	for _, s := range []graph.Symbol{a, b} {
		e.askAbout(askParams, s)
		e.askAbout(askResult, s)
	}
	return len(a.Params()) == len(b.Params()) && a.Decl().Results == b.Decl().Results &&
		mayAgree(e.params(a), e.params(b)) && mayAgree(e.result(a), e.result(b))
}

func mayAgree(a, b *Value) bool {
	if a == nil || b == nil || a.Kind == TypeVar || b.Kind == TypeVar {
		return true
	}
	if a.Kind != b.Kind || a.Symbol != b.Symbol || a.Kind != Tuple && !mayAgree(a.Of, b.Of) {
		return false
	}
	for i := range a.Args {
		if !mayAgree(a.Args[i], b.Arg(i)) {
			return false
		}
	}
	return true
}
