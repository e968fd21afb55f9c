// Package dossier answers how a route is called: what it takes, an example
// that passes validation, the routes to call first, and the data that it touches.
//
// Invariant: each route to call first has a reason in the code, and what cannot
// be known is said to be unknown.
package dossier

import (
	"sync"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/graph"
)

// Dossier is all that is known of one route.
type Dossier struct {
	Method  string             `json:"method"`
	Path    string             `json:"path"`
	Request *endpoint.Contract `json:"request"`
	// Response is null if nothing is known of it.
	Response *endpoint.Schema `json:"response"`
	Example  *Example         `json:"example"`
	Needs    []Need           `json:"needs"`
	// Unmet names the credentials and ids that no route was found to provide.
	Unmet []string `json:"unmet"`
}

// Compiler makes the dossiers of one snapshot. It is safe for concurrent use.
type Compiler struct {
	graph *graph.Graph

	mu        sync.Mutex
	describe  func(graph.Route) *endpoint.Contract
	contracts map[routeKey]*endpoint.Contract
	tables    func() []graph.Store
	creators  map[string][]graph.Route
}

type routeKey struct {
	name    string
	handler graph.Key
}

func keyOf(route graph.Route) routeKey { return routeKey{route.String(), route.Handler} }

// New returns a Compiler for a snapshot.
func New(s *index.Snapshot) *Compiler {
	return &Compiler{
		graph: s.Graph(), describe: s.Describer(), tables: sync.OnceValue(s.Graph().AllStores),
		contracts: map[routeKey]*endpoint.Contract{}, creators: map[string][]graph.Route{},
	}
}

func (c *Compiler) contract(route graph.Route) *endpoint.Contract {
	contract := c.contracts[keyOf(route)]
	if contract == nil {
		contract = c.describe(route)
		c.contracts[keyOf(route)] = contract
	}
	return contract
}

// Of returns the dossier of a route.
func (c *Compiler) Of(route graph.Route) *Dossier {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := plan{Compiler: c, needs: []Need{}, unmet: []string{}, examples: map[routeKey]*Example{}}
	example, contract := p.prepare(route), c.contract(route)
	return &Dossier{route.Method, route.Path, contract, contract.Response, example, p.needs, p.unmet}
}
