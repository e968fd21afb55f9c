// Package drf knows Django REST framework: its routers, its views and its serializers.
package drf

import (
	"strings"

	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/framework/django/conf"
	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/inspect"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules find the routes of view sets and link what a serializer runs. Django's own call Routes and Describe.
var Rules = framework.Rules{
	Link: link.Library{Call: typeSerializer, Decorator: decorator, LinkCall: linkCall, LinkDecl: linkDecl},
	Replay: replay.Framework{
		Name: title, Router: routerKind, Construct: construct, Methods: map[string]replay.Method{"register": register},
		Field: field, Member: member, Call: call, Join: conf.Join,
	},
	Inspect: inspect.Rules{Answers: []string{"rest_framework."}},
}

const (
	title   = "Django REST framework"
	library = "rest_framework"
)

// isOurs also holds for the extensions that are named after the library.
func isOurs(name string) bool { return strings.HasPrefix(name, library) }

func isSerializer(e *link.Evaluator, v *link.Value) bool {
	return e.Inherits(v, func(from, name string) bool { return isOurs(from) && strings.HasSuffix(name, "Serializer") })
}

// decorator knows those that only put attributes on a function.
func decorator(_ *link.Evaluator, head *link.Value) (link.Traits, bool) {
	from, name := head.Origin()
	return 0, from == library && (name == "action" || strings.HasSuffix(name, "_classes"))
}

// typeSerializer returns the one that a view makes for itself.
func typeSerializer(c link.Call) *link.Value {
	view, name := c.Method()
	if name != "get_serializer" || !view.Is(link.Instance) || !c.Inherits(view, func(from, _ string) bool { return isOurs(from) }) {
		return nil
	}
	class := c.Member(view, "serializer_class").Value
	if chooser := c.Member(view, "get_serializer_class").Value; chooser.Is(link.Function) {
		class = c.Result(chooser)
	}
	// What an action is given replaces both.
	f := c.Source.Facts
	method := c.Source.Symbol(f.Runner(f.StmtOf(c.Site)))
	if given := views.Decorator(c.Evaluator, views.Decorators(method), library, "action").Argument(-1, "serializer_class"); given.Source != nil {
		class = c.Eval(given.Source, given.ID)
	}
	return class.Map(func(v *link.Value) *link.Value {
		if v.Is(link.Class) {
			return c.AsType(v)
		}
		return nil
	})
}

func linkCall(l *link.FileLinker, c link.Call) {
	var runs []graph.Symbol
	switch receiver, name := c.Method(); {
	case name == "is_valid" && isSerializer(l.Evaluator, receiver):
		runs = validators(l.Evaluator, receiver, maxNesting)
	case name == "save" && isSerializer(l.Evaluator, receiver):
		for _, saver := range savers(l, c) {
			runs = append(runs, l.Member(receiver, saver).Decl)
		}
	case name == "extend":
		if f := l.Source.Facts; f.Name(f.NameOf(f.Exprs[f.Exprs[c.Site].B].Operand())) == "registry" {
			l.MarkSetUp(c.Site)
		}
	}
	for _, method := range runs {
		l.Edge(method, c.Site, graph.Calls, graph.Implicit|graph.Unchecked)
	}
}

// savers returns what save may run, which depends on whether the serializer was given an instance.
func savers(l *link.FileLinker, c link.Call) []string {
	f := l.Source.Facts
	source, made := l.Written(l.Source, f.Exprs[f.Exprs[c.Site].B].Operand())
	switch {
	case source.Facts.Exprs[made].Kind != facts.Call:
		return []string{"create", "update"}
	case source.Facts.Argument(made, 0, "instance") != 0:
		return []string{"update"}
	}
	return []string{"create"}
}

// maxNesting bounds the serializers within one another whose validators are found.
const maxNesting = 4

// validators returns the methods that validating with a serializer runs.
func validators(e *link.Evaluator, serializer *link.Value, depth int) []graph.Symbol {
	all := views.Members(e, serializer, func(name string) bool {
		return name == "validate" || strings.HasPrefix(name, "validate_") || name == "to_internal_value" || name == "run_validation"
	})
	for _, field := range e.Fields(serializer) {
		made := views.Assigned(field)
		if nested := views.Callee(e, made); depth > 0 && nested.Is(link.Class) && made.Argument(-1, "read_only").Literal() != "True" {
			all = append(all, validators(e, nested, depth-1)...)
		}
	}
	return all
}

// linkDecl makes a serializer depend on what it needs to represent an object.
func linkDecl(l *link.FileLinker, s graph.Symbol) {
	d := s.Decl()
	if d.Kind != facts.Field && d.Kind != facts.Method || d.Kind == facts.Field && l.Source.Facts.Stmts[d.Stmt].Owner != s.Index {
		return
	}
	if name := s.Name(); d.Kind == facts.Method && !strings.HasPrefix(name, "get_") && name != "to_representation" && name != "__init__" {
		return
	}
	isField := func(from, name string) bool { return isOurs(from) && strings.HasSuffix(name, "Field") }
	if class := l.Declared(s.Parent()); isSerializer(l.Evaluator, class) || l.Inherits(class, isField) {
		l.PartOf(s.Parent(), s)
	}
}
