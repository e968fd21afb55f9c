package drf

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/django/fields"
	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
)

// operation is a route of the API that is being described.
type operation struct {
	*describe.Reader
	*endpoint.Contract
	view   view
	action string
	run    *views.Run
}

// Describe adds what the library does for a route, and reports whether it serves it.
// Served is what the route's registration names.
func Describe(r *describe.Reader, c *endpoint.Contract, served views.View, value replay.Value) bool {
	o := operation{Reader: r, Contract: c, action: strings.ToLower(r.Route.Method)}
	switch {
	case isTokenView(value):
		o.view = newView(r.Constants, &link.Value{Kind: link.External, Text: library + ".ObtainAuthToken"}, views.Expr{})
	case served.Class != nil:
		o.view = newView(r.Constants, served.Class, views.SiteOf(served.Made))
		o.findAction(served)
	case views.Decorator(r.Evaluator, served.Decorators, library, "api_view").Source != nil:
		o.view = functionView(r.Constants, served.Decorators)
	default:
		return false
	}
	if !o.view.Known() {
		return false
	}
	o.run = o.view.run(o.action)
	if !o.describeLogin() {
		o.describeGeneric()
		o.describeExplicit()
		o.secure()
	}
	if o.Body != nil && slices.ContainsFunc(o.Body.Fields, func(f endpoint.Field) bool { return f.Schema.Type == endpoint.File && f.Required }) {
		o.Encoding = endpoint.Multipart
	}
	return true
}

// findAction finds that of a view set.
func (o *operation) findAction(served views.View) {
	if served.Made != nil {
		if action, ok := o.Constants.Option(served.Made.Arg(0, "actions"), o.action).(string); ok {
			o.action = action
		}
		return
	}
	for _, extra := range extraActions(o.view) {
		if o.view.Own(extra.name) == o.Handler && extra.verb == o.action {
			o.view, o.action = newView(o.Constants, served.Class, extra.decorator), extra.name
			return
		}
	}
	detail := strings.HasSuffix(strings.TrimSuffix(o.Route.Path, "/"), "{"+o.view.lookup()+"}")
	for _, action := range standard {
		if action.verb == o.action && action.detail == detail {
			o.action = action.name
			return
		}
	}
}

// logins has the keys that the library's views of tokens take and give.
var logins = map[string][2]string{
	"ObtainAuthToken":        {"username password", "token"},
	"TokenObtainPairView":    {"username password", "access refresh"},
	"TokenObtainSlidingView": {"username password", "token"},
	"TokenRefreshView":       {"refresh", "access"},
	"TokenBlacklistView":     {"refresh", ""},
	"TokenVerifyView":        {"token", ""},
}

func (o operation) describeLogin() bool {
	keys, isLogin := logins[views.Base(o.Evaluator, o.view.Value, isOurs)]
	if !isLogin {
		return false
	}
	o.Body, o.Response = stringsOf(keys[0]), cmp.Or(views.Responses{Reader: o.Reader}.Of(o.Handler), stringsOf(keys[1]))
	return true
}

func stringsOf(keys string) *endpoint.Schema {
	object := &endpoint.Schema{Type: endpoint.Object}
	for key := range strings.FieldsSeq(keys) {
		object.Add(endpoint.Field{Name: key, Required: true, Schema: endpoint.Schema{Type: endpoint.String}})
	}
	return object
}

// serializer returns the view's for this action, or nil if that cannot be told.
func (o operation) serializer() *link.Value {
	candidates := o.chosen("serializer_class", "get_serializer_class", func(v *link.Value) bool { return isSerializer(o.Evaluator, v) })
	if len(candidates) != 1 {
		return nil
	}
	return candidates[0]
}

// chosen returns the classes that a method may pick for this action, or else those of an attribute.
func (o operation) chosen(attribute, chooser string, wanted func(*link.Value) bool) []*link.Value {
	named := views.Named(o.Evaluator, o.view.Attribute(attribute))
	if method := o.view.Own(chooser); method.Exists() {
		if picked := slices.DeleteFunc(o.picks(method), func(v *link.Value) bool { return !wanted(v) }); len(picked) > 0 {
			named = picked
		}
	}
	return views.Distinct(slices.DeleteFunc(named, func(v *link.Value) bool { return !wanted(v) }))
}

