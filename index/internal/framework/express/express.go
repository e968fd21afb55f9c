// Package express knows Express.
package express

import (
	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/lang/typescript"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
)

// Rules find routes, and give handlers their requests, with the members that the workspace adds to them.
var Rules = framework.Rules{
	Link:     link.Library{Call: call, Callback: callback, Member: member, Type: handlerType},
	Replay:   replay.Framework{Name: title, Router: routerKind, Methods: methods, Join: replay.JoinTrimmed},
	Describe: describe.Rules{Route: describeRoute},
}

const title = "Express"

var (
	application = link.ForeignOf("express.Express")
	router      = link.ForeignOf("express.Router")
	arguments   = []*link.Value{link.ForeignOf("express.Request"), link.ForeignOf("express.Response"), link.ForeignOf("express.NextFunction")}

	routerTypes = lang.Words("Router IRouter Express Application")
	registrars  = lang.Words("use all get post put patch delete head options")
)

func nameOf(v *link.Value) string {
	if library, name := v.Origin(); library == "express" {
		return name
	}
	return ""
}

func isRouter(v *link.Value) bool { return v.Is(link.Foreign) && routerTypes[nameOf(v)] }

func makesPromiseRouter(callee *link.Value) bool {
	library, _ := callee.Origin()
	return library == "express-promise-router"
}

func call(c link.Call) *link.Value {
	receiver, method := c.Method()
	switch name := nameOf(c.Callee); {
	case name == "express", c.Callee.Is(link.External) && c.Callee.Text == "express.default":
		return application
	case name == "Router", makesPromiseRouter(c.Callee), isRouter(receiver) && method == "route":
		return router
	case isRouter(receiver) && registrars[method] && len(c.Args()) > 0:
		return receiver
	}
	return nil
}

func callback(c link.Call, argument, parameter int) *link.Value {
	receiver, method := c.Method()
	// A handler of errors takes one more, first, and only use registers those.
	if !isRouter(receiver) || !registrars[method] || parameter >= len(arguments) || method == "use" && c.Arity(argument) > len(arguments) {
		return nil
	}
	return arguments[parameter]
}

func handlerType(_ *link.Evaluator, form *link.Value, _ []*link.Value) (*link.Value, bool) {
	if name := nameOf(form); name != "RequestHandler" && name != "Handler" {
		return nil, false
	}
	return link.New(link.Value{Kind: link.Lambda, Args: arguments}), true
}

func member(e *link.Evaluator, v *link.Value, name string) *link.Value {
	class := nameOf(v)
	if !v.Is(link.Foreign) || class != "Request" && class != "Response" {
		return nil
	}
	for _, scope := range []string{"global.Express.", "express-serve-static-core.", "express."} {
		for _, added := range e.Tagged(typescript.AmbientTag(scope + class)) {
			if m := e.Member(e.AsType(added), name); m.Decl.Exists() {
				return m.Value
			}
		}
	}
	return nil
}
