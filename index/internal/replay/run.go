package replay

import (
	"cmp"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// frame is one run of a module, a function or the body of a loop.
type frame struct {
	source     *graph.Source
	parent     *frame
	first, end facts.ExprID // the expressions whose values it holds
	values     map[facts.ExprID]Value
	params     map[facts.DefID]lazy
	self       Value
	method     graph.Symbol // that self is the receiver of
	// handed is set where this code may have a router that the linker could not
	// see. Then each call is looked at, and not only those that are marked.
	handed bool
}

func (fr *frame) inner(first, end facts.ExprID) *frame {
	return &frame{source: fr.source, parent: fr, first: first, end: end, values: map[facts.ExprID]Value{}, self: fr.self, method: fr.method}
}

func (fr *frame) holding(id facts.ExprID) *frame {
	for fr.parent != nil && (id < fr.first || id >= fr.end) {
		fr = fr.parent
	}
	return fr
}

// region is a range of expressions that does not simply run once, where it
// stands: a function or a loop, by its statement, or else a lambda.
type region struct {
	first, end facts.ExprID
	stmt       facts.StmtID
}

func (r region) compare(other region) int {
	// Of two with one range the outer statement comes first, and a lambda, which has none, last.
	return cmp.Or(cmp.Compare(r.first, other.first), cmp.Compare(other.end, r.end), cmp.Compare(uint32(r.stmt-1), uint32(other.stmt-1)))
}

func statementRegion(f *facts.File, id facts.StmtID) region {
	first, end := f.ExprsUnder(id)
	return region{first, end, id}
}

func lambdaRegion(f *facts.File, id facts.ExprID) region {
	first, _ := f.Callback(id)
	return region{first: first, end: id + 1}
}

// regionsOf returns those of a file in order, each before those within it.
func (p *Program) regionsOf(source *graph.Source) []region {
	regions, known := p.regions[source]
	if known {
		return regions
	}
	f := source.Facts
	for id, stmt := range f.Stmts {
		if stmt.Kind == facts.Loop || stmt.Kind == facts.Declare && f.Decls[stmt.Owner].Kind.Callable() {
			regions = append(regions, statementRegion(f, facts.StmtID(id)))
		} else if stmt.Kind == facts.Declare && p.Language().ExplicitReceiver && len(f.List(f.Decls[stmt.Owner].Decorators)) > 0 {
			first, end := f.ExprsOf(facts.StmtID(id)) // the body of a class runs where it stands
			regions = append(regions, region{first, end, facts.StmtID(id)})
		}
	}
	for id := range f.Exprs {
		if f.Exprs[id].Kind == facts.Lambda {
			regions = append(regions, lambdaRegion(f, facts.ExprID(id)))
		}
	}
	slices.SortFunc(regions, region.compare)
	p.regions[source] = regions
	return regions
}

// module returns the frame of a module, which runs when it is first needed.
func (p *Program) module(source *graph.Source) *frame {
	fr := p.modules[source]
	if fr == nil {
		p.Consult(source)
		fr = &frame{source: source, values: map[facts.ExprID]Value{}}
		p.modules[source] = fr
		if len(p.marks[source]) > 0 {
			depth := p.callDepth
			p.callDepth = 0
			p.run(fr, region{end: facts.ExprID(len(source.Facts.Exprs))}, 1)
			p.callDepth = depth
		}
	}
	return fr
}

// run replays the expressions of a region, from one of them.
func (p *Program) run(fr *frame, whole region, from facts.ExprID) {
	regions := p.regionsOf(fr.source)
	next, listed := slices.BinarySearchFunc(regions, whole, region.compare)
	if listed {
		next++
	}
	var lambdas []facts.ExprID
	for id := from; id < whole.end && p.steps < maxSteps; {
		for next < len(regions) && (regions[next].first < id || regions[next].end <= id) {
			next++
		}
		if next == len(regions) || regions[next].first > id {
			p.execute(fr, id)
			id++
			continue
		}
		switch r := regions[next]; {
		case r.stmt == 0:
			lambdas = append(lambdas, r.end-1)
		case fr.source.Facts.Stmts[r.stmt].Kind != facts.Loop:
			p.decorate(fr, r.stmt)
		case fr.handed || p.marked(fr.source, r.first, r.end):
			p.loop(fr, r)
		}
		id = regions[next].end
	}
	for _, id := range lambdas {
		p.runUncalled(&closure{frame: fr, lambda: id})
	}
}

// runUncalled runs a callback with marks that was given to code with no rules.
func (p *Program) runUncalled(callback *closure) {
	if r := callback.region(); !p.entered[callback.code()] && !p.kept[callback.code()] && p.marked(callback.frame.source, r.first, r.end) {
		p.enter(callback, &Call{Program: p, open: true})
	}
}

// Keep says that a rule holds a callback, to call it later.
func (p *Program) Keep(callback Value) {
	if function, ok := callback.(*closure); ok {
		p.kept[function.code()] = true
	}
}

func (p *Program) execute(fr *frame, id facts.ExprID) {
	f := fr.source.Facts
	switch x := &f.Exprs[id]; {
	case x.Kind == facts.Call:
		callbacks := p.callbacks(fr, x)
		// A decorator can also be applied by calling it, and a chain goes on from what a rule returned.
		_, calleeRan := fr.values[x.Operand()].(Native)
		chained := f.Exprs[x.B].Kind == facts.Member && f.Exprs[f.Exprs[x.B].B].Kind == facts.Call && holdsRouter(fr.values[f.Exprs[x.B].Operand()])
		if calleeRan || chained || len(callbacks) > 0 || p.marked(fr.source, id, id+1) || fr.handed && p.involvesRouter(fr, x) {
			p.eval(fr, id)
		}
		for _, callback := range callbacks {
			p.runUncalled(callback)
		}
	case x.Kind == facts.Assign && p.Language().Embedding && p.packageVariable(fr, facts.ExprID(x.A)).Exists():
		p.stored[p.packageVariable(fr, facts.ExprID(x.A))] = p.later(fr, x.Operand())
	case x.Kind == facts.Assign && fr.parent != nil && f.Exprs[x.A].Kind == facts.Member:
		if place := &f.Exprs[x.A]; f.Exprs[place.B].Kind == facts.Name || f.Exprs[place.B].Kind == facts.This {
			if object, ok := p.eval(fr, place.Operand()).(*Object); ok {
				object.fields[f.Name(facts.NameID(place.A))] = p.later(fr, x.Operand())
			}
		}
	}
}

// callbacks returns the functions that are written as arguments of a call, and may set something up.
func (p *Program) callbacks(fr *frame, call *facts.Expr) (all []*closure) {
	f := fr.source.Facts
	for _, id := range f.Parts(call) {
		if x := &f.Exprs[id]; x.Kind == facts.Lambda || x.Kind == facts.Name && x.A == 0 {
			if callback, ok := p.eval(fr, facts.ExprID(id)).(*closure); ok && callback.frame.source == fr.source {
				if r := callback.region(); fr.handed || p.marked(fr.source, r.first, r.end) {
					all = append(all, callback)
				}
			}
		}
	}
	return all
}

// involvesRouter reports whether a call is on a router or is given one. It looks
// only at plain names, as other arguments may be costly.
func (p *Program) involvesRouter(fr *frame, call *facts.Expr) bool {
	f := fr.source.Facts
	operands := slices.Clone(f.Parts(call))
	if callee := &f.Exprs[call.B]; callee.Kind == facts.Member {
		operands = append(operands, callee.B)
	} else if callee.Kind == facts.Super {
		operands = append(operands, call.B)
	}
	return slices.ContainsFunc(operands, func(id int32) bool {
		if kind := f.Exprs[id].Kind; kind == facts.Keyword || kind == facts.Spread {
			id = f.Exprs[id].B
		}
		switch f.Exprs[id].Kind {
		case facts.Name, facts.Member, facts.List, facts.Tuple, facts.This, facts.Super:
		case facts.Call:
			if _, ran := fr.values[facts.ExprID(id)]; !ran && !p.isSuper(f, facts.ExprID(id)) {
				return false
			}
		default:
			return false
		}
		return holdsRouter(p.eval(fr, facts.ExprID(id)))
	})
}

func (p *Program) isSuper(f *facts.File, call facts.ExprID) bool {
	return p.Protocol().Super != "" && f.Name(f.NameOf(call)) == p.Protocol().Super
}

// decorate applies the decorators of a function or class, where they are plain calls.
func (p *Program) decorate(fr *frame, header facts.StmtID) {
	f := fr.source.Facts
	if first, end := f.ExprsOf(header); !p.Language().ExplicitReceiver || !fr.handed && !p.marked(fr.source, first, end) {
		return
	}
	declared := fr.source.Symbol(f.Stmts[header].Owner)
	target := p.declared(fr, declared)
	for _, id := range slices.Backward(f.List(declared.Decl().Decorators)) {
		for _, decorator := range Alternatives(p.eval(fr, facts.ExprID(id))) {
			p.call(decorator, &Call{Program: p, frame: fr, site: facts.ExprID(id), args: []argument{{value: known(target)}}})
		}
	}
}

// loop runs a body once for each item, or else once with an unknown one.
func (p *Program) loop(fr *frame, r region) {
	f := fr.source.Facts
	items, variable := []Value{nil}, facts.ExprID(0)
	for id, end := f.ExprsOf(r.stmt); id < end; id++ {
		if x := &f.Exprs[id]; x.Kind == facts.Element {
			items, variable = Items(p.eval(fr, x.Operand())), id
		} else if x.Kind == facts.Call && f.Exprs[x.B].Kind == facts.Form && f.Name(facts.NameID(f.Exprs[x.B].A)) == p.Protocol().Range {
			items, variable = Pairs(p.eval(fr, f.Argument(id, 0, ""))), id
		}
	}
	for _, item := range items {
		body := fr.inner(r.first, r.end)
		if body.handed = fr.handed || holdsRouter(item); variable != 0 {
			body.values[variable] = item
		}
		p.run(body, r, max(r.first, variable+1))
	}
}
