package sqlalchemy

import (
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
)

// The objects that stand for rows. Each has two type arguments: what a row is,
// and the model or table whose attributes keywords name.
const (
	query     = "sqlalchemy.orm.Query"
	statement = "sqlalchemy.Select"
	insertion = "sqlalchemy.Insert"
	result    = "sqlalchemy.Result" // of tuples, whose first item is the row
	scalars   = "sqlalchemy.ScalarResult"
	writeOnly = "sqlalchemy.orm.WriteOnlyCollection"
)

// page has one type argument, its rows.
const page = "flask_sqlalchemy.Pagination"

func rows(class string, row *link.Value) *link.Value { return link.ForeignOf(class, row, row) }

func isRows(v *link.Value) bool {
	return v.Is(link.Foreign) && len(v.Args) == 2 &&
		(v.Text == query || v.Text == statement || v.Text == insertion || v.Text == result || v.Text == scalars || v.Text == writeOnly)
}

var (
	refiners = lang.Words(`filter filter_by where order_by group_by having limit offset slice distinct options params unique
		execution_options with_for_update populate_existing yield_per union union_all except_ intersect correlate autoflush
		enable_eagerloads from_statement prefix_with suffix_with with_hint values on_conflict_do_nothing on_conflict_do_update`)
	// After these, keywords name the attributes of another model.
	joiners = lang.Words("join outerjoin join_from outerjoin_from select_from")
	singles = lang.Words(`first one one_or_none get scalar scalar_one scalar_one_or_none fetchone
		first_or_404 one_or_404 get_or_404`)
	verbs   = lang.Words("select insert update delete")
	plurals = lang.Words("all fetchall fetchmany")
)

// modelAt returns an instance of the model that an argument is, or nil.
func modelAt(c link.Call, position int) *link.Value {
	return c.Value(position, "").Map(func(v *link.Value) *link.Value {
		if v.Is(link.Class) && isMapped(c.Evaluator, v) || v.Is(link.Type) && v.Of.Is(link.TypeVar) {
			return c.AsType(v)
		}
		return nil
	})
}

// selection returns the rows of a call that lists what to select.
func selection(c link.Call, class string) *link.Value {
	first := modelAt(c, 0)
	entity := first
	if selected := c.Value(0, ""); isTable(selected) {
		entity = selected
	} else if column := &c.Source.Facts.Exprs[c.Arg(0, "")]; first == nil && column.Kind == facts.Member {
		if owner := c.Eval(c.Source, column.Operand()); owner.Is(link.Class) && isMapped(c.Evaluator, owner) {
			entity = c.AsType(owner)
		}
	}
	if c.Arg(1, "") == 0 {
		return link.ForeignOf(class, first, entity)
	}
	items := []*link.Value{first}
	for i := 1; c.Arg(i, "") != 0; i++ {
		items = append(items, modelAt(c, i))
	}
	return link.ForeignOf(class, link.TupleOf(items...), entity)
}

func call(c link.Call) *link.Value {
	receiver, name := c.Method()
	switch {
	case isRows(receiver):
		return callRows(c, receiver, name)
	case isTable(receiver) && verbs[name]:
		return link.ForeignOf(statement, nil, receiver)
	case isTable(receiver) && name == "alias":
		return receiver
	case name != "":
		return callSession(c, receiver, name)
	case c.Callee.Is(link.Foreign) && nameOf(c.Callee) == "sessionmaker":
		return link.ForeignOf("sqlalchemy.orm.Session")
	}
	switch nameOf(c.Callee) {
	case "declarative_base":
		if custom := c.Value(-1, "cls"); custom.Is(link.Class) {
			return link.TupleOf(custom, declarativeBase)
		}
		return declarativeBase
	case "sessionmaker", "async_sessionmaker", "scoped_session", "async_scoped_session":
		return link.ForeignOf("sqlalchemy.orm.sessionmaker")
	case "mapped_column", "create_engine", "create_async_engine":
		return link.ForeignOf(c.Callee.Text)
	case "relationship":
		return relationship(c)
	case "insert":
		return selection(c, insertion)
	case "select", "update", "delete":
		return selection(c, statement)
	case "aliased":
		return c.Value(0, "element")
	case "Table":
		return tableMadeBy(c)
	case "get_or_404":
		return modelAt(c, 0)
	case "first_or_404", "one_or_404":
		return execute(asStatement(c.Value(0, "statement")), "scalar")
	case "paginate":
		return link.ForeignOf(page, execute(asStatement(c.Value(0, "select")), "scalar"))
	}
	return nil
}

