package express

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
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
	"use": use, "route": route,
}

// onePath is the state of what route returns, whose methods take no path.
type onePath struct{}

func route(r *replay.Router, c *replay.Call) replay.Value {
	branch := r.Branch(c, replay.Colons(c.Text(0, "")), nil)
	branch.State = onePath{}
	return branch.Object
}

func serving(method string) replay.Method {
	return func(r *replay.Router, c *replay.Call) replay.Value {
		switch {
		case r.State == onePath{}:
			r.Serve(c, method, "", c.Rest(0))
		case len(c.Rest(1)) == 0:
			return nil // it reads a setting
		default:
			for _, path := range paths(c.Arg(0, "")) {
				r.Serve(c, method, path, c.Rest(1))
			}
		}
		return r.Object
	}
}

func paths(v replay.Value) (all []string) {
	for _, path := range replay.Flatten([]replay.Value{v}) {
		all = append(all, replay.Colons(replay.Text(path)))
	}
	return all
}

func use(r *replay.Router, c *replay.Call) replay.Value {
	prefixes, chain := []string{""}, replay.Flatten(c.Rest(0))
	if beginsWithPath(c, chain) {
		prefixes, chain = paths(c.Arg(0, "")), replay.Flatten(c.Rest(1))
	}
	for _, prefix := range prefixes {
		for _, v := range chain {
			if len(replay.Routers(v)) > 0 {
				r.Attach(c, v, prefix, nil, 0)
			} else if !handlesErrors(v) {
				r.Use(c, replay.Scope{Path: prefix}, c.Code(v))
			}
		}
	}
	return r.Object
}

// beginsWithPath takes an unknown value before a router for its path, unless a call made it, as middleware mostly is.
func beginsWithPath(c *replay.Call, chain []replay.Value) bool {
	if len(chain) < 2 {
		return false
	}
	if _, isText := chain[0].(string); isText {
		return true
	}
	source, site := c.Site()
	first := c.Eval(source, source.Facts.Argument(site, 0, ""))
	mounts := slices.ContainsFunc(chain[1:], func(v replay.Value) bool { return len(replay.Routers(v)) > 0 })
	return first.Is(link.Foreign) && first.Text == c.StringClass() || mounts && chain[0] == nil && !first.Is(link.External)
}

// handlesErrors reports whether a function takes an error first, and so runs for no route by itself.
func handlesErrors(v replay.Value) bool { return replay.Arity(v) > len(arguments) }
