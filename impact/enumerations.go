package impact

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// findUnhandledMembers reports the code that had a case for each member of an enumeration, and has none for a new one.
func (c *comparison) findUnhandledMembers() {
	c.findLostValues()
	for _, change := range c.Changes {
		member := change.After
		if change.Kind != Added || member.Index == facts.Module || member.Decl().Kind != facts.Field && member.Decl().Kind != facts.Variable {
			continue
		}
		in := c.is(member.Source)
		class := in.Enumeration(in, member)
		if !class.Exists() {
			continue
		}
		var others []graph.Symbol
		for id := range member.Source.Keys {
			if s := member.Source.Symbol(facts.DeclID(id)); s.Parent() == member.Parent() && s.Decl().Kind == member.Decl().Kind && c.before.Symbol(s.Key()).Exists() && in.Enumeration(in, s) == class {
				others = append(others, s)
			}
		}
		if len(others) >= 2 {
			c.checkSelections(change, class, others)
		}
	}
}

// selection is a statement that chooses by the members of an enumeration: by its cases, or as a table.
type selection struct {
	file *graph.File
	stmt facts.StmtID
}

func selectionOf(use graph.Use) (s selection, isTable bool) {
	f := use.File.Facts
	stmt := f.StmtOf(use.Site)
	if f.Stmts[stmt].Kind != facts.Branch {
		if f.Stmts[stmt].Kind == facts.Resume {
			stmt = f.Stmts[stmt].Parent
		}
		return selection{use.File, stmt}, true
	}
	for f.Stmts[stmt].Clause == facts.Alternative {
		stmt = f.Stmts[stmt].Parent
	}
	return selection{use.File, stmt}, false
}

func (c *comparison) checkSelections(change *Change, class graph.Symbol, others []graph.Symbol) {
	counts, sites := map[selection]int{}, map[selection]facts.ExprID{}
	for _, member := range others {
		named := map[selection]bool{}
		for _, use := range c.now.Uses(member.Key()) {
			if s, isTable := selectionOf(use); use.Site != 0 && use.File.Kind == graph.Code && (!isTable || isKey(use)) {
				if named[s] = true; sites[s] == 0 {
					sites[s] = use.Site
				}
			}
		}
		for s := range maps.Keys(named) {
			counts[s]++
		}
	}
	for _, use := range c.now.Uses(change.After.Key()) {
		s, _ := selectionOf(use)
		delete(counts, s)
	}
	for s, count := range counts {
		if score, proof := s.demandsAll(class); count == len(others) && score > 0 {
			if !c.is(s.file.Source).Structural || isLenient(s.file.Source) {
				score = Medium
			}
			message := fmt.Sprintf("this has a case for every %s but the new %s", class.Name(), change.After.Name())
			c.report(s.file, cmp.Or(proof, s.site(sites[s])), score, "unhandled-member", message, change)
		}
	}
}

// isKey reports whether a use is the key of a mapping. A computed one of an object is an operand of nothing.
func isKey(use graph.Use) bool {
	f := use.File.Facts
	first, end := f.ExprsOf(f.StmtOf(use.Site))
	for id := max(first, use.Site+1); id < end; id++ {
		if slices.Contains(slices.Collect(f.Operands(id)), use.Site) {
			return f.Exprs[id].Kind == facts.Pair && facts.ExprID(f.Exprs[id].A) == use.Site
		}
	}
	return f.Exprs[use.Site].Flags == 0 && f.Stmts[f.StmtOf(use.Site)].Kind != facts.Return && !slices.ContainsFunc(f.Defs, func(d facts.Def) bool { return d.Value == use.Site })
}

var unreachable = regexp.MustCompile(`(?i)never|unreachable|exhaustive`)

// demandsAll returns how surely a selection fails on a member that it does not name: not at all if it has a plain default.
// A default may have the expression that would no longer compile.
func (s selection) demandsAll(class graph.Symbol) (Score, facts.ExprID) {
	f := s.file.Facts
	if f.Stmts[s.stmt].Kind != facts.Branch {
		first, _ := f.ExprsOf(s.stmt)
		if slices.ContainsFunc(f.Defs, func(d facts.Def) bool {
			return d.Type >= first && f.StmtOf(d.Type) == s.stmt && isRecordOf(f, d.Type, class)
		}) {
			return Hard, 0
		}
		return Medium, 0
	}
	for stmt := s.stmt + 1; stmt < f.Stmts[s.stmt].After; stmt++ {
		if chosen := f.Stmts[stmt]; chosen.Clause == facts.Default && s.leadsTo(stmt) {
			score := Score(0)
			for id, end := f.ExprsUnder(stmt); id < end; id++ {
				if x := &f.Exprs[id]; x.Kind != facts.String && unreachable.MatchString(f.Name(f.NameOf(id))) || x.Kind == facts.Form && f.Name(facts.NameID(x.A)) == "never" {
					return Hard, id
				} else if x.Flags&facts.Raised != 0 {
					score = Medium
				}
			}
			return score, 0
		}
	}
	return Medium, 0
}

func isRecordOf(f *facts.File, annotation facts.ExprID, class graph.Symbol) bool {
	x := &f.Exprs[annotation]
	return x.Kind == facts.Index && f.Name(f.NameOf(annotation)) == "Record" && f.Exprs[x.A].Kind == facts.Tuple &&
		len(f.Parts(&f.Exprs[x.A])) > 0 && f.Name(f.NameOf(facts.ExprID(f.Parts(&f.Exprs[x.A])[0]))) == class.Name()
}

// leadsTo reports whether a clause is one of the selection's own.
func (s selection) leadsTo(clause facts.StmtID) bool {
	stmts := s.file.Facts.Stmts
	for clause = stmts[clause].Parent; clause != s.stmt && stmts[clause].Clause == facts.Alternative; {
		clause = stmts[clause].Parent
	}
	return clause == s.stmt
}

// site returns what the selection chooses by, or the type of its table. Else it is the first member that it names.
func (s selection) site(first facts.ExprID) facts.ExprID {
	f := s.file.Facts
	if id, end := f.ExprsOf(s.stmt); id < end && f.NameOf(id) != 0 {
		return id
	}
	return first
}
