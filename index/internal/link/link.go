// Package link turns facts into edges, by working out what each expression is.
//
// Invariants: an edge follows from scopes, imports and types, never from a
// matching name. A file's links are a function of the workspace's facts alone,
// so an update gives what a fresh start would. It knows no grammar and no
// framework: those are a Language and its libraries.
package link

import (
	"sync"

	"github.com/faultline/faultline/internal/graph"
)

// Linker holds the rules for one workspace.
type Linker struct {
	// Languages is keyed by the Language of a source.
	Languages map[string]*Language
	// RootName is the name of the workspace's folder, which may be a package.
	RootName string
	// Routes replays the set-up calls of the files of one language.
	Routes func(*SetUp) graph.Routing

	askers *askerIndex // may be nil
}

// State is a linked workspace. It never changes.
type State struct {
	Graph *graph.Graph
	// Relinked counts the files that the last update linked.
	Relinked int

	linker    *Linker
	layout    *layout
	structure *structure
	tags      tagIndex
	replayed  replayed

	requests     []graph.Request
	findRequests sync.Once
}

// Requests returns those that tests make, which find works out the first time that they are asked for.
func (s *State) Requests(find func() []graph.Request) []graph.Request {
	s.findRequests.Do(func() { s.requests = find() })
	return s.requests
}

// Empty returns the state of a workspace without files.
func (l *Linker) Empty() *State {
	return &State{Graph: new(graph.Graph), linker: l, layout: newLayout(nil)}
}
