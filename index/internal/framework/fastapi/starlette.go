package fastapi

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
)

var routeClasses = lang.Words("Route APIRoute WebSocketRoute APIWebSocketRoute Mount Host")

// markListing marks a call that adds a route to a list.
func markListing(l *link.FileLinker, c link.Call) {
	if _, name := c.Method(); name != "append" && name != "extend" && name != "insert" {
		return
	}
	for _, arg := range c.Args() {
		v := l.Eval(l.Source, facts.ExprID(arg))
		if v.Is(link.Collection) {
			v = v.Of
		}
		for item := range v.Alternatives {
			if library, class := item.Origin(); isOurs(library) && routeClasses[class] {
				l.MarkSetUp(c.Site)
			}
		}
	}
}

// addListed registers the middleware that a call lists, and routes that are given as objects.
func addListed(r *replay.Router, c *replay.Call, routes replay.Value) {
	for _, item := range replay.Items(c.Arg(-1, "middleware")) {
		if made := replay.Making(item); made != nil {
			addMiddleware(r, made)
		}
	}
	for _, item := range replay.Items(routes) {
		if len(replay.Routers(item)) > 0 { // the routes of another
			r.Attach(c, item, "", nil, replay.Unguarded)
		} else if object, ok := item.(*replay.Object); ok && object.Made != nil {
			addObject(r, object)
		}
	}
}

func addObject(r *replay.Router, object *replay.Object) {
	library, class := object.Class.Origin()
	if !isOurs(library) || !routeClasses[class] {
		return
	}
	c, prefix, routes := object.Made, "", replay.None
	if class == "Mount" {
		prefix, routes = strings.TrimSuffix(plain(c.Text(0, "path")), "/"), c.Arg(2, "routes")
	}
	own := r.Branch(c, prefix, nil)
	addListed(own, c, routes)
	switch class {
	case "Route", "APIRoute":
		handle(own, c, "", -1, c.Arg(1, "endpoint"))
	case "WebSocketRoute", "APIWebSocketRoute":
		handle(own, c, "WS", -1, c.Arg(1, "endpoint"))
	default:
		attach(own, c, "")
	}
}

var endpointClasses = &views.Library{
	Base: func(library, name string) (string, bool) {
		return "", isOurs(library) && (name == "HTTPEndpoint" || name == "WebSocketEndpoint")
	},
	Uses: map[string]string{"ws": "on_connect decode encoding on_receive on_disconnect"},
}

// endpointRoutes returns those of a class, within the verbs that are listed for it, if any are.
func endpointRoutes(e *link.Evaluator, value *link.Value, listed []string) (routes []views.Route) {
	class := endpointClasses.Class(e, value)
	if slices.Contains(listed, "WS") {
		return []views.Route{class.Run("__init__", "dispatch", "ws").Route("WS", "on_receive", "on_connect")}
	}
	for _, verb := range class.Verbs() {
		if len(listed) == 0 || slices.Contains(listed, "ANY") || slices.Contains(listed, strings.ToUpper(verb)) {
			routes = append(routes, class.Run("__init__", "dispatch", verb).Route(verb, verb))
		}
	}
	if len(class.Verbs()) > 0 {
		return routes
	}
	if len(listed) == 0 {
		listed = []string{"ANY"}
	}
	for _, verb := range listed {
		routes = append(routes, class.Run("__init__", "__await__", "dispatch").Route(verb, "dispatch"))
	}
	return routes
}
