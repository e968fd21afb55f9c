package impact

import (
	"cmp"
	"fmt"
	"slices"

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
	old, d, in := before.Decl(), after.Decl(), c.is(after.Source)
	o = origin{Change: change, ceiling: Hard}
	if d.Kind.Callable() {
		if old.HeaderHash != d.HeaderHash && (in.IsWrapped(after) || c.was(before.Source).IsWrapped(before)) {
			return o, false // a decorator may make up for the rest
		}
		if old.HeaderHash != d.HeaderHash && isDecoratedFromAfar(after) {
			return o, false
		}
		o.was, o.now = c.was(before.Source).Result(before), in.Result(after)
		if wasProperty := c.was(before.Source).IsProperty(before); wasProperty != in.IsProperty(after) {
			return o.ofProperty(in.Named("method"), wasProperty), true
		}
	} else {
		o.was, o.now = c.was(before.Source).Held(before), in.Held(after)
	}
	sameCode := old.BodyHash == d.BodyHash && (old.Flags^d.Flags)&facts.Async == 0
	switch {
	case old.Results != d.Results:
		return o, false // each call has been counted
	case d.Kind.Callable() && old.Returns == 0 && old.Flags&facts.Generator == 0 && (old.Flags^d.Flags)&facts.Async == 0 && (old.TypeHash == d.TypeHash || !o.was.Known()) && !o.now.IsLazy():
		return o, false // it gave nothing that anyone could use
	case !in.Compiled && old.Type == 0 && d.Type != 0 && (sameCode || !o.now.IsLazy() && !in.Shown(after).Known()), sameCode && !o.was.Known() && !o.was.Has(shape.Awaitable):
		return o, false // it only says now what it did before
	case sameCode && !in.Compiled, d.Flags&facts.Retyped != 0:
		o.ceiling = Medium
	case old.Flags&^d.Flags&facts.Async != 0:
		o.now = o.now.Map(plain)
	}
	if len(o.now.Since(o.was)) == 0 || d.Kind != facts.Function && d.Kind != facts.Method && !o.was.Known() {
		return o, false
	}
	o.describe()
	return o, true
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
		o.was, o.now, o.Detail = method, o.now.Map(plain), "is now a property"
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

// summary says what has changed.
func (o origin) summary() string {
	if o.made.Exists() {
		return o.made.Name() + " is now " + o.now.String()
	}
	return o.After.QualifiedName() + " " + o.Detail
}

func plain(s shape.Shape) shape.Any {
	if s.Kind == shape.Unknown {
		s.Kind = shape.Plain
	}
	return shape.Any{s}
}

// altered reports whether a declaration is there in both snapshots, under one name.
func (c *Change) altered() bool {
	return c.Before.Exists() && c.After.Exists() && c.Kind != Renamed && c.Kind != Rerouted && c.Kind != Settings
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
			o.Detail += " with other contents"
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
