package sql

import (
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Column is a word of a fragment that names a column.
type Column struct {
	link.Word
	// Qualifier is the table or alias before its dot, if any.
	Qualifier string
}

// Words returns the columns in a fragment, such as "u.age > ? AND name = ?",
// "created_at DESC, id" or "count(id) AS n". It leaves out those of the tables that the
// fragment brings in itself. The site may be a template, a concatenation or a constant.
func Words(l *link.FileLinker, site facts.ExprID) (columns []Column) {
	text := assemble(l, site, true)
	for _, u := range parseFragment(text.String(), "", graph.Reads) {
		if word, ok := text.word(u.token); ok && u.outer {
			columns = append(columns, Column{word, u.table})
		}
	}
	return columns
}

// LinkFragment links a fragment of a query on a table, which may be "" if it is not
// known: a list of conditions, orderings or outputs, or joins. A qualifier that the
// fragment does not declare is taken for the name of a table.
func LinkFragment(l *link.FileLinker, site facts.ExprID, table string, kind graph.EdgeKind) {
	text, linked := assemble(l, site, true), map[use]bool{}
	for _, u := range parseFragment(text.String(), table, kind) {
		text.link(u, linked)
	}
}
