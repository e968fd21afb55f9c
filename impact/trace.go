package impact

import (
	"cmp"
	"slices"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

// A value is followed through at most maxHops functions and variables, and maxStops expressions.
const (
	maxHops  = 5
	maxStops = 50_000
)

// trace follows the value of one origin to its uses.
type trace struct {
	*comparison
	origin   origin
	isOrigin map[graph.Key]bool
	seen     map[stop]bool
	iterated map[stop]facts.ExprID // by definition, the first loop over it
}

// stop is an expression that a trace has passed, or a definition.
type stop struct {
	file  *graph.File
	id    int32
	entry graph.Key
}

// value is a changed one on its way.
type value struct {
	was, now shape.Any
	ceiling  Score
	steps    []Step
	hops     int
	// altered is set once it is no longer the origin's value itself, but a part or a container of it.
	altered bool
	// entry is the function that passed it down to where it is now, if one did.
	entry graph.Symbol
}

func (v value) after(step Step) value {
	v.steps = append(slices.Clip(v.steps), step)
	return v
}

func (v value) doubted(doubt bool) value {
	if doubt {
		v.ceiling = Medium
	}
	return v
}

// fromUsers goes on from each call of a function, or each read of a variable, a field or a getter.
func (t *trace) fromUsers(s graph.Symbol, v value) {
	in := t.is(s.Source)
	called := s.Decl().Kind == facts.Class || s.Decl().Kind.Callable() && !in.IsProperty(s)
	// A method that has become a property, or the reverse, is followed from where it is named.
	called = called && !(s == t.origin.After && t.origin.named)
	for _, use := range t.now.Uses(s.Key()) {
		f, id := use.File.Facts, use.Site
		if !called && use.Kind == graph.Calls && f.Exprs[id].Kind == facts.Call {
			id = f.Exprs[id].Operand()
		}
		site := &f.Exprs[id]
		if use.Flags&graph.Implicit != 0 || use.Part.Length > 0 || !use.Kind.Spreads() || site.Flags&(facts.Stored|facts.InType|facts.Exported) != 0 {
			continue
		}
		next, user := v.doubted(use.Flags&graph.Loose != 0 || mayBeRuledOut(use.File, id)), t.is(use.File.Source)
		switch isName := site.Kind == facts.Name || site.Kind == facts.Member; {
		case called && use.Kind == graph.Calls && site.Kind == facts.Call:
			if s == t.origin.After && v.hops == 0 {
				next = next.givenTo(in, call{use, s})
			}
			if next.now.Has(shape.Nothing) {
				present, _ := user.Guarded(use.File.Source, id)
				next = next.present(present)
			}
			t.follow(use.File, id, next.after(stepAt(use.File.Source, id, "%s is called", s.Name())))
		case called && isName && use.Kind == graph.References:
			for _, to := range user.Visits(use.File.Source, id) {
				t.arrive(use.File, id, to, next.after(stepAt(use.File.Source, id, "%s is called for each item", s.Name())))
			}
		case !called && isName:
			if present, retyped := user.Guarded(use.File.Source, id); !retyped {
				t.follow(use.File, id, next.present(present).after(stepAt(use.File.Source, id, "%s is read", s.Name())))
			}
		}
	}
}

// givenTo leaves out the results that only come of options which a call does not set.
func (v value) givenTo(in *index.Inspector, c call) value {
	omits := func(parameter int) bool { return isChecked(c.Edge) && !c.hasSpread() && c.argument(parameter) == 0 }
	if now := in.ResultWithout(c.callee, omits); now != nil {
		v.now = now
	}
	return v
}

func (v value) present(shown bool) value {
	if shown {
		v.now = v.now.Without(shape.Nothing)
	}
	return v
}

func (t *trace) follow(file *graph.File, id facts.ExprID, v value) {
	at := stop{file, int32(id), v.entry.Key()}
	if len(v.now.Since(v.was)) == 0 || t.seen[at] || !t.within(len(t.seen) < maxStops) {
		return
	}
	t.seen[at] = true
	for _, to := range t.is(file.Source).Destinations(file.Source, id) {
		t.arrive(file, id, to, v)
	}
}

// within notes where a bound is passed.
func (t *trace) within(bounds bool) bool {
	if !bounds && !slices.Contains(t.Bounded, t.origin.Change) {
		t.Bounded = append(t.Bounded, t.origin.Change)
	}
	return bounds
}

func (t *trace) arrive(file *graph.File, from facts.ExprID, to shape.Destination, v value) {
	v = v.present(to.Present).doubted(to.Uncertain)
	if len(v.now.Since(v.was)) == 0 {
		return
	}
	switch f := file.Facts; to.Way {
	case shape.Used:
		t.used(file, from, to, v)
	case shape.Carried:
		if to.Wrap != nil {
			v.was, v.now, v.altered = to.Wrap(v.was), to.Wrap(v.now), true
		}
		t.follow(file, to.Site, v)
	case shape.Named:
		if def := f.Defs[f.Exprs[to.Site].Def()]; def.Kind != facts.Parameter && def.Name != 0 {
			v = v.after(stepAt(file.Source, from, "it is assigned to %s", f.Name(def.Name)))
		}
		t.follow(file, to.Site, v)
	case shape.Returned:
		t.returned(file, to, v)
	case shape.Passed:
		t.passed(file, to, v)
	case shape.Kept:
		t.kept(file, to, v)
	case shape.Declared:
		t.checkType(file, to, v, "it is put")
	case shape.Escapes:
		if v.now.IsLazy() || v.was.IsLazy() || v.now.Has(shape.Tuple) {
			t.warnOfPassing(file, to.Site, v.present(true), "it is passed on as it is")
		}
	}
}

func (t *trace) used(file *graph.File, from facts.ExprID, to shape.Destination, v value) {
	// A site that has stopped awaiting uses what it used to wait for.
	if to.Use.Op != shape.Await && !v.now.Has(shape.Awaitable) && !t.stood(file, to.Site) {
		v.was = v.was.Map(func(s shape.Shape) shape.Any { return s.Part(shape.Use{Op: shape.Await}) })
	}
	if t.checkUse(file, from, to, v) || to.Ends {
		return
	}
	part := func(s shape.Shape) shape.Any { return s.Part(to.Use) }
	v.was, v.now, v.altered = v.was.Map(part), v.now.Map(part), v.altered || to.Use.Op != shape.Await && !t.is(file.Source).Pointers
	if v.was.Known() || v.now.IsLazy() || to.Use.Op == shape.Await {
		t.follow(file, to.Site, v)
	}
}

func (t *trace) returned(file *graph.File, to shape.Destination, v value) {
	function, in := to.Symbol, t.is(file.Source)
	d := function.Decl()
	if d.Flags&facts.Async != 0 && in.Promises {
		awaited := func(s shape.Shape) shape.Any { return in.Deferred(shape.Any{s})[0].Item(0) }
		v.was, v.now, to.Type = v.was.Map(awaited), v.now.Map(awaited), to.Type.Map(awaited)
	}
	if len(v.now.Since(v.was)) == 0 || t.checkType(file, to, v, function.Name()+" returns it") && in.Compiled || t.isOrigin[function.Key()] || d.Type != 0 && in.Compiled {
		return
	}
	if old := t.before.Symbol(function.Key()); old.Exists() && !v.entry.Exists() {
		// Its callers may be used to such values already.
		if v = v.present(t.was(old.Source).Returned(old).Has(shape.Nothing)); !to.Type.Known() {
			t.warnOfPassing(file, to.Site, v, function.Name()+" passes it on to its callers")
		}
	}
	if v.entry.Exists() || !t.within(v.hops < maxHops) {
		return // of those that call it, only one gets this value back
	}
	if d.Flags&facts.Async != 0 {
		v.was, v.now = in.Deferred(v.was), in.Deferred(v.now)
	}
	v.hops++
	t.fromUsers(function, v.doubted(len(file.Facts.List(d.Returns)) > 1).after(stepAt(file.Source, to.Site, "%s returns it", function.Name())))
}

func (t *trace) passed(file *graph.File, to shape.Destination, v value) {
	name, in := paramName(to.Symbol, to.Position), t.is(file.Source)
	t.checkType(file, to, v, to.Symbol.Name()+" takes it as "+name)
	if to.Type != nil && in.Compiled || !t.within(v.hops < maxHops) {
		return
	}
	v = v.present(to.Type.Has(shape.Nothing)).after(stepAt(file.Source, to.Site, "it is passed to %s as %s", to.Symbol.Name(), name))
	v.entry = cmp.Or(v.entry, file.Symbol(file.Facts.Owner(to.Site)))
	v.hops++
	found, callee := len(t.Findings), t.now.File(to.Symbol.Source.Path)
	for _, read := range t.is(callee.Source).Arrivals(to.Symbol, to.Position) {
		t.arrive(callee, 0, read, v)
	}
	// The mend is most likely here.
	if len(t.Findings) > found && v.hops == 1 {
		t.reportValue(file, to.Site, Medium, "passed-on", v, ", and "+to.Symbol.Name()+" cannot take that as "+name)
	}
}

func (t *trace) kept(file *graph.File, to shape.Destination, v value) {
	s := to.Symbol
	if t.checkType(file, to, v, s.QualifiedName()+" holds it"); to.Type != nil && t.is(file.Source).Compiled || t.isOrigin[s.Key()] || !t.within(v.hops < maxHops) {
		return
	}
	writers, uses := 0, t.now.Uses(s.Key())
	for i, use := range uses {
		if use.Kind != graph.Writes || use.File.Kind != graph.Code {
			continue
		}
		if writers++; i > 0 && convertsInPlace(uses[i-1], use) {
			return // which of its readers come first is not known
		}
	}
	// A field may be nothing at other times, so its readers know of that.
	v = v.present(writers > 1 || to.Type.Has(shape.Nothing)).doubted(writers > 1 || s.Decl().Kind == facts.Field && s.Decl().Type != 0)
	v.hops, v.entry = v.hops+1, graph.Symbol{}
	t.fromUsers(s, v.after(stepAt(file.Source, to.Site, "it is kept in %s", s.QualifiedName())))
}

// convertsInPlace reports whether a variable is given the result of a call that it is passed to.
func convertsInPlace(read, write graph.Use) bool {
	f := write.File.Facts
	return read.Kind == graph.Reads && read.File == write.File && f.StmtOf(read.Site) == f.StmtOf(write.Site) && f.Exprs[read.Site+1].Kind == facts.Call &&
		f.Exprs[read.Site+1].Operand() != read.Site
}
