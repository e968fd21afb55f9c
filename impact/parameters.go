package impact

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// NewParameterName returns what a function now calls a parameter that it had in the baseline, or "" if that is not plain.
func (r *Report) NewParameterName(function graph.Symbol, name string) string {
	old := r.Forebear(function)
	if !old.Exists() || paramIndex(old, name) < 0 || paramIndex(function, name) >= 0 {
		return ""
	}
	i := paramIndex(old, name)
	plausible := func(i, j int) bool { return isRenamedParameter(old, function, i, j) }
	// Where several were renamed at once, their types and defaults may tell them apart.
	alike := func(i, j int) bool { return plausible(i, j) && areAlike(old.Params()[i], function.Params()[j]) }
	for _, fits := range []func(i, j int) bool{plausible, alike} {
		heirs := indexesWhere(function, func(j int) bool { return fits(i, j) })
		if len(heirs) == 1 && len(indexesWhere(old, func(i int) bool { return fits(i, heirs[0]) })) == 1 {
			return paramName(function, heirs[0])
		}
	}
	return ""
}

func indexesWhere(function graph.Symbol, holds func(int) bool) (indexes []int) {
	for i := range function.Params() {
		if holds(i) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func areAlike(a, b facts.Param) bool {
	return a.TypeHash == b.TypeHash && a.DefaultHash == b.DefaultHash
}

// isRenamedParameter reports whether a new parameter stands where one has gone, and plays its part.
func isRenamedParameter(old, fresh graph.Symbol, i, j int) bool {
	was, is, oldName, name := old.Params()[i], fresh.Params()[j], paramName(old, i), paramName(fresh, j)
	if !is.Keyword() || paramIndex(fresh, oldName) >= 0 || paramIndex(old, name) >= 0 || keptBefore(old, fresh, i) != keptBefore(fresh, old, j) {
		return false
	}
	before, now := surroundingsOf(old, oldName), surroundingsOf(fresh, name)
	if len(now.words) == 0 {
		// Nothing uses it, or the body has yet to catch up with the signature.
		return areAlike(was, is) && (len(before.words) == 0 || len(surroundingsOf(fresh, oldName).words) > 0)
	}
	return (was.TypeHash == is.TypeHash || was.Type == 0 || is.Type == 0) && before.likeness(now) >= 0.6
}

// keptBefore counts the parameters before one that another version of the function has too.
func keptBefore(function, other graph.Symbol, index int) int {
	return len(slices.DeleteFunc(slices.Clone(function.Params()[:index]), func(p facts.Param) bool {
		return paramIndex(other, function.Source.Facts.Name(p.Name)) < 0
	}))
}
