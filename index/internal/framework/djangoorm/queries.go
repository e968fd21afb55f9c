package djangoorm

import (
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

func linkCall(l *link.FileLinker, c link.Call) {
	receiver, method := c.Method()
	if c.Callee.Is(link.Function) {
		// The manager of a relation adds the row that it belongs to.
		if c.Callee.Of.Has(link.Loose) && strings.HasSuffix(c.Callee.Symbol.Name(), "create") {
			l.Loosen(c.Site)
		}
		// A model's methods are often overridden or wrapped, with the same arguments.
		if receiver, method = c.Callee.Of, c.Callee.Symbol.Name(); c.Arg(-1, "update_fields") != 0 {
			method = "save"
		}
		if !receiver.Is(link.Instance) || !modelMembers[method] {
			return
		}
	}
	switch {
	case c.Callee.Is(link.Class):
		if isModel(l.Evaluator, c.Callee) {
			linkConstructor(l, c)
		}
	case receiver == nil:
		if isShortcut(c.Callee) {
			for rows := range rowsAt(l.Evaluator, c.Value(0, "klass")).Alternatives {
				q := reading(l, modelOf(l.Evaluator, rows))
				q.use(c.Site, graph.Reads, 0)
				q.positional(c.Site, 1, query.value)
				q.keywords(c.Site, query.condition)
			}
		}
	case isRows(l.Evaluator, receiver):
		if model := modelOf(l.Evaluator, querySetOf(l.Evaluator, receiver)); model != nil {
			reading(l, model).linkRows(c, synchronous(method))
		}
	case method == "get_field" && receiver.Text == options:
		reading(l, receiver.Arg(0)).each(c.Arg(0, "field_name"), query.path)
	case receiver.Is(link.Instance) && modelMembers[method] && isModel(l.Evaluator, receiver):
		reading(l, receiver).linkRow(c, strings.TrimPrefix(method, "a"))
	case method == "save":
		linkMirrorSave(l, c, receiver)
	}
}

// use says that a site reads or writes the rows themselves.
func (q query) use(site facts.ExprID, kind graph.EdgeKind, flags graph.EdgeFlags) {
	for model := range q.model.Alternatives {
		q.UseModel(model.Symbol, site, kind, flags)
	}
}

func linkConstructor(l *link.FileLinker, c link.Call) {
	// An initialiser of its own may take any keyword.
	q := reading(l, l.AsType(c.Callee)).unless(l.Initialiser(c.Callee) != nil)
	q.use(c.Site, graph.Writes, graph.Creates)
	q.keywords(c.Site, query.assignment)
}

func (q query) linkRow(c link.Call, method string) {
	switch method {
	case "save":
		q.use(c.Site, graph.Writes, 0)
		q.writing().each(c.Arg(-1, "update_fields"), query.path)
	case "delete":
		q.use(c.Site, graph.Writes, 0)
	case "refresh_from_db":
		q.each(c.Arg(1, "fields"), query.path)
	}
}

func (q query) linkRows(c link.Call, method string) {
	kind, flags := graph.Reads, graph.EdgeFlags(0)
	switch method {
	case "filter", "exclude", "get":
		q.positional(c.Site, 0, query.value)
		q.keywords(c.Site, query.condition)
	case "order_by", "distinct", "only", "defer", "select_related", "earliest", "latest", "values_list":
		q.positional(c.Site, 0, query.field)
	case "annotate", "alias", "aggregate", "values":
		q.positional(c.Site, 0, query.field)
		// Each may use those before it.
		q.keywords(c.Site, func(_ query, key text, value facts.ExprID) {
			q.value(value)
			if method != "aggregate" && q.model.Is(link.Instance) {
				q.Role(q.Source.Symbol(facts.Module), graph.Supplier, q.model.Symbol.Name()+"."+key.value)
			}
			q.model = annotated(q.model, " "+key.value)
		})
	case "dates", "datetimes":
		q.field(c.Arg(0, "field_name"))
	case "in_bulk":
		q.field(c.Arg(-1, "field_name"))
	case "prefetch_related":
		q.positional(c.Site, 0, query.prefetch)
	case "create":
		kind, flags = graph.Writes, graph.Creates
		q.keywords(c.Site, query.assignment)
	case "get_or_create", "update_or_create":
		kind, flags = graph.Writes, graph.Creates
		q.keywords(c.Site, func(q query, key text, value facts.ExprID) {
			if key.value == "defaults" || key.value == "create_defaults" {
				q.entries(value, query.assignment)
			} else {
				q.condition(key, value)
			}
		})
	case "bulk_create":
		kind, flags = graph.Writes, graph.Creates
		q.writing().each(c.Arg(-1, "update_fields"), query.path)
		q.each(c.Arg(-1, "unique_fields"), query.path)
	case "update":
		kind = graph.Writes
		q.writing().keywords(c.Site, query.condition)
	case "bulk_update":
		kind = graph.Writes
		q.writing().each(c.Arg(1, "fields"), query.path)
	case "delete":
		kind = graph.Writes
	}
	q.use(c.Site, kind, flags)
}

// prefetch links "books__tags" and Prefetch("books"), which follow attributes.
func (q query) prefetch(id facts.ExprID) {
	f := q.Source.Facts
	follow := func(q query, t text) { q.attributes(t, "__") }
	q.each(id, follow)
	parts, _ := partsOf(q.FileLinker, id)
	for _, part := range parts {
		if f.Exprs[part].Kind == facts.Call && q.functionName(part) == "Prefetch" {
			q.each(f.Argument(part, 0, "lookup"), follow)
		}
	}
}
