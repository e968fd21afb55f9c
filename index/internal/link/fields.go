package link

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// linkFields links the keywords of a literal to its type's fields, and those of an
// element of markup to the fields of what its component takes.
func (l *FileLinker) linkFields(id facts.ExprID, callee *Value) {
	record := l.AsType(callee)
	if !l.language.Embedding {
		record = l.Expected(callee, 0, nil)
	}
	f, parts := l.Source.Facts, slices.Collect(record.Alternatives)
	for _, arg := range f.Parts(&f.Exprs[id]) {
		if f.Exprs[arg].Kind == facts.Keyword {
			l.linkField(facts.ExprID(arg), parts)
		}
	}
	for _, part := range parts {
		for i, class := range l.Lineage(part) {
			if part.Is(Instance) && class.Is(Class) && !part.Has(Loose) && !class.Has(Loose) && (i == 0 || !l.language.Embedding) {
				l.Edge(class.Symbol, id, graph.References, graph.Implicit|graph.Fills)
			}
		}
	}
}

// linkField misses a keyword only if no part of a record's type can have it.
func (l *FileLinker) linkField(site facts.ExprID, parts []*Value) {
	name := l.Source.Facts.Name(l.Source.Facts.NameOf(site))
	misses := len(l.links.Misses)
	// Markup may always have children, and attributes that are no identifiers.
	allowed := strings.Contains(name, "-") || name == "children" && !l.language.Embedding
	for _, part := range parts {
		if part.Is(Instance) {
			allowed = l.UseMember(part, site, graph.Writes, true).Exists() || allowed
		} else {
			allowed = allowed || !part.Is(Nothing)
		}
	}
	if allowed {
		l.links.Misses = l.links.Misses[:misses]
	}
}
