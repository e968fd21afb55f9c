package echo

import (
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/framework/nethttp"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/replay"
)

var verbs = lang.Words("GET POST PUT PATCH DELETE HEAD OPTIONS CONNECT TRACE")

var register = nethttp.Registrar(serve)

var methods = func() map[string]replay.Method {
	all := map[string]replay.Method{
		"Any": register.Serving("ANY"), "Add": register.Match, "Match": register.Match,
		"Use": use, "Pre": pre, "Group": branch, "Host": host,
	}
	for verb := range verbs {
		all[verb] = register.Serving(verb)
	}
	return all
}()

// serve registers the path at a position. Its middleware is written after its handler.
func serve(r *replay.Router, c *replay.Call, method string, position int) replay.Value {
	nethttp.Serve(r, c, method, pathAt(c, position), c.Arg(position+1, ""), nethttp.Middleware(c, c.Rest(position+2)))
	return replay.None
}

// use covers all of an application's routes, but only the later ones of a group.
func use(r *replay.Router, c *replay.Call) replay.Value {
	if code := nethttp.Middleware(c, c.Rest(0)); r.Kind == replay.Application {
		r.HTTPMiddleware = slices.Concat(r.HTTPMiddleware, code)
	} else {
		r.Use(c, replay.Scope{}, code)
	}
	return replay.None
}

func pre(r *replay.Router, c *replay.Call) replay.Value {
	r.Middleware = slices.Concat(r.Middleware, nethttp.Middleware(c, c.Rest(0)))
	return replay.None
}

func branch(r *replay.Router, c *replay.Call) replay.Value {
	return nethttp.Branch(r, c, pathAt(c, 0), nethttp.Middleware(c, c.Rest(1))).Object
}

func host(r *replay.Router, c *replay.Call) replay.Value {
	return nethttp.Branch(r, c, "", nethttp.Middleware(c, c.Rest(1))).Object
}

// parameter runs to the end of its segment, unless its colon is escaped.
var parameter = regexp.MustCompile(`(^|[^\\]):([^/]+)`)

var marks = strings.NewReplacer("*", "{*}", `\`, "")

func pathAt(c *replay.Call, position int) string {
	return marks.Replace(parameter.ReplaceAllString(c.Text(position, ""), "$1{$2}"))
}

// join adds no slash but the first.
func join(prefix, path string) string {
	if prefix == "" || strings.HasPrefix(path, replay.Hole) {
		return replay.Join(prefix, path)
	}
	return prefix + path
}
