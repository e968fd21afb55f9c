package fastapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/pydantic"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// signature gathers the parameters of a handler and of its dependencies.
type signature struct {
	*describe.Reader
	*endpoint.Contract
	seen []graph.Symbol
	body []endpoint.Field
	// embedded is set once a lone parameter can no longer be the whole body.
	embedded bool
}

func describeRoute(r *describe.Reader, c *endpoint.Contract) {
	if r.Route.Framework != title || !r.Handler.Decl().Kind.Callable() {
		return
	}
	s := signature{Reader: r, Contract: c}
	source, site := r.Registration()
	if f := source.Facts; f.Exprs[site].Kind != facts.Call || !takesRequest(f.Name(f.NameOf(site))) {
		s.read(r.Handler)
	}
	for _, key := range r.Route.Before {
		if before := r.Graph.Symbol(key); before.Exists() && !isMiddleware(before) {
			s.readBefore(before)
		}
	}
	if len(s.body) == 1 && !s.embedded {
		c.Body = &s.body[0].Schema
	} else {
		for _, field := range s.body {
			c.Take(endpoint.InBody, field)
		}
	}
	response := r.Annotated(r.Handler.Source, r.Handler.Decl().Type)
	if source.Facts.Exprs[site].Kind == facts.Call {
		if model := source.Facts.Argument(site, -1, "response_model"); model != 0 {
			response = r.Annotated(source, model)
		}
	}
	for _, id := range r.Handler.Source.Facts.List(r.Handler.Decl().Returns) {
		if response.Type == endpoint.Unknown || response.Type == endpoint.Object && response.Name == "" && len(response.Fields) == 0 {
			if returned := r.Value(r.Handler.Source, facts.ExprID(id)); returned.Type != endpoint.Unknown {
				response = returned
			}
		}
	}
	if response.Type != endpoint.Unknown {
		c.Response = &response
	}
}

// readBefore reads a router's dependency: a function, or the variable of a security scheme.
func (s *signature) readBefore(code graph.Symbol) {
	if code.Decl().Kind.Callable() {
		s.read(code)
	} else if made, ok := pydantic.CallAt(s.Evaluator, code.Source, code.Source.Facts.Assigned(code.Index)); ok {
		s.secure(code, made)
	}
}

// takesRequest reports whether a way to register is Starlette's, whose handlers take only the request.
func takesRequest(registrar string) bool {
	return slices.Contains([]string{"Route", "WebSocketRoute", "route", "add_route", "websocket_route", "add_websocket_route"}, registrar)
}

func isMiddleware(s graph.Symbol) bool {
	return s.Decl().Kind == facts.Class || slices.ContainsFunc(s.Params(), func(p facts.Param) bool {
		return slices.Contains([]string{"call_next", "receive", "app"}, s.Source.Facts.Name(p.Name))
	})
}

func (s *signature) read(function graph.Symbol) {
	if slices.Contains(s.seen, function) {
		return
	}
	s.seen = append(s.seen, function)
	for i, p := range function.Params() {
		if p.Keyword() && (i > 0 || s.Receiver(function) == nil) {
			s.parameter(function, p)
		}
	}
}

var markers = map[string]endpoint.Place{
	"Path": endpoint.InPath, "Query": endpoint.InQuery, "Header": endpoint.InHeader, "Cookie": endpoint.InCookie,
	"Body": endpoint.InBody, "Form": endpoint.InBody, "File": endpoint.InBody,
}

func (s *signature) parameter(function graph.Symbol, p facts.Param) {
	source, name := function.Source, function.Source.Facts.Name(p.Name)
	calls := pydantic.Unwrap(s.Evaluator, source, p.Type).Metadata
	if call, ok := pydantic.CallAt(s.Evaluator, source, p.Default); ok {
		calls = append(calls, call)
	}
	field := endpoint.Field{Name: name, Required: p.Default == 0, Schema: s.Annotated(source, p.Type)}
	field.Schema.Default = s.Constant(source, p.Default)
	marker := ""
	for _, call := range calls {
		switch library, callee := call.Callee.Origin(); {
		case isDepends(library, callee):
			if made, ok := pydantic.CallAt(s.Evaluator, call.Source, call.Arg(0, "dependency")); ok {
				s.secure(function, made)
			}
			if declared := s.Annotation(source, p.Type); call.Arg(0, "dependency") == 0 {
				s.depend(cmp.Or(link.ClassOf(declared), declared))
			} else {
				s.depend(call.Value(0, "dependency"))
			}
			return
		case isOurs(library) && markers[callee] != "":
			marker, s.embedded = callee, s.embedded || call.Literal(-1, "embed") == "True"
			if callee == "Header" {
				field.Name = strings.ReplaceAll(name, "_", "-")
			}
			pydantic.Refine(s.Reader, call, &field, call.Source == source && call.Site == p.Default)
		}
	}
	if marker == "" {
		marker = s.implied(field, p.Type != 0)
	}
	s.take(function, marker, field)
}

