package django

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/django/conf"
	"github.com/faultline/faultline/index/internal/framework/django/fields"
	"github.com/faultline/faultline/index/internal/framework/drf"
	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
)

func describeRoute(r *describe.Reader, c *endpoint.Contract) {
	source, site := r.Registration()
	if source == nil || r.Route.Framework != title && r.Route.Framework != drf.Rules.Replay.Name {
		return
	}
	convert(r, c)
	entry := r.Constants.CallAt(source, site)
	value := entry.Arg(1, "view")
	if r.Route.Framework != title {
		value = entry.Arg(1, "viewset")
	}
	view := views.Of(value)
	if !view.Exists() { // the entry is made by a helper
		view = viewAmong(r)
	}
	reads := views.Reads{Reader: r, Contract: c, Part: func(x views.Expr) views.Part { return partOf(r, x) }}
	if !drf.Describe(r, c, view, value) {
		secure(r, c, view)
		describeForms(reads, view)
		c.Response = views.Responses{Reader: r}.Of(r.Handler)
	}
	reads.Read()
}

// viewAmong finds the view in the code of a route.
func viewAmong(r *describe.Reader) views.View {
	for _, key := range append(slices.Clip(r.Route.Before), r.Route.Handler) {
		if s := r.Graph.Symbol(key); s.Exists() && s.Decl().Kind == facts.Class {
			class := r.Evaluator.Declared(s)
			if r.Inherits(class, func(_, name string) bool { return strings.Contains(name, "View") }) {
				return views.View{Class: class}
			}
		}
	}
	return views.View{Function: r.Handler, Decorators: views.Decorators(r.Handler)}
}

var namedGroup = regexp.MustCompile(`\(\?P<(\w+)>((?:[^()]|\([^()]*\))*)\)`)

// convert types the parameters by the route's own pattern, and then by those of its prefixes.
func convert(r *describe.Reader, c *endpoint.Contract) {
	source, site := r.Registration()
	own := r.Constants.CallAt(source, site).Text(0, "route")
	for _, match := range namedGroup.FindAllStringSubmatch(own, -1) {
		if r.InPath(match[1]) {
			c.Take(endpoint.InPath, endpoint.Field{Name: match[1], Schema: endpoint.Schema{Type: endpoint.String, Pattern: "^(?:" + match[2] + ")$"}})
		}
	}
	if r.InPath(language) {
		c.Take(endpoint.InPath, endpoint.Field{Name: language, Schema: endpoint.Schema{Type: endpoint.String, Example: "en"}})
	}
	patterns := []string{own}
	for _, file := range r.Constants.Files {
		for id := range file.Facts.Exprs {
			if prefix := file.Facts.Literal(facts.ExprID(id)); strings.Contains(prefix, ">/") && strings.Contains(r.Route.Path, conf.Route(prefix)) {
				patterns = append(patterns, prefix)
			}
		}
	}
	for _, pattern := range patterns {
		for _, match := range conf.Converter.FindAllStringSubmatch(pattern, -1) {
			views.Convert(r, c, match[2], match[1])
		}
	}
}

var parts = map[string]views.Part{
	"GET": views.Query, "query_params": views.Query, "headers": views.Headers, "COOKIES": views.Cookies,
	"POST": views.Form, "FILES": views.Files, "data": views.JSON,
	"META": {In: endpoint.InHeader, Header: func(key string) string {
		if name, isHeader := strings.CutPrefix(key, "HTTP_"); isHeader {
			return strings.ToLower(strings.ReplaceAll(name, "_", "-"))
		}
		return ""
	}},
}

// partOf goes by the name request, which Django's own classes oblige a view to use.
func partOf(r *describe.Reader, x views.Expr) views.Part {
	f := x.Source.Facts
	ofRequest := func(id facts.ExprID) string {
		if member := &f.Exprs[id]; member.Kind == facts.Member && f.Name(f.NameOf(member.Operand())) == "request" && !r.Eval(x.Source, member.Operand()).Is(link.External) {
			return f.Name(facts.NameID(member.A))
		}
		return ""
	}
	if library, name := views.Callee(r.Evaluator, x).Origin(); strings.HasSuffix(library, "json") && name == "loads" {
		text := f.Argument(x.ID, 0, "")
		if call := &f.Exprs[text]; call.Kind == facts.Call && f.Name(f.NameOf(text)) == "decode" {
			text = f.Exprs[call.B].Operand()
		}
		if ofRequest(text) == "body" {
			return views.JSON
		}
	}
	return parts[ofRequest(x.ID)]
}

