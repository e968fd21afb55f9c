// Package nethttp knows Go's net/http, and has what the routers that are built on it share.
package nethttp

import (
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/lang/golang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
)

// Rules find the routes of each ServeMux, and the middleware around a server of any
// framework. They read what handlers take from a request and write in answer.
var Rules = framework.Rules{
	Link:     link.Library{Call: call, Member: member, LinkCall: markServing},
	Replay:   replay.Framework{Name: title, Router: routerKind, Methods: methods, Field: Field, Join: replay.Join, Call: replayCall, Member: replayMember},
	Describe: describe.Rules{Call: describeCall},
}

const (
	title      = "net/http"
	importPath = "net/http"
)

var mux = link.ForeignOf(importPath + ".ServeMux")

func nameOf(v *link.Value) string { return golang.NameIn(importPath, v) }

func isPackage(v *link.Value) bool { return v.Is(link.External) && v.Text == importPath }

func call(c link.Call) *link.Value {
	if name := nameOf(c.Callee); name == "NewServeMux" || name == "ServeMux" {
		return mux
	}
	return nil
}

func member(e *link.Evaluator, v *link.Value, name string) *link.Value {
	switch {
	case !isPackage(v):
	case name == "DefaultServeMux":
		return mux
	case strings.HasPrefix(name, "Method"):
		return e.Language().String
	}
	return nil
}

// handlerPositions says which argument a server takes its handler from.
var handlerPositions = map[string]int{"ListenAndServe": 1, "ListenAndServeTLS": 3, "Serve": 1, "ServeTLS": 1, "Server": -1}

// markServing marks the calls that set something up without naming a router.
func markServing(l *link.FileLinker, c link.Call) {
	if name := nameOf(c.Callee); name != "" && (handlerPositions[name] != 0 || methods[name] != nil) {
		l.MarkSetUp(c.Site)
	}
}
