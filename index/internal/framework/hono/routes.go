package hono

import (
	"strings"

	"github.com/faultline/faultline/index/internal/lang/typescript"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
)

// routerKind makes a group of what is known only by its type, as that may be mounted anywhere.
func routerKind(class string) (replay.RouterKind, bool) {
	return replay.Group, isApplication(nameOf(link.ForeignOf(class)))
}

func construct(r *replay.Router, _ *replay.Call) { r.Kind = replay.Application }

// join gives "/" the prefix itself. Any other last slash counts.
func join(prefix, path string) string {
	if path == "/" {
		return prefix
	}
	return replay.Join(prefix, path)
}

// view is an application as basePath returns it: one table of routes, and a prefix for those that are added.
type view struct {
	table *replay.Router
	base  string
	last  string // the path for a call that gives none
}

func viewOf(r *replay.Router) *view {
	if r.State == nil {
		r.State = &view{table: r}
	}
	return r.State.(*view)
}

var methods = map[string]replay.Method{
	"get": serving("GET"), "post": serving("POST"), "put": serving("PUT"), "patch": serving("PATCH"), "delete": serving("DELETE"),
	"options": serving("OPTIONS"), "all": serving("ANY"),
	"on": on, "use": use, "route": route, "basePath": basePath, "mount": mount, "openapi": openAPI,
	"onError": onError, "notFound": unchanged, "doc": unchanged, "doc31": unchanged,
}

func unchanged(r *replay.Router, _ *replay.Call) replay.Value { return r.Object }

// onError replaces the handler that an application has.
func onError(r *replay.Router, c *replay.Call) replay.Value {
	viewOf(r).table.Catches = c.Catches(nil, c.Arg(0, ""))
	return r.Object
}

func basePath(r *replay.Router, c *replay.Call) replay.Value {
	v, clone := viewOf(r), c.NewRouter(title, replay.Group)
	clone.State = &view{table: v.table, base: v.path(c.Arg(0, ""))}
	clone.Absorb()
	return clone.Object
}

func (v *view) path(given replay.Value) string {
	return join(v.base, replay.Colons(replay.Text(given)))
}

func route(r *replay.Router, c *replay.Call) replay.Value {
	v := viewOf(r)
	tables := []replay.Value{}
	for _, child := range replay.Routers(c.Arg(1, "")) {
		tables = append(tables, viewOf(child).table.Object)
	}
	v.table.Include(c, replay.Either(tables...), v.path(c.Arg(0, "")), nil, replay.Copied|replay.Passing)
	return r.Object
}

func mount(r *replay.Router, c *replay.Call) replay.Value {
	v := viewOf(r)
	v.table.Serve(c, "ANY", join(v.path(c.Arg(0, "")), anything), []replay.Value{c.Arg(1, "")})
	return r.Object
}

const anything = "{*}"

func serving(method string) replay.Method {
	return func(r *replay.Router, c *replay.Call) replay.Value {
		v, chain := viewOf(r), c.Rest(0)
		if len(chain) > 1 && (typescript.BeginsWithPath(c) || !replay.IsFunction(chain[0]) && !isChained(c)) {
			v.last, chain = replay.Colons(replay.Text(chain[0])), chain[1:]
		}
		v.serve(c, method, join(v.base, v.last), chain)
		return r.Object
	}
}

// isChained reports whether a call follows another, and begins with what a call made, as middleware mostly is.
func isChained(c *replay.Call) bool {
	source, site := c.Site()
	exprs := source.Facts.Exprs
	callee := exprs[exprs[site].B]
	return callee.Kind == facts.Member && exprs[callee.B].Kind == facts.Call && replay.Making(c.Arg(0, "")) != nil
}

func on(r *replay.Router, c *replay.Call) replay.Value {
	v := viewOf(r)
	for _, path := range replay.Flatten([]replay.Value{c.Arg(1, "")}) {
		v.last = replay.Colons(replay.Text(path))
		for _, method := range replay.Flatten([]replay.Value{c.Arg(0, "")}) {
			v.serve(c, methodName(method), v.path(path), c.Rest(2))
		}
	}
	return r.Object
}

func methodName(v replay.Value) string {
	if name := strings.ToUpper(replay.Text(v)); name != "ALL" && name != replay.Hole {
		return name
	}
	return "ANY"
}

func openAPI(r *replay.Router, c *replay.Call) replay.Value {
	v, config := viewOf(r), c.Arg(0, "")
	chain := append(replay.Flatten([]replay.Value{c.Option(config, "middleware")}), c.Arg(1, ""))
	v.serve(c, methodName(c.Option(config, "method")), v.path(c.Option(config, "path")), chain)
	return r.Object
}

// serve takes a chain that ends in middleware to be middleware for one method.
func (v *view) serve(c *replay.Call, method, path string, chain []replay.Value) {
	if chain = replay.Flatten(chain); len(chain) > 0 && goesOn(chain[len(chain)-1]) {
		covered := scope(path)
		if method != "ANY" {
			covered.Method = method
		}
		if v.table.Use(c, covered, c.CodeOf(chain)); !covered.Exact {
			return
		}
	}
	v.table.Serve(c, method, path, chain)
}

// goesOn reports whether a function takes the next one, or is among Hono's own middleware.
func goesOn(function replay.Value) bool {
	made := replay.Making(function)
	return replay.Arity(function) > 1 || made != nil && nameOf(made.Callee()) != ""
}

func scope(path string) replay.Scope {
	stem, below := strings.CutSuffix(path, anything)
	return replay.Scope{Path: stem, Exact: !below}
}

func use(r *replay.Router, c *replay.Call) replay.Value {
	v, chain := viewOf(r), c.Rest(0)
	if v.last = anything; len(chain) > 0 && typescript.BeginsWithPath(c) {
		v.last, chain = replay.Colons(replay.Text(chain[0])), chain[1:]
	}
	if len(chain) > 0 {
		v.table.Use(c, scope(join(v.base, v.last)), c.CodeOf(chain))
	}
	return r.Object
}

// maker is a factory, with the call that has its options.
type maker struct{ made *replay.Call }

func replayCall(callee *link.Value, c *replay.Call) replay.Value {
	switch nameOf(callee) {
	case "createFactory", "Factory":
		return maker{c}
	case "createRoute":
		return c.Arg(0, "")
	}
	return nil
}

func factoryMember(_ *replay.Program, receiver replay.Value, name string) replay.Value {
	switch m, isFactory := receiver.(maker); {
	case isFactory && name == "createHandlers":
		return replay.Native(func(c *replay.Call) replay.Value { return replay.ListOf(c.Rest(0)...) })
	case isFactory && name == "createApp":
		return replay.Native(func(c *replay.Call) replay.Value {
			app := c.NewRouter(title, replay.Application).Object
			c.Invoke(c.Option(m.made.Arg(0, ""), "initApp"), app)
			return app
		})
	}
	return nil
}
