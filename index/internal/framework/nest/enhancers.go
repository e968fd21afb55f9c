package nest

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// The methods that Nest calls, and then those that the bases of its own packages do.
var (
	guardMethods       = strings.Fields("canActivate getRequest getAuthenticateOptions handleRequest shouldSkip getTracker generateKey getRequestResponse")
	interceptorMethods = strings.Fields("intercept trackBy isRequestCacheable serialize transformToPlain")
	pipeMethods        = strings.Fields("transform")
)

// unpiped are the decorators of parameters whose values pass through no pipe.
var unpiped = lang.Words("Req Request Res Response Next Headers Session Ip HostParam")

// around returns the guards, interceptors and pipes of a handler, in the order in which they run.
func (a *application) around(handler graph.Symbol, d decorators) (code []graph.Key) {
	applied := func(decorator string) []replay.Value {
		return slices.Concat(a.global[decorator], d.arguments(decorator))
	}
	for _, guard := range applied("UseGuards") {
		code = append(code, a.Code(guard, guardMethods...)...)
		for _, name := range strategiesOf(a.Program, guard) {
			code = append(code, a.strategy(name)...)
		}
	}
	code = append(code, a.CodeOf(applied("UseInterceptors"), interceptorMethods...)...)
	for _, param := range handler.Params() {
		for _, id := range handler.Source.Facts.List(param.Decorators) {
			if !unpiped[nameOf(a.DecoratorHead(handler.Source, facts.ExprID(id)))] {
				pipes := append(applied("UsePipes"), a.CallAt(handler.Source, facts.ExprID(id)).Rest(0)...)
				code = append(code, a.CodeOf(pipes, pipeMethods...)...)
			}
		}
	}
	return code
}

// filters returns those that handle the exceptions of a handler.
func (a *application) filters(d decorators) (catches []graph.Catch) {
	for _, filter := range slices.Concat(a.global["UseFilters"], d.arguments("UseFilters")) {
		var caught []replay.Value
		if class := classOf(filter); class != nil {
			caught = decoratorsOf(a.Program, class).arguments("Catch")
		}
		if len(caught) == 0 {
			caught = []replay.Value{nil}
		}
		for _, class := range caught {
			catches = append(catches, a.Catches(class, filter, "catch")...)
		}
	}
	return catches
}

// madeBase returns the call of one of Nest's functions that a class extends, or nil.
func madeBase(p *replay.Program, class *link.Value, function string) *made {
	for _, base := range p.Lineage(class) {
		if !base.Is(link.Class) {
			continue
		}
		source := base.Symbol.Source
		for _, id := range p.ReadHeader(base.Symbol).List(base.Symbol.Decl().Bases) {
			if nameOf(p.DecoratorHead(source, facts.ExprID(id))) == function {
				return &made{function, p.CallAt(source, facts.ExprID(id))}
			}
		}
	}
	return nil
}

// passportGuard returns the call of AuthGuard that a guard is or extends, or nil.
func passportGuard(p *replay.Program, guard replay.Value) *made {
	if direct, ok := guard.(*made); ok && direct.name == "AuthGuard" {
		return direct
	}
	return madeBase(p, classOf(guard), "AuthGuard")
}

// strategiesOf returns the names of those of Passport that a guard tries.
func strategiesOf(p *replay.Program, guard replay.Value) (names []string) {
	if call := passportGuard(p, guard); call != nil {
		for _, name := range each(call.Arg(0, "")) {
			names = append(names, replay.Text(name))
		}
	}
	return names
}

// strategy returns the code of the providers that are registered with Passport under a name.
func (a *application) strategy(name string) (code []graph.Key) {
	if a.strategies == nil {
		a.strategies = map[string][]graph.Key{}
		for _, provider := range a.providers {
			if base := madeBase(a.Program, provider, "PassportStrategy"); base != nil {
				own := strategyName(base)
				a.strategies[own] = append(a.strategies[own], a.Code(provider, "validate", "authenticate")...)
			}
		}
	}
	return a.strategies[name]
}

// strategyName returns the one that is given, or else the one that the strategy's package is called after.
func strategyName(base *made) string {
	if name := base.Text(1, ""); name != "" {
		return name
	}
	library := libraryOf(base)
	if name, known := strings.CutPrefix(library, "passport-http-"); known {
		return name
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(library, "passport-"), "-")
	return strings.TrimRight(name, "0123456789")
}

// libraryOf returns the package of the strategy that PassportStrategy is given.
func libraryOf(base *made) string {
	strategy, _ := base.Arg(0, "").(*link.Value)
	library, _ := strategy.Origin()
	return library
}
