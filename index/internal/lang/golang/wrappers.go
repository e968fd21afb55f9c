package golang

import (
	"regexp"
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
)

// wraps tells by their types which of the things that a handler was made of run
// with it, and which are only its database or its settings.
func wraps(p *replay.Program, v replay.Value) (inner []replay.Value) {
	if object, ok := v.(*replay.Object); ok {
		for _, field := range p.Fields(object.Class) {
			if t := p.Evaluator.Member(object.Class, field.Name()).Value; t.Is(link.Foreign) && mayRun(p, t) {
				inner = append(inner, p.Member(object, field.Name()))
			}
		}
		return inner
	}
	made := replay.Making(v)
	if made == nil {
		return nil
	}
	var middleware []replay.Value
	for position, arg := range made.Rest(0) {
		if !mayRun(p, p.Expected(made.Callee(), position, nil)) {
			continue
		}
		if maker := replay.Making(arg); maker != nil && replay.IsUnknown(arg) && !mayRun(p, p.Result(maker.Callee())) {
			continue
		}
		if replay.Arity(arg) == 1 {
			middleware = append(middleware, arg)
		} else {
			inner = append(inner, arg)
		}
	}
	slices.Reverse(middleware)
	return append(inner, middleware...)
}

var runnable = regexp.MustCompile(`(Handler|Middleware|Func|Constructor)$`)

// mayRun reports whether the values of a type may be handlers or middleware.
func mayRun(p *replay.Program, t *link.Value) bool {
	switch {
	case t.Is(link.Tuple):
		return mayRun(p, t.Arg(0))
	case t.Is(link.Collection):
		return mayRun(p, t.Of)
	case t.Is(link.Foreign):
		return t.Text == outside.Text || p.IsRouter(t) || runnable.MatchString(t.Text) && t.Text != "log/slog.Handler"
	case t.Is(link.Instance) && t.Symbol.Decl().Form == facts.Interface:
		return p.Evaluator.Member(t, "ServeHTTP").Value != nil
	case t.Is(link.Instance):
		return slices.ContainsFunc(p.Lineage(t), func(base *link.Value) bool {
			return base.Is(link.Lambda) || base.Is(link.Foreign) && runnable.MatchString(base.Text)
		})
	}
	return !t.Is(link.Mapping)
}
