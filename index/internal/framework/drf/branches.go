package drf

import (
	"slices"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// A view tells its routes apart by comparing self.action or request.method with literals.

// verdict is what is known of a condition for one route.
type verdict uint8

const (
	unrelated verdict = iota
	holds
	fails
)

// judge takes a condition that names the action or the method to hold if it lists this route's.
// One that is negated in any way is left undecided.
func (o operation) judge(f *facts.File, stmt facts.StmtID) verdict {
	first, end := f.ExprsOf(stmt)
	if f.Stmts[stmt].Kind != facts.Branch || end == first || f.Exprs[end-1].Flags&facts.Equates == 0 {
		return unrelated
	}
	var subject string
	var listed []string
	for id := first; id < end; id++ {
		switch name := f.Name(f.NameOf(id)); {
		case f.Exprs[id].Kind == facts.String:
			listed = append(listed, name)
		case name == "SAFE_METHODS":
			listed = append(listed, "GET", "HEAD", "OPTIONS")
		case name == "action":
			subject = o.action
		case name == "method":
			subject = o.Route.Method
		}
	}
	switch {
	case subject == "" || len(listed) == 0:
		return unrelated
	case slices.Contains(listed, subject):
		return holds
	}
	return fails
}

// runs reports whether this route may run a statement.
func (o operation) runs(f *facts.File, stmt facts.StmtID) bool {
	for child := stmt; f.Stmts[child].Parent != 0 && f.Stmts[child].Kind != facts.Declare; child = f.Stmts[child].Parent {
		parent := f.Stmts[child].Parent
		if isClause(f, child) {
			for earlier := parent; earlier < child; earlier++ {
				if (earlier == parent || f.Stmts[earlier].Parent == parent && isClause(f, earlier)) && o.judge(f, earlier) == holds {
					return false
				}
			}
		} else if o.judge(f, parent) == fails {
			return false
		}
	}
	return true
}

// isClause reports whether a statement is an elif or an else, which stands under its if and in line with it.
func isClause(f *facts.File, stmt facts.StmtID) bool {
	s := &f.Stmts[stmt]
	return s.Kind == facts.Branch && f.Layout.Column(s.Span.Start) == f.Layout.Column(f.Stmts[s.Parent].Span.Start)
}

func (o operation) inBranch(f *facts.File, id facts.ExprID) bool { return o.runs(f, f.StmtOf(id)) }

// picks returns the classes that a method names on this route's way through it.
func (o operation) picks(method graph.Symbol) (classes []*link.Value) {
	f, last := method.Source.Facts, facts.StmtID(len(method.Source.Facts.Stmts))
	for id, x := range describe.Exprs(method) {
		stmt := f.StmtOf(id)
		if stmt > last || !o.runs(f, stmt) {
			continue
		}
		if f.Stmts[stmt].Kind == facts.Return && o.judge(f, f.Stmts[stmt].Parent) == holds {
			last = stmt
		}
		if x.Kind == facts.Name || x.Kind == facts.Member {
			classes = append(classes, views.Named(o.Evaluator, views.Expr{Source: method.Source, ID: id})...)
		}
	}
	return classes
}
