package impact

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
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

	former, failed := c.formerCall(now)
	if failed {
		return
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
	if cause == nil || former == nil && (c.failedElsewhere(now) || now.maySpreadResults(fault)) || fitsNamesake(c.now, now, c.edgesAround(now.File, now.User().Key(), now.Site)) {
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
	} else if now.lenient() || former == nil && now.fitsAnOverride(c.now) {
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
func fitsNamesake(g *graph.Graph, now call, nearby []graph.Edge) bool {
	return slices.ContainsFunc(nearby, func(e graph.Edge) bool {
		if e.Site != now.Site || e.To == now.To || !isChecked(e) {
			return false
		}
		other := call{graph.Use{File: now.File, Edge: e}, g.Symbol(e.To)}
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

func (c call) sameShape(other call) bool { return c.shape() == other.shape() }

// shape is a fingerprint of the number of arguments, their keywords and spreads, and the results that are wanted.
func (c call) shape() uint64 {
	f := c.File.Facts
	sum := uint64(f.Exprs[c.Site].Wants)
	for _, id := range c.args() {
		switch x := &f.Exprs[id]; x.Kind {
		case facts.Keyword:
			sum = fingerprint.Mix(sum+uint64(x.Kind), fingerprint.String(f.Name(facts.NameID(x.A))))
		case facts.Spread, facts.SpreadKeywords:
			sum = fingerprint.Mix(sum, uint64(x.Kind)+1)
		default:
			sum = fingerprint.Mix(sum, 1)
		}
	}
	return sum
}

// sameArguments reports whether two calls' arguments have the same words in the same order.
func (c call) sameArguments(other call) bool { return c.words() == other.words() }

func (c call) words() (sum uint64) {
	f := c.File.Facts
	if site := &f.Exprs[c.Site]; site.Kind == facts.Call && site.B < int32(c.Site) {
		for _, x := range f.Exprs[site.B+1 : c.Site] {
			if sum = fingerprint.Mix(sum, uint64(x.Kind)+1); x.Kind >= facts.Name && x.Kind <= facts.Boolean {
				sum += fingerprint.String(f.Name(facts.NameID(x.A)))
			}
		}
	}
	return sum
}

func sameWords(f, other *facts.File, exprs, others []facts.Expr) bool {
	return slices.EqualFunc(exprs, others, func(a, b facts.Expr) bool {
		named := a.Kind >= facts.Name && a.Kind <= facts.Boolean
		return a.Kind == b.Kind && (!named || f.Name(facts.NameID(a.A)) == other.Name(facts.NameID(b.A)))
	})
}
