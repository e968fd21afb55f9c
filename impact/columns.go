package impact

import (
	"cmp"
	"fmt"
	"slices"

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
		code, message, score := c.describeLoss(lost, cause)
		for _, use := range uses {
			c.report(use.File, use.Site, score, code, message, cause).Part = use.Part
		}
	}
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

func (c *comparison) describeLoss(lost graph.Store, cause *Change) (code, message string, score Score) {
	code, subject := "missing-column", "column "+lost.String()
	if lost.Column == "" {
		code, subject = "missing-table", "table "+lost.Table
	}
	successors := c.now.Stores(lost.Decl)
	if cause.Kind == Renamed {
		successors = append(successors, c.now.Stores(cause.After.Key())...)
	}
	i := slices.IndexFunc(successors, func(s graph.Store) bool {
		return (s.Column == "") == (lost.Column == "") && (s.Column == "" || s.Table == lost.Table)
	})
	switch {
	case i >= 0:
		return code, fmt.Sprintf("%s is now called %s", subject, cmp.Or(successors[i].Column, successors[i].Table)), Hard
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
