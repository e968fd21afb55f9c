package impact

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

// retyping is a parameter or a field that is declared to take something else.
type retyping struct {
	*Change
	name     string
	was, now shape.Any
	// narrower is set if some value that it took no longer fits.
	narrower bool
}

// findMistypedArguments warns of the values given for parameters and fields whose types have changed.
func (c *comparison) findMistypedArguments() {
	for _, change := range c.Changes {
		if !change.altered() || change.Before.Decl().Kind != change.After.Decl().Kind {
			continue
		}
		before, after := change.Before, change.After
		was, in := c.was(before.Source), c.is(after.Source)
		if d := after.Decl(); d.Kind == facts.Field && d.Type != 0 && before.Decl().Type != 0 && d.TypeHash != before.Decl().TypeHash && !in.Converts(after) {
			c.checkWrites(c.retype(change, after.QualifiedName(), was.Held(before), in.Held(after)))
		}
		for i, p := range after.Params() {
			name := paramName(after, i)
			old := paramIndex(before, name)
			if old < 0 && len(before.Params()) == len(after.Params()) && !p.Keyword() {
				old = i
			}
			if old >= 0 && p.Type != 0 && before.Params()[old].Type != 0 && p.TypeHash != before.Params()[old].TypeHash {
				c.checkArguments(c.retype(change, fmt.Sprintf("%q of %s", name, after.QualifiedName()), was.Parameter(before, old), in.Parameter(after, i)), i)
			}
			if old >= 0 && p.Default != 0 && before.Params()[old].Default != 0 && p.DefaultHash != before.Params()[old].DefaultHash {
				c.noteDefault(change, old, i)
			}
		}
		c.noteConstant(change)
	}
}

func (c *comparison) retype(change *Change, name string, was, now shape.Any) retyping {
	in := c.is(change.After.Source)
	r := retyping{Change: change, name: name, was: c.inPresent(c.asRenamed(was)), now: now}
	r.narrower = slices.ContainsFunc(r.was.Without(shape.Nothing), func(s shape.Shape) bool { return in.Fits(s, now) >= shape.Risky })
	return r
}

// asRenamed returns shapes of the baseline in which each class that was renamed or moved is its heir.
func (c *comparison) asRenamed(was shape.Any) shape.Any {
	if len(c.heirs) == 0 {
		return was
	}
	return was.Map(func(s shape.Shape) shape.Any {
		s.Class, s.Items = cmp.Or(c.heirs[s.Class.Key()], s.Class), slices.Clone(s.Items)
		for i := range s.Items {
			s.Items[i] = c.asRenamed(s.Items[i])
		}
		return shape.Any{s}
	})
}

// inPresent returns shapes of the baseline with the classes that now have their names. One that is gone is unknown.
func (c *comparison) inPresent(was shape.Any) shape.Any {
	return was.Map(func(s shape.Shape) shape.Any {
		if s.Items = slices.Clone(s.Items); s.Class.Exists() {
			if s.Class = c.now.Symbol(s.Class.Key()); !s.Class.Exists() || s.Class.Decl().Kind != facts.Class {
				return shape.Anything
			}
		}
		for i := range s.Items {
			s.Items[i] = c.inPresent(s.Items[i])
		}
		return shape.Any{s}
	})
}

// argument returns what a call gives for a parameter of its callee, or none.
func (c call) argument(index int) facts.ExprID {
	p, position := c.callee.Params()[index], index-len(c.callee.Params())+len(c.params())
	keyword := c.paramName(p)
	if c.File.Facts.Exprs[c.Site].Kind != facts.Call || c.Flags&graph.Partial != 0 || c.Arguments > 0 {
		return 0
	}
	if !p.Positional() {
		position = -1
	}
	return c.File.Facts.Argument(c.Site, position, keyword)
}

func (c call) hasSpread() bool {
	return slices.ContainsFunc(c.args(), func(id int32) bool {
		kind := c.File.Facts.Exprs[id].Kind
		return kind == facts.Spread || kind == facts.SpreadKeywords
	})
}

