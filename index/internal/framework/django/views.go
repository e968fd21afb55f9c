package django

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/framework/drf"
	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

func (s *site) serve(r *replay.Router, c *replay.Call, path string, value replay.Value) {
	view, code := views.Of(value), c.Code(value)
	routes := drf.Routes(s.Program, view, value)
	switch {
	case routes != nil:
	case view.Class != nil:
		routes = classRoutes(s.Program, view)
	default:
		routes = []views.Route{{Verb: "ANY", Handler: view.Function.Key()}}
	}
	for _, route := range restrict(s.Program, routes, view.Decorators) {
		r.Handle(c, route.Verb, path, cmp.Or(route.Handler, standIn(c, view, value, code)), slices.Concat(code, route.Before))
	}
}

// standIn returns the handler of a view that the workspace does not declare. A name
// that is missing fails in its table, but that table also names all other views.
func standIn(c *replay.Call, view views.View, value replay.Value, code []graph.Key) graph.Key {
	owner := c.Owner()
	switch {
	case len(code) > 0 && view.Class == nil && replay.Arity(value) == 0:
		return code[0]
	case owner.Decl().Kind == facts.Variable && !isMissing(c):
		return owner.Parent().Key()
	}
	return owner.Key()
}

// isMissing reports whether the view of an entry names something that does not exist.
func isMissing(c *replay.Call) bool {
	written := views.SiteOf(c).Argument(1, "view")
	for id := written.ID; id != 0; {
		x := &written.Source.Facts.Exprs[id]
		if c.Resolve(written.Source, id).Value.Is(link.Missing) {
			return true
		} else if x.Kind != facts.Call && x.Kind != facts.Member {
			break
		}
		id = x.Operand()
	}
	return false
}

// restrict keeps the verbs that some decorators let through.
func restrict(p *replay.Program, routes []views.Route, decorators []views.Expr) []views.Route {
	for _, x := range decorators {
		allowed := allowedBy(p, x)
		if len(allowed) == 0 || slices.Contains(allowed, "ANY") {
			continue
		}
		var kept []views.Route
		for _, route := range routes {
			for _, verb := range allowed {
				if route.Verb == verb || route.Verb == "ANY" {
					kept = append(kept, views.Route{Verb: verb, Handler: route.Handler, Before: route.Before})
				}
			}
		}
		routes = kept
	}
	return routes
}

func allowedBy(p *replay.Program, decorator views.Expr) []string {
	switch library, name := p.DecoratorHead(decorator.Source, decorator.ID).Origin(); {
	case library != "django":
	case name == "require_GET", name == "require_safe":
		return []string{"GET"}
	case name == "require_POST":
		return []string{"POST"}
	case name == "require_http_methods":
		return views.Verbs(p.CallAt(decorator.Source, decorator.ID).Arg(0, "request_method_list"))
	}
	return nil
}

const formVerbs = "get post put"

// generic has the verbs of Django's own classes.
var generic = map[string]string{
	"View": "", "TemplateView": "get", "RedirectView": "get post put patch delete",
	"DetailView": "get", "ListView": "get", "DateDetailView": "get", "ArchiveIndexView": "get", "YearArchiveView": "get",
	"MonthArchiveView": "get", "WeekArchiveView": "get", "DayArchiveView": "get", "TodayArchiveView": "get",
	"ProcessFormView": formVerbs, "FormView": formVerbs, "CreateView": formVerbs, "UpdateView": formVerbs,
	"DeleteView": "get post delete", "DeletionMixin": "post delete",

	"LoginView": formVerbs, "LogoutView": "post", "PasswordChangeView": formVerbs, "PasswordChangeDoneView": "get",
	"PasswordResetView": formVerbs, "PasswordResetDoneView": "get", "PasswordResetConfirmView": formVerbs, "PasswordResetCompleteView": "get",
	"JavaScriptCatalog": "get", "JSONCatalog": "get",
}

var viewClasses = &views.Library{
	Base: func(library, name string) (string, bool) {
		verbs, known := generic[strings.TrimPrefix(name, "Base")]
		if library != "django" {
			return "", false
		}
		return verbs, known
	},
	Uses: map[string]string{
		"dispatch":                "test_func has_permission handle_no_permission",
		"has_permission":          "get_permission_required",
		"get_permission_required": "permission_required",
		"handle_no_permission":    "get_login_url login_url",

		"get":    "get_object get_queryset get_dated_items get_context_data render_to_response get_redirect_url",
		"post":   "get_object get_form is_valid form_valid form_invalid get_redirect_url",
		"put":    "post",
		"patch":  "get",
		"delete": "get_object get_success_url get_redirect_url",

		"get_object":         "get_queryset get_slug_field slug_field",
		"get_queryset":       "queryset model get_ordering",
		"get_ordering":       "ordering",
		"get_context_data":   "extra_context get_context_object_name get_paginate_by paginate_queryset get_form",
		"get_paginate_by":    "paginate_by",
		"render_to_response": "get_template_names",
		"get_template_names": "template_name",
		"get_redirect_url":   "url pattern_name",
		"get_form":           "get_form_class get_form_kwargs",
		"get_form_class":     "form_class fields model",
		"get_form_kwargs":    "get_initial get_prefix",
		"get_initial":        "initial",
		"form_valid":         "get_success_url get_success_message save",
		"form_invalid":       "get_context_data render_to_response",
		"get_success_url":    "success_url",
	},
	Optional: map[string]bool{"get": true, "post": true, "put": true, "patch": true, "delete": true},
}

func classOf(e *link.Evaluator, view views.View) views.Class {
	return viewClasses.Class(e, view.Class).With(views.SiteOf(view.Made))
}

func classRoutes(p *replay.Program, view views.View) (routes []views.Route) {
	class := classOf(p.Evaluator, view)
	verbs := class.Allowed(p, class.Verbs())
	if len(class.Verbs()) == 0 || class.Open() && !class.Known() {
		verbs = append(verbs, "any")
	}
	for _, verb := range verbs {
		run := class.Run("as_view", "__init__", "setup", "dispatch", verb)
		if verb == "any" && class.Open() {
			run.AddOverrides()
		}
		if run.Reaches("is_valid") {
			for _, form := range class.Helpers("form_class", "get_form_class") {
				run.Add(cleaners(p.Evaluator, form)...)
				run.Add(p.Evaluator.Member(form, "save").Decl)
			}
		}
		if verb == "any" {
			routes = append(routes, run.Route(verb, "dispatch"))
		} else {
			routes = append(routes, run.Route(verb, verb))
		}
	}
	return routes
}
