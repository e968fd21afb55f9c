package slice

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// maxOrigins bounds the work for a name that hundreds of branches assign.
const maxOrigins = 32

// origins returns the plain definitions behind one that merges or narrows others.
func origins(f *facts.File, def facts.DefID) (plain []facts.DefID) {
	for seen, i := []facts.DefID{def}, 0; i < min(len(seen), maxOrigins); i++ {
		var behind []int32
		switch d := &f.Defs[seen[i]]; {
		case seen[i] == 0:
		case d.Kind == facts.Merged:
			behind = f.List(facts.ListID(d.Of))
		case d.Kind == facts.Narrowed:
			behind = []int32{d.Of}
		default:
			plain = append(plain, seen[i])
		}
		for _, id := range slices.Backward(behind) {
			if len(seen) < maxOrigins && !slices.Contains(seen, facts.DefID(id)) {
				seen = append(seen, facts.DefID(id))
			}
		}
	}
	return plain
}

func definitionLine(source *graph.Source, id facts.DefID) int {
	d := &source.Facts.Defs[id]
	if d.Kind == facts.Imported {
		return source.Line(d.Value)
	}
	if first := root(source.Facts, d.Value); assigns(d) && source.Facts.Exprs[first].Kind == facts.Given {
		return source.Line(first)
	}
	return statement{source, d.Stmt}.undecorated().first
}

func assigns(d *facts.Def) bool { return d.Kind == facts.Assigned || d.Kind == facts.Reassigned }

// root returns the expression that a chain such as a.b[c].d(e) begins with.
// All that the chain is made of lies between the two.
func root(f *facts.File, id facts.ExprID) facts.ExprID {
	for {
		switch x := &f.Exprs[id]; x.Kind {
		case facts.Call, facts.Member, facts.Index, facts.Await, facts.Keyword:
			id = x.Operand()
		case facts.Form:
			if x.B == 0 {
				return id
			}
			id = x.Operand()
		default:
			return id
		}
	}
}

// operands returns a site with its receiver and its arguments, less the statements of callbacks.
func operands(source *graph.Source, site facts.ExprID) (all []facts.Expr) {
	f := source.Facts
	for _, fragment := range statementOf(source, site).fragments() {
		first, end := f.ExprsOf(fragment.id)
		if first, end = max(first, root(f, site)), min(end, site+1); first < end {
			all = append(all, f.Exprs[first:end]...)
		}
	}
	return all
}

// sources returns the definitions of the names among some expressions.
func sources(f *facts.File, exprs []facts.Expr) (defs []facts.DefID) {
	for _, x := range exprs {
		if x.Kind == facts.Name {
			defs = append(defs, origins(f, x.Def())...)
		}
	}
	return defs
}

// altered returns the local variables whose value a statement may alter in
// place: by storing in it, or by giving a method of it something to keep.
func (s statement) altered() (defs []facts.DefID) {
	f, exprs := s.source.Facts, s.exprs()
	if len(exprs) == 0 || s.stmt().Kind != facts.Simple {
		return nil
	}
	var place facts.ExprID
	switch last := &exprs[len(exprs)-1]; {
	case last.Kind == facts.Assign:
		place = facts.ExprID(last.A)
	case last.Kind == facts.Call && last.A != 0 && f.Exprs[last.B].Kind == facts.Member:
		place = last.Operand()
	}
	// A statement that begins elsewhere does something with the result.
	if x := &f.Exprs[root(f, place)]; x.Kind == facts.Name && x.Pos == s.stmt().Span.Start {
		defs = origins(f, x.Def())
	}
	return slices.DeleteFunc(defs, func(id facts.DefID) bool { return !assigns(&f.Defs[id]) || f.Defs[id].Decl != 0 })
}

// seenFrom returns the offset from which a variable shows what s does to it: that of s, or of a loop that the variable outlives.
func (s statement) seenFrom(variable facts.DefID) uint32 {
	from := s
	for outer := s.parent(); outer.id > s.source.Facts.Defs[variable].Stmt; outer = outer.parent() {
		if outer.stmt().Kind == facts.Loop {
			from = outer
		}
	}
	return from.stmt().Span.Start
}

// preparations returns the statements before a site that alter what it is given.
func preparations(source *graph.Source, site facts.ExprID) (all []statement) {
	s, given := statementOf(source, site), sources(source.Facts, operands(source, site))
	if s.runner().Index == facts.Module {
		return nil
	}
	for _, earlier := range inside(s.runner()) {
		if earlier.id < s.id && slices.ContainsFunc(earlier.altered(), func(id facts.DefID) bool { return slices.Contains(given, id) }) {
			all = append(all, earlier)
		}
	}
	return all
}

