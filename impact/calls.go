package impact

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

func isChecked(e graph.Edge) bool { return e.Kind == graph.Calls && e.Flags&graph.Unchecked == 0 }

// findUnboundCalls binds each call whose callee or whose own file has changed.
func (c *comparison) findUnboundCalls() {
	seen := map[*graph.File]bool{}
	for _, file := range c.differing {
		seen[file] = true
		for _, e := range file.Edges {
			if isChecked(e) {
				c.checkCall(graph.Use{File: file, Edge: e})
			}
		}
	}
	for _, change := range c.Changes {
		if change.Kind != Signature && change.Kind != Redeclared && change.Kind != Result {
			continue
		}
		for _, use := range c.now.Uses(change.After.Key()) {
			if isChecked(use.Edge) && !seen[use.File] {
				c.checkCall(use)
			}
		}
	}
}

func (c *comparison) checkCall(use graph.Use) {
	now := call{use, c.now.Symbol(use.To)}
	if !now.callee.Exists() || c.abandoned() {
		return
	}
	cause := c.changeAround(now.callee)
	fault, fails := now.bind()
	if !fails && (cause == nil || cause.Kind != Signature || cause.Score != Hard) {
		return
	}

	var former *call
	for _, old := range c.formerCalls(now) {
		// A decorator that is now gone may have made up for it.
		if _, failed := old.bind(); failed && old.Flags&graph.Loose <= now.Flags&graph.Loose {
			return
		}
		if former == nil || old.To == now.To && old.sameArguments(now) {
			former = &old
		}
	}
	if !fails {
		if former != nil && former.To == now.To && former.sameArguments(now) {
			c.checkSlide(*former, now, cause)
		}
		return
	}
	if cause == nil && former != nil && former.Arguments != now.Arguments {
		cause = c.changeOfArgument(now)
	}
	if cause == nil && former != nil && (former.To != now.To || former.Flags != now.Flags) {
		// The same words now call something else.
		cause = cmp.Or(c.changeAround(former.callee), c.anyCause(use.User()))
	}
	if cause == nil || former == nil && (c.failedElsewhere(now) || now.maySpreadResults(fault)) || c.fitsNamesake(now) {
		return
	}
	score, message := Hard, fault.describe(now, cause.Kind != Added || former != nil)
	if fault.code == unknownArgument {
		if name := c.NewParameterName(now.callee, fault.names[0]); name != "" {
			message = fmt.Sprintf("call to %s passes %q, which is now called %q", now.shownName(), fault.names[0], name)
		}
	}
	if use.Flags&graph.Loose != 0 {
		score, message = Medium, message+"; a decorator or a base may make up for it"
	} else if now.lenient() {
		score = Medium
	} else if mayBeRuledOut(use.File, use.Site) {
		score, message = Medium, message+ruledOut
	}
	c.report(use.File, use.Site, score, fault.code, message, cause)
}

// changeOfArgument returns the change to what the lone argument of a call calls.
func (c *comparison) changeOfArgument(now call) *Change {
	for _, e := range now.File.Edges {
		if e.Kind == graph.Calls && int32(e.Site) == now.args()[0] && c.byKey[e.To] != nil {
			return c.byKey[e.To]
		}
	}
	return nil
}

// formerCalls returns the calls in the baseline that now may be: those of the
// same name and shape in the same declaration.
func (c *comparison) formerCalls(now call) (calls []call) {
	file := c.before.File(now.File.Path)
	if file == nil {
		return nil
	}
	unedited, from := file.Hash == now.File.Hash, now.File.Keys[now.From]
	for _, e := range file.Edges {
		if unedited && e.Site != now.Site || file.Keys[e.From] != from || !isChecked(e) {
			continue
		}
		old := call{graph.Use{File: file, Edge: e}, c.before.Symbol(e.To)}
		if old.callee.Exists() && old.name() == now.name() && old.sameShape(now) {
			calls = append(calls, old)
		}
	}
	// Of the several targets that one site can have, only the same one speaks for this.
	if same := slices.DeleteFunc(slices.Clone(calls), func(old call) bool { return old.To != now.To }); len(same) > 0 {
		return same
	}
	return calls
}

