package inspect

import (
	"regexp"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

// strength says what earlier code has asked about a variable.
type strength uint8

const (
	unguarded  strength = iota
	byPresence          // whether it is empty or nothing
	byType              // anything else: it was handed to a test or an assertion, or searched
)

var (
	assertion = regexp.MustCompile(`(?i)^(assert|ensure|expect|require|must|check|invariant|notnil|notempty|nil$)`)
	logging   = regexp.MustCompile(`(?i)^(print|log|debug|info|warn|warning|error)(f|ln)?$`)
)

// Guarded reports whether a variable, a field or a call is tested before a use: at all, and for its type.
func (in *Inspector) Guarded(source *graph.Source, use facts.ExprID) (present, retyped bool) {
	guard := guardOf(source.Facts, use)
	return guard != unguarded, guard == byType
}

// guardOf returns the strongest test of a name, a member or a call before its use, in its function.
// How the test came out is not asked: one who acts on it has thought of the case.
func guardOf(f *facts.File, use facts.ExprID) (guard strength) {
	read := &f.Exprs[use]
	same := func(id int32) bool { return alike(f, facts.ExprID(id), use) }
	scope := f.Runner(f.StmtOf(use))
	if read.Kind == facts.Name && read.Def() != 0 && f.Defs[read.B].Decl == 0 {
		scope = f.Runner(f.Defs[read.B].Stmt)
		if f.Exprs[f.Defs[read.B].Value].Flags&facts.Tested != 0 {
			guard = byPresence // as it was assigned
		}
	}
	first, _ := f.ExprsOf(f.Decls[scope].Stmt)
	for id := first; id < use; id++ {
		switch x := &f.Exprs[id]; {
		case x.Flags&facts.Searched != 0 && same(int32(id)):
			return byType
		case x.Flags&facts.Searched != 0 && (x.Kind == facts.Tuple || x.Kind == facts.List) && slices.ContainsFunc(f.Parts(x), same),
			x.Flags&facts.Tested != 0 && same(int32(id)) && !isIdle(f, id, use):
			guard = byPresence
		case x.Kind == facts.Member && x.Flags&facts.Tested != 0 && same(x.B) && (f.Exprs[x.B].Flags&facts.Tested != 0 || f.Name(facts.NameID(x.A)) == "then"):
			return byType
		case x.Kind == facts.Call && slices.ContainsFunc(f.Parts(x), same):
			if name := f.Name(f.NameOf(id)); x.Flags&facts.Tested != 0 && name != "len" {
				return byType
			} else if assertion.MatchString(name) {
				guard = byPresence
			}
		}
	}
	return guard
}

// alike reports whether two expressions name the same thing, or call it with the same arguments.
func alike(f *facts.File, a, b facts.ExprID) bool {
	x, y := &f.Exprs[a], &f.Exprs[b]
	if x.Kind != facts.Call || y.Kind != facts.Call {
		return x.Kind == y.Kind && x.A == y.A
	}
	return alike(f, x.Operand(), y.Operand()) && slices.EqualFunc(f.Parts(x), f.Parts(y), func(a, b int32) bool { return alike(f, facts.ExprID(a), facts.ExprID(b)) })
}

// isIdle reports whether a test is the condition of a block that is over before a use, and that only writes to a log.
func isIdle(f *facts.File, test, use facts.ExprID) bool {
	header := f.StmtOf(test)
	block := f.Stmts[header]
	if block.Kind != facts.Branch || block.Clause != 0 || f.StmtOf(use) < block.After || block.After == header+1 {
		return false
	}
	for stmt := header + 1; stmt < block.After; stmt++ {
		first, end := f.ExprsOf(stmt)
		if first == end || f.Exprs[end-1].Flags&facts.Discarded == 0 || !logging.MatchString(f.Name(f.NameOf(end-1))) {
			return false
		}
	}
	return true
}

// Probed reports whether an earlier condition has asked a variable for what a use takes: for that key, or for its length.
func (in *Inspector) Probed(source *graph.Source, variable facts.ExprID, s shape.Shape, use shape.Use) bool {
	f := source.Facts
	if f.Exprs[variable].Kind != facts.Name || use.Key == "" || use.Op&(shape.Index|shape.Iterate) == 0 {
		return false
	}
	first, _ := f.ExprsOf(f.Decls[f.Runner(f.StmtOf(variable))].Stmt)
	for id := first; id < variable; id++ {
		x := &f.Exprs[id]
		if x.Kind != facts.Call || x.Flags&(facts.Tested|facts.Compared|facts.Computed) == 0 {
			continue
		}
		switch name, given := f.Name(f.NameOf(id)), f.Argument(id, 0, ""); {
		case s.Kind == shape.Tuple && name == "len" && alike(f, given, variable),
			s.Kind == shape.Mapping && name == "get" && f.Literal(given) == use.Key && alike(f, f.Exprs[x.B].Operand(), variable):
			return true
		}
	}
	return false
}
