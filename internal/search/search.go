// Package search ranks declarations, routes and columns for some words, by BM25 over
// their names, paths and comments.
//
// Invariant: nothing is indexed before the first search, and then only the files that have
// changed. The ranking depends on the snapshot alone.
package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// Kind says what was found.
type Kind string

// The kinds.
const (
	Function Kind = "function"
	Method   Kind = "method"
	Class    Kind = "class"
	Variable Kind = "variable"
	Field    Kind = "field"
	File     Kind = "file"
	Route    Kind = "route"
	Table    Kind = "table"
	Column   Kind = "column"
	Test     Kind = "test"
)

// Kinds lists them all.
var Kinds = []Kind{Function, Method, Class, Variable, Field, File, Route, Table, Column, Test}

// Match is a symbol that was found. Name is set for a route, a table or a column.
type Match struct {
	graph.Symbol
	Kind Kind
	Name string
}

// Index is kept from one snapshot to the next. The zero Index is ready, and is safe for concurrent use.
type Index struct {
	mu sync.Mutex
	vocabulary
	graph   *graph.Graph
	byFile  map[*graph.File]*shelf
	shelves []*shelf // in the order of the files, and then that of the routes
	size    int      // in documents
}

// batch is how many texts are held at once.
const batch = 256

func (x *Index) update(ctx context.Context, snapshot *index.Snapshot) error {
	g := snapshot.Graph()
	if g == x.graph {
		return nil
	} else if x.byFile == nil {
		x.vocabulary, x.byFile = newVocabulary(), map[*graph.File]*shelf{}
	}
	files := slices.DeleteFunc(slices.Clone(g.Files()), func(f *graph.File) bool { return !f.IsCode() || f.Skipped != "" })
	fresh := slices.DeleteFunc(slices.Clone(files), func(f *graph.File) bool { return x.byFile[f] != nil })
	for some := range slices.Chunk(fresh, batch) {
		texts := iter.Map(some, func(f **graph.File) []byte {
			text, _ := snapshot.Text(ctx, (*f).Path) // one that has just changed is found by its names, and comes again
			return text
		})
		if ctx.Err() != nil {
			return ctx.Err()
		}
		for i, file := range some {
			x.byFile[file] = x.shelveFile(file, string(texts[i]))
		}
	}
	x.graph, x.shelves, x.size = g, x.shelves[:0], 0
	for _, file := range files {
		x.shelves, x.size = append(x.shelves, x.byFile[file]), x.size+len(x.byFile[file].documents)
	}
	x.shelves = append(x.shelves, x.shelveRoutes(g))
	for file := range x.byFile {
		if len(x.byFile) > len(files) && g.File(file.Path) != file {
			delete(x.byFile, file)
		}
	}
	return nil
}

// hit is a document with its score so far.
type hit struct {
	*document
	order          int32
	score          float32
	best           float32 // of the readings of the word in hand
	matched, named uint8   // the words that it has, and that its name has
	isNamed        bool    // by the word in hand
}

// saturation is BM25's k1.
const saturation = 2

// Find returns the best matches of some kinds, or of any, and how many there are in all.
func (x *Index) Find(ctx context.Context, snapshot *index.Snapshot, query string, kinds []Kind, limit int) (best []Match, total int, err error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if err := x.update(ctx, snapshot); err != nil {
		return nil, 0, err
	}
	best, total = x.rank(query, kinds, limit)
	return best, total, nil
}

func (x *Index) rank(query string, kinds []Kind, limit int) (best []Match, total int) {
	asked := x.wordsOf(query)
	hits := make([][]hit, len(x.shelves))
	for _, word := range asked {
		if x.score(hits, x.readings(word)) == 0 {
			x.score(hits, x.guesses(word))
		}
		for _, some := range hits {
			for i := range some {
				some[i].settle()
			}
		}
	}

	var ranked []*hit
	var least float32 // that can still be among those which are chosen from
	room := lookAhead + 2*limit
	shorten := func() {
		slices.SortFunc(ranked, func(a, b *hit) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.order, b.order)) })
		if len(ranked) > room {
			ranked, least = ranked[:room], ranked[room].score
		}
	}
	for _, some := range hits {
		for i := range some {
			if h := &some[i]; h.matched > 0 && (len(kinds) == 0 || slices.Contains(kinds, h.kind)) {
				// Having all the words counts for more than BM25 says, and so does a name that has no others.
				share, fit := float32(h.matched)/float32(len(asked)), min(float32(h.named)/float32(max(h.words, 1)), 1)
				h.score, h.order = h.score*h.weight*(1+share)*(2+fit), int32(total)
				if total++; h.score > least {
					ranked = append(ranked, h)
				}
			}
		}
		if len(ranked) > 2*room {
			shorten()
		}
	}
	shorten()
	return x.choose(ranked, query, limit), total
}

