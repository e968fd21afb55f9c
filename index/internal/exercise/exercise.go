// Package exercise finds the requests that tests make, and the routes that they go to.
//
// Invariant: a request is matched by its method and path alone. One of which too
// little is known has no route, and is still listed.
package exercise

import (
	"log/slog"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/panics"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules know the test clients of one language.
type Rules struct {
	// Replay makes the values that clients and their addresses need.
	Replay replay.Framework
	// Worth says by its spelling whether a call is worth a look.
	Worth func(f *facts.File, call facts.ExprID) bool
	// Request returns the one that a call makes, or nil.
	Request func(*replay.Call) *Request
	// Given returns what a test runner gives a parameter: the results of a fixture, or else
	// one value for each run of the test. It may be nil.
	Given func(p *replay.Program, function graph.Symbol, parameter int) (fixture graph.Symbol, values []replay.Value)
	// Names returns those by which a route's address can be asked for. It may be nil.
	Names func(*replay.Program, *graph.Graph, graph.Route) []string
}

// Request is what is known of one. Any part of its text may be a hole.
type Request struct {
	Method, URL string
	// Doubtful is set where it is not known whether the call is a client's at all.
	Doubtful bool
}

// maxCallers is how far above a request the callers that give it its path are looked for.
const maxCallers = 3

// Requests returns those of some files of one language, in order.
func Requests(g *graph.Graph, files []*graph.File, base *replay.Program, rules *Rules) []graph.Request {
	f := &finder{graph: g, rules: rules, table: newTable(g, base, rules)}
	if len(f.table.routes) == 0 {
		return nil
	}
	for _, file := range files {
		for id := range file.Facts.Exprs {
			if site := facts.ExprID(id); file.Facts.IsCall(site) && rules.Worth(file.Facts, site) && !callsWorkspace(file, site) {
				f.find(base, call{file.Source, site})
			}
		}
	}
	return f.found
}

func (f *finder) find(base *replay.Program, request call) {
	f.program = base.Tracer(nil, f.rules.Replay) // each has its own bounds
	if failure := panics.Try(func() { f.follow([]call{request}) }); failure != nil {
		slog.Error("cannot follow a request", "file", request.source.Path, "panic", failure.String())
		f.found = append(f.found, graph.Request{Place: graph.Place{Path: request.source.Path, Site: request.site}, By: request.runner().Key()})
	}
}

func callsWorkspace(file *graph.File, site facts.ExprID) bool {
	return slices.ContainsFunc(file.Edges, func(e graph.Edge) bool {
		return e.Site == site && e.Kind == graph.Calls && e.Flags&graph.Unchecked == 0
	})
}

type finder struct {
	graph   *graph.Graph
	rules   *Rules
	table   *table
	program *replay.Program
	found   []graph.Request
}

// call is a request, or a call of the function around the one before it in a chain.
type call struct {
	source *graph.Source
	site   facts.ExprID
}

func (c call) runner() graph.Symbol {
	return c.source.Symbol(c.source.Facts.Runner(c.source.Facts.StmtOf(c.site)))
}

// follow works out a request as the last call of a chain makes it, or leaves that to its callers where they have a say.
func (f *finder) follow(chain []call) {
	last := chain[len(chain)-1]
	function := last.runner()
	a := f.attempt(chain, function.Parent())
	if len(a.requests) == 0 {
		return
	}
	callers := f.callers(function, chain)
	// A subclass may have other fields, and its methods are then the callers.
	inherits := a.readsSelf && !slices.ContainsFunc(callers, func(c call) bool { return a.isKnown() && c.runner().Decl().Kind != facts.Method })
	if len(callers) > 0 && (a.readsArgument || a.spreadsArgument && !a.isKnown() || inherits) {
		for _, caller := range callers {
			f.follow(append(slices.Clip(chain), caller))
		}
		return
	}
	var subclasses []graph.Symbol
	if function.Decl().Kind == facts.Method && (a.readsSelf || !a.isKnown()) {
		subclasses = f.graph.Subclasses(function.Parent())
	}
	if len(subclasses) == 0 || a.isKnown() {
		f.note(a, last, last.source.Keys[last.source.Facts.Owner(last.site)])
	}
	for _, class := range subclasses {
		if own := f.attempt(chain, class); !a.isKnown() || !slices.Equal(own.requests, a.requests) {
			f.note(own, last, class.Key())
		}
	}
}

// callers returns the calls of a helper that give it its arguments.
func (f *finder) callers(function graph.Symbol, chain []call) (calls []call) {
	if len(chain) > maxCallers || function.Index == facts.Module {
		return nil
	}
	for _, use := range f.graph.Uses(function.Key()) {
		if c := (call{use.File.Source, use.Site}); use.Kind == graph.Calls && use.File.Facts.IsCall(use.Site) && use.Flags&graph.Partial == 0 && !slices.Contains(chain, c) {
			calls = append(calls, c)
		}
	}
	return calls
}

func (f *finder) note(a *attempt, at call, by graph.Key) {
	place := graph.Place{Path: at.source.Path, Site: at.site}
	for i, r := range a.requests {
		// Of a call that may be any object's, only a path suggests a request.
		if !r.Doubtful || strings.HasPrefix(r.URL, "/") {
			f.found = append(f.found, graph.Request{Place: place, By: by, Routes: a.routes[i]})
		}
	}
}

// attempt is the requests that one chain of calls makes.
type attempt struct {
	*finder
	requests []Request
	routes   [][]int

	// These say what else than the chain its addresses depend on.
	readsArgument, spreadsArgument, readsSelf bool
	// A test may be run several times, with other arguments.
	run, runs int
	depth     int
}

func (a *attempt) isKnown() bool {
	return !slices.ContainsFunc(a.routes, func(routes []int) bool { return len(routes) == 0 })
}

// attempt takes the class of the last call's receiver, if that is in a method.
func (f *finder) attempt(chain []call, class graph.Symbol) *attempt {
	a := &attempt{finder: f, runs: 1}
	function := chain[len(chain)-1].runner()
	for ; a.run < a.runs; a.run++ {
		var self replay.Value
		if function.Decl().Kind == facts.Method && f.program.Language().ExplicitReceiver && f.program.Receiver(function).Is(link.Instance) {
			self = a.instance(class, chain[len(chain)-1])
		}
		a.descend(a.scene(function, self), chain)
	}
	return a
}

// descend goes from the last call of a chain down to the request.
func (a *attempt) descend(scene replay.Scene, chain []call) {
	last := len(chain) - 1
	for _, round := range scene.Rounds(chain[last].site) {
		// What is spread into a call is worked out at once, and is mostly options.
		reads := a.readsArgument
		c := round.Call(chain[last].site)
		a.readsArgument, a.spreadsArgument = reads, a.spreadsArgument || a.readsArgument
		if last > 0 {
			callee, self := chain[last-1].runner(), replay.Value(nil)
			if callee.Decl().Kind == facts.Method && a.program.Receiver(callee) != nil {
				if self, _ = c.Method(); replay.IsUnknown(self) {
					self = a.instance(callee.Parent(), chain[last-1])
				}
			}
			a.descend(a.program.SceneOf(callee, self, c, nil), chain[:last])
		} else if r := a.rules.Request(c); r != nil && !slices.Contains(a.requests, *r) {
			a.requests, a.routes = append(a.requests, *r), append(a.routes, a.table.match(*r, a.graph.File(chain[0].source.Path)))
		}
	}
}
