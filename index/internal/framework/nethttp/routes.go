package nethttp

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
)

func routerKind(class string) (replay.RouterKind, bool) { return replay.Application, class == mux.Text }

var methods = map[string]replay.Method{"Handle": handle, "HandleFunc": handle}

func handle(r *replay.Router, c *replay.Call) replay.Value {
	if !Delegate(r, c, c.Arg(1, ""), nil) {
		method, path := Pattern(c.Text(0, ""))
		if host := strings.IndexByte(path, '/'); host > 0 && !strings.Contains(path[:host], replay.Hole) {
			path = path[host:]
		}
		Serve(r, c, method, wildcards.Replace(path), c.Arg(1, ""), nil)
	}
	return replay.None
}

var wildcards = strings.NewReplacer("{$}", "", "...}", "}")

// Pattern splits one such as "GET /a".
func Pattern(pattern string) (method, path string) {
	if parts := strings.Fields(pattern); len(parts) == 2 {
		return Method(parts[0]), parts[1]
	}
	return "ANY", strings.TrimSpace(pattern)
}

func replayCall(callee *link.Value, c *replay.Call) replay.Value {
	switch name := nameOf(callee); {
	case methods[name] != nil:
		return handle(c.Shared(title), c)
	case name == "StripPrefix":
		return stripPrefix(c)
	case handlerPositions[name] != 0:
		routers, around := Unwrap(c, c.Arg(handlerPositions[name], "Handler"))
		for _, r := range routers {
			r.Middleware = slices.Concat(around, r.Middleware)
		}
		return replay.None
	case callee.Text == "github.com/justinas/alice.New":
		return Chain(c.Rest(0))
	}
	return nil
}

// stripPrefix returns a router that has, under the prefix, those that it is given.
func stripPrefix(c *replay.Call) replay.Value {
	routers, around := Unwrap(c, c.Arg(1, ""))
	if len(routers) == 0 {
		return nil
	}
	stripping := c.NewRouter(title, replay.Application)
	stripping.Use(c, replay.Scope{}, around)
	for _, r := range routers {
		stripping.Attach(c, r.Object, c.Text(0, ""), nil, 0)
	}
	return stripping.Object
}

func replayMember(p *replay.Program, receiver replay.Value, name string) replay.Value {
	switch v := receiver.(type) {
	case *chain:
		return v.member(name)
	case *link.Value:
		if method, isMethod := strings.CutPrefix(name, "Method"); isMethod && isPackage(v) {
			return strings.ToUpper(method)
		} else if name == "DefaultServeMux" && isPackage(v) {
			return p.Shared(title).Object
		}
	}
	return nil
}
