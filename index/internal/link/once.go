package link

import (
	"slices"

	"github.com/faultline/faultline/internal/graph"
)

// Once works something out once for the file being linked, whose questions it has then asked.
// The key must be of a type that no other rule uses.
func Once[K comparable, V any](l *FileLinker, key K, work func() V) V {
	known, ok := l.remembered[key].(V)
	if !ok {
		known = work()
		l.remembered[key] = known
	}
	return known
}

// shared is something that was worked out for any file, with the questions that it rests on.
type shared[V any] struct {
	value V
	asked []graph.Question
}

// Shared is like Once for all the files of an update. The work must not depend on which is being linked.
func Shared[K comparable, V any](l *FileLinker, key K, work func() V) V {
	// On either side, what was learned through a cycle must not depend on who came first.
	l.guard = l.clock
	known, ok := l.shared[key]
	if !ok {
		known = share(l.Evaluator, func() any { return work() })
		l.shared[key], l.guard = known, l.clock
	}
	l.pending = append(l.pending, known.asked...)
	return known.value.(V)
}

// Settled is Shared for work that a value depends on. What ran into a cycle is not kept.
func Settled[K comparable, V any](e *Evaluator, key K, work func() V) V {
	return settled(e, e.shared, any(key), func() any { return work() }).(V)
}

func settled[K comparable, V any](e *Evaluator, table map[K]shared[V], key K, work func() V) V {
	known, ok := table[key]
	if !ok {
		tainted := e.frame.tainted
		e.frame.tainted = false
		if known = share(e, work); !e.frame.tainted {
			table[key] = known
		}
		e.frame.tainted = e.frame.tainted || tainted
	}
	e.pending = append(e.pending, known.asked...)
	return known.value
}

// share works as if for no file, so that every question is noted.
func share[V any](e *Evaluator, work func() V) shared[V] {
	own, first := e.own, len(e.pending)
	e.own = nil
	value := work()
	asked := slices.Clone(e.pending[first:])
	e.own, e.pending = own, e.pending[:first]
	slices.Sort(asked)
	return shared[V]{value, slices.Compact(asked)}
}
