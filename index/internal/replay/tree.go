package replay

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/graph"
)

// RouterKind says whether a router can be served by itself.
type RouterKind uint8

// The kinds of router.
const (
	Group RouterKind = iota
	Application
)

// Router is a node of the tree of mounts.
type Router struct {
	Kind   RouterKind
	Object *Object
	Prefix string
	// Guards run before its own routes and those that it includes. Middleware
	// also covers what is mounted on it, and HTTPMiddleware does but for sockets.
	Guards, Middleware, HTTPMiddleware []graph.Key

	framework *Framework
	tree      *tree
	entries   []entry
	attached  bool
	adrift    bool // it came as an argument from a caller that was not found
}

// entry is a route, or another router.
type entry struct {
	path   string
	before []graph.Key
	moment moment

	method  string
	handler graph.Key

	child   *Router
	mounted bool
}

// moment is when something was registered.
type moment struct {
	module *frame // nil within a function
	clock  int
}

type tree struct {
	routers []*Router
	clock   int
	// lost is set once something unknown was included, which may be any router.
	lost bool
}

func (r *Router) add(c *Call, e entry) {
	r.tree.clock++
	if e.moment.clock = r.tree.clock; c.frame.parent == nil {
		e.moment.module = c.frame
	}
	r.entries = append(r.entries, e)
}

// Handle registers a route.
func (r *Router) Handle(c *Call, method, path string, handler graph.Key, before []graph.Key) {
	r.add(c, entry{path: path, before: before, method: method, handler: handler})
}

// Include copies the routes that another router has so far.
func (r *Router) Include(c *Call, other Value, prefix string, before []graph.Key) {
	r.tree.lost = r.tree.lost || other == nil
	for _, child := range Routers(other) {
		child.attached = true
		r.add(c, entry{path: prefix, before: before, child: child})
	}
}

// Mount hands all requests under a path to another router.
func (r *Router) Mount(c *Call, other Value, path string) {
	for _, child := range Routers(other) {
		child.attached = true
		r.add(c, entry{path: strings.TrimSuffix(path, "/"), child: child, mounted: true})
	}
}

// maxRoutes bounds a tree in which routers include one another many times over.
const maxRoutes = 100_000

func (t *tree) routes() []graph.Route {
	served := slices.ContainsFunc(t.routers, func(r *Router) bool { return r.Kind == Application })
	w := walk{index: map[routeKey]int{}}
	for _, r := range t.routers {
		switch {
		case r.attached:
		case r.Kind == Application:
			w.visit(r, place{})
		case t.lost || !served || r.adrift:
			w.visit(r, place{prefix: Hole})
		}
	}
	return w.routes
}

// place is where in the tree a router is visited.
type place struct {
	prefix                      string
	guards, middleware, forHTTP []graph.Key
	included                    moment
}

type routeKey struct {
	method, path string
	handler      graph.Key
}

type walk struct {
	routes []graph.Route
	index  map[routeKey]int
	path   []*Router
	visits int
}

func (w *walk) visit(r *Router, at place) {
	if w.visits++; w.visits > maxRoutes || slices.Contains(w.path, r) {
		return
	}
	w.path = append(w.path, r)
	middleware, forHTTP := slices.Concat(at.middleware, r.Middleware), slices.Concat(at.forHTTP, r.HTTPMiddleware)
	for _, e := range r.entries {
		// Across modules the order of imports decides, and that is not replayed.
		if e.moment.module != nil && e.moment.module == at.included.module && e.moment.clock > at.included.clock {
			continue
		}
		path, guards := concatenate(concatenate(at.prefix, r.Prefix), e.path), slices.Concat(at.guards, r.Guards, e.before)
		switch {
		case e.mounted:
			w.visit(e.child, place{prefix: path, middleware: middleware, forHTTP: forHTTP})
		case e.child != nil:
			w.visit(e.child, place{path, guards, middleware, forHTTP, e.moment})
		case e.method == "WS":
			w.list(routeKey{e.method, path, e.handler}, slices.Concat(middleware, guards))
		default:
			w.list(routeKey{e.method, path, e.handler}, slices.Concat(middleware, forHTTP, guards))
		}
	}
	w.path = w.path[:len(w.path)-1]
}

// list adds a route once, though a factory that is called twice registers it twice.
func (w *walk) list(key routeKey, before []graph.Key) {
	if key.path == "" {
		key.path = "/"
	}
	i, listed := w.index[key]
	if !listed {
		i, w.index[key] = len(w.routes), len(w.routes)
		w.routes = append(w.routes, graph.Route{Method: key.method, Path: key.path, Handler: key.handler})
	}
	for _, code := range before {
		if !slices.Contains(w.routes[i].Before, code) {
			w.routes[i].Before = append(w.routes[i].Before, code)
		}
	}
}
