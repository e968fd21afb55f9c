package index

import (
	"bytes"
	"encoding/binary"

	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/graph"
)

// Keep puts in the cache something that was slow to work out from the code of a graph, outside its tests.
// It is written with the next update, or at the end.
func (w *Workspace) Keep(name string, g *graph.Graph, value []byte) {
	c, stored := w.cache, append(codeSum(g), value...)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.derived[derivedPrefix+name], c.unwritten[derivedPrefix+name] = stored, stored
}

// Kept returns what Keep was given for the same code, in this process or an earlier one, or nil.
func (w *Workspace) Kept(name string, g *graph.Graph) []byte {
	c, sum := w.cache, codeSum(g)
	c.mu.Lock()
	defer c.mu.Unlock()
	if value, same := bytes.CutPrefix(c.derived[derivedPrefix+name], sum); same {
		return value
	}
	return nil
}

func codeSum(g *graph.Graph) []byte {
	var sum uint64
	for _, file := range g.Files() {
		if file.Kind == graph.Code {
			sum = fingerprint.Mix(sum+uint64(file.Keys[0])+file.Sum, binary.LittleEndian.Uint64(file.Hash[:])+uint64(len(file.Keys)))
		}
	}
	return binary.LittleEndian.AppendUint64(nil, sum)
}
