package impact

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// A type checker narrows by more kinds of test than the linker does. These
// find the tests that may have, so that a site behind one is not called proven.

// tests yields the expressions that may decide whether a site is reached: those
// of the conditions before it in its function, and of its own statement.
func tests(f *facts.File, site facts.ExprID) func(yield func(*facts.Expr) bool) {
	return func(yield func(*facts.Expr) bool) {
		own := f.StmtOf(site)
		runner := f.Runner(own)
		for stmt := f.Decls[runner].Stmt + 1; stmt <= own; stmt++ {
			if stmt != own && (f.Stmts[stmt].Kind != facts.Branch || f.Runner(stmt) != runner) {
				continue
			}
			for id, end := f.ExprsOf(stmt); id < end; id++ {
				if id != site && !yield(&f.Exprs[id]) {
					return
				}
			}
		}
	}
}

// testsForName reports whether a member is only used once a call such as
// hasattr(object, "name") has asked the same object for it.
func testsForName(f *facts.File, site facts.ExprID, name string) bool {
	member := &f.Exprs[site]
	if member.Kind != facts.Member {
		return false
	}
	for x := range tests(f, site) {
		if x.Kind != facts.Call {
			continue
		}
		if args := f.Parts(x); len(args) >= 2 && f.Literal(facts.ExprID(args[1])) == name && f.NameOf(facts.ExprID(args[0])) == f.NameOf(member.Operand()) {
			return true
		}
	}
	return false
}

const ruledOut = ", unless an earlier test rules that class out"

// mayBeRuledOut reports whether a site's receiver is one of several classes,
// and a condition before it looks inside that receiver or hands it to a function.
func mayBeRuledOut(file *graph.File, site facts.ExprID) bool {
	f, member := file.Facts, site
	if f.Exprs[site].Kind == facts.Call {
		member = f.Exprs[site].Operand()
	}
	if f.Exprs[member].Kind != facts.Member {
		return false
	}
	object := f.Exprs[member].Operand()
	receiver := f.NameOf(object)
	isReceiver := func(id int32) bool {
		return facts.ExprID(id) != object && receiver != 0 && f.NameOf(facts.ExprID(id)) == receiver
	}
	for x := range tests(f, site) {
		if x.Kind == facts.Member && isReceiver(x.B) || x.Kind == facts.Call && slices.ContainsFunc(f.Parts(x), isReceiver) {
			return hasSeveralReceivers(file, member)
		}
	}
	return false
}

func hasSeveralReceivers(file *graph.File, member facts.ExprID) bool {
	outcomes := 0
	for _, e := range file.Edges {
		site := &file.Facts.Exprs[e.Site]
		if e.Flags&graph.Implicit == 0 && (e.Site == member || site.Kind == facts.Call && site.Operand() == member) {
			outcomes++
		}
	}
	for _, miss := range file.Misses {
		if miss.Site == member {
			outcomes++
		}
	}
	return outcomes > 1
}
