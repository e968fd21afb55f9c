package fix

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// missesOf returns the look-ups that failed at a finding: one for each class that its receiver may be.
func missesOf(f *impact.Finding) (misses []graph.Miss) {
	for _, miss := range f.File.Misses {
		if miss.Site == f.Site && miss.Part == f.Part {
			misses = append(misses, miss)
		}
	}
	return misses
}

// styles are the ways in which code spells a declaration: as it is, as the key of a relation, and as a client's name for a model.
var styles = []func(string) string{
	func(name string) string { return name },
	func(name string) string { return name + "_id" },
	func(name string) string { return strings.ToLower(name[:1]) + name[1:] },
}

// mendMember mends a member, a keyword, a key or a word in a string.
func (p *Planner) mendMember(d *document, f *impact.Finding) *plan {
	misses, heir, word := missesOf(f), p.Heir(f.Was), d.textAt(f.Span())
	if len(misses) == 0 || misses[0].Via != 0 || word != misses[0].Sought(d.Facts) {
		return nil
	}
	if owner := p.now.Symbol(misses[0].Owner); (!owner.Exists() || owner.Index == facts.Module) && len(misses) == 1 {
		return p.mendQualified(d, f, misses[0].Owner)
	}
	if !heir.Exists() || heir.Name() == "" || f.Was.Name() == "" || isHidden(heir, d.Source) || p.stillNames(d, f.Site, f.Part, word) {
		return nil
	}
	i := slices.IndexFunc(styles, func(style func(string) string) bool { return style(f.Was.Name()) == word })
	if i < 0 || heir.Name() == f.Was.Name() {
		return nil
	}
	name := styles[i](heir.Name())
	for _, miss := range misses {
		// A subclass may have something else of that name.
		miss.Name = name
		if found, _ := p.now.finder()(d.File, miss); found != heir {
			return nil
		}
	}
	if d.Facts.Exprs[f.Site].Kind == facts.String && p.readsResultBy(d, f, word) || d.hasSibling(f.Site, name) {
		return nil
	}
	return &plan{title: changeTitle(word, name), edits: d.spellKey(f.Span(), name)}
}

// stillNames reports whether a word also means something that has kept the name, such as a member of another class in a union.
func (p *Planner) stillNames(d *document, site facts.ExprID, part graph.Part, word string, except ...graph.Symbol) bool {
	return slices.ContainsFunc(d.Edges, func(e graph.Edge) bool {
		if x := &d.Facts.Exprs[e.Site]; e.Part != part || e.Site != site && (x.Kind != facts.Call || x.Operand() != site) {
			return false
		}
		s := p.now.Symbol(e.To)
		return s.Exists() && s.Name() == word && !slices.Contains(except, s)
	})
}
