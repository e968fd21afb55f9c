package impact

import (
	"path"
	"slices"

	"github.com/faultline/faultline/internal/graph"
)

// move is the folder of a file before and after.
type move struct{ from, to string }

func moveOf(m match) move { return move{path.Dir(m.old.Source.Path), path.Dir(m.heir.Source.Path)} }

func (s *succession) matchModules() []match {
	var matches, slight []match
	for old, fresh := range modulePairs(s.open(true)) {
		was, is := old.Source, fresh.Source
		same, likeness, size := was.Hash == is.Hash, 1.0, len(was.Facts.Exprs)+len(was.Facts.Decls)-2
		if !same {
			likeness, size = resemblance(old, fresh)
		}
		m, namesake := match{old, fresh, likeness + bonusIf(same)}, stem(was.Path) == stem(is.Path)
		if m.rank += bonusIf(namesake); size >= telling && likeness >= 0.7 || size > 0 && same {
			folders := moveOf(m)
			m.rank += bonusIf(path.Base(folders.from) == path.Base(folders.to))
			matches = append(matches, m)
		} else if namesake && likeness >= 0.5 {
			slight = append(slight, m)
		}
	}
	// A file with next to nothing in it, such as the one that makes a package, has moved if its neighbours have.
	moves := map[move]bool{}
	for _, m := range unrivalled(matches) {
		for at := moveOf(m); at.from != at.to; at = (move{path.Dir(at.from), path.Dir(at.to)}) {
			moves[at] = true
		}
	}
	matches = append(matches, slices.DeleteFunc(slight, func(m match) bool { return !moves[moveOf(m)] })...)
	for i, m := range matches {
		matches[i].rank += bonusIf(moves[moveOf(m)])
	}
	return unrivalled(matches)
}

// modulePairs yields the pairs that are worth comparing. A file that has an exact copy is compared
// with nothing else, and where many have come and gone, only those of one name are.
func modulePairs(lost, gained []graph.Symbol) func(yield func(old, fresh graph.Symbol) bool) {
	const maxModulePairs = 1_000
	copies, copied, namesakes := map[[20]byte][]graph.Symbol{}, map[[20]byte]bool{}, map[string][]graph.Symbol{}
	for _, fresh := range gained {
		copies[fresh.Source.Hash] = append(copies[fresh.Source.Hash], fresh)
	}
	edited := 0
	for _, old := range lost {
		if copied[old.Source.Hash] = true; copies[old.Source.Hash] == nil {
			edited++
		}
	}
	others := slices.DeleteFunc(gained, func(fresh graph.Symbol) bool { return copied[fresh.Source.Hash] })
	for _, fresh := range others {
		namesakes[stem(fresh.Source.Path)] = append(namesakes[stem(fresh.Source.Path)], fresh)
	}
	return func(yield func(old, fresh graph.Symbol) bool) {
		for _, old := range lost {
			candidates := copies[old.Source.Hash]
			if candidates == nil && edited*len(others) <= maxModulePairs {
				candidates = others
			} else if candidates == nil {
				candidates = namesakes[stem(old.Source.Path)]
			}
			for _, fresh := range candidates {
				if sameFamily(old, fresh) && !yield(old, fresh) {
					return
				}
			}
		}
	}
}

func stem(file string) string { return path.Base(file[:len(file)-len(path.Ext(file))]) }

// sameFamily reports whether code could have gone from one file to the other. Dialects of a language have one grammar of imports.
func sameFamily(a, b graph.Symbol) bool {
	scripted := func(s graph.Symbol) bool {
		return slices.Contains([]string{"typescript", "tsx", "javascript"}, s.Source.Language)
	}
	return a.Source.Language == b.Source.Language || scripted(a) && scripted(b)
}
