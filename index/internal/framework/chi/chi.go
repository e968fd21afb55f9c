// Package chi knows chi.
package chi

import (
	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/framework/nethttp"
	"github.com/faultline/faultline/index/internal/lang/golang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
)

// Rules find routes. Their handlers are those of net/http.
var Rules = framework.Rules{
	Link:     link.Library{Call: call},
	Replay:   replay.Framework{Name: title, Router: routerKind, Methods: methods, Field: nethttp.Field, Join: join, Call: replayCall},
	Describe: describe.Rules{Call: describeCall},
}

const (
	title      = "chi"
	importPath = "github.com/go-chi/chi"
)

var (
	mux    = link.ForeignOf(importPath + ".Mux")
	router = link.ForeignOf(importPath + ".Router")
)

func routerKind(class string) (replay.RouterKind, bool) {
	name := golang.Within(importPath, class)
	if name == "Mux" {
		return replay.Application, true
	}
	return replay.Group, name == "Router"
}

func isRouter(class string) bool {
	_, is := routerKind(class)
	return is
}

func call(c link.Call) *link.Value {
	if name := golang.NameIn(importPath, c.Callee); name == "NewRouter" || name == "NewMux" {
		return mux
	}
	if _, name := c.Method(); (name == "With" || name == "Group" || name == "Route") && golang.MethodOf(c, isRouter) != "" {
		return router
	}
	return nil
}
