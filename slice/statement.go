package slice

import (
	"slices"
	"sort"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

const (
	// longStatement is the number of lines past which a statement is mostly
	// data, such as a table or a form, and may be shown in part.
	longStatement = 24
	// vastStatement is that past which even a failing one may be, such as all the markup of a page.
	vastStatement = 80
	// margin is how many lines are kept on either side of an anchor.
	margin = 2
)

// statement is a simple statement or a header, in one version of a file.
type statement struct {
	source *graph.Source
	id     facts.StmtID
}

func statementOf(source *graph.Source, site facts.ExprID) statement {
	return statement{source, source.Facts.StmtOf(site)}
}

func declaring(s graph.Symbol) statement { return statement{s.Source, s.Decl().Stmt} }

// statementFrom returns the first statement that ends after an offset, which may not exist.
func statementFrom(source *graph.Source, offset uint32) statement {
	stmts := source.Facts.Stmts[1:]
	return statement{source, facts.StmtID(1 + sort.Search(len(stmts), func(i int) bool { return stmts[i].Span.End > offset }))}
}

// statementAt returns the statement that a line is a part of, if there is one.
func statementAt(source *graph.Source, line int) (statement, bool) {
	s := statementFrom(source, source.Facts.Layout.LineSpan(line).Start)
	return s, s.exists() && s.lines().first <= line
}

func (s statement) exists() bool                 { return s.id > 0 && int(s.id) < len(s.source.Facts.Stmts) }
func (s statement) stmt() *facts.Stmt            { return &s.source.Facts.Stmts[s.id] }
func (s statement) at(id facts.StmtID) statement { return statement{s.source, id} }
func (s statement) parent() statement            { return s.at(s.stmt().Parent) }
func (s statement) owner() graph.Symbol          { return s.source.Symbol(s.stmt().Owner) }
func (s statement) runner() graph.Symbol         { return s.source.Symbol(s.source.Facts.Runner(s.id)) }
func (s statement) lines() run                   { return linesOf(s.source, s.stmt().Span) }
func (s statement) column() int                  { return s.source.Facts.Layout.Column(s.stmt().Span.Start) }

func (s statement) exprs() []facts.Expr {
	first, end := s.source.Facts.ExprsOf(s.id)
	return s.source.Facts.Exprs[first:end]
}

func (s statement) imports() bool {
	return slices.ContainsFunc(s.exprs(), func(x facts.Expr) bool { return x.Kind == facts.ImportOf })
}

// around returns the lines of s that are needed to read some of them.
func (s statement) around(first, last int) []run {
	all := s.undecorated()
	opening, closing := s.ends()
	switch {
	case s.imports() && all.size() > 2*margin+1:
		return []run{opening, {s.source, first, last}, closing}
	case first < all.first && s.stmt().Kind != facts.Resume: // in a decorator
		return []run{s.lines()}
	case all.size() > longStatement && s.stmt().Kind != facts.Declare:
		return []run{opening, {s.source, max(first-margin, all.first), min(last+margin, all.last)}, closing}
	}
	return []run{opening, all, closing}
}

// abridged returns the lines of s, or of a long one its beginning and its end.
func (s statement) abridged() []run {
	if first := s.lines().first; !s.imports() {
		return s.around(first, first+margin)
	}
	return []run{s.lines()}
}

func (s statement) undecorated() run {
	r := s.lines()
	if s.stmt().Kind == facts.Declare {
		r.first = s.owner().Line()
	}
	return r
}

// headers returns the lines of all that governs s. A clause, such as else,
// means nothing without the clauses before it.
func (s statement) headers() (runs []run) {
	for ; s.parent().exists(); s = s.parent() {
		parent := s.parent()
		runs = append(runs, parent.leadingTo(s)...)
		if s.stmt().Kind != facts.Branch || s.column() != parent.column() {
			continue
		}
		for sibling := s.at(parent.id + 1); sibling.id < s.id; sibling.id = sibling.stmt().After {
			if sibling.column() == parent.column() {
				runs = append(runs, sibling.lines())
			}
		}
	}
	return runs
}

// leadingTo returns the lines of a header that a statement under it is read
// with. For one in a callback, those are where the callback begins and ends.
func (s statement) leadingTo(child statement) []run {
	all := s.fragments()
	next := slices.IndexFunc(all, func(fragment statement) bool { return fragment.id > child.id })
	switch {
	case child.stmt().Kind == facts.Resume:
		return nil
	case next < 0:
		return []run{s.undecorated()}
	}
	begins, ends := all[next-1].lines().last, all[next].lines().first
	return append(all[next-1].around(begins, begins), run{s.source, ends, ends})
}

func (r run) size() int { return r.last - r.first + 1 }

func linesOf(source *graph.Source, span facts.Span) run {
	layout := &source.Facts.Layout
	return run{source, layout.Line(span.Start), layout.Line(max(span.End, span.Start+1) - 1)}
}

func lastLine(source *graph.Source) int { return extent(source.Symbol(facts.Module)).last }

func extent(s graph.Symbol) run { return linesOf(s.Source, s.Decl().Span) }

// inside returns the statements of a declaration, after the one that declares it.
func inside(s graph.Symbol) (all []statement) {
	for id, end := s.Decl().Stmt+1, declaring(s).stmt().After; id < end; id++ {
		all = append(all, statement{s.Source, id})
	}
	return all
}

// portions divides all the lines of a declaration where a reader can stop.
func portions(s graph.Symbol) (runs []run) {
	all := extent(s)
	upTo := func(last int) {
		for all.first <= last {
			runs = append(runs, run{s.Source, all.first, min(last, all.first+longStatement-1)})
			all.first = runs[len(runs)-1].last + 1
		}
	}
	for _, part := range inside(s) {
		if part.stmt().After == part.id+1 {
			upTo(part.lines().last)
		}
	}
	upTo(all.last)
	return runs
}

// members returns what a class or module declares, with what its classes do.
func members(s graph.Symbol) (all []graph.Symbol) {
	within := map[facts.DeclID]bool{s.Index: !s.Decl().Kind.Callable()}
	for id := s.Index + 1; int(id) < len(s.Source.Keys); id++ {
		if m := s.Source.Symbol(id); within[m.Decl().Parent] && declaring(m).owner() == m {
			all, within[id] = append(all, m), m.Decl().Kind == facts.Class
		}
	}
	return all
}

func contains(outer, inner graph.Symbol) bool {
	for inner != outer && inner.Index != facts.Module {
		inner = inner.Parent()
	}
	return inner == outer
}
