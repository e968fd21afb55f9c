// Package sqlalchemy knows SQLAlchemy's declarative models and queries, in the
// styles of 1.x and 2.0, and the libraries that wrap them.
package sqlalchemy

import (
	"strings"

	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules type queries, and link the uses of models and columns.
var Rules = framework.Rules{Link: link.Library{
	Call: call, Member: member, Element: element, Type: mappedType, Decorator: decorator, Supplies: supplies,
	LinkCall: linkCall, LinkMember: linkMember, LinkDecl: linkDecl,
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

func supplies(base *link.Value, name string) (supplies, known bool) {
	class := nameOf(base)
	known = bases[class] && class != "SQLModel" || class == "AsyncAttrs" || class == "MappedAsDataclass"
	// A base that only decorates leaves the class its own constructor.
	return baseMembers[name] || strings.HasPrefix(name, "__") && !base.Has(link.Decorates), known
}

// relationship returns the model that it names. Whether it is one or many
// depends on the foreign keys, so it may be either unless it says.
func relationship(c link.Call) *link.Value {
	target := c.Value(0, "argument")
	if name := c.Literal(0, "argument"); name != "" {
		target = registered(c, name[strings.LastIndexByte(name, '.')+1:])
	} else if target.Is(link.Lambda) {
		target = target.Of
	}
	if !target.Is(link.Class) {
		return nil
	}
	one := c.AsType(target)
	switch {
	case c.Literal(-1, "lazy") == "dynamic":
		return rows(query, one)
	case c.Literal(-1, "uselist") == "False":
		return one
	case c.Literal(-1, "uselist") == "True", c.Arg(1, "secondary") != 0:
		return link.Wrap(link.Collection, one)
	}
	return link.UnionOf(one, link.Wrap(link.Collection, one))
}

// registered returns the model of a name, as SQLAlchemy's registry would: the
// only one, or else the one in the same file.
func registered(c link.Call, name string) (model *link.Value) {
	count := 0
	for _, class := range c.Tagged(name) {
		if !isMapped(c.Evaluator, class) {
			continue
		}
		if class.Symbol.Source == c.Source {
			return class
		}
		model = class
		count++
	}
	if count != 1 {
		return nil
	}
	return model
}

func linkDecl(l *link.FileLinker, s graph.Symbol) {
	switch d := s.Decl(); {
	case d.Kind == facts.Class:
		if table, ok := tableOf(l, s); ok {
			l.Store(graph.Store{Table: table, Decl: s.Key()})
		}
	case d.Kind == facts.Function && isMigrationStep(s):
		l.Role(s, graph.Entry, "")
	case d.Kind == facts.Field || d.Kind == facts.Method && d.Decorators != 0:
		if column, ok := columnOf(l, s); ok {
			if table, ok := tableOf(l, s.Parent()); ok {
				l.Store(graph.Store{Table: table, Column: column, Decl: s.Key()})
			}
		} else if name := backReference(l, s); name != "" {
			l.Role(s, graph.Supplier, name)
		}
	}
}

// isMigrationStep reports whether Alembic runs a function.
func isMigrationStep(s graph.Symbol) bool {
	return (strings.HasPrefix(s.Name(), "upgrade") || strings.HasPrefix(s.Name(), "downgrade")) &&
		s.Source.Facts.Binding(facts.Module, "down_revision") != nil
}

// backReference returns the attribute that a relationship gives the model at its other end.
func backReference(l *link.FileLinker, field graph.Symbol) string {
	f := l.Source.Facts
	_, made := l.Variable(field)
	if f.Exprs[made].Kind != facts.Call || nameOf(l.Eval(l.Source, f.Exprs[made].Operand())) != "relationship" {
		return ""
	}
	name := f.Argument(made, -1, "backref")
	if f.Exprs[name].Kind == facts.Call {
		name = f.Argument(name, 0, "name")
	}
	return f.Literal(name)
}

// tableOf returns the name of a model's table. One that is computed goes by
// the name of the class.
func tableOf(l *link.FileLinker, class graph.Symbol) (string, bool) {
	f, lineage := l.Source.Facts, l.Lineage(l.Declared(class))
	literal := func(name string) string {
		if b := f.Binding(class.Index, name); b != nil {
			return f.Literal(f.Defs[b.Def].Value)
		}
		return ""
	}
	if !isMapped(l.Evaluator, lineage[0]) || literal("__abstract__") == "True" {
		return "", false
	}
	if table := literal("__tablename__"); table != "" {
		return table, true
	}
	if l.Inherits(lineage[0], func(_, name string) bool { return name == "SQLModel" }) {
		return strings.ToLower(class.Name()), f.Literal(f.ClassKeyword(class.Index, "table")) == "True"
	}
	// The class that starts a family of models has no table.
	for _, id := range f.List(class.Decl().Bases) {
		base := l.Eval(l.Source, facts.ExprID(id))
		if base.Is(link.Tuple) || base == declarativeBase || nameOf(base) == "Model" || isMapped(l.Evaluator, base) {
			return class.Name(), true
		}
	}
	return "", false
}

// columnOf returns the name of the column that a member of a class declares.
func columnOf(l *link.FileLinker, s graph.Symbol) (string, bool) {
	f := l.Source.Facts
	var made facts.ExprID
	if s.Decl().Kind == facts.Field {
		_, made = l.Variable(s)
	} else if returns := f.List(s.Decl().Returns); len(returns) > 0 && l.Declared(s).Has(link.Property) {
		made = facts.ExprID(returns[0])
	}
	maker := ""
	for f.Exprs[made].Kind == facts.Call {
		if maker = nameOf(l.Eval(l.Source, f.Exprs[made].Operand())); maker != "deferred" {
			break
		}
		made = f.Argument(made, 0, "")
	}
	switch annotation := &f.Exprs[s.Decl().Type]; {
	case maker == "Column", maker == "mapped_column":
		if name := f.Argument(made, 0, "name"); f.Exprs[name].Kind == facts.String {
			return f.Literal(name), true
		}
		return s.Name(), true
	case s.Decl().Kind != facts.Field || s.Decl().Type == 0 || maker != "" && maker != "Field":
		return "", false
	case annotation.Kind == facts.Index && nameOf(l.Eval(l.Source, annotation.Operand())) == "Mapped":
		return s.Name(), true
	}
	return s.Name(), f.Literal(f.ClassKeyword(s.Decl().Parent, "table")) == "True" && isMapped(l.Evaluator, l.Declared(s.Parent()))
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
	l.Edge(receiver.Symbol, site, kind, graph.Implicit)
}
