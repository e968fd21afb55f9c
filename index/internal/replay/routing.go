package replay

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/graph"
)

// maxRoutes bounds a tree in which routers include one another many times over.
const maxRoutes = 100_000

// routing walks the tree from each application. A loose router is listed under
// a hole where it may be served in a way that was not seen.
func (t *tree) routing() graph.Routing {
	w := walk{index: map[routeKey]int{}, seen: map[*Router]bool{}}
	served := map[*Framework]bool{}
	for _, r := range t.routers {
		served[r.framework] = served[r.framework] || r.Kind == Application
	}
	for _, r := range t.routers {
		switch {
		case r.attached:
		case r.Kind == Application:
			w.visit(r, place{})
		case t.lost || !served[r.framework] || r.adrift:
			w.visit(r, place{prefix: Hole})
		case r.hasRoutes():
			w.remark(r.Object.Made.place(), graph.Unmounted)
		}
	}
	for _, r := range t.routers {
		w.findCycles(r)
	}
	return w.Routing
}

func (r *Router) hasRoutes() bool {
	return slices.ContainsFunc(r.entries, func(e entry) bool { return e.scope == nil })
}

// place is where in the tree a router is visited.
type place struct {
	prefix                      string
	guards, middleware, forHTTP []graph.Key
	uses                        []entry // with their full paths
	via                         entry
}

type routeKey struct {
	method, path string
	handler      graph.Key
}

type walk struct {
	graph.Routing
	index  map[routeKey]int
	path   []*Router
	seen   map[*Router]bool
	visits int
	// listed has the indexes of the routes whose errors may come to the routers being visited.
	listed []int
}

func (w *walk) remark(at graph.Place, kind graph.RemarkKind) {
	if remark := (graph.Remark{Place: at, Kind: kind}); at.Path != "" && !slices.Contains(w.Remarks, remark) {
		w.Remarks = append(w.Remarks, remark)
	}
}

func (w *walk) findCycles(r *Router) {
	if w.seen[r] {
		return
	}
	w.seen[r], w.path = true, append(w.path, r)
	for _, e := range r.entries {
		if slices.Contains(w.path, e.child) {
			w.remark(e.place, graph.MountCycle)
		} else if e.child != nil {
			w.findCycles(e.child)
		}
	}
	w.path = w.path[:len(w.path)-1]
}

// visit returns the middleware that is in use after the router's last entry.
func (w *walk) visit(r *Router, at place) []entry {
	if w.visits++; w.visits > maxRoutes || slices.Contains(w.path, r) {
		return at.uses
	}
	w.path = append(w.path, r)
	first := len(w.listed)
	join := r.framework.Join
	if join == nil {
		join = concatenate
	}
	if at.via.tie&Reprefixed == 0 {
		at.prefix = join(at.prefix, r.Prefix)
	}
	middleware, forHTTP := slices.Concat(at.middleware, r.Middleware), slices.Concat(at.forHTTP, r.HTTPMiddleware)
	for _, e := range r.entries {
		// Across modules the order of imports decides, and that is not replayed.
		if copied := at.via.moment; at.via.tie&Copied != 0 && e.moment.module != nil && e.moment.module == copied.module && e.moment.clock > copied.clock {
			continue
		}
		path, guards := join(at.prefix, e.path), slices.Concat(at.guards, r.Guards, r.loaders(e.path), e.before)
		if e.tie&Rooted != 0 {
			path = e.path
		}
		switch {
		case e.catches != nil:
			w.catch(w.listed[first:], Scope{Path: join(at.prefix, e.scope.Path)}, e.catches)
		case e.scope != nil:
			// What covers all of a router needs its path only if it is seen outside.
			if *e.scope != (Scope{}) || at.via.tie&Passing != 0 {
				e.scope = &Scope{join(at.prefix, e.scope.Path), e.scope.Exact, e.scope.Method}
			}
			at.uses = append(slices.Clip(at.uses), e)
		case e.tie&Unguarded != 0:
			w.visit(e.child, place{path, e.before, middleware, forHTTP, at.uses, e})
		case e.child != nil:
			if uses := w.visit(e.child, place{path, guards, middleware, forHTTP, at.uses, e}); e.tie&Passing != 0 {
				at.uses = uses
			}
		case e.method == "WS":
			used, through := covering(at.uses, e.method, path)
			w.list(r, e, path, slices.Concat(middleware, used, guards), through)
		default:
			used, through := covering(at.uses, e.method, path)
			w.list(r, e, path, slices.Concat(middleware, forHTTP, used, guards), through)
		}
	}
	if w.catch(w.listed[first:], Scope{}, r.Catches); r.Kind == Application && at.via.tie&Unguarded != 0 {
		w.listed = w.listed[:first]
	}
	w.path = w.path[:len(w.path)-1]
	return at.uses
}

func (w *walk) catch(routes []int, scope Scope, catches []graph.Catch) {
	for _, catch := range catches {
		for _, i := range routes {
			if route := &w.Routes[i]; scope.covers(route.Method, route.Path) && !slices.Contains(route.Catches, catch) {
				route.Catches = append(route.Catches, catch)
			}
		}
	}
}

func (r *Router) loaders(path string) (code []graph.Key) {
	for segment := range strings.SplitSeq(path, "{") {
		if name, _, closed := strings.Cut(segment, "}"); closed {
			code = append(code, r.Loaders[name]...)
		}
	}
	return code
}

func covering(uses []entry, method, path string) (code []graph.Key, through []graph.Place) {
	for _, use := range uses {
		if !use.scope.covers(method, path) {
			continue
		}
		if code = append(code, use.before...); use.place.Path != "" && !slices.Contains(through, use.place) {
			through = append(through, use.place)
		}
	}
	return code, through
}

// list adds a route once, though a factory that is called twice registers it twice.
func (w *walk) list(r *Router, e entry, path string, before []graph.Key, through []graph.Place) {
	if path == "" {
		path = "/"
	}
	key := routeKey{e.method, path, e.handler}
	i, listed := w.index[key]
	if !listed {
		i, w.index[key] = len(w.Routes), len(w.Routes)
		w.Routes = append(w.Routes, graph.Route{Method: e.method, Path: path, Handler: e.handler, Framework: r.framework.Name, Registered: e.place, Through: through})
	}
	w.listed = append(w.listed, i)
	for _, code := range before {
		if code != e.handler && !slices.Contains(w.Routes[i].Before, code) {
			w.Routes[i].Before = append(w.Routes[i].Before, code)
		}
	}
}
