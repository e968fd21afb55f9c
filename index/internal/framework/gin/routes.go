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

var methods = map[string]replay.Method{
	"GET": serving("GET"), "POST": serving("POST"), "PUT": serving("PUT"), "PATCH": serving("PATCH"), "DELETE": serving("DELETE"),
	"HEAD": serving("HEAD"), "OPTIONS": serving("OPTIONS"), "Any": serving("ANY"),
	"Handle": match, "Match": match, "Use": use, "Group": branch,
}

func serving(method string) replay.Method {
	return func(r *replay.Router, c *replay.Call) replay.Value {
		serve(r, c, method, 0)
		return r.Object
	}
}

func match(r *replay.Router, c *replay.Call) replay.Value {
	for _, method := range replay.Flatten([]replay.Value{c.Arg(0, "")}) {
		serve(r, c, nethttp.Method(method), 1)
	}
	return r.Object
}

// serve registers the path at a position, with the handlers that follow it.
func serve(r *replay.Router, c *replay.Call, method string, position int) {
	var handler replay.Value
	chain := c.Rest(position + 1)
	if last := len(chain) - 1; last >= 0 {
		handler, chain = chain[last], chain[:last]
	}
	nethttp.Serve(r, c, method, pathAt(c, position), handler, nethttp.Middleware(c, chain))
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
