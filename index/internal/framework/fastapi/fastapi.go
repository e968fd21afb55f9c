// Package fastapi knows FastAPI, and the part of Starlette that it is built on.
package fastapi

import (
	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/inspect"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules find routes, and link and describe their dependencies.
var Rules = framework.Rules{
	Link:     link.Library{Call: callDepends, Parameter: injected, Member: routerMember, Decorator: decorator, LinkCall: linkCall, LinkDecl: linkDecl},
	Replay:   replay.Framework{Name: title, Router: routerKind, Construct: construct, Methods: methods, Field: field},
	Describe: describe.Rules{Route: describeRoute, Call: describeCall, Class: describeClass},
	Inspect:  inspect.Rules{Answers: []string{"fastapi.HTTPException", "starlette.HTTPException", "fastapi.RequestValidationError"}},
}

const title = "FastAPI"

func isOurs(library string) bool { return library == "fastapi" || library == "starlette" }

func isDepends(library, name string) bool {
	return isOurs(library) && (name == "Depends" || name == "Security")
}

func routerKind(class string) (replay.RouterKind, bool) {
	library, name := link.ForeignOf(class).Origin()
	if name == "FastAPI" || name == "Starlette" {
		return replay.Application, isOurs(library)
	}
	return replay.Group, isOurs(library) && (name == "APIRouter" || name == "Router")
}

func isRouter(e *link.Evaluator, v *link.Value) bool {
	class, _ := e.RouterClass(v)
	_, is := routerKind(class)
	return is
}

// callDepends keeps what the dependency gives, for a parameter that has it as its default.
func callDepends(c link.Call) *link.Value {
	if !c.Callee.Is(link.External) || !isDepends(c.Callee.Origin()) {
		return nil
	}
	dependency := c.Value(0, "dependency")
	given := c.Result(dependency)
	if given.Is(link.Awaitable) || given.Is(link.Collection) && dependency.Has(link.Yields) {
		given = given.Of
	}
	return link.ForeignOf(c.Callee.Text, given)
}

func injected(byDefault *link.Value) *link.Value {
	if isDepends(byDefault.Origin()) {
		return byDefault.Arg(0)
	}
	return nil
}

func routerMember(e *link.Evaluator, receiver *link.Value, name string) *link.Value {
	if name == "router" && isRouter(e, receiver) {
		return link.ForeignOf("fastapi.APIRouter")
	}
	return nil
}

// decorator knows that a router's decorators return the function itself.
func decorator(e *link.Evaluator, head *link.Value) (link.Traits, bool) {
	return 0, head.Is(link.Method) && isRouter(e, head.Of)
}

func linkCall(l *link.FileLinker, c link.Call) {
	if c.Callee.Is(link.External) && isDepends(c.Callee.Origin()) {
		linkDependency(l, c)
	}
	markListing(l, c)
}

// linkDependency adds what FastAPI calls, where the argument only names it.
func linkDependency(l *link.FileLinker, c link.Call) {
	for dependency := range c.Value(0, "dependency").Alternatives {
		switch dependency.Kind {
		case link.Class:
			dependency = l.Initialiser(dependency)
		case link.Instance:
			dependency = l.Member(dependency, l.Protocol().Call).Value
		}
		if dependency.Is(link.Function) {
			l.Edge(dependency.Symbol, c.Site, graph.RunsBefore, graph.Implicit)
		}
	}
}

func linkDecl(l *link.FileLinker, s graph.Symbol) {
	if s.Decl().Kind.Callable() {
		linkBareDepends(l, s)
	}
}

// linkBareDepends links a dependency that is given by the parameter's annotation alone.
func linkBareDepends(l *link.FileLinker, function graph.Symbol) {
	f := l.Source.Facts
	for _, p := range function.Params() {
		if p.Type == 0 {
			continue
		}
		site := p.Default
		if x := &f.Exprs[p.Type]; x.Kind == facts.Index && f.Exprs[x.A].Kind == facts.Tuple {
			if parts := f.Parts(&f.Exprs[x.A]); len(parts) > 1 && f.Exprs[site].Kind != facts.Call {
				site = facts.ExprID(parts[1])
			}
		}
		x := &f.Exprs[site]
		if x.Kind != facts.Call || f.Argument(site, 0, "dependency") != 0 || !isDepends(l.Eval(l.Source, x.Operand()).Origin()) {
			continue
		}
		for instance := range l.Annotation(l.Source, p.Type).Alternatives {
			if instance.Is(link.Instance) {
				if initialiser := l.Initialiser(instance); initialiser != nil {
					l.Edge(initialiser.Symbol, site, graph.RunsBefore, graph.Implicit)
				}
			}
		}
	}
}
