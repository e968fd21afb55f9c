package drf

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/framework/django/conf"
	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
)

const (
	creating   = " post create"
	listing    = " get list"
	retrieving = " get retrieve"
	updating   = " put patch update partial_update"
	destroying = " delete destroy"
)

// bases has the verbs and actions of the library's classes.
var bases = map[string]string{
	"APIView": "", "GenericAPIView": "", "ViewSetMixin": "", "ViewSet": "", "GenericViewSet": "",

	"CreateModelMixin": "create", "ListModelMixin": "list", "RetrieveModelMixin": "retrieve",
	"UpdateModelMixin": "update partial_update", "DestroyModelMixin": "destroy",
	"ReadOnlyModelViewSet": "list retrieve", "ModelViewSet": "list create retrieve update partial_update destroy",

	"CreateAPIView": creating, "ListAPIView": listing, "RetrieveAPIView": retrieving, "UpdateAPIView": updating, "DestroyAPIView": destroying,
	"ListCreateAPIView": listing + creating, "RetrieveUpdateAPIView": retrieving + updating,
	"RetrieveDestroyAPIView": retrieving + destroying, "RetrieveUpdateDestroyAPIView": retrieving + updating + destroying,

	"ObtainAuthToken": "post", "TokenViewBase": "post", "TokenObtainPairView": "post", "TokenRefreshView": "post",
	"TokenVerifyView": "post", "TokenBlacklistView": "post", "TokenObtainSlidingView": "post", "TokenRefreshSlidingView": "post",
}

// Among the uses, is_valid stands for what is asked of the serializer.
var viewClasses = &views.Library{
	Base: func(from, name string) (string, bool) {
		defines, known := bases[name]
		if !isOurs(from) {
			return "", false
		}
		return defines, known
	},
	Uses: map[string]string{
		"dispatch":                 "initialize_request initial handle_exception finalize_response",
		"initialize_request":       "get_parsers get_authenticators",
		"initial":                  "get_renderers determine_version perform_authentication check_permissions check_throttles",
		"get_parsers":              "parser_classes",
		"get_renderers":            "renderer_classes",
		"get_authenticators":       "authentication_classes",
		"check_permissions":        "get_permissions permission_denied",
		"check_object_permissions": "get_permissions permission_denied",
		"get_permissions":          "permission_classes",
		"check_throttles":          "get_throttles throttled",
		"get_throttles":            "throttle_classes",

		"get": "list retrieve", "post": "create get_serializer is_valid", "put": "update", "patch": "partial_update", "delete": "destroy",

		"list":           "get_queryset filter_queryset paginate_queryset get_serializer get_paginated_response",
		"create":         "get_serializer is_valid perform_create get_success_headers",
		"retrieve":       "get_object get_serializer",
		"update":         "get_object get_serializer is_valid perform_update",
		"partial_update": "update",
		"destroy":        "get_object perform_destroy",

		"get_object":           "get_queryset filter_queryset lookup_field lookup_url_kwarg check_object_permissions",
		"get_queryset":         "queryset",
		"filter_queryset":      "filter_backends filterset_class filterset_fields search_fields ordering_fields ordering",
		"paginate_queryset":    "paginator pagination_class",
		"get_serializer":       "get_serializer_class get_serializer_context",
		"get_serializer_class": "serializer_class",
	},
	Optional: lang.Words("get post put patch delete list create retrieve update partial_update destroy"),
}

// policies are the classes that a view hands a part of its work to.
var policies = []struct{ step, attribute, chooser, methods string }{
	{"dispatch", "authentication_classes", "get_authenticators", "__init__ authenticate authenticate_credentials authenticate_header get_user get_validated_token"},
	{"dispatch", "permission_classes", "get_permissions", "__init__ has_permission"},
	{"check_object_permissions", "permission_classes", "get_permissions", "has_object_permission"},
	{"dispatch", "throttle_classes", "get_throttles", "allow_request get_cache_key get_rate wait"},
	{"dispatch", "parser_classes", "get_parsers", "parse"},
	{"dispatch", "renderer_classes", "get_renderers", "render"},
	{"filter_queryset", "filter_backends", "", "filter_queryset"},
	{"filter_queryset", "filterset_class", "", "*"},
	{"paginate_queryset", "pagination_class", "", "*"},
}

// view is a class or a function of the API, as one route is served by it.
type view struct {
	views.Class
	program *replay.Program
}

// newView takes the call, if any, whose keywords replace attributes of the class.
func newView(p *replay.Program, class *link.Value, options views.Expr) view {
	return view{viewClasses.Class(p.Evaluator, class).With(options), p}
}

// functionView returns the class that api_view makes, whose attributes are given by decorators.
func functionView(p *replay.Program, decorators []views.Expr) view {
	v := newView(p, &link.Value{Kind: link.External, Text: library + ".APIView"}, views.Expr{})
	v.Given = func(name string) views.Expr {
		return views.Decorator(p.Evaluator, decorators, library, name).Argument(0, name)
	}
	return v
}

