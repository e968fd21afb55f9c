package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// Breach is one way in which a route no longer fits its clients.
type Breach struct {
	Score Score
	// Text follows the route's name, as in `now requires "tenant" in its body`.
	Text string
	// At is the field, or else what is left around it, or else the handler.
	At graph.Symbol
}

// Detail sums up the breaches, in words that follow the route's name.
func (c ContractChange) Detail() string {
	const maxNamed = 3
	var texts []string
	for _, b := range c.Breaches[:min(len(c.Breaches), maxNamed)] {
		texts = append(texts, b.Text)
	}
	if left := len(c.Breaches) - maxNamed; left > 0 {
		texts = append(texts, "and has "+words.Count(left, "more such change"))
	}
	return strings.Join(texts, ", ")
}

// breaches compares the two contracts of one route, wherever both are known.
type breaches struct {
	*Report
	handler graph.Symbol
	all     []Breach
}

func (b *breaches) compare(old, fresh *endpoint.Contract) {
	for _, in := range []endpoint.Place{endpoint.InQuery, endpoint.InHeader, endpoint.InCookie} {
		where := "in its " + string(in)
		if in != endpoint.InQuery {
			where = "as a " + string(in)
		}
		b.compareRequest(parametersIn(old, in), parametersIn(fresh, in), "", where)
	}
	switch {
	case fresh.Body == nil:
	case old.Body == nil && isKnown(fresh.Body):
		b.compareRequest(&endpoint.Schema{}, fresh.Body, "", "in its body")
	case old.Body != nil:
		b.compareSent(old.Body, fresh.Body, "", "in its body")
	}
	if old.Response != nil && fresh.Response != nil {
		b.compareResponse(old.Response, fresh.Response, "")
	}
}

func parametersIn(c *endpoint.Contract, in endpoint.Place) *endpoint.Schema {
	all := new(endpoint.Schema)
	for _, p := range c.Parameters {
		if in == endpoint.InHeader {
			p.Name = strings.ToLower(p.Name)
		}
		if p.In == in {
			all.Add(p.Field)
		}
	}
	return all
}

// isKnown reports whether a schema is an object with all its fields.
func isKnown(s *endpoint.Schema) bool {
	return s.Type == endpoint.Object && len(s.Fields) > 0 && !s.Open
}

// pastLists returns the objects that two schemas are or list, and what comes before the names of their fields.
func pastLists(old, fresh *endpoint.Schema, path string) (_, _ *endpoint.Schema, prefix string) {
	for old.Items != nil && fresh.Items != nil {
		old, fresh, path = old.Items, fresh.Items, path+"[]"
	}
	return old, fresh, strings.TrimPrefix(strings.TrimLeft(path, "[]")+".", ".")
}

func (b *breaches) compareSent(old, fresh *endpoint.Schema, path, where string) {
	if old, fresh, prefix := pastLists(old, fresh, path); isKnown(old) && isKnown(fresh) {
		b.compareRequest(old, fresh, prefix, where)
	}
}

func (b *breaches) compareRequest(old, fresh *endpoint.Schema, prefix, where string) {
	for _, field := range fresh.Fields {
		was, name := old.Field(field.Name), prefix+field.Name
		demands := field.Required && field.Evidence != endpoint.Assumed
		i := slices.IndexFunc(old.Fields, func(f endpoint.Field) bool { return fresh.Field(f.Name) == nil && b.becomes(f, field) })
		switch {
		case was == nil && i >= 0 && demands:
			b.add(scoreOf(field), fresh, field, "now requires %q %s in place of %q", name, where, prefix+old.Fields[i].Name)
		case was == nil && i >= 0:
			b.add(Medium, fresh, field, "now takes %q %s in place of %q", name, where, prefix+old.Fields[i].Name)
		case demands && (was == nil || !was.Required || was.Evidence == endpoint.Assumed && was.Decl != 0):
			b.add(scoreOf(field), fresh, field, "now requires %q %s", name, where)
		case was != nil:
			b.compareSent(&was.Schema, &field.Schema, name, where)
		}
	}
}

func (b *breaches) compareResponse(old, fresh *endpoint.Schema, path string) {
	old, fresh, prefix := pastLists(old, fresh, path)
	if old.Type != endpoint.Object || !isKnown(fresh) {
		return
	}
	for _, field := range old.Fields {
		if kept := fresh.Field(field.Name); kept != nil {
			// Whether a row comes with its related rows is up to each query.
			if !b.isRow(fresh) || !b.isRow(cmp.Or(kept.Schema.Items, &kept.Schema)) {
				b.compareResponse(&field.Schema, &kept.Schema, prefix+field.Name)
			}
			continue
		}
		score := scoreOf(field)
		// Of several replies only one is described, and that may now be another.
		if old.Open || b.Heir(b.Before.Graph().Symbol(old.Decl)).Key() != fresh.Decl {
			score = Medium
		}
		i := slices.IndexFunc(fresh.Fields, func(f endpoint.Field) bool { return old.Field(f.Name) == nil && b.becomes(field, f) })
		if i >= 0 {
			b.add(score, fresh, fresh.Fields[i], "now returns %q as %q", prefix+field.Name, prefix+fresh.Fields[i].Name)
		} else if field.Evidence == endpoint.Stated || !mentions(b.handler, field.Name) {
			b.add(score, fresh, field, "no longer returns %q", prefix+field.Name)
		}
	}
}

func (b *breaches) isRow(s *endpoint.Schema) bool { return len(b.Now.Graph().Stores(s.Decl)) > 0 }

// becomes reports whether two fields have one declaration, which may have been renamed.
func (b *breaches) becomes(old, fresh endpoint.Field) bool {
	return fresh.Decl != 0 && b.Heir(b.Before.Graph().Symbol(old.Decl)).Key() == fresh.Decl
}

func scoreOf(field endpoint.Field) Score {
	if field.Evidence == endpoint.Stated {
		return Hard
	}
	return Medium
}

func (b *breaches) add(score Score, in *endpoint.Schema, field endpoint.Field, format string, args ...any) {
	now := b.Now.Graph()
	at := cmp.Or(now.Symbol(field.Decl), b.holderOf(field), now.Symbol(in.Decl), b.handler)
	b.all = append(b.all, Breach{score, fmt.Sprintf(format, args...), at})
}

// holderOf returns the class that a field was taken from, which may be a base of the schema.
func (b *breaches) holderOf(field endpoint.Field) graph.Symbol {
	if was := b.Before.Graph().Symbol(field.Decl); was.Exists() {
		return b.Heir(was.Holder())
	}
	return graph.Symbol{}
}

// mentions reports whether a function has a word as a key, and so may add it after it has written an object out.
func mentions(function graph.Symbol, word string) bool {
	f := function.Source.Facts
	first, end := f.ExprsUnder(function.Decl().Stmt)
	return slices.ContainsFunc(f.Exprs[first:end], func(x facts.Expr) bool {
		isKey := x.Kind == facts.String || x.Kind == facts.Keyword || x.Kind == facts.Member && x.Flags&facts.Stored != 0
		return isKey && f.Name(facts.NameID(x.A)) == word
	})
}
