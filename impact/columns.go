package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// findLostColumns reports the SQL that names a table or column for which no model stands any more.
func (c *comparison) findLostColumns() {
	seen := map[graph.Key]bool{}
	for _, lost := range c.stored {
		key := lost.Key()
		// A table that is gone speaks for its columns.
		if seen[key] || len(c.now.Stores(key)) > 0 || lost.Column != "" && len(c.now.Stores(graph.StoreKey(lost.Table, ""))) == 0 {
			continue
		}
		seen[key] = true
		uses, cause := c.now.Uses(key), c.causeOfLoss(lost)
		if len(uses) == 0 || cause == nil {
			continue
		}
		successor := c.successorOf(lost, cause)
		code, message, score := describeLoss(lost, successor)
		for _, use := range uses {
			if !c.hasMoved(use) {
				finding := c.report(use.File, use.Site, score, code, message, cause)
				finding.Part, finding.Respelled = use.Part, successor
			}
		}
	}
}

// isNoLongerColumn reports whether the name of a column lives on only as a
// property, or as something that a method assigns.
func (c *comparison) isNoLongerColumn(before, after graph.Symbol) bool {
	declared := func(s graph.Symbol) bool {
		return s.Decl().Kind == facts.Field && s.Source.Facts.Stmts[s.Decl().Stmt].Owner == s.Index
	}
	return declared(before) && !declared(after) && len(c.before.Stores(before.Key())) > 0 && len(c.now.Stores(after.Key())) == 0
}

// hasMoved reports whether a word that may be of several tables still names a column of one.
func (c *comparison) hasMoved(use graph.Use) bool {
	return use.Part.Length > 0 && slices.ContainsFunc(use.File.Edges, func(e graph.Edge) bool {
		return e.Site == use.Site && e.Part == use.Part && len(c.now.Stores(e.To)) > 0
	})
}

// causeOfLoss returns the change to a model or field. There is none where only its last use has gone.
func (c *comparison) causeOfLoss(lost graph.Store) *Change {
	was := c.before.Symbol(lost.Decl)
	if !was.Exists() {
		return nil
	}
	related := func(model graph.Symbol) func(*Change) bool {
		return func(change *Change) bool {
			s := change.Subject()
			return model.Exists() && (s.Key() == model.Key() || s.Holder().Key() == model.Key() || receiverOf(s) == model.Name())
		}
	}
	return cmp.Or(c.changeAround(was), c.first(related(c.before.Symbol(graph.StoreKey(lost.Table, "")))))
}

// successorOf returns the name that a table or column has now, or "".
func (c *comparison) successorOf(lost graph.Store, cause *Change) string {
	successors := slices.Concat(c.now.Stores(c.Heir(c.before.Symbol(lost.Decl)).Key()), c.now.Stores(cause.Heir.Key()))
	i := slices.IndexFunc(successors, func(s graph.Store) bool {
		// One declaration may stand for all the columns of a table.
		return (s.Column == "") == (lost.Column == "") && (s.Column == "" || s.Table == lost.Table && len(c.before.Stores(s.Key())) == 0)
	})
	if i < 0 {
		return ""
	}
	return cmp.Or(successors[i].Column, successors[i].Table)
}

func describeLoss(lost graph.Store, successor string) (code, message string, score Score) {
	code, subject := "missing-column", "column "+lost.String()
	if lost.Column == "" {
		code, subject = "missing-table", "table "+lost.Table
	}
	switch {
	case strings.HasPrefix(successor, "{"):
		return code, fmt.Sprintf("%s is named after its model, which is now called %s", subject, strings.Trim(successor, "{}")), Hard
	case successor != "":
		return code, fmt.Sprintf("%s is now called %s", subject, successor), Hard
	case lost.Column == "":
		return code, subject + " no longer has a model; this fails if the table goes too", Medium
	}
	return code, subject + " was removed", Hard
}

// reportUnmirrored reports a site that fills a model from a schema, or the reverse,
// where the schema has gained a field that the model lacks.
func (c *comparison) reportUnmirrored(file *graph.File, miss graph.Miss) {
	cause, model := c.byKey[miss.Via], c.now.Symbol(miss.Owner)
	if cause != nil && (cause.Kind == Added || cause.Kind == Renamed) && cause.After.Key() == miss.Via && model.Exists() {
		message := fmt.Sprintf("%s has no %s for %s to mirror", model.Name(), miss.Name, cause.After.QualifiedName())
		c.report(file, miss.Site, Hard, "missing-column", message, cause).Part = miss.Part
	}
}
