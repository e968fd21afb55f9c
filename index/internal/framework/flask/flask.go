// Package flask knows Flask, and the frameworks that keep its interface.
package flask

import (
	"iter"
	"net/http"
	"slices"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/inspect"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/lang/python"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules find routes and their hooks, and describe what they read of a request.
var Rules = framework.Rules{
	Link:     link.Library{Member: loggedInUser, Call: authenticatedUser, Decorator: decorator, LinkCall: linkCall, LinkDecl: linkDecl, LinkFile: linkImported},
	Replay:   replay.Framework{Name: title, Router: routerKind, Construct: construct, Methods: methods, Field: field, Join: replay.Join},
	Describe: describe.Rules{Route: describeRoute, Call: describeForm},
	Inspect:  inspect.Rules{Answers: []string{"werkzeug."}},
}

const title = "Flask"

var (
	libraries = lang.Words("flask quart apiflask flask_smorest flask_openapi3")
	// resourceLibraries put classes on an application through an Api.
	resourceLibraries = lang.Words("flask_restful flask_restx flask_restplus")
)

func routerKind(class string) (replay.RouterKind, bool) {
	switch library, name := link.ForeignOf(class).Origin(); name {
	case "Flask", "Quart", "APIFlask", "OpenAPI":
		return replay.Application, libraries[library]
	case "Blueprint", "APIBlueprint":
		return replay.Group, libraries[library]
	case "Api":
		return replay.Group, resourceLibraries[library] || library == "flask_smorest"
	case "Namespace":
		return replay.Group, resourceLibraries[library]
	}
	return replay.Group, false
}

// routerMethod returns the name of a method of a router, or "".
func routerMethod(e *link.Evaluator, v *link.Value) string {
	if !v.Is(link.Method) {
		return ""
	}
	class, _ := e.RouterClass(v.Of)
	if _, ours := routerKind(class); !ours {
		return ""
	}
	return v.Text
}

// isAuthenticator reports whether v is one of Flask-HTTPAuth's.
func isAuthenticator(v *link.Value) bool {
	library, _ := v.Origin()
	return library == "flask_httpauth"
}

// decorator knows those that return the function itself, or pass its arguments on.
func decorator(e *link.Evaluator, head *link.Value) (link.Traits, bool) {
	if library, _ := head.Origin(); library == "flask_login" || library == "flask_jwt_extended" {
		return 0, true
	}
	return 0, methods[routerMethod(e, head)] != nil || head.Is(link.Method) && isAuthenticator(head.Of)
}

func linkCall(l *link.FileLinker, c link.Call) {
	linkValidation(l, c)
	if raisesNotFound(c) {
		l.Raises(c.Site, http.StatusNotFound)
	}
}

// linkImported links the names of libraries that do something whether they are called or not.
func linkImported(l *link.FileLinker) {
	for site := range usesOfImport(l.Source.Facts, "flask_login", "current_user", "login_required", "fresh_login_required") {
		l.Edge(onlyTagged(l.Evaluator, python.UserLoaderTag), site, graph.References, graph.Implicit)
	}
	for site := range usesOfImport(l.Source.Facts, "werkzeug.exceptions", "NotFound") {
		l.Raises(site, http.StatusNotFound)
	}
}

func usesOfImport(f *facts.File, module string, members ...string) iter.Seq[facts.ExprID] {
	isSought := func(i facts.Import) bool {
		return f.Name(i.Module) == module && slices.Contains(members, f.Name(i.Member))
	}
	return func(yield func(facts.ExprID) bool) {
		if !slices.ContainsFunc(f.Imports, isSought) {
			return
		}
		for id, x := range f.Exprs {
			if x.Kind != facts.Name || f.Defs[x.Def()].Kind != facts.Imported {
				continue
			}
			if from := f.Exprs[f.Defs[x.Def()].Value]; from.Kind == facts.ImportOf && isSought(f.Imports[from.A]) && !yield(facts.ExprID(id)) {
				return
			}
		}
	}
}

func linkDecl(l *link.FileLinker, s graph.Symbol) {
	for _, x := range views.Decorators(s) {
		written := &l.Source.Facts.Exprs[x.ID]
		if written.Kind != facts.Member {
			continue
		}
		switch head := l.Eval(l.Source, x.ID); {
		case methods[routerMethod(l.Evaluator, head)] != nil:
			l.MarkSetUp(x.ID) // a hook, which is registered without a call
		case head.Is(link.Method) && isAuthenticator(head.Of):
			// An authenticator runs its callbacks for each view that it guards.
			if variable := l.Resolve(l.Source, written.Operand()).Decl; variable.Source == l.Source {
				l.PartOf(variable, s)
			}
		}
	}
}
