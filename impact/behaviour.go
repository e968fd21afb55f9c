package impact

import (
	"cmp"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

// origin is a declaration that now gives another sort of value.
type origin struct {
	*Change
	was, now shape.Any
	// ceiling is the most that can be said of what comes of it.
	ceiling Score
	// named is set if it is the member itself that has changed, and not what a call of it gives.
	named bool
	// made is set if it is the instances of a class that have, where they are made.
	made graph.Symbol
}

// followChangedValues finds the results and variables whose shape has changed, and the uses that they no longer serve.
func (c *comparison) followChangedValues() {
	var origins []origin
	isOrigin := map[graph.Key]bool{}
	for _, change := range c.Changes {
		if o, changed := c.originOf(change); changed {
			origins, isOrigin[change.After.Key()] = append(origins, o), true
		}
	}
	for _, o := range append(origins, c.resizedTuples()...) {
		t := &trace{comparison: c, origin: o, isOrigin: isOrigin, seen: map[stop]bool{}, iterated: map[stop]facts.ExprID{}}
		t.fromUsers(cmp.Or(o.made, o.After), value{was: o.was, now: o.now, ceiling: o.ceiling})
	}
}

func (c *comparison) originOf(change *Change) (o origin, changed bool) {
	before, after := change.Before, change.After
	if !change.altered() || before.Decl().Kind != after.Decl().Kind || after.Index == facts.Module || after.Decl().Kind == facts.Class {
		return o, false
	}
	old, d, was, in := before.Decl(), after.Decl(), c.was(before.Source), c.is(after.Source)
	o = origin{Change: change, ceiling: Hard}
	switch {
	case !d.Kind.Callable():
		if o.was, o.now = was.Held(before), in.Held(after); !o.was.Known() {
			return o, false
		}
	case old.Results != d.Results:
		return o, false // each call has been counted
	case old.HeaderHash != d.HeaderHash && (in.IsWrapped(after) || was.IsWrapped(before) || isDecoratedFromAfar(after)):
		return o, false // a decorator may make up for the rest
	default:
		if o.was, o.now = was.Result(before), in.Result(after); was.IsProperty(before) != in.IsProperty(after) {
			return o.ofProperty(in.Named("method"), was.IsProperty(before)), true
		}
	}
	switch {
	case o.gaveNothing(), o.onlySaysMore(in):
		return o, false
	case o.hasSameCode() && !in.Compiled, d.Flags&facts.Retyped != 0:
		o.ceiling = Medium
	case old.Flags&^d.Flags&facts.Async != 0:
		// From the same body it is just what callers used to get by waiting.
		o.now = plain(o.now, old.BodyHash == d.BodyHash)
	}
	if len(o.now.Since(c.asRenamed(o.was))) == 0 {
		return o, false
	}
	o.describe()
	return o, true
}

func (o origin) hasSameCode() bool {
	old, d := o.Before.Decl(), o.After.Decl()
	return old.BodyHash == d.BodyHash && (old.Flags^d.Flags)&facts.Async == 0
}

// gaveNothing reports whether a function had no result that anyone could use, and still runs when it is called.
func (o origin) gaveNothing() bool {
	old, d := o.Before.Decl(), o.After.Decl()
	runsAtOnce := old.Flags&facts.Generator == 0 && (old.Flags^d.Flags)&facts.Async == 0 && !o.now.IsLazy()
	return d.Kind.Callable() && old.Returns == 0 && runsAtOnce && (old.TypeHash == d.TypeHash || !o.was.Known())
}

// onlySaysMore reports whether all that is new is what an annotation claims.
func (o origin) onlySaysMore(in *index.Inspector) bool {
	if o.hasSameCode() && !o.was.Known() && !o.was.Has(shape.Awaitable) {
		return true
	}
	annotated := !in.Compiled && o.Before.Decl().Type == 0 && o.After.Decl().Type != 0
	return annotated && (o.hasSameCode() || !o.now.IsLazy() && !in.Shown(o.After).Known())
}

// isDecoratedFromAfar reports whether lines lie between a bare decorator and a
// function. That one is meant for a function which is still to be typed.
func isDecoratedFromAfar(function graph.Symbol) bool {
	f := function.Source.Facts
	decorators := f.List(function.Decl().Decorators)
	if len(decorators) == 0 {
		return false
	}
	last := facts.ExprID(decorators[len(decorators)-1])
	return f.Exprs[last].Kind != facts.Call && function.Line() > function.Source.Line(last)+1
}

// ofProperty returns the origin of a method that has become a property, or the reverse.
func (o origin) ofProperty(method shape.Any, wasProperty bool) origin {
	if o.named, o.Score = true, Hard; wasProperty {
		o.now, o.Detail = method, "is now a method"
	} else {
		o.was, o.now, o.Detail = method, plain(o.now, false), "is now a property"
	}
	return o
}

// resizedTuples returns an origin for each class whose instances are tuples of another number of fields.
func (c *comparison) resizedTuples() (origins []origin) {
	for _, class := range c.touchedClasses(func(change *Change) bool { return change.Subject().Decl().Kind == facts.Field && !change.altered() }) {
		in, old := c.is(class.Source), c.before.Symbol(class.Key())
		if in.Unpacks == nil || !old.Exists() || old.Decl().Kind != facts.Class || !in.Unpacks(in, class.Symbol) {
			continue
		}
		former, _, _ := c.was(old.Source).Constructor(old)
		if fields, _, _ := in.Constructor(class.Symbol); len(fields) != len(former) && len(fields) > 0 && len(former) > 0 {
			o := origin{Change: class.changes[0], made: class.Symbol, ceiling: Hard}
			o.was, o.now = in.TupleOf(make([]shape.Any, len(former))...), in.TupleOf(make([]shape.Any, len(fields))...)
			origins = append(origins, o)
		}
	}
	return origins
}

// plain says of what is unknown that it is no longer wrapped, and perhaps that this is sure.
func plain(held shape.Any, surely bool) shape.Any {
	return held.Map(func(s shape.Shape) shape.Any {
		if s.Kind == shape.Unknown {
			s.Kind, s.Closed = shape.Plain, surely
		}
		return shape.Any{s}
	})
}

// altered reports whether a declaration is there in both snapshots, under one name.
func (c *Change) altered() bool {
	return c.Before.Exists() && c.After.Exists() && c.Kind != Renamed && c.Kind != Rerouted && c.Kind != Settings
}