// callSession also serves a receiver that is unknown, as a session seldom has
// an annotation: the argument, a model or a statement, shows what it is.
func callSession(c link.Call, receiver *link.Value, name string) *link.Value {
	if receiver != nil && nameOf(receiver) == "" && !c.Inherits(receiver, func(library, _ string) bool { return libraries[library] }) {
		return nil
	}
	switch name {
	case "query":
		if selected := selection(c, query); receiver != nil || selected.Arg(1) != nil {
			return selected
		}
	case "get", "get_one":
		if c.Arg(1, "ident") != 0 {
			return modelAt(c, 0)
		}
	case "merge":
		if row := c.Value(0, "instance"); isMapped(c.Evaluator, row) {
			return row
		}
	case "begin":
		if nameOf(receiver) == "sessionmaker" {
			return link.ForeignOf("sqlalchemy.orm.Session")
		}
	case "execute", "stream", "exec", "scalars", "stream_scalars", "scalar":
		given := c.Value(0, "statement")
		if receiver != nil {
			given = asStatement(given)
		}
		return given.Map(func(s *link.Value) *link.Value { return execute(s, name) })
	}
	return nil
}

// asStatement takes a parameter without a type for the statement that it must be.
func asStatement(v *link.Value) *link.Value {
	if row := link.RowOf(v); row != nil {
		return rows(statement, row)
	}
	return v
}

func execute(s *link.Value, how string) *link.Value {
	switch row := s.Arg(0); {
	case !isRows(s):
		return nil
	case how == "execute", how == "stream":
		return rows(result, row)
	case how == "exec":
		return rows(scalars, row)
	case how == "scalar":
		return firstColumn(row)
	default:
		return rows(scalars, firstColumn(row))
	}
}

func firstColumn(row *link.Value) *link.Value {
	if row.Is(link.Tuple) {
		return row.Arg(0)
	}
	return row
}

// rowOf returns what one row of v is.
func rowOf(v *link.Value) *link.Value {
	if row := v.Arg(0); v.Text != result || row.Is(link.Tuple) {
		return row
	}
	return link.TupleOf(v.Arg(0))
}

func callRows(c link.Call, v *link.Value, name string) *link.Value {
	switch {
	case refiners[name]:
		return v
	case joiners[name]:
		return link.ForeignOf(v.Text, v.Arg(0), modelAt(c, 0))
	case name == "with_entities", name == "with_only_columns", name == "returning":
		return selection(c, v.Text)
	case name == "select" && v.Text == writeOnly:
		return rows(statement, v.Arg(0))
	case name == "scalars":
		return rows(scalars, firstColumn(v.Arg(0)))
	case name == "scalar", name == "scalar_one", name == "scalar_one_or_none":
		return firstColumn(v.Arg(0))
	case name == "paginate":
		return link.ForeignOf(page, rowOf(v))
	case singles[name]:
		return rowOf(v)
	case plurals[name]:
		return link.Wrap(link.Collection, rowOf(v))
	}
	return nil
}

func element(_ *link.Evaluator, v *link.Value) *link.Value {
	if isRows(v) {
		return rowOf(v)
	} else if v.Is(link.Foreign) && v.Text == page {
		return v.Arg(0)
	}
	return nil
}
