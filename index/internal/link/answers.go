package link

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/graph"
)

// Answers holds every answer in a workspace. It is an open hash table, as
// questions are hashes already, and a map of them all would slow each start.
type Answers struct{ slots []graph.Answer }

// Answers returns every answer that the workspace gives.
func (s *State) Answers() Answers { return collectAnswers(s.layout, slices.Values(s.Graph.Files())) }

func collectAnswers(l *layout, files iter.Seq[*graph.File]) Answers {
	count := len(l.answers)
	for file := range files {
		count += len(file.Answers)
	}
	a := Answers{make([]graph.Answer, 1<<bits.Len(uint(count+count/4)))}
	clear(a.slots) // fresh memory that is read before it is written faults twice
	add := func(q graph.Question, sum uint64) {
		slot := a.slot(q)
		slot.Question, slot.Sum = q, slot.Sum+sum
	}
	for q, sum := range l.answers {
		add(q, sum)
	}
	for file := range files {
		for _, answer := range file.Answers {
			add(answer.Question, answer.Sum)
		}
	}
	return a
}

func (a Answers) slot(q graph.Question) *graph.Answer {
	for i := int(q>>topicBits + q); ; i++ {
		if slot := &a.slots[i&(len(a.slots)-1)]; slot.Question == q || *slot == (graph.Answer{}) {
			return slot
		}
	}
}

// Digest is a fingerprint of all that a file learned from others. Links that
// were stored are good for as long as it stays the same.
func (a Answers) Digest(links *graph.Links) (digest uint64) {
	for _, q := range links.Asked {
		digest = fingerprint.Mix(digest, a.slot(q).Sum)
	}
	return digest
}
