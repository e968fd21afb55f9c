package express

import (
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/lang/typescript"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/graph"
)

func routerKind(class string) (replay.RouterKind, bool) {
	name := nameOf(link.ForeignOf(class))
	if name == "Express" || name == "Application" {
		return replay.Application, true
	}
	return replay.Group, routerTypes[name]
}

var methods = map[string]replay.Method{
	"get": serving("GET"), "post": serving("POST"), "put": serving("PUT"), "patch": serving("PATCH"), "delete": serving("DELETE"),
	"head": serving("HEAD"), "options": serving("OPTIONS"), "all": serving("ANY"), "ws": serving("WS"),
	"use": use, "route": route, "param": param,
}

// onePath is the state of what route returns, whose methods take no path.
type onePath struct{}

func route(r *replay.Router, c *replay.Call) replay.Value {
	branch := r.Branch(c, pattern(c.Text(0, "")), nil)
	branch.State = onePath{}
	return branch.Object
}

func serving(method string) replay.Method {
	return func(r *replay.Router, c *replay.Call) replay.Value {
		switch {
		case r.State == onePath{} && method == "ANY" && goesOn(c.Rest(0)):
			r.Use(c, replay.Scope{}, c.CodeOf(c.Rest(0)))
		case r.State == onePath{}:
			r.Serve(c, method, "", c.Rest(0))
		case len(c.Rest(1)) == 0:
			return nil // it reads a setting
		default:
			for _, path := range paths(c.Arg(0, "")) {
				r.Serve(c, method, pattern(path), c.Rest(1))
				if stem, below := cutWildcard(path); goesOn(c.Rest(1)) && (below || method == "ANY") {
					r.Use(c, replay.Scope{Path: pattern(stem), Exact: !below, Method: strings.TrimPrefix(method, "ANY")}, c.CodeOf(c.Rest(1)))
				}
			}
		}
		return r.Object
	}
}

// goesOn reports whether the last of a chain takes the next, and so may run for later routes too.
func goesOn(chain []replay.Value) bool {
	chain = replay.Flatten(chain)
	return len(chain) > 0 && replay.Arity(chain[len(chain)-1]) == len(arguments)
}

func param(r *replay.Router, c *replay.Call) replay.Value {
	if r.Loaders == nil {
		r.Loaders = map[string][]graph.Key{}
	}
	for _, name := range replay.Flatten([]replay.Value{c.Arg(0, "")}) {
		r.Loaders[replay.Text(name)] = append(r.Loaders[replay.Text(name)], c.Code(c.Arg(1, ""))...)
	}
	return r.Object
}

func paths(v replay.Value) (all []string) {
	for _, path := range replay.Flatten([]replay.Value{v}) {
		all = append(all, replay.Text(path))
	}
	return all
}

var (
	optionalPart = regexp.MustCompile(`\{([/.:*][^{}]*)\}`)
	lastWildcard = regexp.MustCompile(`\{?/?\{?\*\w*\}?$`)
)

// pattern writes a path with the parts that it may leave out, as "/:id?" and "{/:id}" both may.
func pattern(path string) string { return replay.Colons(optionalPart.ReplaceAllString(path, "$1")) }

func cutWildcard(path string) (stem string, found bool) {
	stem = lastWildcard.ReplaceAllString(path, "")
	return stem, stem != path
}

func use(r *replay.Router, c *replay.Call) replay.Value {
	prefixes, chain := []string{""}, replay.Flatten(c.Rest(0))
	if beginsWithPath(c, chain) {
		prefixes, chain = paths(c.Arg(0, "")), replay.Flatten(c.Rest(1))
	}
	for _, prefix := range prefixes {
		prefix, _ = cutWildcard(prefix)
		for _, v := range chain {
			mount(r, c, pattern(prefix), v)
		}
	}
	return r.Object
}

func mount(r *replay.Router, c *replay.Call, prefix string, v replay.Value) {
	switch wrapped, around := c.Wrapped(v); {
	case len(replay.Routers(v)) > 0:
		r.Attach(c, v, prefix, nil, replay.Passing)
	// Middleware is often given the application, which it does not serve.
	case len(wrapped) == 1 && wrapped[0] != r && wrapped[0].Kind == replay.Group && replay.IsUnknown(v):
		r.Attach(c, wrapped[0].Object, prefix, around, replay.Passing)
	case isLoaded(v):
		r.Include(c, nil, prefix, nil, 0)
	case handlesErrors(v):
		r.Recover(c, replay.Scope{Path: prefix}, c.Catches(nil, v))
	default:
		r.Use(c, replay.Scope{Path: prefix}, c.Code(v))
	}
}

// isLoaded reports whether v may be any router, as what is required by a name that is worked out may.
func isLoaded(v replay.Value) bool {
	made := replay.Making(v)
	if made == nil {
		return v == nil
	}
	_, name := made.Callee().Origin()
	return name == "require"
}

// beginsWithPath takes an unknown value before a router for its path, unless a call made it, as middleware mostly is.
func beginsWithPath(c *replay.Call, chain []replay.Value) bool {
	if len(chain) < 2 {
		return false
	}
	if _, isText := chain[0].(string); isText || typescript.BeginsWithPath(c) {
		return true
	}
	source, site := c.Site()
	first := c.Eval(source, source.Facts.Argument(site, 0, ""))
	mounts := slices.ContainsFunc(chain[1:], func(v replay.Value) bool { return len(replay.Routers(v)) > 0 })
	return mounts && chain[0] == nil && !first.Is(link.External)
}

// handlesErrors reports whether a function takes an error first.
func handlesErrors(v replay.Value) bool { return replay.Arity(v) > len(arguments) }
