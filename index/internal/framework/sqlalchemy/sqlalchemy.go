// Package sqlalchemy knows SQLAlchemy's declarative models and queries, in the
// styles of 1.x and 2.0, and the libraries that wrap them.
package sqlalchemy

import (
	"strings"

	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/framework/pydantic"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules type queries, and link the uses of models and columns.
var Rules = framework.Rules{Link: link.Library{
	Call: call, Member: member, Derived: backReference, Queried: queried, IsModel: isMapped,
	Element: element, Type: mappedType, Decorator: decorator, Supplies: supplies,
	LinkCall: linkCall, LinkMember: linkMember, LinkDecl: linkDecl, LinkFile: linkTableColumns,
}}

var (
	libraries = lang.Words("sqlalchemy flask_sqlalchemy sqlmodel")
	bases     = lang.Words("DeclarativeBase DeclarativeBaseNoMeta as_declarative Model SQLModel")

	declarativeBase = &link.Value{Kind: link.External, Text: "sqlalchemy.orm.DeclarativeBase"}
)

// nameOf returns the last name of something of SQLAlchemy's, and otherwise "".
func nameOf(v *link.Value) string {
	if library, name := v.Origin(); libraries[library] {
		return name
	}
	return ""
}

func isBase(library, name string) bool { return libraries[library] && bases[name] }

func isMapped(e *link.Evaluator, v *link.Value) bool { return e.Inherits(v, isBase) }

func isSQLModel(_, name string) bool { return name == "SQLModel" }

func member(e *link.Evaluator, receiver *link.Value, name string) *link.Value {
	switch {
	case receiver.Is(link.Foreign) && nameOf(receiver) == "SQLAlchemy":
		// Flask's extension offers all of the library as its own members.
		if name == "session" {
			return link.ForeignOf("sqlalchemy.orm.Session")
		}
		return &link.Value{Kind: link.External, Text: "flask_sqlalchemy." + name}
	case name == "query" && receiver.Is(link.Class) && isMapped(e, receiver):
		return rows(query, e.AsType(receiver))
	case name == "__table__" && isMapped(e, receiver):
		return link.ForeignOf(coreTable, label(tableOf(e, receiver).name))
	case name == "items" && receiver.Is(link.Foreign) && receiver.Text == page:
		return link.Wrap(link.Collection, receiver.Arg(0))
	}
	return nil
}

func mappedType(e *link.Evaluator, form *link.Value, subscripts []*link.Value) (*link.Value, bool) {
	if len(subscripts) == 0 {
		return nil, false
	}
	switch arg := e.AsType(subscripts[0]); nameOf(form) {
	case "Mapped":
		return arg, true
	case "DynamicMapped", "Query", "AppenderQuery":
		return rows(query, arg), true
	case "WriteOnlyMapped":
		return rows(writeOnly, arg), true
	case "ScalarResult":
		return rows(scalars, arg), true
	case "Select", "SelectOfScalar", "Result":
		if arg.Is(link.Tuple) {
			arg = arg.Arg(0)
		}
		if nameOf(form) == "Result" {
			return rows(result, arg), true
		}
		return rows(statement, arg), true
	}
	return nil, false
}

func decorator(_ *link.Evaluator, head *link.Value) (link.Traits, bool) {
	switch name := nameOf(head); {
	case name == "declared_attr", name != "" && strings.Contains(head.Text, ".declared_attr."):
		return link.Property | link.ClassMethod, true
	case name == "hybrid_method", name == "validates", name == "listens_for", name == "reconstructor":
		return 0, true
	}
	return 0, false
}

var baseMembers = lang.Words("metadata registry query query_class awaitable_attrs _sa_instance_state")

// mixins are those of other libraries that models often have, with their members.
var mixins = map[[2]string]map[string]bool{
	{"flask_login", "UserMixin"}:      lang.Words("is_active is_authenticated is_anonymous get_id"),
	{"sqlalchemy_utils", "Timestamp"}: lang.Words("created updated"),
}

func supplies(base *link.Value, name string) (supplies, known bool) {
	if library, class := base.Origin(); mixins[[2]string{library, class}] != nil {
		return mixins[[2]string{library, class}][name], true
	}
	class := nameOf(base)
	known = bases[class] && class != "SQLModel" || class == "AsyncAttrs" || class == "MappedAsDataclass"
	// A base that only decorates leaves the class its own constructor.
	return baseMembers[name] || strings.HasPrefix(name, "__") && !base.Has(link.Decorates), known
}

func linkDecl(l *link.FileLinker, s graph.Symbol) {
	switch d := s.Decl(); {
	case d.Kind == facts.Class:
		if model := l.Declared(s); isMapped(l.Evaluator, model) {
			linkModel(l, model)
		}
	case d.Kind == facts.Function && isMigrationStep(s):
		l.Role(s, graph.Entry, "")
	}
}

// isMigrationStep reports whether Alembic runs a function.
func isMigrationStep(s graph.Symbol) bool {
	return (strings.HasPrefix(s.Name(), "upgrade") || strings.HasPrefix(s.Name(), "downgrade")) &&
		s.Source.Facts.Binding(facts.Module, "down_revision") != nil
}

// linkMember makes the use of a field a use of the model that it is reached
// through, since a mixin's column belongs to many tables.
func linkMember(l *link.FileLinker, site facts.ExprID, receiver *link.Value, field graph.Symbol) {
	if field.Decl().Kind != facts.Field || !isMapped(l.Evaluator, receiver) {
		return
	}
	kind := graph.Reads
	if l.Source.Facts.Exprs[site].Flags&facts.Stored != 0 {
		kind = graph.Writes
	}
	l.UseModel(receiver.Symbol, site, kind, 0)
	// A method that still assigns a column's old name would hide that it is gone.
	if !isDeclared(field) {
		l.UseQueried(receiver, l.WordAt(site), kind, receiver.Is(link.Class) && kind == graph.Reads)
	}
}

// queried finds an attribute of a model's class, which one that only its methods assign is not.
func queried(e *link.Evaluator, model *link.Value, name string) (link.Meaning, bool) {
	if !isMapped(e, model) {
		return link.Meaning{}, false
	}
	m := e.Member(model, name)
	return m, m.Decl.Exists() && isDeclared(m.Decl)
}

func isDeclared(member graph.Symbol) bool {
	return member.Source.Facts.Stmts[member.Decl().Stmt].Owner == member.Index
}

// callAt returns the call that an expression is or names, and the name of its callee if that is SQLAlchemy's.
func callAt(e *link.Evaluator, source *graph.Source, id facts.ExprID) (link.Call, string) {
	c, _ := pydantic.CallAt(e, source, id)
	return c, nameOf(c.Callee)
}

// textAt returns the string that an expression is or names, or "".
func textAt(e *link.Evaluator, source *graph.Source, id facts.ExprID) string {
	if source, id = e.Written(source, id); source.Facts.Exprs[id].Kind == facts.String {
		return source.Facts.Literal(id)
	}
	return ""
}
