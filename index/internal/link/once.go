package link

import "slices"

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
type shared struct {
	value any
	asked []uint64
}

// Shared is like Once for all the files of an update. The work must not depend on which is being linked.
func Shared[K comparable, V any](l *FileLinker, key K, work func() V) V {
	// On either side, what was learned through a cycle must not depend on who came first.
	l.guard = l.clock
	known, ok := l.shared[key]
	if !ok {
		first := len(l.pending)
		l.own = nil
		known.value = work()
		l.own, l.guard = l.Source, l.clock
		known.asked, l.pending = slices.Clone(l.pending[first:]), l.pending[:first]
		slices.Sort(known.asked)
		known.asked = slices.Compact(known.asked)
		l.shared[key] = known
	}
	l.pending = append(l.pending, known.asked...)
	return known.value.(V)
}
