// Package nest knows NestJS: its controllers, the modules that serve them, what
// runs around their methods, and what its container injects.
package nest

import (
	"strings"
	"unicode"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/inspect"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules find routes and their contracts, and follow calls of what is injected.
var Rules = framework.Rules{
	Link:     link.Library{Call: call, LinkCall: linkCall, LinkDecl: linkDecl},
	Replay:   replay.Framework{Name: title, Router: routerKind, Methods: methods, Field: promised, Join: replay.JoinTrimmed, Call: replayCall, Finish: finish},
	Describe: describe.Rules{Route: describeRoute},
	Inspect:  inspect.Rules{Answers: []string{"@nestjs/common."}},
}

const (
	title = "NestJS"
	scope = "@nestjs/"
)

var (
	applicationType  = link.ForeignOf(scope + "common.INestApplication")
	applicationTypes = lang.Words("INestApplication NestApplication NestExpressApplication NestFastifyApplication")
	containerTypes   = lang.Words("INestApplicationContext ModuleRef TestingModule")
)

// nameOf returns the name of something from one of Nest's packages, such as "NestFactory.create", and otherwise "".
func nameOf(v *link.Value) string {
	if !v.Is(link.External) && !v.Is(link.Foreign) || !strings.HasPrefix(v.Text, scope) {
		return ""
	}
	// The path of a file within a package may have dots too.
	name := v.Text
	for before, after, dotted := strings.Cut(name, "."); dotted && (before == "" || !unicode.IsUpper(rune(before[0]))); before, after, dotted = strings.Cut(name, ".") {
		name = after
	}
	return name
}

func call(c link.Call) *link.Value {
	switch nameOf(c.Callee) {
	case "NestFactory.create":
		return link.Wrap(link.Awaitable, applicationType)
	case "NestFactory.createApplicationContext":
		return link.Wrap(link.Awaitable, link.ForeignOf(scope+"common.INestApplicationContext"))
	}
	receiver, method := c.Method()
	if class := nameOf(receiver); !applicationTypes[class] && !containerTypes[class] {
		return nil
	}
	provided := c.TypeArg(0)
	if token := c.Value(0, ""); provided == nil && token.Is(link.Class) {
		provided = c.AsType(token)
	}
	switch {
	case method == "get":
		return provided
	case method == "resolve":
		return link.Wrap(link.Awaitable, provided)
	case method == "select", methods[method] != nil:
		return receiver
	}
	return nil
}

func linkCall(l *link.FileLinker, c link.Call) {
	switch receiver, method := c.Method(); {
	case nameOf(c.Callee) == "NestFactory.create":
		l.MarkSetUp(c.Site)
	case method == "push" && receiver != nil:
		// Lists of modules, controllers and decorators are often filled under conditions.
		if item := c.Value(0, ""); enhancers[nameOf(item)] || item.Is(link.Class) && (isDecorated(l.Evaluator, item, "Module") || isDecorated(l.Evaluator, item, "Controller")) {
			l.MarkSetUp(c.Site)
		}
	default:
		linkInjected(l, c)
	}
}

func isDecorated(e *link.Evaluator, class *link.Value, decorator string) bool {
	return e.Inherits(class, func(library, name string) bool { return name == decorator && strings.HasPrefix(library, scope) })
}

// linkDecl marks the files of controllers, so that those which no module lists are found too.
func linkDecl(l *link.FileLinker, s graph.Symbol) {
	if s.Decl().Kind != facts.Class {
		return
	}
	for _, id := range l.Source.Facts.List(s.Decl().Decorators) {
		if nameOf(l.DecoratorHead(l.Source, facts.ExprID(id))) == "Controller" {
			l.MarkSetUp(0)
		}
	}
}
