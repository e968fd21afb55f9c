package python

import (
	"regexp"

	"github.com/faultline/faultline/index/internal/lang/flow"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

func (x *extractor) match(n syntax.Node) {
	t := x.Tree
	subject := t.NamedChild(n, 0)
	for c := range t.NamedChildren(n) {
		x.Mark(x.expr(c), facts.Tested|facts.Compared)
	}
	arms := []flow.Arm{{}}
	for clause := range t.NamedChildren(t.ChildOfKind(n, kBlock)) {
		arms = append(arms, x.Scopes.Branch(func() {
			x.clause(x.kindOfCase(clause), clause, func() {
				for part := range t.NamedChildren(clause) {
					if class := x.pattern(part); class != 0 && t.Kind(subject) == kIdentifier {
						x.Scopes.Narrow(x.name(subject), class, 0)
					}
				}
				x.body(clause)
			})
		}))
	}
	x.Scopes.Join(arms...)
}

// kindOfCase tells a case that takes anything, by a lone name or an underscore.
func (x *extractor) kindOfCase(n syntax.Node) facts.Clause {
	if span := x.header(n); anyCase.Match(x.Tree.Source()[span.Start:span.End]) {
		return facts.Default
	}
	return facts.Alternative
}

var anyCase = regexp.MustCompile(`^case\s+[_a-z]\w*(\s+as\s+\w+)?\s*:$`)

// pattern walks a part of a case's header, and returns the class that it matches.
func (x *extractor) pattern(n syntax.Node) (class facts.ExprID) {
	t := x.Tree
	switch t.Kind(n) {
	case syntax.Dropped, kBlock:
	case kIfClause, kString, kConcatenated:
		x.expr(n)
	case kIdentifier:
		x.store(n, 0)
	case kDottedName:
		if t.After(n) == n+2 {
			x.store(n+1, 0)
		} else {
			x.dotted(n)
		}
	case kAsPattern:
		class = x.pattern(t.NamedChild(n, 0))
		x.assign(t.NamedChild(n, 1), facts.Def{Type: class})
	case kKeywordPattern:
		x.pattern(t.NamedChild(n, 1))
	case kClassPattern:
		class = x.dotted(n + 1)
		for c := range t.NamedChildren(n) {
			if c != n+1 {
				x.pattern(c)
			}
		}
	default:
		for c := range t.NamedChildren(n) {
			if inner := x.pattern(c); t.After(c) == t.After(n) && c == n+1 {
				class = inner
			}
		}
	}
	return class
}
