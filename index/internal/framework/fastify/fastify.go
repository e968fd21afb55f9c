// Package fastify knows Fastify, with fastify-plugin and @fastify/autoload.
package fastify

import (
	"slices"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/lang/typescript"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
)

// Rules find routes, and give plugins their instance and handlers their requests, with the members that the workspace adds.
var Rules = framework.Rules{
	Link: link.Library{Call: call, Callback: callback, Member: member, Type: functionType, LinkCall: markUntyped},
	Replay: replay.Framework{
		Name: title, Router: routerKind, Methods: methods, Field: decoration, Join: join, Call: replayCall, Member: untypedRoot,
	},
	Describe: describe.Rules{Route: describeRoute},
}

const title = "Fastify"

var (
	application = link.ForeignOf("fastify.Application")
	instance    = link.ForeignOf("fastify.FastifyInstance")
	arguments   = []*link.Value{link.ForeignOf("fastify.FastifyRequest"), link.ForeignOf("fastify.FastifyReply")}

	makers       = lang.Words("fastify Fastify default")
	handlerTypes = lang.Words(`RouteHandler RouteHandlerMethod onRequestHookHandler onRequestAsyncHookHandler
		preHandlerHookHandler preHandlerAsyncHookHandler preValidationHookHandler preValidationAsyncHookHandler`)
	pluginTypes = lang.Words(`FastifyPlugin FastifyPluginAsync FastifyPluginCallback FastifyPluginAsyncZod FastifyPluginCallbackZod
		FastifyPluginAsyncTypebox FastifyPluginCallbackTypebox FastifyPluginAsyncJsonSchemaToTs`)
)

func nameOf(v *link.Value) string {
	if library, name := v.Origin(); library == "fastify" {
		return name
	}
	return ""
}

func isFrom(v *link.Value, library string) bool {
	origin, _ := v.Origin()
	return v.Is(link.External) && origin == library
}

func routerKind(class string) (replay.RouterKind, bool) {
	if class == application.Text {
		return replay.Application, true
	}
	return replay.Group, class == instance.Text
}

func isInstance(v *link.Value) bool {
	return v.Is(link.Foreign) && (v.Text == application.Text || v.Text == instance.Text)
}

func call(c link.Call) *link.Value {
	if receiver, method := c.Method(); isInstance(receiver) && methods[method] != nil {
		return receiver
	}
	if c.Callee.Is(link.External) && makers[nameOf(c.Callee)] {
		return application
	}
	return nil
}

func callback(c link.Call, _, parameter int) *link.Value {
	receiver, method := c.Method()
	switch registers := isInstance(receiver); {
	case parameter == 0 && (registers && method == "register" || isFrom(c.Callee, pluginLibrary)):
		return instance
	case registers && parameter < len(arguments) && (verbs[method] != "" || method == "addHook" && slices.Contains(hooks, c.Literal(0, ""))):
		return arguments[parameter]
	}
	return nil
}

func functionType(_ *link.Evaluator, form *link.Value, _ []*link.Value) (*link.Value, bool) {
	switch _, name := form.Origin(); {
	case pluginTypes[name]: // type providers have their own
		return link.New(link.Value{Kind: link.Lambda, Args: []*link.Value{instance}}), true
	case handlerTypes[nameOf(form)]:
		return link.New(link.Value{Kind: link.Lambda, Args: arguments}), true
	}
	return nil, false
}

func member(e *link.Evaluator, v *link.Value, name string) *link.Value {
	class := nameOf(v)
	switch {
	case !v.Is(link.Foreign) || class == "":
		return nil
	case isInstance(v):
		class = nameOf(instance)
	case name == "server":
		return instance
	}
	for _, added := range e.Tagged(typescript.AmbientTag("fastify." + class)) {
		if m := e.Member(e.AsType(added), name); m.Decl.Exists() {
			return m.Value
		}
	}
	return nil
}

// markUntyped marks what may be a plugin without types, so that it is found among the files of a folder.
// It registers nothing unless it is handed an instance.
func markUntyped(l *link.FileLinker, c link.Call) {
	f := c.Source.Facts
	receiver, method := c.Method()
	if receiver != nil || methods[method] == nil {
		return
	}
	object := &f.Exprs[f.Exprs[f.Exprs[c.Site].B].B]
	if object.Kind == facts.Name && f.Defs[object.Def()].Kind == facts.Parameter && instanceNames[f.Name(facts.NameID(object.A))] {
		l.MarkSetUp(c.Site)
	}
}

var instanceNames = lang.Words("fastify app server instance")
