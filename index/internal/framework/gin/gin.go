// Package gin knows Gin.
package gin

import (
	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/framework/nethttp"
	"github.com/faultline/faultline/index/internal/lang/golang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
)

// Rules find routes, and read what their handlers take from the context and give to it.
var Rules = framework.Rules{
	Link:     link.Library{Call: call, Member: member},
	Replay:   replay.Framework{Name: title, Router: routers.Kind, Methods: methods, Field: field, Join: join, Call: replayCall},
	Describe: describe.Rules{Call: describeCall},
}

const (
	title      = "Gin"
	importPath = "github.com/gin-gonic/gin"
)

var (
	routers = nethttp.Routers{ImportPath: importPath, Application: "Engine", Groups: []string{"RouterGroup", "IRouter", "IRoutes"}}

	engine = link.ForeignOf(importPath + ".Engine")
	group  = link.ForeignOf(importPath + ".RouterGroup")
)

func call(c link.Call) *link.Value {
	if name := golang.NameIn(importPath, c.Callee); name == "New" || name == "Default" {
		return engine
	}
	if _, name := c.Method(); methods[name] != nil && routers.Receive(c) {
		return group
	}
	return nil
}

func member(_ *link.Evaluator, v *link.Value, name string) *link.Value {
	if name == "RouterGroup" && v.Is(link.Foreign) && v.Text == engine.Text {
		return group
	}
	return nil
}
