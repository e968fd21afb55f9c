package gin

import (
	"path"
	"regexp"
	"strings"

	"github.com/faultline/faultline/index/internal/framework/nethttp"
	"github.com/faultline/faultline/index/internal/lang/golang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
)

var register = nethttp.Registrar(serve)

var methods = map[string]replay.Method{
	"GET": register.Serving("GET"), "POST": register.Serving("POST"), "PUT": register.Serving("PUT"), "PATCH": register.Serving("PATCH"),
	"DELETE": register.Serving("DELETE"), "HEAD": register.Serving("HEAD"), "OPTIONS": register.Serving("OPTIONS"), "Any": register.Serving("ANY"),
	"Handle": register.Match, "Match": register.Match, "Use": use, "Group": branch,
}

// serve registers the path at a position, with the handlers that follow it.
func serve(r *replay.Router, c *replay.Call, method string, position int) replay.Value {
	var handler replay.Value
	chain := c.Rest(position + 1)
	if last := len(chain) - 1; last >= 0 {
		handler, chain = chain[last], chain[:last]
	}
	nethttp.Serve(r, c, method, pathAt(c, position), handler, nethttp.Middleware(c, chain))
	return r.Object
}

func use(r *replay.Router, c *replay.Call) replay.Value {
	r.Use(c, replay.Scope{}, nethttp.Middleware(c, c.Rest(0)))
	return r.Object
}

func branch(r *replay.Router, c *replay.Call) replay.Value {
	return nethttp.Branch(r, c, pathAt(c, 0), nethttp.Middleware(c, c.Rest(1))).Object
}

// parameter runs to the end of its segment, unless its colon is escaped.
var parameter = regexp.MustCompile(`(^|[^\\])[:*]([^/]+)`)

func pathAt(c *replay.Call, position int) string {
	return strings.ReplaceAll(parameter.ReplaceAllString(c.Text(position, ""), "$1{$2}"), `\`, "")
}

// join cleans a path, but for its last slash.
func join(prefix, relative string) string {
	joined := replay.Join(prefix, relative)
	if joined == "" {
		return ""
	} else if clean := path.Clean(joined); clean == "/" || !strings.HasSuffix(joined, "/") {
		return clean
	}
	return path.Clean(joined) + "/"
}

func field(r *replay.Router, name string) replay.Value {
	switch name {
	case "RouterGroup":
		return r.Object
	case "Handler":
		return replay.Native(func(*replay.Call) replay.Value { return r.Object })
	}
	return nethttp.Field(r, name)
}

func replayCall(callee *link.Value, c *replay.Call) replay.Value {
	if golang.NameIn(importPath, callee) == "HandlersChain" {
		return replay.ListOf(c.Rest(0)...)
	}
	return nil
}
