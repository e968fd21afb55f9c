package slice

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Selection is some ranges of a file, each by its first and last line. In the mode Custom it is those
// lines alone. In the others it has their whole statements, and what these take from and give to the rest.
func Selection(file *graph.File, ranges [][2]int) Subject {
	return Subject{defaultBudget, func(c *cutter) {
		var chosen []run
		var named []string
		for _, r := range ranges {
			chosen, named = append(chosen, run{file.Source, r[0], r[1]}), append(named, lineRange(r[0], r[1]))
		}
		c.propose(piece{cut: func(e *excerpt) { e.note("%s, %s.", file.Path, strings.Join(named, ", ")) }})
		c.page(c.now, file.Source).exact = c.Mode == Custom
		for _, r := range chosen {
			if c.Mode != Skeleton {
				c.gradually(piece{rank: edits, role: someLines, of: file.Symbol(facts.Module)}, r.each(), r.size())
			}
			if c.Mode != Custom {
				c.proposeAround(file, r)
			}
		}
	}}
}

// each returns the lines of a run one by one.
func (r run) each() (lines []run) {
	for n := r.first; n <= r.last; n++ {
		lines = append(lines, run{r.source, n, n})
	}
	return lines
}

func (r run) statements() (all []statement) {
	for s := statementFrom(r.source, r.source.Facts.Layout.LineSpan(r.first).Start); s.exists() && s.lines().first <= r.last; s.id++ {
		all = append(all, s)
	}
	return all
}

// proposeAround proposes what is needed to read and to change some lines.
func (c *cutter) proposeAround(file *graph.File, chosen run) {
	statements := chosen.statements()
	if len(statements) == 0 {
		return
	}
	c.propose(piece{rank: outline, role: someFlow, cut: func(e *excerpt) {
		for _, s := range statements {
			if e.keep(s.headers()...); c.Mode != Skeleton {
				e.anchor(s, s.around(max(chosen.first, s.lines().first), min(chosen.last, s.lines().last))...)
			} else if s.stmt().Kind == facts.Declare {
				e.signature(s.owner())
			}
		}
	}})
	for _, within := range groupBy(statements, statement.runner) {
		if c.Mode != Skeleton {
			c.follow(firstUsers, definitionsFor(within))
			c.follow(otherUsers, flowOf(within).steps())
		}
	}
	for _, s := range statements {
		if declared := s.owner(); s == declaring(declared) {
			c.proposeUsers(c.usersOf(declared), details)
		}
	}
	for _, edge := range file.Edges {
		if used := c.graph.Symbol(edge.To); edge.Site != 0 && used.Exists() && chosen.first <= file.Line(edge.Site) && file.Line(edge.Site) <= chosen.last {
			c.proposeUsed(used, edge)
		}
	}
}

// definitionsFor returns the statements that give local names the values that others use.
func definitionsFor(statements []statement) (all []statement) {
	for _, s := range statements {
		f := s.source.Facts
		for _, id := range sources(f, s.exprs()) {
			if d := &f.Defs[id]; assigns(d) && d.Decl == 0 && !slices.Contains(all, s.at(d.Stmt).head()) {
				all = append(all, s.at(d.Stmt).head())
			}
		}
	}
	return all
}

func (c *cutter) proposeUsed(s graph.Symbol, how graph.Edge) {
	switch kind := s.Decl().Kind; {
	case !c.Direction.down() || how.Kind == graph.Imports || c.buildsModel(how) || kind == facts.Field && how.Flags&graph.Implicit != 0:
	case kind == facts.Class:
		c.proposeType(s, details)
	case kind.Callable() && c.first(s, aCallee):
		c.propose(piece{
			rank: body, role: aCallee, of: s,
			cut: func(e *excerpt) {
				e.signature(s)
				e.explain(s, "used by the selection")
			},
			then: func() { c.proposeWork(s, farHops) },
		})
	case kind == facts.Variable, kind == facts.Field:
		c.proposeVariable(s)
	}
}
