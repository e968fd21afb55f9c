package walk

import (
	"regexp"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// Mark says how an expression, which may be none, is used.
func (w *Walker) Mark(id facts.ExprID, flags facts.ExprFlags) facts.ExprID {
	if id != 0 {
		w.Exprs[id].Flags |= flags
	}
	return id
}

// Equate marks the operands of a test for equality.
func (w *Walker) Equate(left, right facts.ExprID) {
	flags := facts.Compared
	if w.Exprs[left].Kind == facts.Nothing || w.Exprs[right].Kind == facts.Nothing {
		flags |= facts.Tested
	}
	w.Mark(left, flags)
	w.Mark(right, flags)
}

// Both returns the value of a logical and. Its left side is the result only when
// it is empty, and so of no use: it stands as a Nothing that is Tested.
func (w *Walker) Both(n syntax.Node, right facts.ExprID) facts.ExprID {
	return w.Listed(facts.Either, n, w.Mark(w.Leaf(facts.Nothing, n, 0), facts.Tested), right)
}

// MayFallOff reports whether control may reach the end of the function whose body was just walked.
// Where that rests on a loop, on cases or on a call, it takes the body to be complete.
func (w *Walker) MayFallOff(header facts.StmtID) bool {
	last := facts.StmtID(len(w.Stmts) - 1)
	if w.Scopes.Exited() || last == header {
		return false
	}
	if first, end := w.ExprsOf(last); end > first && w.Exprs[end-1].Kind == facts.Call && neverReturns.MatchString(w.Name(w.NameOf(end-1))) {
		return false
	}
	for s := last; s > header; s = w.Stmts[s].Parent {
		first, end := w.ExprsOf(s)
		endless := w.Stmts[s].Kind == facts.Loop && (end == first || end == first+1 && w.Exprs[first].Kind == facts.Boolean)
		if endless || w.Stmts[s].Clause == facts.Choice {
			return false
		}
	}
	return true
}

var neverReturns = regexp.MustCompile(`(?i)^_?(abort|exit|fail|raise|throw|panic|assert_?never|unreachable)`)

// MarkTested marks a condition, and the last operand of an and or an or, whose value it has.
func (w *Walker) MarkTested(id facts.ExprID) facts.ExprID {
	switch e := &w.Exprs[w.Mark(id, facts.Tested)]; e.Kind {
	case facts.Otherwise:
		w.MarkTested(e.Operand())
	case facts.Either:
		for _, part := range w.Parts(e) {
			w.MarkTested(facts.ExprID(part))
		}
	}
	return id
}
