package search

import (
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"

	"github.com/faultline/faultline/internal/words"
)

// term numbers a stem.
type term int32

// vocabulary only grows. A term that no file has any more matches nothing.
type vocabulary struct {
	byWord, byStem map[string]term
}

func newVocabulary() vocabulary { return vocabulary{map[string]term{}, map[string]term{}} }

func stem(word string) string {
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFKD.String(word))
	env := snowballstem.NewEnv(plain)
	english.Stem(env)
	return env.Current()
}

// Stems returns those of the words of a text that say something.
func Stems(text string) (stems []string) {
	for _, word := range words.Split(text) {
		if !fillers[word] {
			stems = append(stems, stem(word))
		}
	}
	return stems
}

func (v *vocabulary) learn(word string) term {
	t, known := v.byWord[word]
	if !known {
		root := stem(word)
		if t, known = v.byStem[root]; !known {
			t = term(len(v.byStem))
			v.byStem[root] = t
		}
		v.byWord[strings.Clone(word)] = t
	}
	return t
}

// fillers say nothing about code.
var fillers = set(`a about after an and are as at be by can code do does for from how i in is it its of off on or our out
	s should someone that the their this to used we what when where which who with`)

// synonyms are the words that programmers use for one another.
var synonyms = func() map[string][]string {
	all := map[string][]string{}
	for _, group := range []string{
		"get fetch find load read lookup retrieve", "create add insert new make save", "update edit change modify set", "delete remove drop destroy",
		"list all show", "send post notify", "check validate verify", "config configuration settings", "restore recover", "init initialize setup",
		"login signin authenticate", "register signup", "endpoint handler controller view route", "database db repo repository", "page paginate",
	} {
		for word := range strings.FieldsSeq(group) {
			all[stem(word)] = append(all[stem(word)], strings.Fields(group)...)
		}
	}
	return all
}()

func set(text string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		all[word] = true
	}
	return all
}

// reading is one term that a word of a query may mean.
type reading struct {
	term   term
	weight float32
}

// How much each way of reading a word counts.
const (
	asWritten  = 1
	asMistyped = 0.8
	asBegun    = 0.7
	asSynonym  = 0.5
)

func (v *vocabulary) readings(word string) (all []reading) {
	if t, known := v.byStem[stem(word)]; known {
		all = append(all, reading{t, asWritten})
	}
	for _, other := range synonyms[stem(word)] {
		if t, known := v.byStem[stem(other)]; known && stem(other) != stem(word) {
			all = append(all, reading{t, asSynonym})
		}
	}
	return all
}

// guesses returns what a word that nothing has may be a slip for, or the beginning of.
func (v *vocabulary) guesses(word string) (all []reading) {
	const shortest = 3
	slips, best := min(len(word)/4, 2), map[term]float32{}
	for known, t := range v.byWord {
		switch {
		case len(word) < shortest:
		case max(len(known)-len(word), len(word)-len(known)) <= slips && words.Distance(word, known) <= slips:
			best[t] = asMistyped
		case strings.HasPrefix(known, word):
			best[t] = max(best[t], asBegun)
		}
	}
	for t, weight := range best {
		all = append(all, reading{t, weight})
	}
	return all
}
