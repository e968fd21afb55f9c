package nest

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/graph"
)

// binding is some middleware with the routes that it is for.
type binding struct {
	code             []graph.Key
	controllers      []graph.Symbol
	routes, excluded []pattern
}

// consumer is the state of what a module's configure method is given.
type consumer struct {
	app  *application
	last *binding
}

func (a *application) configure(module *link.Value) {
	if a.Evaluator.Member(module, "configure").Decl.Exists() {
		r := a.NewRouter(title, replay.Group)
		r.State = &consumer{app: a, last: new(binding)}
		a.Invoke(a.Member(module, "configure"), r.Object)
	}
}

func (m *consumer) apply(c *replay.Call) {
	m.last = &binding{code: c.CodeOf(c.Rest(0), "use")}
	m.app.middleware = append(m.app.middleware, m.last)
}

func (m *consumer) exclude(c *replay.Call) {
	m.last.excluded = append(m.last.excluded, m.app.patternsOf(c.Rest(0)...)...)
}

func (m *consumer) forRoutes(c *replay.Call) {
	for _, v := range each(c.Rest(0)...) {
		if class := classOf(v); class != nil {
			m.last.controllers = append(m.last.controllers, class.Symbol)
		} else if path, bare := v.(string); bare {
			m.last.routes = append(m.last.routes, pattern{path: compile(path, true)})
		} else {
			m.last.routes = append(m.last.routes, m.app.patternOf(v))
		}
	}
}

// middlewareFor takes a path with its version, and without the global prefix.
func (a *application) middlewareFor(controller graph.Symbol, method, path string) (code []graph.Key) {
	for _, b := range a.middleware {
		if (slices.Contains(b.controllers, controller) || anyMatches(b.routes, method, path)) && !anyMatches(b.excluded, method, path) {
			code = append(code, b.code...)
		}
	}
	return code
}
