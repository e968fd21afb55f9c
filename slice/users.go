package slice

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// usersOf returns the uses of a symbol from outside it, one group for each
// user. Those that name it come first, tests last, and each file has a turn before any has its second.
func (c *cutter) usersOf(s graph.Symbol) [][]graph.Use {
	uses := c.graph.Uses(s.Key())
	if s.Index == facts.Module {
		for _, m := range members(s) {
			if m.Decl().Parent == facts.Module {
				uses = append(uses, c.graph.Uses(m.Key())...)
			}
		}
	}
	for _, base := range c.targets(s, graph.Overrides) {
		uses = append(uses, slices.DeleteFunc(c.graph.Uses(base.Key()), func(u graph.Use) bool {
			return !u.Kind.Spreads() || u.Flags&graph.Exact != 0
		})...)
	}
	uses = slices.DeleteFunc(uses, func(u graph.Use) bool {
		return u.Kind == graph.Imports || contains(s, u.User()) || u.Site == 0 && u.Kind != graph.Overrides
	})

	groups := groupBy(uses, graph.Use.User)
	turns, taken := map[graph.Symbol]int{}, map[*graph.File]int{}
	for _, group := range groups {
		turns[group[0].User()] = taken[group[0].File]
		taken[group[0].File]++
	}
	slices.SortStableFunc(groups, func(a, b []graph.Use) int {
		return cmp.Or(cmp.Compare(a[0].File.Kind, b[0].File.Kind), cmp.Compare(manner(a), manner(b)), cmp.Compare(turns[a[0].User()], turns[b[0].User()]))
	})
	return groups
}

// The ways to use a symbol, from the one that says most about it.
const (
	byName = iota
	unnamed
	inBulk // it is read with all the fields around it, as by a route that returns them
)

func manner(uses []graph.Use) int {
	switch {
	case slices.ContainsFunc(uses, func(u graph.Use) bool { return u.Flags&graph.Implicit == 0 }):
		return byName
	case uses[0].Kind == graph.Reads:
		return inBulk
	}
	return unnamed
}

// targets returns what a symbol has an edge of some kind to, each once.
func (c *cutter) targets(s graph.Symbol, kind graph.EdgeKind) (all []graph.Symbol) {
	for _, use := range c.graph.UsesBy(s.Key()) {
		if target := c.graph.Symbol(use.To); use.Kind == kind && target.Exists() && !slices.Contains(all, target) {
			all = append(all, target)
		}
	}
	return all
}

// proposeUsers proposes each of some users, with the uses of its results at a
// rank. One example of use is worth more than the end of a long subject.
func (c *cutter) proposeUsers(users [][]graph.Use, results rank) {
	if !c.Direction.up() {
		return
	}
	for i, uses := range c.lessBulk(users) {
		r := manyUsers
		if i == 0 {
			r = firstUsers
		} else if i <= fewAlike {
			r = otherUsers
		}
		flow := max(r, results)
		// In a crowd, what the first users do with a result says more than one more call.
		if i < examples && len(users) > 2*fewAlike {
			flow = min(flow, otherUsers)
		}
		c.proposeUser(piece{rank: r, role: aUser}, uses, 1, flow)
	}
}

func (c *cutter) proposeUser(p piece, uses []graph.Use, hops int, results rank) {
	user := uses[0].User()
	p.of = user
	p.cut = func(e *excerpt) {
		switch {
		case uses[0].Site == 0:
			e.signature(user)
			e.explain(user, "overrides "+c.graph.Symbol(uses[0].To).QualifiedName())
		case c.Mode == Skeleton && user.Decl().Kind.Callable():
			e.signature(user)
			e.keep(c.documentation(user)...)
			e.explain(user, c.reasonFor(uses[0]))
		default:
			if e.site(uses[0].File.Source, uses[0].Site, false); user.Decl().Kind.Callable() && p.role != aRemainder {
				e.explain(user, c.reasonFor(uses[0]))
			}
		}
	}
	if c.Mode != Skeleton && uses[0].Site != 0 {
		p.then = func() {
			c.followSite(uses[0].File.Source, uses[0].Site, hops, results)
			// A function may have twenty uses, and one of them is better than none.
			if rest := uses[1:]; len(rest) > 0 {
				c.proposeUser(piece{rank: max(p.rank, otherUsers), role: aRemainder}, rest, hops, results)
			}
		}
	}
	c.propose(p)
}

var verbs = map[graph.EdgeKind]string{graph.Calls: "calls", graph.Reads: "reads", graph.Writes: "writes", graph.Extends: "extends"}

