package sqlalchemy

import (
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// The objects that stand for rows. Each has two type arguments: what a row is,
// and the model whose attributes keywords name.
const (
	query     = "sqlalchemy.orm.Query"
	statement = "sqlalchemy.Select"
	result    = "sqlalchemy.Result" // of tuples, whose first item is the row
	scalars   = "sqlalchemy.ScalarResult"
	writeOnly = "sqlalchemy.orm.WriteOnlyCollection"
)

func rows(class string, row *link.Value) *link.Value { return link.ForeignOf(class, row, row) }

func isRows(v *link.Value) bool {
	return v.Is(link.Foreign) && len(v.Args) == 2 &&
		(v.Text == query || v.Text == statement || v.Text == result || v.Text == scalars || v.Text == writeOnly)
}

var (
	refiners = lang.Words(`filter filter_by where order_by group_by having limit offset slice distinct options params unique
		execution_options with_for_update populate_existing yield_per union union_all except_ intersect correlate autoflush
		enable_eagerloads from_statement prefix_with suffix_with with_hint values on_conflict_do_nothing on_conflict_do_update`)
	// After these, keywords name the attributes of another model.
	joiners = lang.Words("join outerjoin join_from outerjoin_from select_from")
	singles = lang.Words(`first one one_or_none get scalar scalar_one scalar_one_or_none fetchone
		first_or_404 one_or_404 get_or_404`)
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
	if column := &c.Source.Facts.Exprs[c.Arg(0, "")]; first == nil && column.Kind == facts.Member {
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
	case "select", "insert", "update", "delete":
		return selection(c, statement)
	case "aliased":
		return c.Value(0, "element")
	case "get_or_404":
		return modelAt(c, 0)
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
		return c.Value(0, "statement").Map(func(s *link.Value) *link.Value { return execute(s, name) })
	}
	return nil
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
	}
	return nil
}

func linkCall(l *link.FileLinker, c link.Call) {
	linkCriteria(l, c)
	receiver, name := c.Method()
	switch {
	case c.Callee.Is(link.Class) && isMapped(l.Evaluator, c.Callee):
		if l.Initialiser(c.Callee) == nil && !l.Inherits(c.Callee, func(_, name string) bool { return name == "SQLModel" }) {
			l.UseKeywords(c, c.Callee, graph.Writes, true)
		}
		l.UseModel(c.Callee.Symbol, c.Site, graph.Writes, graph.Creates)
	case isRows(receiver):
		linkRows(l, c, receiver.Arg(1), name)
	case name == "query" || name == "get" || nameOf(c.Callee) == "select":
		if c.Callee == nil || nameOf(receiver) != "" || name == "" {
			useModel(l, c, modelAt(c, 0), graph.Reads)
		}
	case name == "delete" && (c.Callee == nil || nameOf(receiver) != ""):
		useModel(l, c, c.Value(0, "instance"), graph.Writes)
	case name == "":
		if verb := nameOf(c.Callee); verb == "insert" || verb == "update" || verb == "delete" {
			useModel(l, c, modelAt(c, 0), graph.Writes)
		}
	}
}

func linkRows(l *link.FileLinker, c link.Call, model *link.Value, name string) {
	if !model.Is(link.Instance) {
		return
	}
	switch name {
	case "filter_by":
		l.UseKeywords(c, model, graph.Reads, true)
		useModel(l, c, model, graph.Reads)
	case "values":
		l.UseKeywords(c, model, graph.Writes, true)
		useKeys(l, c.Arg(0, ""), model)
	case "update", "delete":
		useKeys(l, c.Arg(0, "values"), model)
		useModel(l, c, model, graph.Writes)
	}
}

// useKeys links the keys of a literal dictionary, or of each in a list.
func useKeys(l *link.FileLinker, id facts.ExprID, model *link.Value) {
	f := l.Source.Facts
	switch x := &f.Exprs[id]; x.Kind {
	case facts.List, facts.Dict:
		for _, part := range f.Parts(x) {
			useKeys(l, facts.ExprID(part), model)
		}
	case facts.Pair:
		if f.Exprs[x.A].Kind == facts.String {
			l.UseMember(model, facts.ExprID(x.A), graph.Writes, true)
		}
	}
}

// linkCriteria links the keywords of Model.relationship.any and has.
func linkCriteria(l *link.FileLinker, c link.Call) {
	f := l.Source.Facts
	method := &f.Exprs[f.Exprs[c.Site].B]
	if name := f.Name(f.NameOf(c.Site)); method.Kind != facts.Member || name != "any" && name != "has" {
		return
	}
	if related := &f.Exprs[method.B]; related.Kind == facts.Member && l.Eval(l.Source, related.Operand()).Is(link.Class) {
		target := l.Eval(l.Source, method.Operand())
		for model := range link.UnionOf(target, l.Element(target)).Alternatives {
			if model.Is(link.Instance) && isMapped(l.Evaluator, model) {
				l.UseKeywords(c, model, graph.Reads, true)
			}
		}
	}
}

func useModel(l *link.FileLinker, c link.Call, model *link.Value, kind graph.EdgeKind) {
	for instance := range model.Alternatives {
		if instance.Is(link.Instance) && isMapped(l.Evaluator, instance) {
			l.Edge(instance.Symbol, c.Site, kind, graph.Implicit)
		}
	}
}
