package nest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
)

// signature reads the decorators of a handler and of its parameters.
type signature struct {
	*describe.Reader
	*endpoint.Contract
	// decorators has those of the method, and then those of its class.
	decorators decorators
}

func describeRoute(r *describe.Reader, c *endpoint.Contract) {
	if r.Route.Framework != title {
		return
	}
	source := r.Handler.Source
	s := signature{r, c, slices.Concat(
		decoratorsIn(r.Constants, source, r.Handler.Decl().Decorators),
		decoratorsOf(r.Constants, r.Evaluator.Declared(r.Handler.Parent())),
	)}
	s.traceGuards()
	s.traceHandler()
	for _, param := range r.Handler.Params() {
		for _, decorator := range decoratorsIn(r.Constants, source, param.Decorators) {
			s.parameter(param, decorator)
		}
	}
	s.uploads()
	s.security()
	s.response()
}

var places = map[string]endpoint.Place{"Body": endpoint.InBody, "Query": endpoint.InQuery, "Param": endpoint.InPath, "Headers": endpoint.InHeader}

func (s signature) parameter(param facts.Param, decorator *made) {
	in := places[decorator.name]
	if in == "" {
		return
	}
	source := s.Handler.Source
	field := endpoint.Field{Schema: s.Annotated(source, param.Type), Required: param.Default == 0 && !isOptional(source.Facts, param)}
	field.Name, _ = decorator.Arg(0, "").(string)
	field.Schema.Default = s.Constant(source, param.Default)
	for _, pipe := range decorator.Rest(0) {
		s.parse(pipe, &field)
	}
	switch {
	case field.Name != "":
		s.take(in, field)
	case in == endpoint.InBody && (s.Body == nil || isDescribed(field.Schema)):
		s.Body = &field.Schema
	default:
		for _, inner := range field.Schema.Fields {
			s.take(in, inner)
		}
	}
}

func isDescribed(s endpoint.Schema) bool {
	return s.Type != endpoint.Unknown && (s.Type != endpoint.Object || len(s.Fields) > 0)
}

// isOptional reports whether a parameter's type allows undefined.
func isOptional(f *facts.File, param facts.Param) bool {
	union := &f.Exprs[param.Type]
	return union.Kind == facts.Index && f.Exprs[union.A].Kind == facts.Tuple &&
		slices.ContainsFunc(f.Parts(&f.Exprs[union.A]), func(id int32) bool { return f.Exprs[id].Kind == facts.Nothing })
}

func (s signature) take(in endpoint.Place, field endpoint.Field) {
	switch {
	case in == endpoint.InHeader && strings.EqualFold(field.Name, "Authorization"):
		s.Ask(endpoint.Bearer(s.Handler.Key()))
	case in != endpoint.InPath || s.InPath(field.Name):
		s.Take(in, field)
	}
}

var parsers = map[string]endpoint.Schema{
	"ParseIntPipe": {Type: endpoint.Integer}, "ParseFloatPipe": {Type: endpoint.Number}, "ParseBoolPipe": {Type: endpoint.Boolean},
	"ParseUUIDPipe": {Type: endpoint.String, Format: "uuid"}, "ParseDatePipe": {Type: endpoint.String, Format: "date-time"},
}

// parse applies one of Nest's own pipes, as a class or with options.
func (s signature) parse(pipe replay.Value, field *endpoint.Field) {
	name, options := externalName(pipe), replay.None
	instance, configured := pipe.(*made)
	if configured {
		name, options = instance.name, instance.Arg(0, "")
	}
	if parsed, parses := parsers[name]; parses {
		field.Schema.Type, field.Schema.Format = parsed.Type, parsed.Format
		field.Required = field.Schema.Default == nil && s.Constants.Option(options, "optional") != true
	} else if class := classOf(options); name == "ParseEnumPipe" && class != nil {
		field.Schema = s.Enum(class)
	} else if name == "DefaultValuePipe" && configured {
		source, site := instance.Site()
		field.Required, field.Schema.Default = false, s.Constant(source, source.Facts.Argument(site, 0, ""))
	}
}

// uploads adds the files that interceptors take from a form.
func (s signature) uploads() {
	file := endpoint.Schema{Type: endpoint.File}
	add := func(name replay.Value, schema endpoint.Schema) {
		if s.Encoding = endpoint.Multipart; isText(name) {
			s.Take(endpoint.InBody, endpoint.Field{Name: replay.Text(name)})
			s.Body.Add(endpoint.Field{Name: replay.Text(name), Required: true, Schema: schema})
		}
	}
	for _, v := range s.decorators.arguments("UseInterceptors") {
		interceptor, _ := v.(*made)
		switch {
		case interceptor == nil:
		case interceptor.name == "FileInterceptor":
			add(interceptor.Arg(0, ""), file)
		case interceptor.name == "FilesInterceptor":
			add(interceptor.Arg(0, ""), endpoint.Schema{Type: endpoint.Array, Items: &file})
		case interceptor.name == "FileFieldsInterceptor":
			for _, field := range each(interceptor.Arg(0, "")) {
				add(s.Constants.Option(field, "name"), file)
			}
		}
	}
}

// response goes by the handler's type, then by what it returns, then by its documentation.
func (s signature) response() {
	source := s.Handler.Source
	response := s.Annotated(source, s.Handler.Decl().Type)
	for _, id := range source.Facts.List(s.Handler.Decl().Returns) {
		if response.Type == endpoint.Unknown {
			response = s.Value(source, facts.ExprID(id))
		}
	}
	if documented := cmp.Or(s.decorators.find("ApiOkResponse"), s.decorators.find("ApiCreatedResponse")); documented != nil && response.Type == endpoint.Unknown {
		options := documented.Arg(0, "")
		class := s.Constants.Option(options, "type")
		if instance := s.AsType(classOf(append(each(class), nil)[0])); instance == nil {
			return
		} else if replay.IsList(class) || s.Constants.Option(options, "isArray") == true {
			response = s.Of(link.Wrap(link.Collection, instance))
		} else {
			response = s.Of(instance)
		}
	}
	if response.Type != endpoint.Unknown {
		s.Response = &response
	}
}
