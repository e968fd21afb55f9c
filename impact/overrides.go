package impact

import (
	"fmt"
	"slices"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

// findUnfitOverrides reports the methods that can no longer be called as those that they override are.
func (c *comparison) findUnfitOverrides() {
	for _, change := range c.Changes {
		s := change.Subject()
		if s.Decl().Kind != facts.Method || c.is(s.Source).Pointers {
			continue
		}
		if change.Kind == Renamed || change.Kind == Removed {
			c.findOrphans(change)
		}
		if change.Kind != Signature && change.Kind != Result && change.Kind != Annotation {
			continue
		}
		for _, use := range c.now.Uses(s.Key()) {
			if use.Kind == graph.Overrides {
				c.checkOverride(use.User(), s, change)
			}
		}
		for _, use := range c.now.UsesBy(s.Key()) {
			if use.Kind == graph.Overrides {
				c.checkOverride(s, c.now.Symbol(use.To), change)
			}
		}
	}
}

// findOrphans reports the overrides of a method that is gone, where they say that they are or are now never called.
func (c *comparison) findOrphans(change *Change) {
	for _, use := range c.before.Uses(change.Before.Key()) {
		method := c.now.Symbol(use.User().Key())
		if use.Kind != graph.Overrides || !method.Exists() || slices.ContainsFunc(c.now.UsesBy(method.Key()), func(u graph.Use) bool { return u.Kind == graph.Overrides }) {
			continue
		}
		score, declared := Medium, method.Decl().Flags&facts.Replaces != 0
		if declared && c.is(method.Source).Compiled && c.is(method.Source).InheritsNothingOf(method) {
			score = Hard
		}
		if change.Kind == Renamed {
			c.reportAt(method, score, "unfit-override", fmt.Sprintf("%s no longer overrides anything: %s is now called %s", method.QualifiedName(), change.Before.QualifiedName(), change.After.Name()), change)
		} else if declared {
			c.reportAt(method, score, "unfit-override", fmt.Sprintf("%s no longer overrides anything: %s was removed", method.QualifiedName(), change.Before.QualifiedName()), change)
		}
	}
}

func (c *comparison) checkOverride(method, base graph.Symbol, cause *Change) {
	in := c.is(method.Source)
	oldMethod, oldBase := c.before.Symbol(method.Key()), c.before.Symbol(base.Key())
	if !base.Exists() || !oldMethod.Exists() || !oldBase.Exists() || !method.Decl().Kind.Callable() || !base.Decl().Kind.Callable() || in.IsWrapped(method) || in.IsWrapped(base) {
		return
	}
	fault, proven := misfit(method, base, in.Compiled)
	formerly, _ := misfit(oldMethod, oldBase, in.Compiled)
	if fault == "" && in.Compiled {
		fault, proven, formerly = resultMisfit(in, method, base), true, resultMisfit(c.was(oldMethod.Source), oldMethod, oldBase)
	}
	if fault == "" || formerly != "" {
		return
	}
	score := Medium
	if proven && in.Compiled && !isLenient(method.Source) && !isLenient(base.Source) {
		score = Hard
	}
	c.reportAt(method, score, "unfit-override", fmt.Sprintf("%s %s, so it no longer fits %s", method.QualifiedName(), fault, base.QualifiedName()), cause)
}

// resultMisfit says what a method returns that its base does not, or returns "".
func resultMisfit(in *index.Inspector, method, base graph.Symbol) string {
	inherited := in.Result(base)
	if (method.Decl().Flags|base.Decl().Flags)&(facts.Retyped|facts.Static) != 0 || len(inherited.Without(shape.Nothing)) == 0 || base.Decl().Type == 0 && base.Decl().Flags&facts.Async == 0 {
		return "" // who wants nothing can be given anything
	}
	for _, s := range in.Result(method) {
		if in.Fits(s, inherited) == shape.Fails && (s.Kind != shape.Nothing || inherited.Has(shape.Awaitable)) {
			return "returns " + s.String()
		}
	}
	return ""
}

// misfit says why some call of a base would fail on a method, or returns "". Where
// arguments may be left over, as in a compiled language with callbacks, too few parameters are no fault.
func misfit(method, base graph.Symbol, ignoresExtra bool) (fault string, proven bool) {
	own, inherited := method.Params(), base.Params()
	takes := func(params []facts.Param, kind facts.ParamKind) bool {
		return slices.ContainsFunc(params, func(p facts.Param) bool { return p.Kind == kind })
	}
	if method.Decl().Overloads != 0 || base.Decl().Overloads != 0 || (method.Decl().Flags|base.Decl().Flags)&(facts.Retyped|facts.Static) != 0 || takes(inherited, facts.Rest) {
		return "", false
	}
	for i, p := range own {
		given := p.Positional() && i < len(inherited) && inherited[i].Positional() || p.Keyword() && paramIndex(base, paramName(method, i)) >= 0
		if p.Required() && !given && !takes(inherited, facts.RestKeywords) {
			return fmt.Sprintf("requires %q", paramName(method, i)), true
		}
	}
	if ignoresExtra {
		return "", false
	}
	for i, p := range inherited {
		byPosition := p.Positional() && (i < len(own) && own[i].Positional() || takes(own, facts.Rest))
		if !byPosition && !(p.Keyword() && (paramIndex(method, paramName(base, i)) >= 0 || takes(own, facts.RestKeywords))) {
			return fmt.Sprintf("does not take %q", paramName(base, i)), false
		}
	}
	if flags, inheritedFlags := method.Decl().Flags, base.Decl().Flags; (flags^inheritedFlags)&facts.Async != 0 && (flags|inheritedFlags)&facts.Generator == 0 {
		if flags&facts.Async != 0 {
			return "is asynchronous", false
		}
		return "is not asynchronous", false
	}
	return "", false
}