// describeGeneric adds what the library's own actions take and give.
func (o operation) describeGeneric() {
	class := o.serializer()
	model := cmp.Or(fields.FirstModel(o.Reader, o.view.Helpers("queryset", "get_queryset")), fields.Mirror{Reader: o.Reader, Class: class}.Model())
	if o.run.Reaches("get_object") && o.InPath(o.view.lookup()) && model != nil {
		name, _ := o.view.Constant(o.Constants, "lookup_field").(string)
		column, _ := fields.Find(fields.Columns(o.Reader, model), cmp.Or(name, "pk"))
		field := endpoint.Field{Name: o.view.lookup(), Schema: column.Schema}
		if column.Primary {
			field.Refers = keyOf(model)
		}
		o.Take(endpoint.InPath, field)
	}
	lists, writes := o.run.Inherited("list"), o.run.Inherited("create") || o.run.Inherited("update")
	if !lists && !writes && !o.run.Inherited("retrieve") && !o.run.Inherited("destroy") {
		return
	}
	if o.Model = keyOf(model); writes {
		o.Body = new(describe.Unknown)
	}
	if class == nil || o.run.Inherited("destroy") {
		return
	}
	if o.Response = new(schemaOf(o.Reader, class, output)); lists {
		o.describeList()
	} else if writes {
		if o.Body = new(schemaOf(o.Reader, class, input)); o.run.Reaches("partial_update") {
			makeOptional(o.Body)
		}
	}
}

var (
	pageParameters = map[string]string{"PageNumberPagination": "page", "LimitOffsetPagination": "limit offset", "CursorPagination": "cursor"}
	filterKeys     = map[string]string{"SearchFilter": "search", "OrderingFilter": "ordering"}
)

func (o operation) describeList() {
	o.Response = &endpoint.Schema{Type: endpoint.Array, Items: o.Response}
	var keys []string
	for _, backend := range o.view.policy("filter_backends", "") {
		if _, name := backend.Origin(); name == "DjangoFilterBackend" {
			keys = append(keys, fields.Names(o.Reader, o.view.Attribute("filterset_fields"))...)
		}
		keys = append(keys, filterKeys[views.Base(o.Evaluator, backend, isOurs)])
	}
	for _, paginator := range o.view.policy("pagination_class", "") {
		if style := views.Base(o.Evaluator, paginator, isOurs); pageParameters[style] != "" && o.Response.Type == endpoint.Array {
			keys = append(keys, strings.Fields(pageParameters[style])...)
			o.Response = page(*o.Response, style != "CursorPagination")
		}
	}
	for _, key := range keys {
		if key != "" {
			o.Take(endpoint.InQuery, endpoint.Field{Name: key})
		}
	}
}

func page(results endpoint.Schema, counted bool) *endpoint.Schema {
	object := &endpoint.Schema{Type: endpoint.Object}
	if counted {
		object.Add(endpoint.Field{Name: "count", Required: true, Schema: endpoint.Schema{Type: endpoint.Integer}})
	}
	for _, name := range []string{"next", "previous"} {
		object.Add(endpoint.Field{Name: name, Required: true, Schema: endpoint.Schema{Type: endpoint.String, Format: "uri", Nullable: true}})
	}
	object.Add(endpoint.Field{Name: "results", Required: true, Schema: results})
	return object
}

// describeExplicit adds the serializers that the handler itself gives the request to, and takes its response from.
func (o operation) describeExplicit() {
	if !o.Handler.Decl().Kind.Callable() {
		return
	}
	source, own := o.Handler.Source, o.serializer()
	for id := range describe.Exprs(o.Handler) {
		call := views.Expr{Source: source, ID: id}
		if data := call.Argument(1, "data"); data.Source != nil && o.Route.Method != "GET" && o.Route.Method != "DELETE" {
			if from, written := o.Written(source, data.ID); from.Facts.Name(from.Facts.NameOf(written)) == "data" && o.inBranch(source.Facts, id) {
				o.Body = cmp.Or(made(o.Reader, call, own, input), o.Body)
			}
		}
	}
	represented := func(x views.Expr) *endpoint.Schema {
		member := &x.Source.Facts.Exprs[x.ID]
		if member.Kind != facts.Member || x.Source.Facts.Name(facts.NameID(member.A)) != "data" || !o.inBranch(x.Source.Facts, x.ID) {
			return nil
		}
		x.Source, x.ID = o.Written(x.Source, member.Operand())
		return made(o.Reader, x, own, output)
	}
	o.Response = cmp.Or(views.Responses{Reader: o.Reader, Special: represented}.Of(o.Handler), o.Response)
}
