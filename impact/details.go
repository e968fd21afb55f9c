package impact

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
	"github.com/faultline/faultline/internal/words"
)

// summary says what has changed.
func (o origin) summary() string {
	if o.made.Exists() {
		return o.made.Name() + " is now " + o.now.String()
	}
	return o.After.QualifiedName() + " " + o.Detail
}

// describe gives the change its detail, and the score that its new shape calls for.
func (o origin) describe() {
	was, now, verb := o.was, o.now, holds
	if o.After.Decl().Kind.Callable() {
		verb = returns
		if len(was) == 1 && len(now) == 1 && was.Has(shape.Awaitable) && now.Has(shape.Awaitable) {
			was, now, verb = was[0].Item(0), now[0].Item(0), resolves
		} else if len(was) == 1 && len(now) == 1 && o.After.Decl().Results > 2 && len(was[0].Items) == len(now[0].Items) {
			was, now = firstDifference(was[0], now[0])
		}
	}
	fresh, score := now.Since(was), Soft
	var lost []string
	for _, s := range fresh {
		for _, old := range was {
			lost = append(lost, s.Lost(old)...)
		}
	}
	switch slices.Sort(lost); {
	case len(lost) > 0:
		o.Detail, score = fmt.Sprintf("%s %s without %s", verb.surely, fresh, quoted(slices.Compact(lost))), Hard
	case len(fresh) < len(now):
		o.Detail, score = verb.maybe+" "+fresh.String(), Medium
	default:
		if o.Detail = verb.surely + " " + fresh.String(); fresh.String() == was.Without(shape.Nothing).String() {
			o.Detail += otherContents
		}
		if now.Transforms(was) {
			score = Hard
		}
	}
	if score = min(score, o.ceiling); score > Soft && (was.Known() || now.IsLazy() || fresh.Has(shape.Nothing)) {
		if o.Score = max(o.Score, score); o.Kind == Body || o.Kind == Annotation && score == Hard {
			o.Kind = Result
		}
	}
}

const otherContents = " with other contents"

type verb struct{ surely, maybe string }

var (
	holds    = verb{"is now", "may now be"}
	returns  = verb{"now returns", "may now return"}
	resolves = verb{"now resolves to", "may now resolve to"}
)

// firstDifference returns the first of a function's several results that has changed.
func firstDifference(was, now shape.Shape) (shape.Any, shape.Any) {
	for i := range now.Items {
		if len(now.Item(i).Since(was.Item(i))) > 0 {
			return was.Item(i), now.Item(i)
		}
	}
	return shape.Any{was}, shape.Any{now}
}

// A new default or constant breaks no site, so these only say what changed, and for how many.

func (c *comparison) noteDefault(change *Change, old, index int) {
	relying := 0
	for _, use := range c.now.Uses(change.After.Key()) {
		if isChecked(use.Edge) && (call{use, change.After}).argument(index) == 0 {
			relying++
		}
	}
	detail := fmt.Sprintf("has another default for %q", paramName(change.After, index))
	was, is := spelled(change.Before.Source.Facts, change.Before.Params()[old].Default), spelled(change.After.Source.Facts, change.After.Params()[index].Default)
	if was != "" && is != "" {
		detail = fmt.Sprintf("now has %s, not %s, as the default of %q", is, was, paramName(change.After, index))
	}
	if change.Detail == "" {
		change.Detail = fmt.Sprintf("%s, which is used by %s", detail, words.Count(relying, "call"))
	}
}

func (c *comparison) noteConstant(change *Change) {
	value := func(s graph.Symbol) string { return spelled(s.Source.Facts, s.Source.Facts.Assigned(s.Index)) }
	if kind := change.After.Decl().Kind; change.Detail != "" || kind != facts.Variable && kind != facts.Field {
		return
	}
	if was, is := value(change.Before), value(change.After); was != "" && is != "" && was != is {
		change.Detail = fmt.Sprintf("is now %s, not %s", is, was)
	}
}

// longestSpelled is the length past which a value is not quoted.
const longestSpelled = 40

// spelled returns a short literal as a reader would write it, and otherwise "".
func spelled(f *facts.File, id facts.ExprID) string {
	switch text := f.Literal(id); {
	case len(text) > longestSpelled:
		return ""
	case f.Exprs[id].Kind == facts.String:
		return strconv.Quote(text)
	default:
		return text
	}
}
