package inspect

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

// An option is a parameter that is off unless a call gives it. What a function does only
// under an option is nothing to the callers that leave it off.

// ResultWithout returns what a function gives to a call that omits some parameters.
// It is nil if that is all that it ever gives.
func (in *Inspector) ResultWithout(function graph.Symbol, omits func(parameter int) bool) shape.Any {
	f, d := function.Source.Facts, function.Decl()
	all := f.List(d.Returns)
	if len(all) < 2 || in.Compiled && d.Type != 0 {
		return nil
	}
	returns := all
	for i, p := range function.Params() {
		if isOff(f, p.Default) && omits(i) {
			returns = slices.DeleteFunc(slices.Clone(returns), func(id int32) bool { return onlyUnder(f, f.StmtOf(facts.ExprID(id)), p.Def) })
		}
	}
	if len(returns) == len(all) {
		return nil
	}
	return in.result(function, returns)
}

func isOff(f *facts.File, value facts.ExprID) bool {
	return f.Exprs[value].Kind == facts.Nothing || f.Exprs[value].Kind == facts.Boolean && f.Literal(value)[0]|' ' == 'f'
}

// onlyUnder reports whether a statement runs only if a parameter is true.
func onlyUnder(f *facts.File, stmt facts.StmtID, option facts.DefID) bool {
	for ; stmt > f.Defs[option].Stmt; stmt = f.Stmts[stmt].Parent {
		if own := f.Stmts[stmt].Clause; own != facts.Alternative && own != facts.Default && demands(f, f.Stmts[stmt].Parent, option) {
			return true
		}
	}
	return false
}

// demands reports whether a condition is a parameter, or joins it to others by and.
func demands(f *facts.File, header facts.StmtID, option facts.DefID) (demanded bool) {
	id, end := f.ExprsOf(header)
	for ; f.Stmts[header].Kind == facts.Branch && id < end; id++ {
		switch x := &f.Exprs[id]; {
		case x.Kind == facts.Otherwise, x.Kind == facts.Boolean && x.A == 0 && demanded: // an or, a not
			return false
		case x.Kind == facts.Name && x.Def() == option && x.Flags == facts.Tested:
			demanded = true
		}
	}
	return demanded
}

// hangsOnOthers reports whether another parameter than one decides if a function gets to a site.
func hangsOnOthers(f *facts.File, site facts.ExprID, own facts.DefID) bool {
	function, last := f.Defs[own].Stmt, f.StmtOf(site)
	for stmt := function + 1; stmt < last; stmt++ {
		block := f.Stmts[stmt]
		if block.Kind != facts.Branch || block.After <= last && !slices.ContainsFunc(f.Stmts[stmt:block.After], func(s facts.Stmt) bool { return s.Kind == facts.Return }) {
			continue
		}
		first, end := f.ExprsOf(stmt)
		if slices.ContainsFunc(f.Exprs[first:end], func(x facts.Expr) bool {
			return x.Kind == facts.Name && x.Flags&(facts.Tested|facts.Compared) != 0 && x.Def() != own && f.Defs[x.B].Kind == facts.Parameter
		}) {
			return true
		}
	}
	return false
}
