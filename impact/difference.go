package impact

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// difference returns a score of zero for declarations that are the same.
func difference(before, after graph.Symbol) (ChangeKind, Score) {
	old, d := before.Decl(), after.Decl()
	if old.Kind != d.Kind {
		return Redeclared, Hard
	}
	params := compareParams(before, after)
	switch {
	case params == Hard, losesOverload(before, after):
		return Signature, Hard
	case (old.Flags^d.Flags)&(facts.Async|facts.Generator|facts.Getter) != 0, old.Results != d.Results:
		return Result, Hard
	case losesBase(before, after):
		return Header, Hard
	case old.Flags&^d.Flags&facts.Optional != 0:
		return Annotation, Hard
	case params == Medium:
		return Signature, Medium
	case old.TypeHash != d.TypeHash:
		return Annotation, Medium
	case old.HeaderHash != d.HeaderHash, (old.Flags^d.Flags)&facts.Abstract != 0:
		return Header, Soft
	case old.BodyHash != d.BodyHash:
		return Body, Soft
	}
	return "", 0
}

func compareParams(before, after graph.Symbol) (score Score) {
	old, fresh := before.Params(), after.Params()
	if len(fresh) != len(old) {
		score = Medium
	}
	for i, p := range old {
		j := paramIndex(after, paramName(before, i))
		if j < 0 && i < len(fresh) && !p.Keyword() && fresh[i].Kind == p.Kind && paramIndex(before, paramName(after, i)) < 0 {
			j = i // callers do not know it by its name
		} else if i < len(fresh) && paramName(after, i) == paramName(before, i) {
			j = i
		}
		if j < 0 || fresh[j].Kind != p.Kind || j != i && p.Positional() || fresh[j].Required() && !p.Required() {
			return Hard
		}
		if fresh[j].TypeHash != p.TypeHash || fresh[j].DefaultHash != p.DefaultHash {
			score = Medium
		}
	}
	if required(fresh) > required(old) {
		return Hard
	}
	return score
}

// losesOverload reports whether some number of arguments no longer has a signature.
func losesOverload(before, after graph.Symbol) bool {
	f, now := before.Source.Facts, after.Source.Facts
	kept := now.List(after.Decl().Overloads)
	return len(kept) > 0 && slices.ContainsFunc(f.List(before.Decl().Overloads), func(id int32) bool {
		old := f.ParamsOf(facts.DeclID(id))
		return !slices.ContainsFunc(kept, func(id int32) bool {
			params := now.ParamsOf(facts.DeclID(id))
			return required(params) <= required(old) && len(params) >= len(old)
		})
	})
}

func required(params []facts.Param) (count int) {
	for _, p := range params {
		if p.Required() {
			count++
		}
	}
	return count
}

func paramName(function graph.Symbol, i int) string {
	return function.Source.Facts.Name(function.Params()[i].Name)
}

func paramIndex(function graph.Symbol, name string) int {
	return slices.IndexFunc(function.Params(), func(p facts.Param) bool { return function.Source.Facts.Name(p.Name) == name })
}

func losesBase(before, after graph.Symbol) bool {
	names := func(class graph.Symbol) (all []string) {
		f := class.Source.Facts
		for _, id := range f.List(class.Decl().Bases) {
			all = append(all, f.Name(f.NameOf(facts.ExprID(id))))
		}
		return all
	}
	kept := names(after)
	return slices.ContainsFunc(names(before), func(base string) bool { return !slices.Contains(kept, base) })
}