// Routes returns those of what a table of URLs serves, or nil if it is no view of this library.
func Routes(p *replay.Program, served views.View, value replay.Value) (routes []views.Route) {
	if isTokenView(value) {
		return []views.Route{{Verb: "POST"}}
	}
	if served.Class == nil {
		return functionRoutes(p, served)
	}
	v := newView(p, served.Class, views.SiteOf(served.Made))
	if !v.Known() {
		return nil
	}
	if served.Made != nil && served.Made.Arg(0, "actions") != replay.None {
		for _, pair := range replay.Pairs(served.Made.Arg(0, "actions")) {
			verb, action := replay.Items(pair)[0], replay.Items(pair)[1]
			routes = append(routes, v.routes(strings.ToLower(views.Verbs(replay.ListOf(verb))[0]), replay.Text(action))...)
		}
		return routes
	}
	for _, verb := range v.Verbs() {
		routes = append(routes, v.routes(verb, verb)...)
	}
	return routes
}

func isTokenView(value replay.Value) bool {
	external, _ := value.(*link.Value)
	return external.Is(link.External) && external.Text == library+".authtoken.views.obtain_auth_token"
}

func functionRoutes(p *replay.Program, served views.View) (routes []views.Route) {
	decorator := views.Decorator(p.Evaluator, served.Decorators, library, "api_view")
	if decorator.Source == nil {
		return nil
	}
	verbs := views.Verbs(p.CallAt(decorator.Source, decorator.ID).Arg(0, "http_method_names"))
	if len(verbs) == 0 {
		verbs = []string{"GET"}
	}
	run := functionView(p, served.Decorators).run("")
	for _, verb := range verbs {
		routes = append(routes, views.Route{Verb: verb, Handler: served.Function.Key(), Before: run.Code})
	}
	return routes
}

// routes returns the route of an action, unless the view refuses its verb.
func (v view) routes(verb, action string) []views.Route {
	if len(v.Allowed(v.program, []string{verb})) == 0 {
		return nil
	}
	// The library's verbs only hand over to an action.
	handlers := []string{action}
	if action == verb || action == "partial_update" {
		for name := range strings.FieldsSeq(viewClasses.Uses[action]) {
			if viewClasses.Optional[name] {
				handlers = append(handlers, name)
			}
		}
	}
	return []views.Route{v.run(action).Route(verb, handlers...)}
}

func (v view) run(action string) *views.Run {
	run := v.Run("as_view", "__init__", "dispatch", action)
	for _, policy := range policies {
		if !run.Reaches(policy.step) {
			continue
		}
		for _, class := range v.policy(policy.attribute, policy.chooser) {
			methods := strings.Fields(policy.methods)
			run.Add(class.Symbol)
			run.Add(views.Members(v.Evaluator, class, func(name string) bool { return methods[0] == "*" || slices.Contains(methods, name) })...)
		}
	}
	if run.Reaches("is_valid") {
		v.addWriters(run)
	}
	return run
}

// addWriters adds what the library asks of a serializer that is given data.
func (v view) addWriters(run *views.Run) {
	for _, serializer := range v.Helpers("serializer_class", "get_serializer_class") {
		if !isSerializer(v.Evaluator, serializer) {
			continue
		}
		run.Add(validators(v.Evaluator, serializer, maxNesting)...)
		for _, saver := range []string{"create", "update"} {
			if run.Reaches("perform_" + saver) {
				run.Add(v.Member(serializer, "save").Decl, v.Member(serializer, saver).Decl)
			}
		}
	}
}

// policy returns the classes that the view names, or else those of the settings.
func (v view) policy(attribute, chooser string) []*link.Value {
	classes := v.Helpers(attribute, chooser)
	if v.Attribute(attribute).Source == nil {
		classes = append(classes, defaultsOf(v.program).get(attribute)...)
	}
	return classes
}

// defaults are the policies in a project's settings.
type defaults struct {
	program  *replay.Program
	settings []conf.Settings
	found    map[string][]*link.Value
}

// defaultsOf reads the settings once for a program.
func defaultsOf(p *replay.Program) *defaults {
	shared := p.Shared(title)
	if shared.State == nil {
		shared.State = &defaults{p, conf.Find(p), map[string][]*link.Value{}}
	}
	d, _ := shared.State.(*defaults)
	return d
}

func (d *defaults) get(attribute string) []*link.Value {
	classes, known := d.found[attribute]
	if known {
		return classes
	}
	for _, settings := range d.settings {
		names := d.program.Option(settings.Get("REST_FRAMEWORK"), "DEFAULT_"+strings.ToUpper(attribute))
		for _, named := range settings.Named(replay.ListOf(replay.Flatten(replay.Alternatives(names))...)) {
			if named.Value.Is(link.Class) || named.Value.Is(link.External) {
				classes = append(classes, named.Value)
			}
		}
	}
	d.found[attribute] = classes
	return classes
}
