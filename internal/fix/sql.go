package fix

import (
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

var (
	plainName = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
	// reserved has the words that need quotes in some database, and that one might well call a column or a table.
	reserved = strings.Fields(`all array authorization both by case cast change check collate column condition constraint cross default desc distinct end
		fetch for foreign from full grant group groups having in index inner interval is join key keys leading left like limit lines match natural not
		null of offset on only option or order outer over partition primary range rank read references release right row rows select set show
		signal system table then to trailing trigger union unique usage user using values when where window with write`)
)

// respellSQL mends the name of a table or a column in a query.
func (p *Planner) respellSQL(d *document, f *impact.Finding) *plan {
	s, name := f.Span(), f.Respelled
	word := d.textAt(s)
	named := func(e graph.Edge) bool {
		stores := p.before.Stores(e.To)
		return e.Site == f.Site && e.Part == f.Part && len(stores) > 0 && (strings.EqualFold(stores[0].Column, word) || strings.EqualFold(stores[0].Table, word))
	}
	if s.Start == 0 || !slices.ContainsFunc(d.Edges, named) || !plainName.MatchString(name) || slices.Contains(reserved, strings.ToLower(name)) {
		return nil
	}
	// Whether capitals need quotes depends on the database, so they are trusted only where there were some.
	if strings.ToLower(name) != name && strings.ToLower(word) == word {
		return nil
	}
	if p.readsResultBy(d, f, word) || d.between(s.Start-1, s.Start) != "." && p.mayMeanOther(d, f, name) {
		return nil
	}
	if word == strings.ToUpper(word) && name == strings.ToLower(name) {
		name = strings.ToUpper(name)
	}
	return &plan{title: changeTitle(word, name), edits: d.spellKey(s, name)}
}

// mayMeanOther reports whether a query already has a word, or names two tables that both have such a column.
func (p *Planner) mayMeanOther(d *document, f *impact.Finding, name string) bool {
	tables := map[string]bool{}
	for _, e := range d.Edges {
		for _, store := range p.now.Stores(e.To) {
			if e.Site == f.Site && len(p.now.Stores(graph.StoreKey(store.Table, name))) > 0 {
				tables[store.Table] = true
			}
		}
	}
	alias := regexp.MustCompile(`(?i)\bas\s+["` + "`" + `]?` + regexp.QuoteMeta(name) + `\b`)
	return len(tables) > 1 || alias.MatchString(d.Facts.Literal(f.Site))
}

// readsResultBy reports whether the declaration around a string has its word as a key or member
// of something unknown. That may be a row of the query, whose keys would change with it.
func (p *Planner) readsResultBy(d *document, f *impact.Finding, word string) bool {
	accounted := map[facts.ExprID]bool{}
	for _, e := range d.Edges {
		accounted[e.Site] = true
	}
	for _, miss := range d.Misses {
		accounted[miss.Site] = true
	}
	first, end := d.Facts.ExprsUnder(f.Owner().Decl().Stmt)
	for id := first; id < end; id++ {
		x, key := &d.Facts.Exprs[id], id
		if x.Kind == facts.Index {
			key = facts.ExprID(x.A)
		} else if x.Kind != facts.Member {
			continue
		}
		if id > f.Site && !accounted[key] && d.Facts.Exprs[key].Kind != facts.Name && d.nameOf(key) == word {
			return true
		}
	}
	return false
}