func (c *comparison) checkArguments(r retyping, index int) {
	for _, use := range c.now.Uses(r.After.Key()) {
		if isChecked(use.Edge) {
			if arg := (call{use, r.After}).argument(index); arg != 0 {
				c.checkGiven(r, use.File, use.Site, arg)
			}
		}
	}
}

func (c *comparison) checkWrites(r retyping) {
	for _, use := range c.now.Uses(r.After.Key()) {
		f := use.File.Facts
		switch next := use.Site + 1; {
		case use.Kind != graph.Writes || use.Part.Length > 0:
		case f.Exprs[use.Site].Kind == facts.Keyword && f.Exprs[use.Site].Operand() != 0:
			c.checkGiven(r, use.File, use.Site, f.Exprs[use.Site].Operand())
		case int(next) < len(f.Exprs) && f.Exprs[next].Kind == facts.Assign && f.Exprs[next].Operand() != 0:
			c.checkGiven(r, use.File, use.Site, f.Exprs[next].Operand())
		}
	}
}

// checkGiven warns of a value that is known not to fit, or that is unknown and was given for what no longer does.
func (c *comparison) checkGiven(r retyping, file *graph.File, site, given facts.ExprID) {
	in := c.is(file.Source)
	held, steps := c.originsOf(file, given, maxHops)
	unfit := slices.DeleteFunc(slices.Clone(held), func(s shape.Shape) bool {
		return in.Fits(s, r.now) < shape.Risky || in.Fits(s, r.was) >= shape.Risky
	})
	message := fmt.Sprintf("%s is now %s, and is given %s", r.name, r.now, unfit)
	if len(unfit) == 0 {
		if held.Known() || !r.narrower || !c.stood(file, site) || c.hasChangedSource(file, given) {
			return
		}
		message = fmt.Sprintf("%s is now %s, and is given what was meant as %s", r.name, r.now, r.was)
	}
	c.report(file, site, Medium, "argument-type", message, r.Change).Steps = steps
}

// hasChangedSource reports whether a value may come from something that was changed to match.
func (c *comparison) hasChangedSource(file *graph.File, given facts.ExprID) bool {
	f := file.Facts
	return c.byKey[file.Keys[f.Owner(given)]] != nil || slices.ContainsFunc(file.Edges, func(e graph.Edge) bool { return e.Site == given && c.byKey[e.To] != nil })
}

// originsOf returns what an argument is, and the steps by which it comes to be that.
// A parameter without a type is whatever the callers give for it.
func (c *comparison) originsOf(file *graph.File, id facts.ExprID, hops int) (held shape.Any, steps []Step) {
	f := file.Facts
	held = c.is(file.Source).Value(file.Source, id)
	for range maxHops {
		if f.Exprs[id].Kind != facts.Name {
			break
		}
		def := &f.Defs[f.Exprs[id].Def()]
		if def.Kind == facts.Parameter && !held.Known() && hops > 0 {
			if function := file.Symbol(f.Stmts[def.Stmt].Owner); function.Params()[def.Of].Type == 0 {
				held, earlier := c.argumentsFor(function, int(def.Of), hops-1)
				return held, append(earlier, steps...)
			}
		}
		if def.Kind > facts.Reassigned || def.Value == 0 {
			break
		}
		steps, id = slices.Insert(steps, 0, stepAt(file.Source, def.Value, "it is assigned to %s", f.Name(def.Name))), def.Value
	}
	return held, steps
}

// fewCallers is the number up to which a function's callers are asked what they pass.
const fewCallers = 4

func (c *comparison) argumentsFor(function graph.Symbol, index, hops int) (held shape.Any, steps []Step) {
	uses := slices.DeleteFunc(c.now.Uses(function.Key()), func(use graph.Use) bool { return !use.Kind.Spreads() })
	if len(uses) == 0 || len(uses) > fewCallers {
		return shape.Anything, nil
	}
	for _, use := range uses {
		arg := (call{use, function}).argument(index)
		if !isChecked(use.Edge) || arg == 0 {
			return shape.Anything, nil
		}
		given, earlier := c.originsOf(use.File, arg, hops/2)
		if held = held.Or(given); steps == nil {
			steps = append(earlier, stepAt(use.File.Source, use.Site, "it is passed to %s as %s", function.Name(), paramName(function, index)))
		}
	}
	return held, steps
}
