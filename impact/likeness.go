package impact

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"
	"weak"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/graph"
)

// vocabulary has a fingerprint of each name and constant in some code, sorted. Its
// own name is left blank, so that a rename alone makes no difference.
type vocabulary struct {
	words []uint64
	// reflexive is set if the code mentions its own name.
	reflexive bool
}

// resemblance returns the likeness of two declarations, and the size of the smaller.
func resemblance(old, fresh graph.Symbol) (likeness float64, size int) {
	extent := func(s graph.Symbol) int {
		first, end := s.Source.Facts.ExprsUnder(s.Decl().Stmt)
		return int(end-first) + 10
	}
	if a, b := extent(old), extent(fresh); a > 3*b || b > 3*a {
		return 0, 0
	}
	a, b := vocabularyOf(old), vocabularyOf(fresh)
	return a.likeness(b), min(len(a.words), len(b.words))
}

// vocabularies keeps each for as long as its file lives. Every keystroke compares all of the pending change again.
var vocabularies sync.Map

func vocabularyOf(s graph.Symbol) vocabulary {
	key := struct {
		file  weak.Pointer[graph.Source]
		index facts.DeclID
	}{weak.Make(s.Source), s.Index}
	kept, known := vocabularies.Load(key)
	if !known {
		kept = readVocabulary(s)
		vocabularies.Store(key, kept)
		runtime.AddCleanup(s.Source, vocabularies.Delete, any(key))
	}
	v, _ := kept.(vocabulary)
	return v
}

func readVocabulary(s graph.Symbol) (v vocabulary) {
	f, header := s.Source.Facts, s.Decl().Stmt
	first, end := f.ExprsUnder(header)
	v.addExprs(f, f.Exprs[first:end], s.Name())
	for id := s.Index; int(id) < len(f.Decls) && (id == s.Index || f.Decls[id].Stmt < f.Stmts[header].After); id++ {
		if d := &f.Decls[id]; id != s.Index && d.Stmt > header {
			v.add(facts.Opaque, f.Name(d.Name), s.Name())
		} else if id != s.Index {
			continue
		}
		for _, p := range f.ParamsOf(id) {
			v.add(facts.Opaque, f.Name(p.Name), "")
		}
	}
	slices.Sort(v.words)
	return v
}

// surroundingsOf returns the vocabulary of the statements of a function that use a parameter.
func surroundingsOf(function graph.Symbol, parameter string) (v vocabulary) {
	f, header := function.Source.Facts, function.Decl().Stmt
	for stmt := header + 1; stmt < f.Stmts[header].After; stmt++ {
		first, end := f.ExprsOf(stmt)
		if slices.ContainsFunc(f.Exprs[first:end], func(x facts.Expr) bool { return x.Kind == facts.Name && f.Name(facts.NameID(x.A)) == parameter }) {
			v.addExprs(f, f.Exprs[first:end], parameter)
		}
	}
	slices.Sort(v.words)
	return v
}

func (v *vocabulary) addExprs(f *facts.File, exprs []facts.Expr, own string) {
	for _, x := range exprs {
		if x.Kind >= facts.Name && x.Kind <= facts.Boolean {
			v.add(x.Kind, f.Name(facts.NameID(x.A)), own)
		}
	}
}

func (v *vocabulary) add(kind facts.ExprKind, word, own string) {
	const longestLabel = 100
	if word == own {
		word, v.reflexive = "", true
	} else if kind == facts.String && len(word) < longestLabel && own != "" {
		// A tag, a column or the value of an enumeration spells the name in a style of its own.
		if plain := unstyled(word); strings.Contains(plain, unstyled(own)) {
			word, v.reflexive = strings.ReplaceAll(plain, unstyled(own), ""), true
		}
	}
	v.words = append(v.words, fingerprint.Mix(uint64(kind), fingerprint.String(word)))
}

func unstyled(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// likeness returns the share of their words that two vocabularies have in common, from 0 to 1.
func (v vocabulary) likeness(other vocabulary) float64 {
	a, b, shared := v.words, other.words, 0
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] == b[0]:
			a, b, shared = a[1:], b[1:], shared+2
		case a[0] < b[0]:
			a = a[1:]
		default:
			b = b[1:]
		}
	}
	if total := len(v.words) + len(other.words); total > 0 {
		return float64(shared) / float64(total)
	}
	return 1
}

// shareWord reports whether two names have a word in common, as due_date and dateDue do.
func shareWord(a, b string) bool {
	const shortest = 3 // "id" and "is" say nothing
	others := wordsIn(b)
	return slices.ContainsFunc(wordsIn(a), func(word string) bool { return len(word) >= shortest && slices.Contains(others, word) })
}

func wordsIn(name string) []string {
	var spaced []rune
	for _, r := range name {
		if len(spaced) > 0 && unicode.IsUpper(r) && unicode.IsLower(spaced[len(spaced)-1]) {
			spaced = append(spaced, '_')
		}
		spaced = append(spaced, r)
	}
	return strings.Split(strings.ToLower(string(spaced)), "_")
}

// match is something that is gone, something new that may be the same, and how good the evidence is.
type match struct {
	old, heir graph.Symbol
	rank      float64
}

// unrivalled keeps the matches that are clearly the best for both of their sides.
func unrivalled(matches []match) (kept []match) {
	const margin = 0.1
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.rank, a.rank) })
	involving, taken := map[graph.Symbol][]match{}, map[graph.Symbol]bool{}
	for _, m := range matches {
		involving[m.old], involving[m.heir] = append(involving[m.old], m), append(involving[m.heir], m)
	}
	for _, m := range matches {
		if taken[m.old] || taken[m.heir] {
			continue
		}
		rivals := slices.DeleteFunc(slices.Concat(involving[m.old], involving[m.heir]), func(other match) bool {
			return other == m || other.rank <= m.rank-margin || taken[other.old] || taken[other.heir]
		})
		if len(rivals) == 0 {
			kept = append(kept, m)
		}
		for _, settled := range append(rivals, m) {
			taken[settled.old], taken[settled.heir] = true, true
		}
	}
	return kept
}
