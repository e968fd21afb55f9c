package impact

import (
	"fmt"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// touchedClass is one whose own members or bases have changed, or those of a class that it derives from.
type touchedClass struct {
	graph.Symbol
	changes []*Change
}

// touchedClasses returns the classes in which a change matches, and all that derive from them.
func (c *comparison) touchedClasses(matches func(*Change) bool) (classes []*touchedClass) {
	byKey := map[graph.Key]*touchedClass{}
	var touch func(class graph.Symbol, change *Change)
	touch = func(class graph.Symbol, change *Change) {
		if !class.Exists() || class.Decl().Kind != facts.Class {
			return
		}
		t := byKey[class.Key()]
		if t == nil {
			t = &touchedClass{Symbol: class}
			byKey[class.Key()], classes = t, append(classes, t)
		} else if slices.Contains(t.changes, change) {
			return
		}
		t.changes = append(t.changes, change)
		for _, use := range c.now.UsesWhere(class.Key(), graph.Extends.Is) {
			touch(use.User(), change)
		}
	}
	for _, change := range c.Changes {
		if s := change.Subject(); change.Kind != Settings && s.Index != facts.Module && matches(change) {
			if touch(c.now.Symbol(s.Parent().Key()), change); change.altered() {
				touch(change.After, change)
			}
		}
	}
	return classes
}

// causeFor returns the change to a member of some name, or else the first.
func (t *touchedClass) causeFor(name string) *Change {
	return t.changes[max(0, slices.IndexFunc(t.changes, func(c *Change) bool {
		return c.Subject().Name() == name || c.Before.Exists() && c.Before.Name() == name
	}))]
}

// changesMembers reports whether a change may alter which members a class has or must have.
func changesMembers(change *Change) bool {
	return change.Kind == Added || change.gone() || change.Kind == Header || change.altered() && (change.Before.Decl().Flags^change.After.Decl().Flags)&(facts.Abstract|facts.Optional) != 0
}

func names(symbols []graph.Symbol) (all []string) {
	for _, s := range symbols {
		all = append(all, s.Name())
	}
	return all
}

// findUnimplementedMembers reports the classes that now lack an abstract member, or one of an interface that they declare.
func (c *comparison) findUnimplementedMembers() {
	for _, class := range c.touchedClasses(changesMembers) {
		in, old := c.is(class.Source), c.before.Symbol(class.Key())
		lacks := in.Unimplemented(class.Symbol)
		if len(lacks) == 0 {
			continue
		}
		if old.Exists() && old.Decl().Kind == facts.Class {
			lacked := names(c.was(old.Source).Unimplemented(old))
			if len(lacked) > 0 && !in.Compiled {
				continue // it could not be made before
			}
			lacks = slices.DeleteFunc(lacks, func(m graph.Symbol) bool { return slices.Contains(lacked, m.Name()) })
		} else {
			lacks = slices.DeleteFunc(lacks, func(m graph.Symbol) bool { return c.byKey[m.Key()] == nil })
		}
		if len(lacks) > 0 {
			c.reportUnimplemented(class, lacks, in.Compiled)
		}
	}
}

func (c *comparison) reportUnimplemented(class *touchedClass, lacks []graph.Symbol, compiled bool) {
	const code = "missing-implementation"
	cause := class.causeFor(lacks[0].Name())
	message := fmt.Sprintf("%s lacks %s, which %s requires", class.Name(), quoted(names(lacks)), lacks[0].Parent().Name())
	if compiled {
		c.reportAt(class.Symbol, Hard, code, message, cause)
		return
	}
	made, derived := false, false
	for _, use := range c.now.Uses(class.Key()) {
		derived = derived || use.Kind == graph.Extends
		if use.Kind == graph.Calls && use.Flags&graph.Implicit == 0 {
			c.report(use.File, use.Site, Hard, code, message+", so it cannot be made", cause)
			made = true
		}
	}
	if made || !derived && lacks[0].Parent() != class.Symbol {
		c.reportAt(class.Symbol, Medium, code, message, cause)
	}
}
