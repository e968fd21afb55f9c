package nethttp

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/structtags"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
)

// Read adds the value that a call reads by the name in one of its arguments.
func (o Operand) Read(c *endpoint.Contract, in endpoint.Place, position int) {
	name := o.Arg(position).Text()
	switch {
	case name == "", in == endpoint.InHeader && usual[strings.ToLower(name)], in == endpoint.InPath && !o.r.InPath(name):
	case in == endpoint.InHeader && strings.EqualFold(name, "Authorization"):
		o.Authorize(c)
	case in == endpoint.InBody:
		o.readForm(c, endpoint.Field{Name: name, Required: o.Arg(position+1).id == 0, Schema: endpoint.Schema{Type: o.parsedAs()}, Evidence: endpoint.Assumed})
	default:
		c.Take(in, endpoint.Field{Name: name, Schema: endpoint.Schema{Type: o.parsedAs()}})
	}
}

// usual has the headers that clients and proxies send by themselves.
var usual = lang.Words("accept accept-encoding accept-language content-length content-type host origin referer user-agent x-forwarded-for x-forwarded-proto x-real-ip")

// ReadValue is Read for a value that may be in the query or in a form.
func (o Operand) ReadValue(c *endpoint.Contract) {
	if o.HasBody() && o.r.Route.Method != "ANY" {
		o.Read(c, endpoint.InBody, 0)
	} else {
		o.Read(c, endpoint.InQuery, 0)
	}
}

// ReadFile adds the upload that a call names.
func (o Operand) ReadFile(c *endpoint.Contract) {
	if name := o.Arg(0).Text(); name != "" {
		o.readForm(c, endpoint.Field{Name: name, Required: true, Schema: endpoint.Schema{Type: endpoint.File}})
	}
}

func (o Operand) readForm(c *endpoint.Contract, field endpoint.Field) {
	if c.Encoding == endpoint.JSON {
		return
	}
	if c.Take(endpoint.InBody, field); field.Schema.Type == endpoint.File {
		c.Encoding = endpoint.Multipart
	} else if c.Encoding == "" {
		c.Encoding = endpoint.Form
	}
}

// HasBody reports whether requests to the route have one as a rule.
func (o Operand) HasBody() bool {
	return !slices.Contains([]string{"GET", "HEAD", "DELETE"}, o.r.Route.Method)
}

var parsers = map[string]endpoint.Type{
	"Atoi": endpoint.Integer, "ParseInt": endpoint.Integer, "ParseUint": endpoint.Integer, "ParseFloat": endpoint.Number, "ParseBool": endpoint.Boolean,
}

// parsedAs returns what the function around a call turns its result into.
func (o Operand) parsedAs() endpoint.Type {
	for id := range describe.Exprs(o.function()) {
		if parser := o.at(id); parsers[parser.Name()] != "" && parser.Arg(0).Origin() == o {
			return parsers[parser.Name()]
		}
	}
	return endpoint.String
}

// Authorize adds the Authorization header, with the scheme that the code around the call names.
func (o Operand) Authorize(c *endpoint.Contract) {
	security := endpoint.Bearer(o.function().Key())
	for id, x := range describe.Exprs(o.function()) {
		if text := strings.TrimSpace(o.source.Facts.Literal(id)); x.Kind == facts.String && schemes[text] {
			security.Scheme = text
		}
	}
	c.Ask(security)
}

var schemes = lang.Words("Bearer Basic Token JWT ApiKey")

// Bind adds the fields of the struct that a request is decoded into.
func (o Operand) Bind(c *endpoint.Contract, in endpoint.Place, codec structtags.Codec) {
	codec.Decodes = true
	schema := codec.Schema(o.r, o.Type())
	if in == endpoint.InBody && codec.Key == "json" {
		if c.Body == nil || c.Body.Type == endpoint.Unknown {
			c.Body, c.Encoding = &schema, endpoint.JSON
		}
		return
	}
	for _, field := range schema.Fields {
		switch {
		case in == endpoint.InBody:
			o.readForm(c, field)
		case in == endpoint.InHeader && strings.EqualFold(field.Name, "Authorization"):
			o.Authorize(c)
		case in != endpoint.InPath || o.r.InPath(field.Name):
			c.Take(in, field)
		}
	}
}

// BindJSON is Bind for the usual body.
func (o Operand) BindJSON(c *endpoint.Contract) { o.Bind(c, endpoint.InBody, encoding) }

// BindBody is Bind where the request says how its body is encoded. That is JSON, unless the struct is made for a form.
func (o Operand) BindBody(c *endpoint.Contract, form structtags.Codec) {
	tagged := func(key string) []endpoint.Field {
		return structtags.Codec{Key: key, Strict: true}.Schema(o.r, o.Type()).Fields
	}
	isFile := func(f endpoint.Field) bool { return f.Schema.Type == endpoint.File }
	if fields := tagged(form.Key); len(fields) > 0 && len(tagged("json")) == 0 || slices.ContainsFunc(fields, isFile) {
		o.Bind(c, endpoint.InBody, form)
	} else {
		o.BindJSON(c)
	}
}

var successes = lang.Words("StatusOK StatusCreated StatusAccepted StatusNonAuthoritativeInfo StatusPartialContent StatusMultiStatus")

// IsSuccess reports whether a status is known to be 2xx.
func (o Operand) IsSuccess() bool {
	o = o.Origin()
	if status := o.r.Number(o.source, o.id); status != nil {
		return int(*status)/100 == 2
	}
	return successes[o.Name()]
}

// Respond takes a value for the response, unless one is known or middleware is what sends it.
func (o Operand) Respond(c *endpoint.Contract) {
	root := &o
	for root.caller != nil {
		root = root.caller
	}
	if c.Response != nil || slices.Contains(o.r.Route.Before, root.function().Key()) {
		return
	}
	if schema := o.schema(0); schema.Type != endpoint.Unknown {
		c.Response = &schema
	}
}
