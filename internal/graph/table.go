package graph

import (
	"maps"
	"slices"
)

// The graph is edited on every keystroke while readers hold older versions.
// These containers copy only the parts that an edit writes to.

const shardCount = 256

// table is a map whose zero values are absent.
type table[V comparable] struct {
	shards [shardCount]map[Key]V
	owned  [shardCount]bool
}

func (t *table[V]) fork() table[V] { return table[V]{shards: t.shards} }

// reserve makes room in an empty table.
func (t *table[V]) reserve(size int) {
	for i := range t.shards {
		t.shards[i], t.owned[i] = make(map[Key]V, size/shardCount*9/8), true
	}
}

func (t *table[V]) get(key Key) V { return t.shards[key%shardCount][key] }

func (t *table[V]) set(key Key, value V) {
	i := key % shardCount
	if !t.owned[i] {
		t.owned[i] = true
		if t.shards[i] = maps.Clone(t.shards[i]); t.shards[i] == nil {
			t.shards[i] = map[Key]V{}
		}
	}
	var absent V
	if value == absent {
		delete(t.shards[i], key)
	} else {
		t.shards[i][key] = value
	}
}

const chunkSize = 64

// vector is a slice that only grows.
type vector[T any] struct {
	chunks []*[chunkSize]T
	owned  []bool
	length int
}

func (v *vector[T]) fork() vector[T] {
	return vector[T]{slices.Clone(v.chunks), make([]bool, len(v.chunks)), v.length}
}

func (v *vector[T]) get(i int) *T { return &v.chunks[i/chunkSize][i%chunkSize] }

// edit returns an element that may be written to.
func (v *vector[T]) edit(i int) *T {
	if c := i / chunkSize; !v.owned[c] {
		chunk := *v.chunks[c]
		v.chunks[c], v.owned[c] = &chunk, true
	}
	return v.get(i)
}

// grow adds a zero element and returns its index.
func (v *vector[T]) grow() int {
	if v.length%chunkSize == 0 {
		v.chunks, v.owned = append(v.chunks, new([chunkSize]T)), append(v.owned, true)
	}
	v.length++
	return v.length - 1
}

const pageSize = 256

// sparse has a value for each node, and takes memory only where a walk comes.
type sparse[T any] []*[pageSize]T

func newSparse[T any](g *Graph) sparse[T] { return make(sparse[T], g.nodes.length/pageSize+1) }

func (s sparse[T]) get(id nodeID) (value T) {
	if page := s[id/pageSize]; page != nil {
		return page[uint(id)%pageSize]
	}
	return value
}

func (s sparse[T]) edit(id nodeID) *T {
	if s[id/pageSize] == nil {
		s[id/pageSize] = new([pageSize]T)
	}
	return &s[id/pageSize][uint(id)%pageSize]
}
