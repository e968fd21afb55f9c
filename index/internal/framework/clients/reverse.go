package clients

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/exercise"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// reverse stands in for the address that Django, or Flask's url_for, gives for a name.
func reverse(callee *link.Value, c *replay.Call) replay.Value {
	switch library, name := callee.Origin(); {
	case (library == "django" || library == "rest_framework") && (name == "reverse" || name == "reverse_lazy"), library == "flask" && name == "url_for":
		if name := cmp.Or(c.Text(0, "viewname"), c.Text(-1, "endpoint")); !strings.Contains(name, replay.Hole) {
			return exercise.Named(strings.ReplaceAll(name, ".", ":"))
		}
	}
	return nil
}

// routeNames returns a route's name, alone and under that of its application or blueprint.
func routeNames(p *replay.Program, g *graph.Graph, route graph.Route) []string {
	file := g.File(route.Registered.Path)
	if file == nil {
		return nil
	}
	c := p.CallAt(file.Source, route.Registered.Site)
	var name, namespace string
	switch handler := g.Symbol(route.Handler); nameOf(c) {
	case "path", "re_path", "url":
		name = c.Text(3, "name")
	case "register":
		name = viewSetName(c, route, handler)
	default:
		name = cmp.Or(c.Text(-1, "endpoint"), handler.Name())
		if blueprint, _ := c.Method(); replay.Making(blueprint) != nil {
			namespace = replay.Making(blueprint).Text(0, "name")
		}
	}
	if b := file.Facts.Binding(facts.Module, "app_name"); b != nil {
		namespace = file.Facts.Literal(file.Facts.Defs[b.Def].Value)
	}
	name = strings.ReplaceAll(name, ".", ":")
	return []string{name, namespace + ":" + name}
}

// viewSetName returns the name that a router of the REST framework gives a route.
func viewSetName(register *replay.Call, route graph.Route, handler graph.Symbol) string {
	base := register.Text(2, "basename")
	if viewSet, ok := register.Arg(1, "viewset").(*link.Value); ok && base == "" {
		base = strings.ToLower(modelOf(register.Evaluator.Member(viewSet, "queryset").Decl))
	}
	f := handler.Source.Facts
	decorators := f.List(handler.Decl().Decorators)
	if i := slices.IndexFunc(decorators, func(id int32) bool { return f.Name(f.NameOf(facts.ExprID(id))) == "action" }); i >= 0 {
		given := register.CallAt(handler.Source, facts.ExprID(decorators[i])).Text(-1, "url_name")
		return base + "-" + cmp.Or(given, strings.ReplaceAll(handler.Name(), "_", "-"))
	}
	if strings.HasSuffix(strings.TrimSuffix(route.Path, "/"), "}") {
		return base + "-detail"
	}
	return base + "-list"
}

// modelOf returns the name of the model whose manager a field's query begins with.
func modelOf(queryset graph.Symbol) string {
	if !queryset.Exists() {
		return ""
	}
	f := queryset.Source.Facts
	for x := &f.Exprs[f.Assigned(queryset.Index)]; x.Kind == facts.Call || x.Kind == facts.Member; x = &f.Exprs[x.B] {
		if x.Kind == facts.Member && f.Name(facts.NameID(x.A)) == "objects" {
			return f.Name(f.NameOf(x.Operand()))
		}
	}
	return ""
}