// implied returns the marker of a parameter that has none, or "" for one that FastAPI supplies.
func (s *signature) implied(field endpoint.Field, annotated bool) string {
	switch schema := field.Schema; {
	case s.InPath(field.Name):
		return "Path"
	case schema.Type == endpoint.File || schema.Items != nil && schema.Items.Type == endpoint.File:
		return "File"
	case schema.Type == endpoint.Object, schema.Type == endpoint.Array:
		return "Body"
	case schema.Type == endpoint.Unknown && (annotated || field.Name == "request"):
		return ""
	}
	return "Query"
}

func (s *signature) take(function graph.Symbol, marker string, field endpoint.Field) {
	if marker == "File" && field.Schema.Type != endpoint.Array {
		field.Schema.Type = endpoint.File
	}
	switch in := markers[marker]; {
	case marker == "", in == endpoint.InPath && !s.InPath(field.Name):
	case marker == "Body":
		s.body = append(s.body, field)
	case in == endpoint.InHeader && strings.EqualFold(field.Name, "Authorization"):
		s.Ask(endpoint.Bearer(function.Key()))
	case field.Schema.Type == endpoint.Object: // a model stands for its fields
		for _, inner := range field.Schema.Fields {
			s.take(function, marker, inner)
		}
	default:
		if s.Take(in, field); marker == "File" {
			s.Encoding = endpoint.Multipart
		} else if marker == "Form" {
			s.Encoding = cmp.Or(s.Encoding, endpoint.Form)
		}
	}
}

func (s *signature) depend(dependency *link.Value) {
	if library, name := dependency.Origin(); isOurs(library) && strings.HasPrefix(name, "OAuth2PasswordRequestForm") {
		s.Encoding = endpoint.Form
		for _, name := range []string{"username", "password"} {
			s.Take(endpoint.InBody, endpoint.Field{Name: name, Required: true, Schema: endpoint.Schema{Type: endpoint.String}})
		}
	}
	switch {
	case dependency.Is(link.Class):
		dependency = s.Initialiser(dependency)
	case dependency.Is(link.Instance):
		dependency = s.Member(dependency, s.Protocol().Call).Value
	}
	if dependency.Is(link.Function) {
		s.read(dependency.Symbol)
	}
}

// secure reads the call that makes a security scheme.
func (s *signature) secure(reader graph.Symbol, made link.Call) {
	library, class := made.Callee.Origin()
	for _, base := range s.Lineage(made.Callee) {
		if base.Is(link.Foreign) && library == "" {
			library, class = base.Origin()
		}
	}
	security := endpoint.Bearer(reader.Key())
	switch place, isKey := strings.CutPrefix(class, "APIKey"); {
	case !isOurs(library):
		return
	case isKey:
		security = endpoint.Security{In: markers[place], Name: s.Text(made.Source, made.Arg(-1, "name")), Reader: reader.Key()}
	case class == "HTTPBasic":
		security.Scheme = "Basic"
	case class == "OAuth2PasswordBearer":
		security.TokenURL = s.Text(made.Source, made.Arg(0, "tokenUrl"))
	case class != "HTTPBearer" && class != "OAuth2AuthorizationCodeBearer" && class != "OpenIdConnect":
		return
	}
	security.Optional = made.Literal(-1, "auto_error") == "False"
	s.Ask(security)
}

func describeClass(_ *describe.Reader, instance *link.Value) *endpoint.Schema {
	if library, name := instance.Origin(); isOurs(library) && name == "UploadFile" {
		return &endpoint.Schema{Type: endpoint.File}
	}
	return nil
}

var requestParts = map[string]endpoint.Place{"headers": endpoint.InHeader, "query_params": endpoint.InQuery, "cookies": endpoint.InCookie}

// describeCall reads what a handler takes from the request by itself.
func describeCall(r *describe.Reader, c link.Call, contract *endpoint.Contract) {
	f := c.Source.Facts
	callee := &f.Exprs[f.Exprs[c.Site].B]
	if r.Route.Framework != title || callee.Kind != facts.Member {
		return
	}
	isRequest := func(id facts.ExprID) bool {
		v := r.Eval(c.Source, id)
		if v.Is(link.TypeVar) && v.Of == nil {
			return v.Text == "request" && v.Symbol == r.Handler
		}
		library, name := v.Origin()
		return isOurs(library) && name == "Request"
	}
	owner, method := c.Source.Symbol(f.Owner(c.Site)), f.Name(f.NameOf(c.Site))
	switch part := &f.Exprs[callee.B]; {
	case (method == "json" || method == "form") && contract.Body == nil && owner == r.Handler && isRequest(callee.Operand()):
		if contract.Body = new(describe.Unknown); method == "form" {
			contract.Encoding = endpoint.Form
		}
	case method == "get" && part.Kind == facts.Member && isRequest(part.Operand()):
		name := r.Text(c.Source, c.Arg(0, "key"))
		if in := requestParts[f.Name(facts.NameID(part.A))]; in == endpoint.InHeader {
			describe.Header(contract, name, owner)
		} else if in != "" && name != "" {
			contract.Take(in, endpoint.Field{Name: name})
		}
	}
}
