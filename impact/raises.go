package impact

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

// raisesDepth is the number of calls below a function in which its errors are looked for.
const raisesDepth = 2

// raised is an error that leaves a function, with the statement that raises it.
type raised struct {
	shape.Error
	step Step
}

func hasError(all []raised, e shape.Error) bool {
	return slices.ContainsFunc(all, func(r raised) bool { return r.Lineage[0] == e.Lineage[0] })
}

// findUncaughtErrors warns of the calls whose handlers miss something that their callee newly raises.
func (c *comparison) findUncaughtErrors() {
	for _, change := range c.Changes {
		if !change.altered() || !change.After.Decl().Kind.Callable() || !change.Before.Decl().Kind.Callable() || change.After.Source.Kind != graph.Code || !c.mayRaiseAnew(change) {
			continue
		}
		before := errorsOf(c.before, c.was, change.Before, raisesDepth)
		now := errorsOf(c.now, c.is, change.After, raisesDepth)
		for _, r := range now {
			if hasError(before, r.Error) || r.Name == "NotImplementedError" || r.Name == "AssertionError" {
				continue
			}
			u := &uncaught{comparison: c, cause: change, raised: r, seen: map[graph.Key]bool{}}
			for _, old := range before {
				// What a framework answers is meant to pass, unless it takes the place of what was handled.
				if !c.is(change.After.Source).IsAnswered(r.Error) || !hasError(now, old.Error) {
					u.handled = append(u.handled, old.Error)
				}
			}
			u.climb(change.After, []Step{r.step}, 0)
		}
	}
}

// mayRaiseAnew rejects most edits without evaluating anything.
func (c *comparison) mayRaiseAnew(change *Change) bool {
	sources := func(g *graph.Graph, s graph.Symbol) map[string]bool {
		f, all := s.Source.Facts, map[string]bool{}
		for id, end := f.ExprsUnder(s.Decl().Stmt); id < end; id++ {
			if flags := f.Exprs[id].Flags & (facts.Raised | facts.Caught); flags != 0 {
				all[fmt.Sprint(flags, f.Name(f.NameOf(id)))] = true
			}
		}
		for _, use := range g.UsesBy(s.Key()) {
			if use.Kind == graph.Calls {
				all[fmt.Sprint(use.To)] = true
			}
		}
		return all
	}
	return !maps.Equal(sources(c.before, change.Before), sources(c.now, change.After))
}

// errorsOf returns what a function, or one that it calls, raises and does not catch.
func errorsOf(g *graph.Graph, inspectors func(*graph.Source) *index.Inspector, function graph.Symbol, depth int) (all []raised) {
	f, in := function.Source.Facts, inspectors(function.Source)
	add := func(site facts.ExprID, r raised) {
		if _, caught := handlersAround(in, function.Source, site, r.Error); !caught && !hasError(all, r.Error) {
			all = append(all, r)
		}
	}
	for id, end := f.ExprsUnder(function.Decl().Stmt); id < end; id++ {
		if f.Exprs[id].Flags&facts.Raised != 0 && f.Runner(f.StmtOf(id)) == function.Index {
			for _, e := range in.Errors(function.Source, id) {
				add(id, raised{e, stepAt(function.Source, id, "%s is raised", e.Name)})
			}
		}
	}
	if depth == 0 {
		return all
	}
	for _, use := range g.UsesBy(function.Key()) {
		if callee := g.Symbol(use.To); use.Kind == graph.Calls && callee.Exists() && callee.Decl().Kind.Callable() {
			for _, r := range errorsOf(g, inspectors, callee, depth-1) {
				add(use.Site, r)
			}
		}
	}
	return all
}

// attempt is a block around a site, with the errors that its handlers catch.
type attempt struct {
	catches []shape.Error
	// alone is set if the site's statement is all that it attempts.
	alone bool
}

// handlersAround returns the attempts around a site, and whether one may catch an error.
func handlersAround(in *index.Inspector, source *graph.Source, site facts.ExprID, e shape.Error) (attempts []attempt, caught bool) {
	f := source.Facts
	own := f.StmtOf(site)
	for stmt := own; stmt > f.Decls[f.Runner(own)].Stmt; stmt = f.Stmts[stmt].Parent {
		block, clause := f.Stmts[stmt].Parent, f.Stmts[stmt].Clause
		if f.Stmts[block].Clause != facts.Attempt || clause == facts.Handler || clause == facts.Afterwards {
			continue
		}
		a := attempt{alone: own == block+1 && f.Stmts[own].After < f.Stmts[block].After && f.Stmts[f.Stmts[own].After].Clause == facts.Handler}
		for child := block + 1; child < f.Stmts[block].After; child = f.Stmts[child].After {
			if f.Stmts[child].Clause == facts.Handler {
				catches := in.Catches(source, child)
				if len(catches) == 0 || slices.ContainsFunc(catches, func(c shape.Error) bool { return c.MayCatch(e) }) {
					return nil, true
				}
				a.catches = append(a.catches, catches...)
			}
		}
		attempts = append(attempts, a)
	}
	return attempts, false
}

// uncaught is the search for the handlers that one new error passes.
type uncaught struct {
	*comparison
	cause  *Change
	raised raised
	// handled has the errors whose handlers show that a caller means to deal with the function's failures.
	handled []shape.Error
	seen    map[graph.Key]bool
}

func (u *uncaught) climb(function graph.Symbol, steps []Step, hops int) {
	if u.seen[function.Key()] {
		return
	}
	u.seen[function.Key()] = true
	for _, use := range u.now.Dependents(function.Key()) {
		if use.Kind != graph.Calls || use.File.Kind != graph.Code {
			continue
		}
		in := u.is(use.File.Source)
		attempts, caught := handlersAround(in, use.File.Source, use.Site, u.raised.Error)
		i := slices.IndexFunc(attempts, func(a attempt) bool {
			return a.alone && hops == 0 && len(a.catches) > 0 && !in.IsAnswered(u.raised.Error) || slices.ContainsFunc(a.catches, func(c shape.Error) bool {
				return slices.ContainsFunc(u.handled, c.Catches)
			})
		})
		switch user := use.User(); {
		case caught:
		case i >= 0 && u.stood(use.File, use.Site):
			message := fmt.Sprintf("%s now raises %s, and the handler here catches only %s", u.cause.After.QualifiedName(), u.raised.Name, errorNames(attempts[i].catches))
			u.report(use.File, use.Site, Medium, "uncaught-error", message, u.cause).Steps = steps
			if u.cause.Detail == "" {
				u.cause.Detail = "now raises " + u.raised.Name
			}
		case len(u.handled) > 0 && user.Decl().Kind.Callable() && hops < raisesDepth:
			u.climb(user, append(slices.Clip(steps), stepAt(use.File.Source, use.Site, "it passes through %s", user.Name())), hops+1)
		}
	}
}

func errorNames(all []shape.Error) string {
	var names []string
	for _, e := range all {
		names = append(names, e.Name)
	}
	return strings.Join(names, ", ")
}
