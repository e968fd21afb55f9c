package drf

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/graph"
)

// secure asks for a credential if a permission turns strangers away.
func (o operation) secure() {
	permissions := o.chosen("permission_classes", "get_permissions", func(v *link.Value) bool { return v.Is(link.Class) || o.permission(v) != "" })
	if len(permissions) == 0 {
		permissions = o.view.policy("permission_classes", "")
	}
	if !slices.ContainsFunc(permissions, o.needsUser) {
		return
	}
	schemes := []endpoint.Security{}
	for _, class := range o.view.policy("authentication_classes", "get_authenticators") {
		if security, known := o.scheme(class); known {
			schemes = append(schemes, security)
		}
	}
	// Any will do, and a token is the easiest to send. The library's own default takes a password.
	rank := func(s endpoint.Security) int { return slices.Index([]string{"Basic", ""}, s.Scheme) }
	slices.SortStableFunc(schemes, func(a, b endpoint.Security) int { return cmp.Compare(rank(a), rank(b)) })
	security := append(schemes, header("Basic"))[0]
	security.Reader = cmp.Or(o.view.Value.Symbol, o.Handler).Key()
	security.Optional = slices.ContainsFunc(permissions, func(v *link.Value) bool { return o.permission(v) == "AllowAny" }) && o.view.Own("get_permissions").Exists()
	o.Ask(security)
}

func (o operation) permission(class *link.Value) string {
	if class.Is(link.External) && (!strings.Contains(class.Text, ".permissions.") || strings.HasSuffix(class.Text, "SAFE_METHODS")) {
		return ""
	}
	return views.Base(o.Evaluator, class, isOurs)
}

func (o operation) needsUser(class *link.Value) bool {
	writes := o.Route.Method != "GET"
	if method := o.Member(class, "has_permission").Decl; method.Exists() && mentions(method, "user") {
		return writes || !mentions(method, "SAFE_METHODS")
	}
	switch o.permission(class) {
	case "IsAuthenticated", "IsAdminUser", "DjangoModelPermissions", "DjangoObjectPermissions":
		return true
	case "IsAuthenticatedOrReadOnly", "DjangoModelPermissionsOrAnonReadOnly":
		return writes
	}
	return false
}

func mentions(method graph.Symbol, name string) bool {
	for id := range describe.Exprs(method) {
		if f := method.Source.Facts; f.Name(f.NameOf(id)) == name {
			return true
		}
	}
	return false
}

func header(scheme string) endpoint.Security {
	return endpoint.Security{Scheme: scheme, In: endpoint.InHeader, Name: "Authorization"}
}

func (o operation) scheme(class *link.Value) (endpoint.Security, bool) {
	switch name := views.Base(o.Evaluator, class, func(from string) bool { return from != "" }); {
	case name == "SessionAuthentication":
		return views.Session("sessionid", graph.Symbol{}), true
	case name == "BasicAuthentication":
		return header("Basic"), true
	case name == "TokenAuthentication":
		return header(cmp.Or(views.Assigned(o.Member(class, "keyword").Decl).Literal(), "Token")), true
	case strings.HasSuffix(name, "Authentication"), class.Is(link.Class):
		return header("Bearer"), true
	}
	return endpoint.Security{}, false
}
