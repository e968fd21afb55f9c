package inspect

import (
	"regexp"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// strength says what earlier code has asked about a variable.
type strength uint8

const (
	unguarded  strength = iota
	byPresence          // whether it is empty or nothing
	byType              // anything else: it was handed to a test or an assertion, or searched
)

var assertion = regexp.MustCompile(`(?i)^(assert|ensure|expect|require|must|check|invariant|notnil|notempty|nil$)`)

// Guarded reports whether a variable or a field is tested before a use: at all, and for its type.
func (in *Inspector) Guarded(source *graph.Source, use facts.ExprID) (present, retyped bool) {
	guard := guardOf(source.Facts, use)
	return guard != unguarded, guard == byType
}

// guardOf returns the strongest test of a name or a member before its use, in its function.
// Where the test stands and how it came out is not asked: one who tests has thought of the case.
func guardOf(f *facts.File, use facts.ExprID) (guard strength) {
	read := &f.Exprs[use]
	same := func(id facts.ExprID) bool { return f.Exprs[id].Kind == read.Kind && f.Exprs[id].A == read.A }
	scope := f.Runner(f.StmtOf(use))
	if read.Kind == facts.Name && read.Def() != 0 && f.Defs[read.B].Decl == 0 {
		scope = f.Runner(f.Defs[read.B].Stmt)
		if f.Exprs[f.Defs[read.B].Value].Flags&facts.Tested != 0 {
			guard = byPresence // as it was assigned
		}
	}
	first, _ := f.ExprsOf(f.Decls[scope].Stmt)
	for id := first; id < use; id++ {
		x := &f.Exprs[id]
		switch {
		case same(id) && x.Flags&facts.Searched != 0:
			return byType
		case same(id) && x.Flags&facts.Tested != 0:
			guard = byPresence
		case x.Kind == facts.Member && x.Flags&facts.Tested != 0 && same(x.Operand()) && f.Exprs[x.B].Flags&facts.Tested != 0:
			return byType
		case x.Kind == facts.Call:
			name := f.Name(f.NameOf(id))
			for _, arg := range f.Parts(x) {
				if !same(facts.ExprID(arg)) {
					continue
				} else if x.Flags&facts.Tested != 0 && name != "len" {
					return byType
				} else if assertion.MatchString(name) {
					guard = byPresence
				}
			}
		}
	}
	return guard
}
