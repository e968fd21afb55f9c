package drf

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/framework/django/conf"
	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

func routerKind(class string) (replay.RouterKind, bool) {
	from, name := link.ForeignOf(class).Origin()
	return replay.Group, isOurs(from) && (strings.HasSuffix(name, "SimpleRouter") || strings.HasSuffix(name, "DefaultRouter"))
}

// layout is how a router spells its paths.
type layout struct {
	noSlash    bool
	converters bool
	// parent is what the prefixes of a nested router come after.
	parent string
	// lookups has the parameter of each prefix that is registered.
	lookups  map[string]string
	registry []*replay.Call
}

func layoutOf(r *replay.Router) *layout {
	if r.State == nil {
		r.State = &layout{lookups: map[string]string{}}
	}
	l, _ := r.State.(*layout)
	return l
}

func construct(r *replay.Router, c *replay.Call) {
	l := layoutOf(r)
	l.noSlash, l.converters = c.Arg(0, "trailing_slash") == false, c.Arg(-1, "use_regex_path") == false
	for _, parent := range replay.Routers(c.Arg(0, "parent_router")) {
		above, prefix := layoutOf(parent), c.Text(1, "parent_prefix")
		parameter := cmp.Or(c.Text(-1, "lookup"), "nested_1") + "_" + cmp.Or(above.lookups[prefix], "pk")
		l.parent = above.parent + above.spell(prefix)[0] + "/{" + parameter + "}/"
		l.noSlash = above.noSlash
	}
}

func (l *layout) spell(pattern string) []string {
	if l.converters {
		return []string{conf.Route(pattern)}
	}
	return conf.Expression(pattern)
}

// path puts the parts that are not empty together.
func (l *layout) path(parts ...string) string {
	path := strings.TrimSuffix(l.parent+strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "/"), "/")
	if path == "" || l.noSlash {
		return path
	}
	return path + "/"
}

// registry is a router's list of view sets. One that is extended with it spells their paths its own way.
type registry struct{ *replay.Router }

func field(r *replay.Router, name string) replay.Value {
	switch name {
	case "urls":
		return replay.ListOf(r.Object)
	case "get_urls":
		return replay.Native(func(*replay.Call) replay.Value { return replay.ListOf(r.Object) })
	case "registry":
		return registry{r}
	}
	return nil
}

func member(_ *replay.Program, receiver replay.Value, name string) replay.Value {
	r, ok := receiver.(registry)
	if !ok || name != "extend" {
		return nil
	}
	return replay.Native(func(c *replay.Call) replay.Value {
		if other, ok := c.Arg(0, "").(registry); ok {
			other.Absorb()
			for _, registered := range layoutOf(other.Router).registry {
				register(r.Router, registered)
			}
		}
		return replay.None
	})
}

// call leaves out the paths with a suffix, which the library adds by itself.
func call(callee *link.Value, c *replay.Call) replay.Value {
	if from, name := callee.Origin(); from == library && name == "format_suffix_patterns" {
		return c.Arg(0, "urlpatterns")
	}
	return nil
}

// standard has the actions that a router looks for.
var standard = []struct {
	name, verb string
	detail     bool
}{
	{"list", "get", false}, {"create", "post", false},
	{"retrieve", "get", true}, {"update", "put", true}, {"partial_update", "patch", true}, {"destroy", "delete", true},
}

func register(r *replay.Router, c *replay.Call) replay.Value {
	value, _ := c.Arg(1, "viewset").(*link.Value)
	if !value.Is(link.Class) {
		return replay.None
	}
	l, v := layoutOf(r), newView(c.Program, value, views.Expr{})
	lookup := v.lookup()
	l.lookups[c.Text(0, "prefix")], l.registry = lookup, append(l.registry, c)
	parameter := map[bool]string{true: "{" + lookup + "}"}
	for _, prefix := range l.spell(c.Text(0, "prefix")) {
		handle := func(v view, verb, action, path string) {
			for _, route := range v.routes(verb, action) {
				r.Handle(c, route.Verb, path, route.Handler, route.Before)
			}
		}
		for _, action := range standard {
			if v.Has(action.name) {
				handle(v, action.verb, action.name, l.path(prefix, parameter[action.detail]))
			}
		}
		for _, extra := range extraActions(v) {
			for _, path := range l.spell(extra.path) {
				handle(view{v.With(extra.decorator), c.Program}, extra.verb, extra.name, l.path(prefix, parameter[extra.detail], path))
			}
		}
	}
	return replay.None
}

// lookup returns the parameter that picks an object.
func (v view) lookup() string {
	for _, attribute := range []string{"lookup_url_kwarg", "lookup_field"} {
		if name, ok := v.Constant(v.program, attribute).(string); ok && !strings.Contains(name, replay.Hole) {
			return name
		}
	}
	return "pk"
}

// extraAction is one verb of a method that is marked as an action.
type extraAction struct {
	name, verb, path string
	detail           bool
	decorator        views.Expr
}

func extraActions(v view) (all []extraAction) {
	methods := views.Members(v.Evaluator, v.Value, func(string) bool { return true })
	methods = slices.DeleteFunc(methods, func(s graph.Symbol) bool {
		return s.Decl().Kind != facts.Method || len(views.Decorators(s)) == 0 || v.Own(s.Name()) != s
	})
	for _, method := range methods {
		marked, verbs := method, []string(nil)
		if other, verb := mapped(v, method); other.Exists() {
			marked, verbs = other, []string{verb}
		}
		v.Read(marked)
		decorator := views.Decorator(v.Evaluator, views.Decorators(marked), library, "action")
		if decorator.Source == nil {
			continue
		}
		options := v.program.CallAt(decorator.Source, decorator.ID)
		if verbs == nil {
			if verbs = views.Verbs(options.Arg(0, "methods")); len(verbs) == 0 {
				verbs = []string{"GET"}
			}
		}
		for _, verb := range verbs {
			path := cmp.Or(options.Text(2, "url_path"), marked.Name())
			all = append(all, extraAction{method.Name(), strings.ToLower(verb), path, options.Arg(1, "detail") == true, decorator})
		}
	}
	return all
}

// mapped returns the action and the verb of a decorator such as @password.mapping.delete.
func mapped(v view, method graph.Symbol) (action graph.Symbol, verb string) {
	f := v.Read(method)
	for _, x := range views.Decorators(method) {
		last := &f.Exprs[x.ID]
		if last.Kind != facts.Member || f.Exprs[last.B].Kind != facts.Member || f.Name(f.NameOf(last.Operand())) != "mapping" {
			continue
		}
		return v.Own(f.Name(f.NameOf(f.Exprs[last.B].Operand()))), f.Name(f.NameOf(x.ID))
	}
	return graph.Symbol{}, ""
}
