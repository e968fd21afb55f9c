package flask

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

func describeRoute(r *describe.Reader, c *endpoint.Contract) {
	if r.Route.Framework != title {
		return
	}
	convert(r, c)
	secure(r, c, r.Handler)
	for _, key := range r.Route.Before {
		secure(r, c, r.Graph.Symbol(key))
	}
	views.Reads{Reader: r, Contract: c, Part: func(x views.Expr) views.Part { return partOf(r, x) }}.Read()
	c.Response = views.Responses{Reader: r}.Of(r.Handler)
}

// convert types the parameters by the rule, and by the prefixes that its file has.
func convert(r *describe.Reader, c *endpoint.Contract) {
	source, site := r.Registration()
	if source == nil {
		return
	}
	rules := []string{r.Constants.CallAt(source, site).Text(0, "rule"), r.Constants.CallAt(source, site).Text(1, "")}
	for _, marked := range r.Graph.File(source.Path).SetUp {
		rules = append(rules, views.Expr{Source: source, ID: marked}.Argument(-1, "url_prefix").Literal())
	}
	for _, rule := range rules {
		if strings.Contains(r.Route.Path, plain(rule)) {
			for _, match := range variable.FindAllStringSubmatch(rule, -1) {
				views.Convert(r, c, match[3], match[1])
			}
		}
	}
}

var parts = map[string]views.Part{
	"args": views.Query, "values": views.Query, "headers": views.Headers, "cookies": views.Cookies,
	"json": views.JSON, "get_json": views.JSON, "form": views.Form, "files": views.Files,
}

func partOf(r *describe.Reader, x views.Expr) views.Part {
	member := r.DecoratorHead(x.Source, x.ID)
	if library, name := member.Origin(); member.Is(link.External) && libraries[library] && strings.HasSuffix(member.Text, ".request."+name) {
		return parts[name]
	}
	return views.Part{}
}

// secure reads the guards that a declaration is decorated with, lists or calls.
func secure(r *describe.Reader, c *endpoint.Contract, s graph.Symbol) {
	if !s.Exists() || s.Index == facts.Module {
		return
	}
	for id, x := range describe.Exprs(s) {
		if x.Kind != facts.Name && x.Kind != facts.Member {
			continue
		}
		guard, security := r.Eval(s.Source, id), endpoint.Bearer(s.Key())
		switch library, name := guard.Origin(); {
		case library == "flask_login" && strings.HasSuffix(name, "login_required"):
			security = views.Session("session", s)
		case library == "flask_jwt_extended" && (name == "jwt_required" || name == "verify_jwt_in_request"):
		case guard.Is(link.Method) && guard.Text == "login_required" && isAuthenticator(guard.Of):
			source, made := r.Written(s.Source, x.Operand())
			security = authenticatorScheme(r, views.Expr{Source: source, ID: made}, security)
		default:
			continue
		}
		security.Optional = slices.ContainsFunc(views.Decorators(s), func(d views.Expr) bool {
			return s.Source.Facts.Exprs[d.ID].Operand() == id && d.Argument(-1, "optional").Literal() == "True"
		})
		c.Ask(security)
	}
}

func authenticatorScheme(r *describe.Reader, made views.Expr, security endpoint.Security) endpoint.Security {
	switch _, class := views.Callee(r.Evaluator, made).Origin(); {
	case class == "HTTPBasicAuth":
		security.Scheme = "Basic"
	case class == "HTTPDigestAuth":
		security.Scheme = "Digest"
	case made.Argument(2, "header").Literal() != "":
		security.Scheme, security.Name = "", made.Argument(2, "header").Literal()
	case made.Argument(0, "scheme").Literal() != "":
		security.Scheme = made.Argument(0, "scheme").Literal()
	}
	return security
}
