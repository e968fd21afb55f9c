package cluster

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// unitOf returns the declaration that stands for s in a cluster: a field goes
// with its class, and all that is declared in a function goes with that.
func unitOf(s graph.Symbol) graph.Symbol {
	unit := s
	for ; s.Index != facts.Module; s = s.Parent() {
		if d := s.Decl(); d.Kind.Callable() {
			unit = s
		} else if s == unit && (d.Kind == facts.Field || d.Transparent()) {
			unit = s.Parent()
		}
	}
	return unit
}

// callGraph is the code outside tests as a network. It is read from the files
// in their order, and so does not depend on the edits that led to them.
type callGraph struct {
	*network
	units []graph.Symbol // by node
	loose []graph.Symbol // those that use nothing, and that nothing uses
}

func readCalls(g *graph.Graph) callGraph {
	var files []*graph.File
	declarations := 0
	for _, file := range g.Files() {
		if file.Kind == graph.Code {
			files, declarations = append(files, file), declarations+len(file.Keys)
		}
	}

	var units []graph.Symbol
	numbers := make(map[graph.Key]int32, declarations) // of the unit of each declaration
	for _, file := range files {
		for id, key := range file.Keys {
			if s := file.Symbol(facts.DeclID(id)); unitOf(s) == s {
				numbers[key], units = int32(len(units)), append(units, s)
			}
		}
		for id, key := range file.Keys {
			numbers[key] = numbers[unitOf(file.Symbol(facts.DeclID(id))).Key()]
		}
	}

	var pairs [][2]int32
	paired := make([]bool, len(units))
	join := func(a, b int32) {
		if a != b {
			pairs, paired[a], paired[b] = append(pairs, [2]int32{a, b}), true, true
		}
	}
	for _, file := range files {
		for _, e := range file.Edges {
			if to, known := numbers[e.To]; known && e.Kind != graph.Imports {
				join(numbers[file.Keys[e.From]], to)
			}
		}
	}
	// Most calls of a method go through a value, and never name its class. But
	// a class and its methods are no cluster if nothing else joins them.
	used := slices.Clone(paired)
	for member, unit := range units {
		if class, known := numbers[classOf(unit)]; known && (used[member] || used[class]) {
			join(int32(member), class)
		}
	}
	return connect(units, paired, pairs)
}

// classOf returns the key of the class that s is a member of, or zero.
func classOf(s graph.Symbol) graph.Key {
	if receiver := s.Decl().Receiver; receiver != 0 {
		return s.Source.Keys[facts.Module].Child(s.Source.Facts.Name(receiver))
	}
	if s.Parent().Decl().Kind == facts.Class {
		return s.Parent().Key()
	}
	return 0
}

// connect sets apart the units that are in no pair, and makes a network of the rest.
func connect(units []graph.Symbol, paired []bool, pairs [][2]int32) (calls callGraph) {
	var labels []uint64
	nodes := make([]int32, len(units))
	for i, unit := range units {
		if paired[i] {
			nodes[i] = int32(len(labels))
			labels, calls.units = append(labels, uint64(unit.Key())), append(calls.units, unit)
		} else {
			calls.loose = append(calls.loose, unit)
		}
	}
	for i, p := range pairs {
		pairs[i] = [2]int32{nodes[p[0]], nodes[p[1]]}
	}
	calls.network = newNetwork(labels, pairs)
	return calls
}
