package clients

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/exercise"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
)

// Node knows supertest, Hono's request, Fastify's inject, and fetch.
var Node = &exercise.Rules{
	Worth: func(f *facts.File, call facts.ExprID) bool {
		name := f.Name(f.NameOf(call))
		return name == "fetch" || nodeMethods[name] && isMethodCall(f, call) && mayBeAddress(f, call)
	},
	Request: nodeRequest,
}

var nodeMethods = lang.Words("get post put patch delete del head options request inject")

func nodeRequest(c *replay.Call) *exercise.Request {
	receiver, name := c.Method()
	callee := c.Callee()
	isRouter := len(replay.Routers(receiver)) > 0 || callee.Is(link.Method) && c.IsRouter(callee.Of)
	switch {
	case callee.Is(link.External) && callee.Text == "globalThis.fetch":
		return overNetwork(fetched(c))
	case name == "request" || name == "fetch":
		if isRouter {
			return request(fetched(c))
		} else if replay.IsUnknown(receiver) {
			return doubtful(fetched(c))
		}
	case name == "inject":
		if method, url := injected(c); isRouter || strings.HasPrefix(url, "/") {
			return request(method, url)
		}
	case isAgent(receiver), callee.Is(link.Method) && isSupertest(callee.Of):
		if name == "del" {
			name = "delete"
		}
		return request(name, c.Text(0, ""))
	case replay.IsUnknown(receiver) && name != "" && !slices.ContainsFunc(c.Rest(1), replay.IsFunction):
		return doubtful(name, c.Text(0, ""))
	}
	return nil
}

// fetched reads arguments like those of fetch.
func fetched(c *replay.Call) (method, url string) {
	if made := replay.Making(c.Arg(0, "")); made != nil && nameOf(made) == "Request" {
		c = made
	}
	return methodIn(c, c.Arg(1, "")), c.Text(0, "")
}

func injected(c *replay.Call) (method, url string) {
	options := c.Arg(0, "")
	if path, ok := options.(string); ok {
		return "GET", path
	}
	return methodIn(c, options), cmp.Or(optionText(c, options, "url"), optionText(c, options, "path"))
}

func methodIn(c *replay.Call, options replay.Value) string {
	return cmp.Or(optionText(c, options, "method"), "GET")
}

func optionText(c *replay.Call, options replay.Value, key string) string {
	if v := c.Option(options, key); v != replay.None {
		return replay.Text(v)
	}
	return ""
}

func isSupertest(v *link.Value) bool {
	library, _ := v.Origin()
	return library == "supertest" || strings.HasPrefix(library, "supertest/")
}

// isAgent reports whether v is what supertest makes of an application, or Fastify's inject without arguments.
func isAgent(v replay.Value) bool {
	return slices.ContainsFunc(replay.Alternatives(v), func(v replay.Value) bool {
		made := replay.Making(v)
		return made != nil && (isSupertest(made.Callee()) || nameOf(made) == "inject" && len(made.Rest(0)) == 0 || isAgent(replay.Returned(v)))
	})
}