// maySpreadResults reports whether the lone argument of a call is another, whose results may be all that it lacks.
func (c call) maySpreadResults(f fault) bool {
	args := c.args()
	return f.code == missingArgument && c.File.Facts.Dialect&facts.Variadic != 0 && c.Arguments == 0 && len(args) == 1 && c.File.Facts.IsCall(facts.ExprID(args[0]))
}

// failedElsewhere reports whether the baseline had this same failing call in a
// declaration that is gone. It was then moved or renamed, not broken.
func (c *comparison) failedElsewhere(now call) bool {
	return slices.ContainsFunc(c.before.Uses(now.To), func(use graph.Use) bool {
		old := call{use, c.before.Symbol(use.To)}
		if !isChecked(use.Edge) || c.now.Symbol(use.User().Key()).Exists() || !old.sameShape(now) {
			return false
		}
		_, failed := old.bind()
		return failed
	})
}

// fitsNamesake reports whether the callee is declared again, in another arm of
// a condition or for another build, and the call fits that.
func (c *comparison) fitsNamesake(now call) bool {
	return slices.ContainsFunc(now.File.Edges, func(e graph.Edge) bool {
		if e.Site != now.Site || e.To == now.To || !isChecked(e) {
			return false
		}
		other := call{graph.Use{File: now.File, Edge: e}, c.now.Symbol(e.To)}
		if !other.callee.Exists() || other.callee.Name() != now.callee.Name() || other.callee.Parent() != now.callee.Parent() && now.callee.Source.Facts.Package == 0 {
			return false
		}
		_, fails := other.bind()
		return !fails
	})
}

// checkSlide reports a positional argument that now lands on another
// parameter, while the one that it was meant for still exists.
func (c *comparison) checkSlide(old, now call, cause *Change) {
	was, is := old.positional(), now.positional()
	for i := range min(now.leadingArguments(), len(was), len(is)) {
		if was[i] != is[i] && paramIndex(now.callee, was[i]) >= 0 {
			message := fmt.Sprintf("argument %d of %s was %q and is now %q", i+1, now.shownName(), was[i], is[i])
			c.report(now.File, now.Site, Medium, "shifted-argument", message, cause)
			return
		}
	}
}

func (c call) sameShape(other call) bool {
	shape := func(f *facts.File, id int32) (facts.ExprKind, string) {
		switch x := &f.Exprs[id]; x.Kind {
		case facts.Keyword:
			return x.Kind, f.Name(facts.NameID(x.A))
		case facts.Spread, facts.SpreadKeywords:
			return x.Kind, ""
		}
		return facts.Opaque, ""
	}
	return c.File.Facts.Exprs[c.Site].Wants == other.File.Facts.Exprs[other.Site].Wants && slices.EqualFunc(c.args(), other.args(), func(a, b int32) bool {
		kind, name := shape(c.File.Facts, a)
		otherKind, otherName := shape(other.File.Facts, b)
		return kind == otherKind && name == otherName
	})
}

// sameArguments reports whether two calls' arguments have the same words in the same order.
func (c call) sameArguments(other call) bool {
	written := func(c call) []facts.Expr {
		exprs := c.File.Facts.Exprs
		if exprs[c.Site].Kind != facts.Call || exprs[c.Site].B >= int32(c.Site) {
			return nil
		}
		return exprs[exprs[c.Site].B+1 : c.Site]
	}
	return sameWords(c.File.Facts, other.File.Facts, written(c), written(other))
}

func sameWords(f, other *facts.File, exprs, others []facts.Expr) bool {
	return slices.EqualFunc(exprs, others, func(a, b facts.Expr) bool {
		named := a.Kind >= facts.Name && a.Kind <= facts.Boolean
		return a.Kind == b.Kind && (!named || f.Name(facts.NameID(a.A)) == other.Name(facts.NameID(b.A)))
	})
}
