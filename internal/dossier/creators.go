package dossier

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// word leaves out what tells one style of name from another.
func word(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func sameWord(a, b string) bool { return word(a) == word(b) }

// sameThing reports whether two names differ only in style or number.
func sameThing(a, b string) bool {
	if a, b = word(a), word(b); len(a) > len(b) {
		a, b = b, a
	}
	return a != "" && (a == b || a+"s" == b || a+"es" == b || strings.TrimSuffix(a, "y")+"ies" == b)
}

var idName = regexp.MustCompile(`^(?:(.+?)(?:[_-](?i:ids?|pk|uuid)|Ids?|IDs?)|(?i:id|pk|uuid))$`)

func isID(name string) bool { return slices.Contains([]string{"id", "pk", "uuid"}, word(name)) }

// creatorsOf returns the routes whose handlers make rows of a table, most directly first.
func (c *Compiler) creatorsOf(table string) []graph.Route {
	routes, known := c.creators[table]
	if known {
		return routes
	}
	var makers []graph.Key
	keys := []graph.Key{graph.StoreKey(table, "")}
	for _, store := range c.graph.Stores(keys[0]) {
		keys = append(keys, store.Decl)
	}
	for _, key := range keys {
		for _, use := range c.graph.Uses(key) {
			if use.Flags&graph.Creates != 0 && use.File.Kind == graph.Code {
				makers = append(makers, use.User().Key())
			}
		}
	}
	reach := c.graph.Reach(0, makers...)
	distance := func(route graph.Route) int { return len(reach.Chain(graph.Route{Handler: route.Handler})) }
	for _, route := range c.graph.Routes() {
		// Only a view that is a class can leave this to its framework.
		handler := c.graph.Symbol(route.Handler)
		generic := route.Method == "POST" && handler.Exists() && handler.Decl().Kind != facts.Function && slices.Contains(keys, c.contract(route).Model)
		if generic || reach.Hits(graph.Route{Handler: route.Handler}) {
			routes = append(routes, route)
		}
	}
	slices.SortStableFunc(routes, func(a, b graph.Route) int { return cmp.Compare(distance(a), distance(b)) })
	c.creators[table] = routes
	return routes
}

// referent is what a value in a request identifies.
type referent struct {
	thing      string // as the request names it
	table, why string
	collection string // the path before it, if it is in one
	byID       bool
}

func (c *Compiler) referent(route graph.Route, v value) (r referent) {
	name := v.name()
	if match := idName.FindStringSubmatch(name); match != nil {
		r.byID, r.thing = true, match[1]
	}
	if v.in == endpoint.InPath {
		r.collection, _, _ = strings.Cut(route.Path, "/{"+name+"}")
		r.thing = cmp.Or(r.thing, r.collection[strings.LastIndexByte(r.collection, '/')+1:])
	} else if r.byID && r.thing == "" && len(v.path) > 1 {
		r.thing = slot{path: v.path[:len(v.path)-1]}.name() // an object that holds only an id
	}
	if stores := c.graph.Stores(v.refers); len(stores) > 0 {
		return referent{r.thing, stores[0].Table, name + " refers to " + stores[0].Table, r.collection, true}
	}
	if !r.byID && v.in != endpoint.InPath {
		return r
	}
	accesses := c.accesses(route)
	for _, access := range accesses {
		for _, column := range c.tables() {
			if column.Table == access.Table && column.Refers != 0 && r.byID && sameWord(column.Column, name) {
				if target := c.graph.Stores(column.Refers); len(target) > 0 {
					r.table, r.why = target[0].Table, fmt.Sprintf("%s is a foreign key to %s", column, target[0].Table)
					return r
				}
			}
		}
	}
	for _, access := range accesses {
		model := c.graph.Symbol(graph.StoreKey(access.Table, ""))
		if sameThing(access.Table, r.thing) || model.Exists() && sameThing(model.Name(), r.thing) {
			r.table, r.why = access.Table, fmt.Sprintf("%s picks a row of %s", name, access.Table)
			return r
		}
	}
	for _, access := range accesses {
		if !r.byID && slices.ContainsFunc(access.Columns, func(column string) bool { return sameWord(column, name) }) {
			r.table, r.why = access.Table, fmt.Sprintf("%s picks a row of %s", name, access.Table)
			return r
		}
	}
	return r
}

// creator finds the route that makes what a value identifies. Wanted says whether it identifies anything.
func (c *Compiler) creator(route graph.Route, v value) (best supply, found, wanted bool) {
	r, name := c.referent(route, v), v.name()
	if r.thing == "" && r.table == "" {
		return best, false, false
	}
	var creators []graph.Route
	if r.table != "" {
		creators = c.creatorsOf(r.table)
	}
	bestRank := 0
	for _, candidate := range c.posts(route) {
		path := strings.TrimSuffix(candidate.Path, "/")
		directness := slices.IndexFunc(creators, func(other graph.Route) bool { return keyOf(other) == keyOf(candidate) })
		collects := r.collection != "" && anonymous(path) == anonymous(r.collection)
		named := sameThing(path[strings.LastIndexByte(path, '/')+1:], r.thing)
		if directness < 0 && (len(creators) > 0 && !collects || !collects && !named) {
			continue
		}
		contract := c.contract(candidate)
		s := supply{route: candidate, provides: name, from: findField(contract.Response, func(field string) bool { return sameWord(field, name) })}
		if id := findField(contract.Response, isID); r.byID && id != nil {
			s.from = id
		}
		chooses := findField(contract.Body, func(field string) bool { return sameWord(field, name) }) != nil
		if s.from == nil && !chooses && !r.byID && directness < 0 {
			continue
		}
		rank := 1
		if s.reason = fmt.Sprintf("%s is that of one of the %s that this route adds", name, path[strings.LastIndexByte(path, '/')+1:]); directness >= 0 {
			rank, s.reason = 2000-directness, r.why+", and this route creates its rows"
		}
		for i, merit := range []bool{s.from != nil, named, collects} {
			if merit {
				rank += 1000 << i
			}
		}
		if rank > bestRank {
			best, bestRank = s, rank
		}
	}
	if bestRank == 0 {
		if own, ok := c.currentUser(route, r, name); ok {
			return own, true, true
		}
	}
	return best, bestRank > 0, r.byID || r.table != "" || bestRank > 0
}

var parameter = regexp.MustCompile(`\{[^{}?]+\}`)

func anonymous(path string) string { return parameter.ReplaceAllString(path, "{}") }
