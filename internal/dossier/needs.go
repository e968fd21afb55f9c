package dossier

import (
	"slices"

	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/graph"
)

// Need is a route to call first.
type Need struct {
	Method string `json:"method"`
	Path   string `json:"path"`
	// Provides names what a later request gets from it.
	Provides string   `json:"provides"`
	Reason   string   `json:"reason"`
	Example  *Example `json:"example"`
}

// supply is the route that gives a request one of its values.
type supply struct {
	route            graph.Route
	provides, reason string
	// from is where its response has the value, if it does.
	from []string
}

// plan puts routes in the order in which they can be called.
type plan struct {
	*Compiler
	needs    []Need
	unmet    []string
	examples map[routeKey]*Example // nil while a route's own needs are being met
}

// prepare lists what a route needs, and returns its example.
func (p *plan) prepare(route graph.Route) *Example {
	p.examples[keyOf(route)] = nil
	contract := p.contract(route)
	e := newExample(route, contract)
	signUp, hasAccount := p.registrar(route)
	for _, security := range contract.Security {
		if !security.Optional && (!hasAccount || !isBasic(security)) {
			s, found := p.issuer(route, security)
			p.meet(e, slot{security.In, []string{security.Name}, security.Scheme}, s, found)
		}
	}
	if hasAccount {
		if earlier := p.call(signUp); earlier != nil {
			e.copyCredentials(earlier)
		}
	}
	for _, v := range requiredValues(contract) {
		if s, found, wanted := p.creator(route, v); wanted {
			p.meet(e, v.slot, s, found)
		}
	}
	e.finish()
	p.examples[keyOf(route)] = e
	return e
}

func (p *plan) meet(e *Example, into slot, s supply, found bool) {
	var earlier *Example
	if found {
		earlier = p.call(s)
	}
	switch name := into.name(); {
	case earlier == nil:
		if !slices.Contains(p.unmet, name) {
			p.unmet = append(p.unmet, name)
		}
	case s.from != nil:
		e.Takes = append(e.Takes, Take{Route: s.route.String(), From: s.from, In: into.in, Into: into.path, Scheme: into.scheme})
	default:
		// The earlier request chose the value itself.
		if value := earlier.find(func(field string) bool { return sameWord(field, name) }); value != nil {
			e.set(into, value)
		}
	}
}

// call returns the example of a route to call first, or nil if that route needs this one.
func (p *plan) call(s supply) *Example {
	e, begun := p.examples[keyOf(s.route)]
	if !begun {
		e = p.prepare(s.route)
		p.needs = append(p.needs, Need{s.route.Method, s.route.Path, s.provides, s.reason, e})
	}
	return e
}

// slot is the place of a value in a request.
type slot struct {
	in     endpoint.Place
	path   []string // a name; in the body, those that lead to it, with "0" for the first item of an array
	scheme string
}

func (s slot) name() string {
	if last := len(s.path) - 1; last > 0 && s.path[last] == firstItem {
		return s.path[last-1]
	}
	return s.path[len(s.path)-1]
}

const firstItem = "0"

type value struct {
	slot
	refers graph.Key
}

// requiredValues returns the strings and numbers without which a request is refused.
func requiredValues(contract *endpoint.Contract) (all []value) {
	var add func(v value, schema *endpoint.Schema)
	add = func(v value, schema *endpoint.Schema) {
		within := func(step string, refers graph.Key) value {
			return value{slot{in: v.in, path: append(slices.Clip(v.path), step)}, refers}
		}
		switch {
		case schema == nil:
		case schema.Type == endpoint.Array:
			add(within(firstItem, v.refers), schema.Items)
		case schema.Type == endpoint.Object:
			for _, field := range schema.Fields {
				if field.Required {
					add(within(field.Name, field.Refers), &field.Schema)
				}
			}
		case len(v.path) > 0 && schema.Enum == nil:
			all = append(all, v)
		}
	}
	for _, p := range contract.Parameters {
		if p.Required {
			add(value{slot{in: p.In, path: []string{p.Name}}, p.Refers}, &p.Schema)
		}
	}
	add(value{slot: slot{in: endpoint.InBody}}, contract.Body)
	return all
}

// findField returns the names that lead to the shallowest field of an object that matches, or nil.
func findField(schema *endpoint.Schema, match func(name string) bool) []string {
	if schema == nil {
		return nil
	}
	for _, field := range schema.Fields {
		if field.Schema.Type != endpoint.Object && field.Schema.Type != endpoint.Array && match(field.Name) {
			return []string{field.Name}
		}
	}
	for _, field := range schema.Fields {
		if rest := findField(&field.Schema, match); rest != nil {
			return append([]string{field.Name}, rest...)
		}
	}
	return nil
}
