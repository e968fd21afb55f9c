// Package echo knows Echo.
package echo

import (
	"strings"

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
	Replay:   replay.Framework{Name: title, Router: routers.Kind, Methods: methods, Field: nethttp.Field, Join: join, Member: replayMember},
	Describe: describe.Rules{Call: describeCall},
}

const (
	title      = "Echo"
	importPath = "github.com/labstack/echo"
)

var (
	routers = nethttp.Routers{ImportPath: importPath, Application: "Echo", Groups: []string{"Group"}}

	application = link.ForeignOf(importPath + ".Echo")
	group       = link.ForeignOf(importPath + ".Group")
)

func call(c link.Call) *link.Value {
	if name := golang.NameIn(importPath, c.Callee); name == "New" || name == "NewWithConfig" {
		return application
	}
	if _, name := c.Method(); (name == "Group" || name == "Host") && routers.Receive(c) {
		return group
	}
	return nil
}

// constant returns the value of the package's name for an HTTP method or for the Authorization header, or "".
func constant(v *link.Value, name string) string {
	if !v.Is(link.External) || !verbs[name] && name != "HeaderAuthorization" || golang.Within(importPath, v.Text+"."+name) != name {
		return ""
	}
	return strings.TrimPrefix(name, "Header")
}

func member(e *link.Evaluator, v *link.Value, name string) *link.Value {
	if constant(v, name) != "" {
		return e.Language().String
	}
	return nil
}

func replayMember(_ *replay.Program, receiver replay.Value, name string) replay.Value {
	if v, ok := receiver.(*link.Value); ok && constant(v, name) != "" {
		return constant(v, name)
	}
	return nil
}
