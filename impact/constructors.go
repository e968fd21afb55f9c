package impact

import (
	"fmt"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
	"github.com/faultline/faultline/internal/words"
)

// compareOrders records the classes whose constructors take the same fields in another order.
func (c *comparison) compareOrders(was, is *graph.File) {
	if was == nil || is == nil {
		return
	}
	last := map[facts.DeclID]facts.DeclID{} // by class, where its latest field used to be
	for id, key := range is.Keys {
		field, old := is.Symbol(facts.DeclID(id)), c.before.Symbol(key)
		if field.Decl().Kind != facts.Field || !old.Exists() {
			continue
		}
		class := field.Parent()
		if old.Index < last[class.Index] && c.byKey[class.Key()] == nil {
			if _, positional, _ := c.is(is.Source).Constructor(class); positional {
				c.record(Signature, Hard, old.Parent(), class).Detail = "now has its fields in another order"
			}
		}
		last[class.Index] = old.Index
	}
}

// findUnfitConstructions binds the calls of classes whose constructors are made of their fields.
func (c *comparison) findUnfitConstructions() {
	for _, class := range c.touchedClasses(func(change *Change) bool {
		return change.Subject().Decl().Kind == facts.Field || change.Subject().Decl().Kind == facts.Class && change.altered()
	}) {
		old := c.before.Symbol(class.Key())
		if !old.Exists() || old.Decl().Kind != facts.Class {
			continue
		}
		fields, positional, known := c.is(class.Source).Constructor(class.Symbol)
		former, _, wasKnown := c.was(old.Source).Constructor(old)
		if !known || !wasKnown {
			continue
		}
		for _, use := range c.now.Uses(class.Key()) {
			if use.Kind == graph.Calls && use.Flags&graph.Implicit == 0 && use.File.Facts.Exprs[use.Site].Kind == facts.Call {
				c.checkConstruction(call{use, class.Symbol}, class, former, fields, positional)
			}
		}
	}
}

func (c *comparison) checkConstruction(site call, class *touchedClass, former, fields []shape.Field, positional bool) {
	given, lacked := site.leadingArguments(), lacking(site, former)
	was, is := inOrder(former), inOrder(fields)
	report := func(score Score, code, name, format string, args ...any) {
		c.report(site.File, site.Site, score, code, "call to "+class.Name()+" "+fmt.Sprintf(format, args...), class.causeFor(name))
	}
	lacks := slices.DeleteFunc(lacking(site, fields), func(name string) bool {
		// The keyword of a field that was renamed has the finding.
		cause := class.causeFor(name)
		return slices.Contains(lacked, name) && c.stood(site.File, site.Site) || cause.Kind == Renamed && site.File.Facts.Argument(site.Site, -1, cause.Before.Name()) != 0 ||
			slices.Contains(lacked, name) && !slices.ContainsFunc(class.changes, func(c *Change) bool { return c.Subject().Name() == name })
	})
	switch {
	case len(lacks) > 0:
		report(Hard, missingArgument, lacks[0], "lacks %s, which %s now required", quoted(lacks), isOrAre(len(lacks)))
	case !positional:
	case given > len(is) && given <= len(was):
		report(Hard, tooManyArguments, "", "passes %s, but it now takes %d", words.Count(given, "positional argument"), len(is))
	default:
		for i := range min(given, len(was), len(is)) {
			if site.File.Facts.Argument(site.Site, -1, is[i]) != 0 && was[i] != is[i] {
				report(Hard, repeatedArgument, is[i], "now gives %q twice, by position and by name", is[i])
			} else if was[i] != is[i] && slices.Contains(is, was[i]) && c.stood(site.File, site.Site) {
				report(Medium, "shifted-argument", is[i], "gives argument %d for %q, and no longer for %q", i+1, is[i], was[i])
			}
		}
	}
}

func inOrder(fields []shape.Field) (names []string) {
	for _, field := range fields {
		if !field.KeywordOnly {
			names = append(names, field.Keyword)
		}
	}
	return names
}

// lacking returns the required fields that a call does not give. A spread holds whatever is needed.
func lacking(site call, fields []shape.Field) (names []string) {
	f, positions := site.File.Facts, inOrder(fields)
	if site.hasSpread() {
		return nil
	}
	for _, field := range fields {
		if field.Required && f.Argument(site.Site, slices.Index(positions, field.Keyword), field.Keyword) == 0 && f.Argument(site.Site, -1, field.Name()) == 0 {
			names = append(names, field.Keyword)
		}
	}
	return names
}
