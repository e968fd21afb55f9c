// Package hono knows Hono, with its factories and its OpenAPI application.
package hono

import (
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/inspect"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
)

// Rules find routes, and give handlers their context.
var Rules = framework.Rules{
	Link: link.Library{Call: call, Callback: callback},
	Replay: replay.Framework{
		Name: title, Router: routerKind, Construct: construct, Methods: methods, Join: join, Call: replayCall, Member: factoryMember,
	},
	Describe: describe.Rules{Route: describeRoute},
	Inspect:  inspect.Rules{Answers: []string{"hono/http-exception."}},
}

const title = "Hono"

var (
	application = link.ForeignOf("hono.Hono")
	factory     = link.ForeignOf("hono.Factory")
	context     = link.ForeignOf("hono.Context")
)

func nameOf(v *link.Value) string {
	if library, name := v.Origin(); library == "hono" || strings.HasPrefix(library, "hono/") || strings.HasPrefix(library, "@hono/") {
		return name
	}
	return ""
}

func isApplication(name string) bool { return name == "Hono" || name == "OpenAPIHono" }

// registers reports whether a call is of a method that sets an application up.
func registers(c link.Call) bool {
	receiver, method := c.Method()
	if methods[method] == nil {
		return false
	}
	class, _ := c.RouterClass(receiver)
	return isApplication(nameOf(link.ForeignOf(class)))
}

func call(c link.Call) *link.Value {
	receiver, method := c.Method()
	switch name := nameOf(c.Callee); {
	case isApplication(name), method == "createApp" && nameOf(receiver) == "Factory":
		return application
	case name == "createFactory", name == "Factory":
		return factory
	case registers(c):
		return receiver
	}
	return nil
}

func callback(c link.Call, _, parameter int) *link.Value {
	receiver, method := c.Method()
	if parameter == 0 && (registers(c) && method != "onError" || nameOf(receiver) == "Factory" || nameOf(c.Callee) == "createMiddleware") {
		return context
	}
	return nil
}
