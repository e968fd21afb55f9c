package ops

import (
	"slices"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/dossier"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/picture"
)

// drawRoute draws what a route runs first hand, and its chains to its tables and to its findings.
func (c *canvas) drawRoute(route graph.Route, accesses []dossier.Access, report *impact.Report) {
	subject := c.route(route, 0)
	c.Title, c.Downward, c.Nodes[subject].Subject = route.String(), true, true
	for _, key := range dossier.Code(route) {
		if s := c.graph.Symbol(key); s.Exists() {
			c.routeChain(route, []graph.Symbol{s}, 0)
		}
	}
	for _, access := range accesses {
		c.drawAccess(access)
	}
	reaches := map[graph.Symbol]*graph.Reach{}
	for _, f := range report.Findings {
		if reaches[f.Origin()] == nil {
			reaches[f.Origin()] = c.graph.Reach(0, f.Origin().Key())
		}
		if chain := reaches[f.Origin()].Chain(route); chain != nil {
			c.routeChain(route, chain, f.Score)
			c.finding(f, c.change(f.Cause))
		}
	}
	c.summarise("From the route to its data", "declaration")
}

func (c *canvas) drawAccess(access dossier.Access) {
	if slices.Contains(access.Via, graph.Symbol{}) {
		return
	}
	kind, user := graph.Reads, access.Via[len(access.Via)-1]
	if access.Writes {
		kind = graph.Writes
	}
	uses := slices.DeleteFunc(c.graph.UsesBy(user.Key()), func(use graph.Use) bool {
		return use.Kind != kind || !slices.ContainsFunc(c.graph.Stores(use.To), func(s graph.Store) bool { return s.Table == access.Table })
	})
	c.chain(access.Via, 0)
	table := c.table(access.Table)
	c.edge(c.symbol(user, 0), table, kind.String(), 0, sitesOf(uses)...)
	if detail := &c.Nodes[table].Detail; *detail == "" {
		*detail = kind.String()
	} else {
		*detail = "reads and writes"
	}
}

// routeChain draws a route with a chain that begins at its handler, or at something that runs around that.
func (c *canvas) routeChain(route graph.Route, chain []graph.Symbol, score impact.Score) {
	from, to := c.route(route, score), c.chain(chain, score)
	var registration []picture.Site
	if file := c.graph.File(route.Registered.Path); file != nil && route.Registered.Site != 0 {
		registration = append(registration, siteAt(file.Source, file.Line(route.Registered.Site)))
	} else if place := c.Nodes[from].Place; place.File != "" {
		registration = append(registration, picture.Site{Place: place})
	}
	if chain[0].Key() == route.Handler {
		c.edge(from, to, "handled by", score, registration...)
		return
	}
	var own, others []graph.Use
	for _, m := range c.mountingsOf(chain[0]) {
		if m.call == route.Registered || slices.Contains(route.Through, m.call) {
			own = append(own, m.Use)
		} else if !slices.ContainsFunc(c.graph.Routes(), func(r graph.Route) bool { return r.Registered == m.call }) {
			others = append(others, m.Use)
		}
	}
	switch {
	case len(own) > 0:
		c.edge(from, to, "runs", score, sitesOf(own)...)
	case len(others) > 0: // a route does not know the calls that mount its routers
		c.edge(from, to, "runs", score, sitesOf(others)...).Either = len(others) > 1
	default:
		c.edge(from, to, "runs", score, registration...)
	}
}

// mounting is a use of some middleware in the arguments of a call that sets routes up.
type mounting struct {
	graph.Use
	call graph.Place
}

func (c *canvas) mountingsOf(middleware graph.Symbol) []mounting {
	found, known := c.mountings[middleware.Key()]
	if known {
		return found
	}
	for _, use := range c.graph.Dependents(middleware.Key()) {
		for _, call := range use.File.SetUp {
			// An argument is written after its call begins, and evaluated before it.
			if use.Site != 0 && use.Site < call && use.Span().Start >= use.File.Facts.SpanOf(call).Start {
				found = append(found, mounting{use, graph.Place{Path: use.File.Path, Site: call}})
			}
		}
	}
	c.mountings[middleware.Key()] = found
	return found
}
