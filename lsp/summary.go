package lsp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/words"
)

const separator = " · "

// summary is what lenses, hovers and listings say of a declaration, so that their numbers agree.
type summary struct {
	graph.Symbol
	graph.Counts
	ops.Unknown
	view    *view
	handles []graph.Route
	starts  []graph.Registered // the entry points that it is itself
	change  *impact.Change     // or nil
	damage  damage
}

func (v *view) summarise(symbols ...graph.Symbol) []summary {
	keys := make([]graph.Key, len(symbols))
	byKey := make(map[graph.Key]*summary, len(symbols))
	summaries := make([]summary, len(symbols))
	for i, s := range symbols {
		keys[i], byKey[s.Key()] = s.Key(), &summaries[i]
		change := v.changes[s.Key()]
		summaries[i] = summary{Symbol: s, Unknown: ops.UnknownUses(v.graph, s), view: v, change: change, damage: v.damage[change]}
	}
	for i, counts := range v.graph.Count(keys) {
		summaries[i].Counts = counts
	}
	for _, route := range v.graph.Routes() {
		if s := byKey[route.Handler]; s != nil {
			s.handles = append(s.handles, route)
		}
	}
	for _, entry := range v.graph.EntryPoints() {
		if s := byKey[entry.Handler]; s != nil && !entry.IsCallback() {
			s.starts = append(s.starts, entry)
		}
	}
	return summaries
}

// runsUnnamed reports whether a test runner or the language itself calls s, so
// that a count of its callers would only mislead.
func runsUnnamed(s graph.Symbol) bool {
	return s.IsTest() || s.IsSuite() || s.Source.Kind == graph.TestCode && s.Decl().Flags&facts.Anonymous != 0 || strings.HasPrefix(s.Name(), "__") && strings.HasSuffix(s.Name(), "__")
}

// noun names what uses the declaration.
func (s *summary) noun() string {
	if s.Decl().Kind.Callable() {
		return "caller"
	}
	return "dependent"
}

// figure is a number in words, with the list of what it counts.
type figure struct {
	text string
	list list
}

// counts words those that are not zero. A handler's own routes and entry points are not news.
func (s *summary) counts() (parts []figure) {
	if s.Users > 0 {
		parts = append(parts, figure{words.Count(s.Users, s.noun()), callersList})
	}
	if s.Routes > len(s.handles) {
		parts = append(parts, figure{words.Count(s.Routes, "route"), routesList})
	}
	if s.Entries > len(s.starts) {
		parts = append(parts, figure{words.Count(s.Entries, "entry point"), entriesList})
	}
	if s.Tests > 0 {
		parts = append(parts, figure{words.Count(s.Tests, "test"), testsList})
	}
	return parts
}

// doubts words what may use the declaration without our knowing.
func (s *summary) doubts() (parts []string) {
	if s.Unresolved > 0 {
		parts = append(parts, words.Count(s.Unresolved, "unresolved call")+" of this name")
	}
	if s.Mentions > 0 {
		parts = append(parts, words.Count(s.Mentions, "mention")+" in templates")
	}
	if skipped := len(s.view.skipped); skipped > 0 {
		parts = append(parts, words.Count(skipped, "skipped file"))
	}
	return parts
}

// mayBeRegistered reports whether a framework could run the declaration without
// naming it: by its rules, through a decorator, or as a part that a base class expects.
func (s *summary) mayBeRegistered() bool {
	f, d, parent := s.Source.Facts, s.Decl(), s.Parent().Decl()
	role, _ := s.view.graph.Role(s.Key())
	member := parent.Kind == facts.Class
	return d.Flags&facts.Anonymous != 0 || len(f.List(d.Decorators)) > 0 || len(f.List(d.Bases)) > 0 || role.Kind == graph.Entry ||
		member && (d.Kind == facts.Class || len(f.List(parent.Bases)) > 0 || len(f.List(parent.Decorators)) > 0)
}

// reachedRoute is a route that runs a declaration.
type reachedRoute struct {
	graph.Route
	broken bool           // by the change to that declaration
	chain  []graph.Symbol // from what the route runs, down to the declaration
}

// routes returns the broken ones first, and then the nearest.
func (s *summary) routes() []reachedRoute {
	if s.Routes == 0 && len(s.damage.routes) == 0 {
		return nil
	}
	isBroken := map[graph.Key][]string{}
	for _, route := range s.damage.routes {
		isBroken[route.Handler] = append(isBroken[route.Handler], route.String())
	}
	var broken, sound []reachedRoute
	reach := s.view.graph.Reach(0, s.Key())
	for _, route := range s.view.graph.Routes() {
		// After a rename, the routes that it broke no longer reach it.
		if names := isBroken[route.Handler]; names != nil && slices.Contains(names, route.String()) {
			broken = append(broken, reachedRoute{route, true, reach.Chain(route)})
		} else if chain := reach.Chain(route); chain != nil {
			sound = append(sound, reachedRoute{route, false, chain})
		}
	}
	nearer := func(a, b reachedRoute) int { return cmp.Compare(len(a.chain), len(b.chain)) }
	slices.SortStableFunc(broken, nearer)
	slices.SortStableFunc(sound, nearer)
	return append(broken, sound...)
}
