package impact

import (
	"fmt"
	"strconv"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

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
