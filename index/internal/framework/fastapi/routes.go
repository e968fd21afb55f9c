package fastapi

import (
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/graph"
)

var methods = map[string]replay.Method{
	"get": decorating("GET"), "post": decorating("POST"), "put": decorating("PUT"), "patch": decorating("PATCH"),
	"delete": decorating("DELETE"), "head": decorating("HEAD"), "options": decorating("OPTIONS"), "trace": decorating("TRACE"),
	"websocket": decorating("WS"), "websocket_route": decorating("WS"),
	"api_route": decorating(""), "route": decorating(""),

	"add_api_route": adding(""), "add_route": adding(""),
	"add_api_websocket_route": adding("WS"), "add_websocket_route": adding("WS"),

	"include_router": includeRouter, "mount": mount, "host": host,
	"middleware": middlewareDecorator, "add_middleware": addMiddleware,
	"exception_handler": exceptionDecorator, "add_exception_handler": addExceptionHandler,
}

func field(r *replay.Router, name string) replay.Value {
	switch name {
	case "router":
		return r.Object
	case "routes":
		return replay.ListOf(r.Object)
	case "prefix":
		return r.Prefix
	}
	return nil
}

func construct(r *replay.Router, c *replay.Call) {
	r.Prefix, r.Guards = plain(c.Text(-1, "prefix")), dependencies(c)
	addListed(r, c, c.Arg(0, "routes"))
	for _, pair := range replay.Pairs(c.Arg(-1, "exception_handlers")) {
		parts := replay.Items(pair)
		r.Catches = append(r.Catches, c.Catches(parts[0], parts[1])...)
	}
}

func dependencies(c *replay.Call) (code []graph.Key) {
	for _, item := range replay.Items(c.Arg(-1, "dependencies")) {
		if object, ok := item.(*replay.Object); ok && object.Made != nil && isDepends(object.Class.Origin()) {
			code = append(code, c.Code(object.Made.Arg(0, "dependency"))...)
		}
	}
	return code
}

// decorating returns a method that registers the function that it decorates.
// With no verb, its arguments list them.
func decorating(verb string) replay.Method {
	return func(r *replay.Router, c *replay.Call) replay.Value {
		return replay.Native(func(decorated *replay.Call) replay.Value {
			handle(r, c, verb, 1, decorated.Arg(0, ""))
			return decorated.Arg(0, "")
		})
	}
}

func adding(verb string) replay.Method {
	return func(r *replay.Router, c *replay.Call) replay.Value {
		endpoint := c.Arg(1, "endpoint")
		if len(c.Code(endpoint)) == 0 {
			endpoint = c.Arg(1, "route")
		}
		handle(r, c, verb, 2, endpoint)
		return nil
	}
}

var converter = regexp.MustCompile(`\{(\w+):[^{}]*\}`)

func handle(r *replay.Router, c *replay.Call, verb string, verbsAt int, endpoint replay.Value) {
	verbs, path := []string{verb}, plain(c.Text(0, "path"))
	if verb == "" {
		verbs = views.Verbs(c.Arg(verbsAt, "methods"))
	}
	if class := views.Of(endpoint).Class; class != nil {
		for _, route := range endpointRoutes(c.Evaluator, class, verbs) {
			r.Handle(c, route.Verb, path, route.Handler, route.Before)
		}
		return
	}
	if len(verbs) == 0 {
		verbs = []string{"GET"}
	}
	handler, others := c.Handler(endpoint)
	before := append(dependencies(c), others...)
	for _, verb := range verbs {
		r.Handle(c, verb, path, handler, before)
	}
}

func plain(path string) string {
	if strings.Contains(path, ":") {
		return converter.ReplaceAllString(path, "{$1}")
	}
	return path
}

func includeRouter(r *replay.Router, c *replay.Call) replay.Value {
	r.Include(c, c.Arg(0, "router"), plain(c.Text(-1, "prefix")), dependencies(c), replay.Copied)
	return nil
}

func mount(r *replay.Router, c *replay.Call) replay.Value {
	attach(r, c, strings.TrimSuffix(plain(c.Text(0, "path")), "/"))
	return nil
}

func host(r *replay.Router, c *replay.Call) replay.Value {
	attach(r, c, "")
	return nil
}

func attach(r *replay.Router, c *replay.Call, prefix string) {
	r.Attach(c, c.Arg(1, "app"), prefix, nil, replay.Unguarded)
}

func middlewareDecorator(r *replay.Router, _ *replay.Call) replay.Value {
	return replay.Native(func(c *replay.Call) replay.Value {
		r.HTTPMiddleware = append(r.HTTPMiddleware, c.Code(c.Arg(0, ""))...)
		return c.Arg(0, "")
	})
}

func exceptionDecorator(r *replay.Router, c *replay.Call) replay.Value {
	return replay.Native(func(decorated *replay.Call) replay.Value {
		r.Catches = append(r.Catches, c.Catches(c.Arg(0, "exc_class_or_status_code"), decorated.Arg(0, ""))...)
		return decorated.Arg(0, "")
	})
}

func addExceptionHandler(r *replay.Router, c *replay.Call) replay.Value {
	r.Catches = append(r.Catches, c.Catches(c.Arg(0, "exc_class_or_status_code"), c.Arg(1, "handler"))...)
	return nil
}

func addMiddleware(r *replay.Router, c *replay.Call) replay.Value {
	class := c.Arg(0, "middleware_class")
	all := c.Code(class, "__call__")
	r.Middleware = slices.Concat(r.Middleware, all, c.Code(c.Arg(-1, "backend"), "authenticate"))
	for _, code := range append(c.Code(class, "dispatch"), c.Code(c.Arg(-1, "dispatch"))...) {
		if !slices.Contains(all, code) {
			r.HTTPMiddleware = append(r.HTTPMiddleware, code)
		}
	}
	return nil
}