// reasonFor says how a function uses what brought it into the slice.
func (c *cutter) reasonFor(use graph.Use) string {
	reason := cmp.Or(verbs[use.Kind], "uses") + " it"
	if used := c.graph.Symbol(use.To); used.Exists() {
		reason = cmp.Or(verbs[use.Kind], "uses") + " " + used.Name()
	}
	if use.Flags&graph.Implicit != 0 {
		reason += ", without naming it"
	}
	return reason
}

// site keeps the statement of an expression, and those that define its operands. A long statement is cut to the site.
func (e *excerpt) site(source *graph.Source, site facts.ExprID, failing bool) {
	f, s := source.Facts, statementOf(source, site)
	first, last := source.Line(site), source.Line(site)
	for _, x := range operands(source, site) {
		first, last = min(first, f.Layout.Line(x.Pos)), max(last, f.Layout.Line(x.Pos))
	}
	e.anchor(s)
	for _, fragment := range s.fragments() {
		lines := fragment.undecorated()
		if fragment == s || lines.first <= last && first <= lines.last {
			e.keep(fragment.around(first, last)...)
		}
	}
	for _, id := range sources(f, operands(source, site)) {
		// A ghost will do for a variable of the module, unless the site is to be mended.
		if d := &f.Defs[id]; assigns(d) && s.at(d.Stmt).head() != s.head() && (failing || d.Decl == 0) {
			e.anchor(s.at(d.Stmt).head(), s.at(d.Stmt).head().abridged()...)
		}
	}
}

// importOf keeps the import that a site begins with, if it does.
func (e *excerpt) importOf(source *graph.Source, site facts.ExprID) {
	f := source.Facts
	for _, id := range sources(f, operands(source, site)[:1]) {
		if d := &f.Defs[id]; d.Kind == facts.Imported {
			s, line := statement{source, d.Stmt}, definitionLine(source, id)
			e.keep(s.around(line, line)...)
			e.keep(s.headers()...)
		}
	}
}

// followSite proposes what else bears on a site that is kept. It goes on to
// the callers of its function if the result does, and hops are left.
func (c *cutter) followSite(source *graph.Source, site facts.ExprID, hops int, results rank) {
	s := statementOf(source, site)
	function, result := s.runner(), flowOfResult(source, site)
	c.follow(results, slices.DeleteFunc(result.steps(), func(step statement) bool { return step == s.head() }))
	c.follow(max(results, details), preparations(source, site))
	c.propose(piece{rank: max(results, details), role: someFlow, cut: func(e *excerpt) { e.signature(function) }})
	c.propose(piece{rank: surroundings, role: someContext, cut: func(e *excerpt) {
		// A name out of a long list costs more than it tells.
		if e.importOf(source, site); slices.ContainsFunc(e.runs, func(r run) bool { return r != e.runs[0] }) {
			e.runs = nil
		}
	}})

	if hops < c.Depth && c.Direction.up() && result.leaves() && c.first(function, aFarUser) {
		c.later(farHops, func() { c.proposeFarCallers(function, hops+1) })
	}
}

// proposeFarCallers proposes a few. More would fill any budget, and say nothing new about the subject.
func (c *cutter) proposeFarCallers(function graph.Symbol, hops int) {
	var calls []graph.Use
	for _, uses := range c.usersOf(function) {
		if i := slices.IndexFunc(uses, func(u graph.Use) bool { return u.Kind == graph.Calls }); i >= 0 {
			calls = append(calls, uses[i])
		}
	}
	if len(calls) > fewAlike && c.Mode != Full {
		rest := fmt.Sprintf("[%d more call %s]", len(calls)-examples, function.ID())
		c.propose(piece{rank: farHops, role: someFlow, cut: func(e *excerpt) { e.footer = []string{rest} }})
		calls = calls[:examples]
	}
	for _, call := range calls {
		c.proposeUser(piece{rank: farHops, role: aFarUser}, []graph.Use{call}, hops, farHops)
	}
}

// follow proposes statements one after another, so that functions take turns.
func (c *cutter) follow(r rank, steps []statement) {
	if len(steps) > 0 {
		c.propose(piece{
			rank: r, role: someFlow,
			cut:  func(e *excerpt) { c.cutStep(e, steps[0]) },
			then: func() { c.follow(r, steps[1:]) },
		})
	}
}

// cutStep keeps a statement that data flows through. A condition says little without the start of what it governs.
func (c *cutter) cutStep(e *excerpt, s statement) {
	if e.anchor(s, s.abridged()...); s.stmt().Kind == facts.Branch {
		e.keep(c.page(c.now, s.source).below(s, s.runner()))
	}
}
