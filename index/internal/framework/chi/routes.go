package chi

import (
	"regexp"
	"strings"

	"github.com/faultline/faultline/index/internal/framework/nethttp"
	"github.com/faultline/faultline/index/internal/lang/golang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
)

var register = nethttp.Registrar(serve)

var methods = map[string]replay.Method{
	"Get": register.Serving("GET"), "Post": register.Serving("POST"), "Put": register.Serving("PUT"), "Patch": register.Serving("PATCH"),
	"Delete": register.Serving("DELETE"), "Head": register.Serving("HEAD"), "Options": register.Serving("OPTIONS"),
	"Connect": register.Serving("CONNECT"), "Trace": register.Serving("TRACE"),
	"Method": register.Match, "MethodFunc": register.Match, "Handle": handle, "HandleFunc": handle,
	"Use": use, "With": with, "Group": group, "Route": route, "Mount": mount,
}

func serve(r *replay.Router, c *replay.Call, method string, position int) replay.Value {
	nethttp.Serve(r, c, method, served(c.Text(position, "")), c.Arg(position+1, ""), nil)
	return replay.None
}

func handle(r *replay.Router, c *replay.Call) replay.Value {
	if method, path := nethttp.Pattern(c.Text(0, "")); !nethttp.Delegate(r, c, c.Arg(1, ""), under("")) {
		nethttp.Serve(r, c, method, served(path), c.Arg(1, ""), nil)
	}
	return replay.None
}

func use(r *replay.Router, c *replay.Call) replay.Value {
	r.Use(c, replay.Scope{}, nethttp.Middleware(c, c.Rest(0)))
	return replay.None
}

func with(r *replay.Router, c *replay.Call) replay.Value {
	return nethttp.Branch(r, c, "", nethttp.Middleware(c, c.Rest(0))).Object
}

func group(r *replay.Router, c *replay.Call) replay.Value {
	branch := r.Branch(c, "", nil).Object
	c.Invoke(c.Arg(0, ""), branch)
	return branch
}

func route(r *replay.Router, c *replay.Call) replay.Value {
	branch := r.Branch(c, served(c.Text(0, "")), nil).Object
	c.Invoke(c.Arg(1, ""), branch)
	return branch
}

// under ties a router to a prefix. The request's URL stays as it is, so only one of chi's goes on from there.
func under(prefix string) func(*replay.Router) (string, replay.Tie) {
	return func(child *replay.Router) (string, replay.Tie) {
		if child.Framework() == title {
			return prefix, 0
		}
		return "", replay.Rooted
	}
}

func mount(r *replay.Router, c *replay.Call) replay.Value {
	if prefix := served(c.Text(0, "")); !nethttp.Delegate(r, c, c.Arg(1, ""), under(prefix)) {
		nethttp.Serve(r, c, "ANY", replay.Join(prefix, "{*}"), c.Arg(1, ""), nil)
	}
	return replay.None
}

var constrained = regexp.MustCompile(`\{([^{}:]*):(?:[^{}]|\{[^{}]*\})*\}`)

// served returns a pattern without the regular expressions of its parameters.
func served(pattern string) string {
	return strings.ReplaceAll(constrained.ReplaceAllString(pattern, "{$1}"), "*", "{*}")
}

// join leaves out the slash of a mounted router's root, which is served either way.
func join(prefix, path string) string {
	if path == "/" && prefix != "" {
		return prefix
	}
	return replay.Join(prefix, path)
}

func replayCall(callee *link.Value, c *replay.Call) replay.Value {
	if golang.NameIn(importPath, callee) == "Chain" {
		return nethttp.Chain(c.Rest(0))
	}
	return nil
}
