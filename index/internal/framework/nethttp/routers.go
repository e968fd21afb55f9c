package nethttp

import (
	"slices"

	"github.com/faultline/faultline/index/internal/lang/golang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
)

// Routers names the types of a package that routes are registered on.
type Routers struct {
	ImportPath  string
	Application string
	Groups      []string
}

// Kind returns the kind of router that an external class is, if it is one of them.
func (rs Routers) Kind(class string) (replay.RouterKind, bool) {
	name := golang.Within(rs.ImportPath, class)
	if name == rs.Application {
		return replay.Application, true
	}
	return replay.Group, slices.Contains(rs.Groups, name)
}

// Receive reports whether a call is of a method of one of them.
func (rs Routers) Receive(c link.Call) bool {
	return golang.MethodOf(c, func(class string) bool {
		_, is := rs.Kind(class)
		return is
	}) != ""
}

// Registrar registers the path that a call has at a position, and returns the call's result.
type Registrar func(r *replay.Router, c *replay.Call, method string, position int) replay.Value

// Serving returns a router's method that is named after an HTTP method.
func (register Registrar) Serving(method string) replay.Method {
	return func(r *replay.Router, c *replay.Call) replay.Value { return register(r, c, method, 0) }
}

// Match is a router's method that is given an HTTP method, or a list of them, before the path.
func (register Registrar) Match(r *replay.Router, c *replay.Call) (result replay.Value) {
	for _, method := range replay.Flatten([]replay.Value{c.Arg(0, "")}) {
		result = register(r, c, Method(method), 1)
	}
	return result
}
