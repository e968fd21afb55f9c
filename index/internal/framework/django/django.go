// Package django knows how Django serves requests: its tables of URLs, its views and its middleware.
package django

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/framework/django/conf"
	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/inspect"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules find routes and their middleware, and describe what they read of a request.
var Rules = framework.Rules{
	Link:     link.Library{Call: typePatterns, Decorator: decorator, LinkCall: linkCall, LinkDecl: linkDecl, LinkFile: linkSettings},
	Replay:   replay.Framework{Name: title, Join: conf.Join, Call: call, Member: setting, Finish: finish},
	Describe: describe.Rules{Route: describeRoute},
	Inspect:  inspect.Rules{Answers: []string{"django.Http404", "django.PermissionDenied", "django.ValidationError"}},
}

const (
	title = "Django"
	// table is the variable in which a module lists its patterns.
	table = "urlpatterns"
)

// urlFunction returns the name of a function that builds tables, or "".
func urlFunction(callee *link.Value) string {
	if !callee.Is(link.External) || !strings.HasPrefix(callee.Text, "django.urls.") && !strings.HasPrefix(callee.Text, "django.conf.urls.") {
		return ""
	}
	_, name := callee.Origin()
	return name
}

var (
	patternFunctions = lang.Words("path re_path url")
	patternType      = link.ForeignOf("django.urls.URLPattern")
)

func typePatterns(c link.Call) *link.Value {
	switch name := urlFunction(c.Callee); {
	case patternFunctions[name]:
		return patternType
	case name == "i18n_patterns", name == "static":
		return link.Wrap(link.Collection, patternType)
	}
	return nil
}

// holdsPatterns reports whether v is a pattern or a list of them.
func holdsPatterns(e *link.Evaluator, v *link.Value) bool {
	if v.Is(link.Collection) || v.Is(link.Tuple) {
		v = e.Element(v)
	}
	return slices.ContainsFunc(slices.Collect(v.Alternatives), func(a *link.Value) bool { return a.Is(link.Foreign) && a.Text == patternType.Text })
}

// decorator knows those that pass a view's arguments on.
func decorator(_ *link.Evaluator, head *link.Value) (link.Traits, bool) {
	return 0, head.Is(link.External) && (strings.HasPrefix(head.Text, "django.views.decorators.") || strings.HasPrefix(head.Text, "django.contrib.auth.decorators."))
}

func linkCall(l *link.FileLinker, c link.Call) {
	switch receiver, name := c.Method(); name {
	case "append", "extend", "insert":
		f := l.Source.Facts
		list := f.Name(f.NameOf(f.Exprs[f.Exprs[c.Site].B].Operand()))
		if list == table || list == middlewareSetting || slices.ContainsFunc(c.Args(), func(arg int32) bool { return holdsPatterns(l.Evaluator, l.Eval(l.Source, facts.ExprID(arg))) }) {
			l.MarkSetUp(c.Site)
		}
	case "is_valid", "full_clean":
		for _, method := range cleaners(l.Evaluator, receiver) {
			l.Edge(method, c.Site, graph.Calls, graph.Implicit|graph.Unchecked)
		}
	case "":
		if conf.IsConfigure(c.Callee) {
			l.MarkSetUp(c.Site)
		}
	}
}

func isForm(e *link.Evaluator, v *link.Value) bool {
	return e.Inherits(v, func(library, name string) bool { return library == "django" && strings.HasSuffix(name, "Form") })
}

// cleaners returns the methods that validating a form runs.
func cleaners(e *link.Evaluator, form *link.Value) []graph.Symbol {
	if !isForm(e, form) {
		return nil
	}
	return views.Members(e, form, func(name string) bool { return name == "clean" || strings.HasPrefix(name, "clean_") })
}

// linkDecl finds the tables. Each names many views, and is no part of any.
func linkDecl(l *link.FileLinker, s graph.Symbol) {
	if s.Decl().Kind != facts.Variable {
		return
	}
	if v, assigned := l.Variable(s); s.Name() == table || holdsPatterns(l.Evaluator, v) {
		l.Role(s, graph.Router, "")
		if assigned == 0 {
			assigned = l.Source.Facts.Assigned(s.Index)
		}
		if assigned != 0 {
			l.MarkSetUp(assigned)
		}
	}
}

// linkSettings marks a file of settings, and links the code that its lists name.
func linkSettings(l *link.FileLinker) {
	if len(conf.Holders(l.Evaluator, l.Source)) == 0 {
		return
	}
	f := l.Source.Facts
	l.MarkSetUp(1)
	for id := range f.Exprs {
		site := facts.ExprID(id)
		if f.Exprs[id].Kind != facts.String || !namesCode[f.Name(f.Decls[f.Owner(site)].Name)] {
			continue
		}
		if named := conf.Resolve(l.Evaluator, l.Source, f.Literal(site)).Decl; named.Exists() {
			l.Edge(named, site, graph.References, graph.Implicit)
		}
	}
}

var namesCode = lang.Words(middlewareSetting + " AUTHENTICATION_BACKENDS REST_FRAMEWORK TEMPLATES")
