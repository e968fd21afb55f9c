package flask

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/graph"
)

var methods = map[string]replay.Method{
	"route": decorating(""), "websocket": decorating("WS"),
	"get": decorating("GET"), "post": decorating("POST"), "put": decorating("PUT"), "patch": decorating("PATCH"), "delete": decorating("DELETE"),
	"add_url_rule": addRule, "endpoint": nameEndpoint, "register_blueprint": registerBlueprint, "register_api": registerBlueprint,

	"before_request": hook, "after_request": hook, "teardown_request": hook, "teardown_appcontext": hook,
	"before_first_request": hook, "url_value_preprocessor": hook,
	"before_app_request": applicationHook, "after_app_request": applicationHook, "teardown_app_request": applicationHook,
	"before_app_first_request": applicationHook, "app_url_value_preprocessor": applicationHook,

	"errorhandler": catching(catch), "app_errorhandler": catching(catchForAll), "register_error_handler": registerErrorHandler,

	"init_app": initApplication, "add_resource": addResource, "resource": decorating(""), "add_namespace": addNamespace, "namespace": namespace,
}

// state is what a router keeps beside its routes.
type state struct {
	parents []*replay.Router
	// forAll has the hooks that run for the whole application.
	forAll []graph.Key
	// catchesForAll has the handlers of errors that do.
	catchesForAll []graph.Catch
	// A rule may name an endpoint before or after that has a view.
	endpoints map[string]replay.Value
	waiting   []*replay.Call
}

func stateOf(r *replay.Router) *state {
	if r.State == nil {
		r.State = &state{endpoints: map[string]replay.Value{}}
	}
	s, _ := r.State.(*state)
	return s
}

func field(r *replay.Router, name string) replay.Value {
	if name == "url_prefix" {
		return r.Prefix
	}
	return nil
}

func construct(r *replay.Router, c *replay.Call) {
	class, _ := c.RouterClass(r.Object.Class)
	switch class[strings.LastIndexByte(class, '.')+1:] {
	case "Blueprint", "APIBlueprint":
		r.Prefix = plain(c.Text(5, "url_prefix"))
	case "Api":
		r.Prefix, r.Guards = plain(c.Text(-1, "prefix")), c.Code(c.Arg(-1, "decorators"))
		initApplication(r, c)
	case "Namespace":
		constructNamespace(r, c)
	}
}

// variable matches a part such as <int:id> or <any(a, b):name>.
var variable = regexp.MustCompile(`<(?:(\w+)(?:\((.*?)\))?:)?(\w+)>`)

func plain(rule string) string {
	if !strings.Contains(rule, "<") {
		return rule
	}
	return variable.ReplaceAllString(rule, "{$3}")
}

// decorating returns a method that registers what it decorates. With no verb, its arguments list them.
func decorating(verb string) replay.Method {
	return func(r *replay.Router, c *replay.Call) replay.Value {
		return replay.Native(func(decorated *replay.Call) replay.Value {
			view := decorated.Arg(0, "")
			serve(r, c, c.Text(0, "rule"), verb, view)
			for _, more := range c.Rest(1) {
				serve(r, c, replay.Text(more), verb, view)
			}
			name(r, c.Text(-1, "endpoint"), view)
			return view
		})
	}
}

func addRule(r *replay.Router, c *replay.Call) replay.Value {
	view, endpoint := c.Arg(2, "view_func"), c.Text(1, "endpoint")
	if view == replay.None {
		if view = stateOf(r).endpoints[endpoint]; view == nil {
			stateOf(r).waiting = append(stateOf(r).waiting, c)
			return replay.None
		}
	}
	serve(r, c, c.Text(0, "rule"), "", view)
	name(r, endpoint, view)
	return replay.None
}

func nameEndpoint(r *replay.Router, c *replay.Call) replay.Value {
	return replay.Native(func(decorated *replay.Call) replay.Value {
		name(r, c.Text(0, "endpoint"), decorated.Arg(0, ""))
		return decorated.Arg(0, "")
	})
}

// name gives a view its endpoint, and serves the rules that were waiting for it.
func name(r *replay.Router, endpoint string, view replay.Value) {
	if function := replay.FunctionOf(view); endpoint == "" && function.Exists() {
		endpoint = function.Name()
	}
	if endpoint == "" || strings.Contains(endpoint, replay.Hole) {
		return
	}
	s := stateOf(r)
	s.endpoints[endpoint] = view
	s.waiting = slices.DeleteFunc(s.waiting, func(rule *replay.Call) bool {
		matches := rule.Text(1, "endpoint") == endpoint
		if matches {
			serve(r, rule, rule.Text(0, "rule"), "", view)
		}
		return matches
	})
}

func serve(r *replay.Router, c *replay.Call, rule, verb string, value replay.Value) {
	verbs := []string{verb}
	if verb == "" {
		verbs = views.Verbs(c.Arg(-1, "methods"))
	}
	if view := views.Of(value); view.Class != nil {
		var wrappers []graph.Key
		if view.Made != nil {
			wrappers = c.Code(value)
		}
		for _, route := range classRoutes(c.Program, view.Class, verbs) {
			r.Handle(c, route.Verb, plain(rule), cmp.Or(route.Handler, c.Owner().Key()), slices.Concat(wrappers, route.Before))
		}
		return
	}
	if len(verbs) == 0 {
		verbs = []string{"GET"}
	}
	handler, wrappers := c.Handler(value)
	for _, verb := range verbs {
		r.Handle(c, verb, plain(rule), handler, wrappers)
	}
}

func registerBlueprint(r *replay.Router, c *replay.Call) replay.Value {
	include(r, c, c.Arg(0, "blueprint"), c.Arg(-1, "url_prefix"))
	return replay.None
}

// include puts a router under r. A prefix other than None replaces its own.
func include(r *replay.Router, c *replay.Call, router, prefix replay.Value) {
	if prefix == replay.None {
		r.Include(c, router, "", nil, 0)
	} else {
		r.Include(c, router, plain(replay.Text(prefix)), nil, replay.Reprefixed)
	}
	for _, child := range replay.Routers(router) {
		stateOf(child).parents = append(stateOf(child).parents, r)
		runForAll(r, stateOf(child).forAll)
		catchForAll(r, stateOf(child).catchesForAll)
	}
}

func hook(r *replay.Router, c *replay.Call) replay.Value {
	r.Guards = append(r.Guards, c.Code(c.Arg(0, "f"))...)
	return c.Arg(0, "f")
}

func applicationHook(r *replay.Router, c *replay.Call) replay.Value {
	runForAll(r, c.Code(c.Arg(0, "f")))
	return c.Arg(0, "f")
}

// runForAll hands hooks up to each application that r is a part of.
func runForAll(r *replay.Router, code []graph.Key) {
	s := stateOf(r)
	for _, key := range code {
		if slices.Contains(s.forAll, key) {
			continue
		}
		s.forAll, r.Guards = append(s.forAll, key), append(r.Guards, key)
		for _, parent := range s.parents {
			runForAll(parent, []graph.Key{key})
		}
	}
}
