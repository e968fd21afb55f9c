package flask

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
)

var viewClasses = &views.Library{
	Base: func(library, name string) (string, bool) {
		return "", libraries[library] && (name == "View" || name == "MethodView") || resourceLibraries[library] && name == "Resource"
	},
}

// classRoutes returns those of a view class, within the verbs that its rule lists, if it does.
func classRoutes(p *replay.Program, value *link.Value, listed []string) (routes []views.Route) {
	class := viewClasses.Class(p.Evaluator, value)
	defined := class.Verbs()
	if len(listed) == 0 {
		listed = views.Verbs(class.Constant(p, "methods"))
	}
	switch {
	case len(listed) > 0 && !slices.Contains(listed, "ANY"):
	case len(defined) > 0:
		listed = defined
	case len(listed) > 0, class.Open():
		listed = []string{"ANY"}
	default:
		listed = []string{"GET"}
	}
	for _, verb := range listed {
		method := strings.ToLower(verb)
		if len(defined) == 0 || class.Has(method) || class.Open() {
			run := class.Run("as_view", "decorators", "method_decorators", "__init__", "dispatch_request", method)
			routes = append(routes, run.Route(verb, method, "dispatch_request"))
		}
	}
	return routes
}

func initApplication(api *replay.Router, c *replay.Call) replay.Value {
	for _, r := range replay.Routers(c.Arg(0, "app")) {
		include(r, c, api.Object, replay.None)
	}
	return replay.None
}

func addResource(api *replay.Router, c *replay.Call) replay.Value {
	for _, rule := range c.Rest(1) {
		serve(api, c, replay.Text(rule), "", c.Arg(0, "resource"))
	}
	return replay.None
}

func addNamespace(api *replay.Router, c *replay.Call) replay.Value {
	include(api, c, c.Arg(0, "ns"), c.Arg(1, "path"))
	return replay.None
}

func namespace(api *replay.Router, c *replay.Call) replay.Value {
	child := c.NewRouter(title, replay.Group)
	constructNamespace(child, c)
	include(api, c, child.Object, replay.None)
	return child.Object
}

func constructNamespace(r *replay.Router, c *replay.Call) {
	path := c.Text(2, "path")
	if path == "" {
		path = "/" + c.Text(0, "name")
	}
	r.Prefix, r.Guards = strings.TrimSuffix(plain(path), "/"), c.Code(c.Arg(-1, "decorators"))
}