var guards = []string{"login_required", "permission_required", "staff_member_required", "LoginRequiredMixin", "PermissionRequiredMixin"}

func secure(r *describe.Reader, c *endpoint.Contract, view views.View) {
	decorators := slices.Concat(view.Decorators, views.Decorators(r.Handler))
	named := slices.Clone(r.Lineage(view.Class))
	if view.Class.Is(link.Class) {
		decorators = append(decorators, views.Decorators(view.Class.Symbol)...)
		if dispatch := r.Member(view.Class, "dispatch").Decl; dispatch.Exists() {
			decorators = append(decorators, views.Decorators(dispatch)...)
		}
	}
	for _, x := range decorators {
		if only := x.Argument(1, "name").Literal(); only == "" || only == "dispatch" || strings.EqualFold(only, r.Route.Method) {
			named = append(named, views.Named(r.Evaluator, x)...)
		}
	}
	for _, v := range named {
		if library, name := v.Origin(); library == "django" && slices.Contains(guards, name) {
			c.Ask(views.Session("sessionid", r.Handler))
		}
	}
}

// describeForms adds the form of a generic view, or those that the handler gives a part of the request.
func describeForms(r views.Reads, view views.View) {
	if view.Class != nil {
		describeGeneric(r, classOf(r.Evaluator, view))
	}
	if !r.Handler.Decl().Kind.Callable() {
		return
	}
	for id := range describe.Exprs(r.Handler) {
		call := views.Expr{Source: r.Handler.Source, ID: id}
		if class := views.Callee(r.Evaluator, call); class.Is(link.Class) && isForm(r.Evaluator, class) {
			takeForm(r, class, r.PartAt(call.Argument(0, "data")))
		}
	}
}

func describeGeneric(r views.Reads, class views.Class) {
	base := views.Base(r.Evaluator, class.Value, func(library string) bool { return library == "django" })
	if i := slices.IndexFunc(r.Lineage(class.Value), func(v *link.Value) bool { return v.Is(link.Foreign) && strings.HasSuffix(v.Text, "View") }); i >= 0 {
		_, base = r.Lineage(class.Value)[i].Origin()
	}
	if !class.Run(strings.ToLower(r.Route.Method)).Inherited("post") {
		return
	}
	form := class.Helpers("form_class", "get_form_class")
	model := cmp.Or(fields.ModelOf(r.Reader, class.Attribute("model")), fields.ModelOf(r.Reader, class.Attribute("queryset")))
	switch {
	case len(form) == 1 && form[0].Is(link.Class):
		takeForm(r, form[0], views.Form)
		model = cmp.Or(model, fields.Mirror{Reader: r.Reader, Class: form[0]}.Model())
	case base == "LoginView":
		for _, name := range []string{"username", "password"} {
			takeField(r, views.Form, endpoint.Field{Name: name, Required: true})
		}
	case class.Attribute("fields").Source != nil:
		takeColumns(r, views.Form, model, class.Attribute("fields"), views.Expr{})
	}
	if base == "CreateView" && model != nil {
		r.Model = model.Symbol.Key()
	}
}

func takeForm(r views.Reads, class *link.Value, part views.Part) {
	for _, decl := range r.Fields(class) {
		if made := views.Assigned(decl); fields.Class(r.Reader, made) != "" {
			takeField(r, part, endpoint.Field{Name: decl.Name(), Required: made.Argument(-1, "required").Literal() != "False", Schema: fields.Schema(r.Reader, made)})
		}
	}
	if mirror := (fields.Mirror{Reader: r.Reader, Class: class}); mirror.Model() != nil {
		takeColumns(r, part, mirror.Model(), mirror.Meta("fields"), mirror.Meta("exclude"))
	}
}

func takeColumns(r views.Reads, part views.Part, model *link.Value, listed, excluded views.Expr) {
	columns := fields.Columns(r.Reader, model)
	for _, name := range fields.Selected(r.Reader, listed, excluded, nil, columns) {
		if column, found := fields.Find(columns, name); found && !column.ReadOnly {
			column.Required = !column.Blank && column.Schema.Type != endpoint.Boolean
			takeField(r, part, column.Field)
		}
	}
}

func takeField(r views.Reads, part views.Part, field endpoint.Field) {
	if part.In == "" || part.In == endpoint.InBody && r.Route.Method == "GET" {
		return
	}
	field.Schema.Type = cmp.Or(field.Schema.Type, endpoint.String)
	if r.Take(part.In, field); field.Schema.Type == endpoint.File {
		r.Encoding = endpoint.Multipart
	}
	r.Encoding = cmp.Or(r.Encoding, part.Encoding)
}
