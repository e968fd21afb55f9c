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
	Replay:   replay.Framework{Name: title, Router: routers.Kind, Methods: methods, Field: nethttp.Field, Join: join, Call: replayCall},
	Describe: describe.Rules{Call: describeCall},
}

const (
	title      = "chi"
	importPath = "github.com/go-chi/chi"
)

var (
	routers = nethttp.Routers{ImportPath: importPath, Application: "Mux", Groups: []string{"Router"}}

	mux    = link.ForeignOf(importPath + ".Mux")
	router = link.ForeignOf(importPath + ".Router")
)

func call(c link.Call) *link.Value {
	if name := golang.NameIn(importPath, c.Callee); name == "NewRouter" || name == "NewMux" {
		return mux
	}
	if _, name := c.Method(); (name == "With" || name == "Group" || name == "Route") && routers.Receive(c) {
		return router
	}
	return nil
}