// wordsOf leaves out fillers, and joins two words that code writes as one, such as "log in".
func (x *Index) wordsOf(query string) (asked []string) {
	all := words.Split(query)
	for i := 0; i < len(all); i++ {
		word := all[i]
		if i+1 < len(all) && !fillers[word] && (fillers[all[i+1]] || all[i+1] == "up") && x.occurs(word+all[i+1]) {
			word, i = word+all[i+1], i+1
		}
		if !fillers[word] && !slices.Contains(asked, word) {
			asked = append(asked, word)
		}
	}
	return asked
}

func (x *Index) occurs(word string) bool {
	t, known := x.byStem[stem(word)]
	return known && stem(word) == word && slices.ContainsFunc(x.shelves, func(s *shelf) bool { return len(s.having(t)) > 0 })
}

func (s *shelf) having(t term) []posting {
	if s.sieve[t%sieveBits/64]&(1<<(t%64)) == 0 {
		return nil
	}
	byTerm := func(p posting, t term) int { return cmp.Compare(p.term, t) }
	first, found := slices.BinarySearchFunc(s.postings, t, byTerm)
	if !found {
		return nil
	}
	end, _ := slices.BinarySearchFunc(s.postings[first:], t+1, byTerm)
	return s.postings[first : first+end]
}

// score gives each document the best of some readings of one word. It returns how many have the word as it was written.
func (x *Index) score(hits [][]hit, readings []reading) (written int) {
	found := make([][]posting, len(x.shelves))
	rarest := float32(math.MaxFloat32)
	for _, r := range readings {
		count := 0
		for i, s := range x.shelves {
			found[i] = s.having(r.term)
			count += len(found[i])
		}
		// A rare synonym is no better a match than the word itself.
		rarity := min(rarest, float32(math.Log(1+float64(x.size)/float64(count+1))))
		if r.weight == asWritten {
			written, rarest = count, rarity
		}
		for i, postings := range found {
			if len(postings) > 0 && hits[i] == nil {
				hits[i] = make([]hit, len(x.shelves[i].documents))
			}
			for _, p := range postings {
				h := &hits[i][p.document]
				h.document, h.isNamed = &x.shelves[i].documents[p.document], h.isNamed || p.inName
				h.best = max(h.best, r.weight*rarity*p.frequency/(saturation+p.frequency))
			}
		}
	}
	return written
}

func (h *hit) settle() {
	if h.best > 0 {
		h.score, h.matched = h.score+h.best, h.matched+1
	}
	if h.isNamed {
		h.named++
	}
	h.best, h.isNamed = 0, false
}

// lookAhead is how far down the ranking an exact name is looked for.
const lookAhead = 500

// choose puts first what is called just as the query is, and gives a symbol once.
func (x *Index) choose(ranked []*hit, query string, limit int) []Match {
	var exact, others []Match
	seen := map[graph.Key]Kind{}
	for i, h := range ranked {
		if i >= lookAhead && len(exact)+len(others) >= limit {
			break
		}
		m := Match{x.graph.Symbol(h.key), h.kind, h.name}
		if earlier, has := seen[h.key]; has && earlier != h.kind || !m.Exists() {
			continue
		}
		seen[h.key] = h.kind
		if strings.EqualFold(m.Symbol.Name(), query) || strings.EqualFold(m.QualifiedName(), query) || strings.EqualFold(m.Name, query) {
			exact = append(exact, m)
		} else {
			others = append(others, m)
		}
	}
	return append(exact, others...)[:min(len(exact)+len(others), limit)]
}
