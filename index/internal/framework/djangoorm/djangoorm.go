// Package djangoorm knows Django's models, managers and querysets, and what
// names their fields: queries, options, serializers, forms, views and the admin.
//
// Invariant: a query learns about a model from the values of its members, so an
// edit of one field relinks only those that use it.
package djangoorm

import (
	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules type models and querysets, and link the uses of their fields.
var Rules = framework.Rules{Link: link.Library{
	Call: call, Member: member, Element: element, Index: index, Combine: combine, Type: annotatedType, Field: fieldValue, Supplies: supplies,
	Derived: derived, Queried: queried, IsModel: isModel, LinkCall: linkCall, LinkMember: linkMember, LinkDecl: linkDecl,
}}

// nameOf returns the last name of something of Django's, and otherwise "".
func nameOf(v *link.Value) string {
	if library, name := v.Origin(); library == "django" {
		return name
	}
	return ""
}

func linkDecl(l *link.FileLinker, s graph.Symbol) {
	if d := s.Decl(); d.Kind != facts.Class || d.Bases == 0 {
		return
	}
	if class := l.Declared(s); isModel(l.Evaluator, class) {
		storeModel(l, class)
		linkOptions(l, class)
	} else {
		linkMirror(l, class)
	}
}

func linkMember(l *link.FileLinker, site facts.ExprID, receiver *link.Value, field graph.Symbol) {
	if field.Decl().Kind != facts.Field || !receiver.Is(link.Instance) || !isModel(l.Evaluator, receiver) {
		return
	}
	kind := graph.Reads
	if l.Source.Facts.Exprs[site].Flags&facts.Stored != 0 {
		kind = graph.Writes
	}
	// A field of an abstract base belongs to many tables.
	l.UseModel(receiver.Symbol, site, kind, 0)
	// A method that still assigns a column's old name would hide that it is gone.
	if word := l.WordAt(site); !isDeclared(field) {
		if _, found := queried(l.Evaluator, receiver, word.Name); !found {
			l.UseQueried(receiver, word, kind, false)
		}
	}
}

// isDeclared reports whether a field is in the body of its class, and not just assigned by a method.
func isDeclared(field graph.Symbol) bool {
	return field.Decl().Kind == facts.Field && field.Source.Facts.Stmts[field.Decl().Stmt].Owner == field.Index
}
