package intent

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/faultline/faultline/internal/explore"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/search"
)

// What a note counts for, beside its likeness to a question.
const (
	failureWeight    = 1.5
	warningWeight    = 1.2
	supersededWeight = 0.25
	halfLife         = 30 * 24 * time.Hour // of a learning
)

const (
	// titleWeight is how many times a word of a title counts.
	titleWeight = 3
	// Nearness halves with each edge, and ends after a few.
	farthest = 3
	// resemblance is the likeness from which two notes are about the same thing. Half does if they share a target.
	resemblance = 0.5
)

// Memory is a note that bears on a question.
type Memory struct {
	*Note
	Score float64
}

// Recall ranks the notes that have any of some words, or that are near a symbol, which may be none.
func (r *Reading) Recall(query string, near graph.Symbol, now time.Time) (memories []Memory) {
	asked, rarity := termsOf(query), r.rarity()
	nearness := r.nearness(near)
	for _, n := range r.Notes {
		score := asked.share(n.terms(), rarity) + nearness[n]
		if query == "" && !near.Exists() {
			score = 1
		}
		if score > 0 {
			memories = append(memories, Memory{n, score * r.weight(n, now)})
		}
	}
	slices.SortStableFunc(memories, func(a, b Memory) int { return cmp.Or(cmp.Compare(b.Score, a.Score), b.Date.Compare(a.Date)) })
	return memories
}

func (b *Book) weight(n *Note, now time.Time) float64 {
	weight := 1.0
	if n.Outcome == Failed {
		weight *= failureWeight
	}
	if n.Kind == Warning {
		weight *= warningWeight
	}
	if age := now.Sub(n.Date).Truncate(24 * time.Hour); n.Kind == Learning && !n.Date.IsZero() && age > 0 {
		weight *= math.Exp2(-float64(age) / float64(halfLife))
	}
	if !b.Holds(n) {
		weight *= supersededWeight
	}
	return weight
}

// nearness is 1 for the notes that cover a symbol, and halves with each edge of the graph or of serving.
func (r *Reading) nearness(s graph.Symbol) map[*Note]float64 {
	nearness := map[*Note]float64{}
	if !s.Exists() {
		return nearness
	}
	note := func(s graph.Symbol, distance int) {
		covering := r.Covering(r.graph, s)
		for i, n := range r.Upward(covering...) {
			nearness[n] = max(nearness[n], math.Exp2(-float64(distance+min(i/len(covering), 1))))
		}
	}
	keys := explore.Keys(s)
	for _, key := range keys {
		note(r.graph.Symbol(key), 0)
	}
	for _, user := range r.graph.Reach(farthest, keys...).Symbols() {
		note(user.Symbol, user.Depth)
	}
	seen := map[graph.Key]bool{}
	for distance := 1; distance <= farthest; distance++ {
		var used []graph.Key
		for _, key := range keys {
			for _, use := range r.graph.UsesBy(key) {
				if use.Kind.Spreads() && !seen[use.To] {
					seen[use.To], used = true, append(used, use.To)
					note(r.graph.Symbol(use.To), distance)
				}
			}
		}
		keys = used
	}
	return nearness
}

// Resembling returns the notes of failures that a new one is like.
func (b *Book) Resembling(fresh *Note) (failures []*Note) {
	for _, n := range b.Notes {
		enough := resemblance
		if slices.ContainsFunc(n.Covers, func(t Target) bool {
			return slices.ContainsFunc(fresh.Covers, func(other Target) bool { return other.key == t.key })
		}) {
			enough /= 2
		}
		if n.Outcome == Failed && n.terms().cosine(fresh.terms()) >= enough {
			failures = append(failures, n)
		}
	}
	return failures
}

// terms counts the stems of a text. It is sorted, so that sums come out the same each time.
type terms []term

type term struct {
	stem  string
	count float64
}

func termsOf(texts ...string) (all terms) {
	var stems []string
	for _, text := range texts {
		stems = append(stems, search.Stems(text)...)
	}
	slices.Sort(stems)
	for _, stem := range stems {
		if len(all) == 0 || all[len(all)-1].stem != stem {
			all = append(all, term{stem: stem})
		}
		all[len(all)-1].count++
	}
	return all
}

func (n *Note) terms() terms {
	n.stemming.Do(func() {
		texts := append(slices.Repeat([]string{n.Title}, titleWeight-1), n.body) // which has the title too
		for _, t := range n.Covers {
			texts = append(texts, t.Text)
		}
		n.stems = termsOf(texts...)
	})
	return n.stems
}

func (t terms) count(stem string) float64 {
	if i, has := slices.BinarySearchFunc(t, stem, func(t term, stem string) int { return cmp.Compare(t.stem, stem) }); has {
		return t[i].count
	}
	return 0
}

// rarity returns a function that weighs a stem by how few notes have it.
func (b *Book) rarity() func(stem string) float64 {
	known := map[string]float64{}
	return func(stem string) float64 {
		if known[stem] == 0 {
			having := 0.0
			for _, n := range b.Notes {
				having += min(n.terms().count(stem), 1)
			}
			known[stem] = math.Log(1 + (float64(len(b.Notes))+0.5)/(having+0.5))
		}
		return known[stem]
	}
}

// share returns how much of a question a note has, from 0 towards 1.
func (t terms) share(note terms, rarity func(string) float64) float64 {
	var found, all float64
	for _, asked := range t {
		count := note.count(asked.stem)
		found, all = found+rarity(asked.stem)*count/(count+0.5), all+rarity(asked.stem)
	}
	if all == 0 {
		return 0
	}
	return found / all
}

func (t terms) cosine(other terms) float64 {
	dot := func(a, b terms) (sum float64) {
		for _, t := range a {
			sum += t.count * b.count(t.stem)
		}
		return sum
	}
	return dot(t, other) / math.Sqrt(max(dot(t, t)*dot(other, other), 1))
}
