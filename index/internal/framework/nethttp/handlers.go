package nethttp

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

const serveHTTP = "ServeHTTP"

// Field lets a router's ServeHTTP stand for the router.
func Field(r *replay.Router, name string) replay.Value {
	if name == serveHTTP {
		return r.Object
	}
	return nil
}

// Method returns the HTTP method that a value names. One that is unknown may be any.
func Method(v replay.Value) string {
	if method := replay.Text(v); !strings.Contains(method, replay.Hole) {
		return method
	}
	return "ANY"
}

// Middleware returns the code of some, in the order in which it runs.
func Middleware(c *replay.Call, values []replay.Value) (code []graph.Key) {
	for _, v := range replay.Flatten(values) {
		code = append(code, outermostFirst(c.Code(v, serveHTTP))...)
	}
	return code
}

func outermostFirst(code []graph.Key) []graph.Key {
	slices.Reverse(code)
	return code
}

// Branch returns a group whose middleware runs before any that it is given later.
func Branch(r *replay.Router, c *replay.Call, prefix string, middleware []graph.Key) *replay.Router {
	branch := r.Branch(c, prefix, nil)
	branch.Use(c, replay.Scope{}, middleware)
	return branch
}

// Serve registers a route. Where the workspace declares no handler the file stands
// for it, since the function that registers it would tie it to all its other routes.
func Serve(r *replay.Router, c *replay.Call, method, path string, handler replay.Value, before []graph.Key) {
	code := c.Code(handler, serveHTTP)
	if len(code) == 0 {
		source, _ := c.Site()
		code = []graph.Key{source.Keys[facts.Module]}
	}
	r.Handle(c, method, path, code[0], slices.Concat(before, outermostFirst(code[1:])))
}

// Unwrap returns the routers that a handler passes requests to, and the code that runs before them.
func Unwrap(c *replay.Call, handler replay.Value) (routers []*replay.Router, around []graph.Key) {
	routers, around = c.Wrapped(handler, serveHTTP)
	return routers, outermostFirst(around)
}

// Delegate puts the routers within a handler under r, and reports whether there
// were any. Under says how each is tied, if not as a part of r.
func Delegate(r *replay.Router, c *replay.Call, handler replay.Value, under func(*replay.Router) (prefix string, tie replay.Tie)) bool {
	routers, around := Unwrap(c, handler)
	// A handler may be given its own router, to list the routes.
	routers = slices.DeleteFunc(routers, func(child *replay.Router) bool { return child == r })
	for _, child := range routers {
		prefix, tie := "", replay.Tie(0)
		if under != nil {
			prefix, tie = under(child)
		}
		Branch(r, c, "", around).Attach(c, child.Object, prefix, nil, tie)
	}
	return len(routers) > 0
}

// chain is middleware that waits for a handler, as those of alice and chi do.
type chain struct{ middleware []replay.Value }

// Chain returns one of some middleware, outermost first.
func Chain(middleware []replay.Value) replay.Value { return &chain{middleware} }

func (ch *chain) member(name string) replay.Value {
	switch name {
	case "Append":
		return replay.Native(func(c *replay.Call) replay.Value { return Chain(slices.Concat(ch.middleware, c.Rest(0))) })
	case "Extend":
		return replay.Native(func(c *replay.Call) replay.Value {
			if more, ok := c.Arg(0, "").(*chain); ok {
				return Chain(slices.Concat(ch.middleware, more.middleware))
			}
			return ch
		})
	case "Then", "ThenFunc", "Handler", "HandlerFunc":
		return replay.Native(func(c *replay.Call) replay.Value {
			layers := slices.Concat(ch.middleware, c.Rest(0))
			slices.Reverse(layers)
			return replay.ListOf(layers...)
		})
	}
	return nil
}
