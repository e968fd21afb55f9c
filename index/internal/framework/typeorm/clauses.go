package typeorm

import (
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/framework/sql"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// clause links SQL, lists of it, and objects: of conditions, or else with SQL for keys.
func (s *statement) clause(id facts.ExprID, conditions bool) {
	reader(s.l).literals(id, func(w walker, id facts.ExprID) {
		f := w.in().Facts
		switch kind := f.Exprs[id].Kind; {
		case w.source != nil:
		case kind != facts.Dict && kind != facts.Object:
			s.qualified(id, true)
			s.unqualified(id)
		case conditions && s.entity.Is(link.Instance):
			w.keys(s.entity, id)
		case kind == facts.Dict:
			for key := range entries(f, id) {
				s.qualified(key.Site, true)
			}
		}
	})
}

// qualifiedName finds alias.path, of which either part may be in quotes. It passes over SQL's own strings.
var qualifiedName = regexp.MustCompile(`'[^']*'|[:@.]?"?(\w+)"?\.("?)([A-Za-z_][\w.]*)`)

// qualified links the names after aliases, which TypeORM finds in the text without parsing it.
// Unless the text is whole, a name at its end may go on in the next part.
func (s *statement) qualified(id facts.ExprID, whole bool) {
	f := s.l.Source.Facts
	switch x := &f.Exprs[id]; x.Kind {
	case facts.Add:
		s.qualified(facts.ExprID(x.A), separates(f, x.B))
		s.qualified(x.Operand(), whole)
	case facts.Template, facts.Either:
		parts := f.Parts(x)
		for i, part := range parts {
			ends := whole && (x.Kind == facts.Either || i == len(parts)-1) || i+1 < len(parts) && separates(f, parts[i+1])
			if s.qualified(facts.ExprID(part), ends); ends && i > 0 && x.Kind == facts.Template {
				s.chosen(f.Literal(facts.ExprID(parts[i-1])), facts.ExprID(part))
			}
		}
	case facts.String:
		text := f.Literal(id)
		for _, m := range qualifiedName.FindAllStringSubmatchIndex(text, -1) {
			if strings.Contains("':@.", text[m[0]:m[0]+1]) || m[1] == len(text) && !whole {
				continue
			}
			if entity := s.aliases[text[m[2]:m[3]]]; entity != nil {
				s.use(entity, link.WordIn(id, m[6], strings.TrimSuffix(text[m[6]:m[7]], ".")), m[4] == m[5] && text[m[0]] != '"')
			}
		}
	}
}

// separates reports whether a part of a text begins with something that ends a name.
func separates(f *facts.File, part int32) bool {
	return strings.IndexAny(f.Literal(facts.ExprID(part)), " \n\r\\),") == 0
}

var lastAlias = regexp.MustCompile(`(\w+)\.$`)

// chosen links the attributes that a substitution may be, if it follows an alias.
func (s *statement) chosen(before string, substitution facts.ExprID) {
	if alias := lastAlias.FindStringSubmatch(before); alias != nil && s.aliases[alias[1]] != nil {
		reader(s.l).literals(substitution, func(w walker, id facts.ExprID) {
			if name := w.in().Facts.Literal(id); w.source == nil && name != "" {
				s.use(s.aliases[alias[1]], link.WordIn(id, 0, name), true)
			}
		})
	}
}

// unqualified links bare names, which are columns of the only table. In a statement that writes they may be attributes.
func (s *statement) unqualified(id facts.ExprID) {
	if !s.entity.Is(link.Instance) || len(s.aliases) > 1 {
		return
	}
	for _, column := range sql.Words(s.l, id) {
		if _, isAlias := s.aliases[column.Name]; column.Qualifier == "" && !isAlias && !s.isOutput(column.Name) {
			s.use(s.entity, column.Word, s.writes)
		}
	}
}

// isOutput reports whether a name is given to something that is selected.
func (s *statement) isOutput(name string) bool {
	return slices.ContainsFunc(s.steps, func(step step) bool {
		return strings.HasSuffix(step.method, "elect") && (step.Literal(1, "") == name || strings.HasSuffix(strings.Trim(step.Literal(0, ""), `"`), " "+name))
	})
}

// use links a word that TypeORM replaces if it is an attribute, and otherwise leaves to the database.
func (s *statement) use(entity *link.Value, word link.Word, replaced bool) {
	attribute, _, _ := strings.Cut(word.Name, ".")
	if _, mapped := queried(s.l.Evaluator, entity, attribute); replaced && mapped {
		reader(s.l).path(entity, word)
		return
	}
	word = link.WordIn(word.Site, int(word.Part.Offset), attribute)
	if table := tableOf(s.l.Evaluator, entity); table != "" {
		s.l.UseColumn(table, word, graph.Reads)
	}
	isColumn := func(column graph.Store) bool { return strings.EqualFold(column.Column, attribute) }
	if replaced && !slices.ContainsFunc(columnsOf(s.l.Evaluator, entity, 0), isColumn) {
		reader(s.l).use(entity, word)
	}
}