// flow is where some values go within one function or module.
type flow struct {
	within     graph.Symbol
	site       facts.ExprID           // where they come from, unless they are parameters
	defs       map[facts.DefID]uint32 // each with the offset from which it holds one of them
	statements map[facts.StmtID]bool
}

// flowOfResult follows what the statement of a site computes.
func flowOfResult(source *graph.Source, site facts.ExprID) flow {
	s := statementOf(source, site)
	w := flow{s.runner(), site, map[facts.DefID]uint32{}, map[facts.StmtID]bool{}}
	if s.stmt().Kind != facts.Declare {
		w.add(s)
		w.spread()
	}
	return w
}

// flowOf follows what some statements of one function compute.
func flowOf(statements []statement) flow {
	w := flow{statements[0].runner(), 0, map[facts.DefID]uint32{}, map[facts.StmtID]bool{}}
	for _, s := range statements {
		if s.stmt().Kind != facts.Declare {
			w.add(s)
		}
	}
	w.spread()
	return w
}

// flowOfParameters follows what a function is given.
func flowOfParameters(function graph.Symbol) flow {
	w := flow{function, 0, map[facts.DefID]uint32{}, map[facts.StmtID]bool{}}
	for _, p := range function.Params() {
		w.defs[p.Def] = 0
	}
	w.spread()
	return w
}

func (w flow) add(s statement) {
	if w.statements[s.id] {
		return
	}
	for _, fragment := range s.fragments() {
		w.statements[fragment.id] = true
		for _, id := range fragment.altered() {
			if since, known := w.defs[id]; !known || fragment.seenFrom(id) < since {
				w.defs[id] = fragment.seenFrom(id)
			}
		}
	}
	// What a callback returns goes to the call that it is given to.
	if host := s.host(); s.head().stmt().Kind == facts.Return && host.exists() {
		w.add(host)
	}
}

func (w flow) spread() {
	all := inside(w.within)
	// A loop can carry a value upwards, so one pass is not enough.
	for before := -1; before < len(w.statements); {
		before = len(w.statements)
		for _, s := range all {
			// A module's functions see its variables, but as users of their own.
			apart := w.within.Index == facts.Module && s.runner() != w.within
			if !w.statements[s.id] && !apart && w.reaches(s.exprs()) {
				w.add(s)
			}
		}
	}
}

// reaches reports whether any of the expressions names one of the values.
func (w flow) reaches(exprs []facts.Expr) bool {
	return slices.ContainsFunc(exprs, func(x facts.Expr) bool {
		return x.Kind == facts.Name && slices.ContainsFunc(origins(w.within.Source.Facts, x.Def()), func(id facts.DefID) bool { return w.holds(id, x.Pos) })
	})
}

// holds reports whether a definition has one of the values where it is read.
func (w flow) holds(id facts.DefID, at uint32) bool {
	f := w.within.Source.Facts
	if since, known := w.defs[id]; known && since <= at {
		return true
	}
	d := &f.Defs[id]
	if x := &f.Exprs[root(f, d.Value)]; x.Kind == facts.Given {
		argument, _ := x.Position()
		return argument != facts.Annotated && w.feeds(x.Operand())
	}
	return assigns(d) && (d.Value != 0 || d.Type != 0) && w.statements[d.Stmt]
}

// feeds reports whether a call may give one of the values to its callbacks.
func (w flow) feeds(call facts.ExprID) bool {
	f := w.within.Source.Facts
	first := root(f, call)
	return w.site == call || first <= w.site && w.site <= f.Exprs[call].Operand() || w.reaches(f.Exprs[first:first+1])
}

// steps returns the statements that the values pass through, in order.
func (w flow) steps() []statement {
	return slices.DeleteFunc(inside(w.within), func(s statement) bool { return !w.statements[s.id] || s.stmt().Kind == facts.Resume })
}

// leaves reports whether the function returns or yields one of the values.
func (w flow) leaves() bool {
	return slices.ContainsFunc(exits(w.within), func(s statement) bool { return w.statements[s.id] })
}

// exits returns the statements with which a function returns or yields a value.
func exits(function graph.Symbol) (all []statement) {
	f, d := function.Source.Facts, function.Decl()
	for _, id := range slices.Concat(f.List(d.Returns), f.List(d.Yields)) {
		all = append(all, statementOf(function.Source, facts.ExprID(id)))
	}
	return all
}
