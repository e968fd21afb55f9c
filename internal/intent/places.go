package intent

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"sync"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// offer sums up the contracts that a file offers to others. A sum has no order,
// so a declaration can move within a place.
type offer struct {
	hash  [20]byte // of the file
	count int
	sum   uint32
}

// offers keeps that of each file, by its path, as a folder may have thousands. It is safe for concurrent use.
type offers struct{ known sync.Map }

// contract returns that of a place, which leaves out its tests.
func (o *offers) contract(modules []graph.Symbol) string {
	var all offer
	for _, module := range modules {
		if module.Source.Kind == graph.Code {
			own := o.of(module)
			all.count, all.sum = all.count+own.count, all.sum+own.sum
		}
	}
	return fmt.Sprintf("%s #%08x", words.Count(all.count, "declaration"), all.sum)
}

func (o *offers) of(module graph.Symbol) offer {
	file := module.Source
	kept, _ := o.known.Load(file.Path)
	if own, known := kept.(offer); known && own.hash == file.Hash && !file.Unparsed {
		return own
	}
	own := offer{hash: file.Hash}
	add := func(s graph.Symbol) {
		digest := sha256.Sum256([]byte(s.QualifiedName() + " " + contractOf(s)))
		own.count, own.sum = own.count+1, own.sum+binary.BigEndian.Uint32(digest[:])
	}
	for s := range membersOf(module) {
		if s.Decl().Kind != facts.Variable {
			add(s)
			for member := range membersOf(s) {
				add(member)
			}
		}
	}
	if !file.Unparsed { // its facts are then not those of its text alone
		o.known.Store(file.Path, own)
	}
	return own
}
