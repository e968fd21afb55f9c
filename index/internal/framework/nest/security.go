package nest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// security adds what the strategies of Passport ask for. What guards read themselves is found as any read of the request is.
func (s signature) security() {
	for _, key := range s.Route.Before {
		if class := s.Graph.Symbol(key); class.Exists() && class.Decl().Kind == facts.Class {
			if base := madeBase(s.Constants, s.Evaluator.Declared(class), "PassportStrategy"); base != nil {
				s.strategy(class, libraryOf(base))
			}
		}
	}
	// The documentation of a class often claims a token for routes that nothing guards.
	mayWantToken := func(guard replay.Value) bool { return !slices.Contains(strategiesOf(s.Constants, guard), "local") }
	if s.decorators.find("ApiBearerAuth") != nil && len(s.Security) == 0 && slices.ContainsFunc(s.decorators.arguments("UseGuards"), mayWantToken) {
		s.Ask(endpoint.Bearer(s.Handler.Key()))
	}
	if s.isOpen() {
		for i := range s.Security {
			s.Security[i].Optional = true
		}
	}
}

func (s signature) strategy(class graph.Symbol, library string) {
	reader := cmp.Or(s.Member(s.Evaluator.Declared(class), "validate").Decl, class).Key()
	switch library {
	case "passport-local":
		for _, name := range []string{"username", "password"} {
			name = cmp.Or(s.setting(class, name+"Field"), name)
			s.Take(endpoint.InBody, endpoint.Field{Name: name, Required: true, Schema: endpoint.Schema{Type: endpoint.String}})
		}
	case "passport-http-bearer":
		s.Ask(endpoint.Bearer(reader))
	case "passport-http":
		s.Ask(endpoint.Security{Scheme: "Basic", In: endpoint.InHeader, Name: "Authorization", Reader: reader})
	case "passport-jwt":
		if security, found := s.extractor(class); found {
			security.Reader = reader
			s.Ask(security)
		}
	}
}

// setting returns a string that a class writes under a key, or "".
func (s signature) setting(class graph.Symbol, key string) string {
	f := class.Source.Facts
	for id, end := f.ExprsUnder(class.Decl().Stmt); id < end; id++ {
		if value := f.Entry(id, key); value != 0 {
			return s.Text(class.Source, value)
		}
	}
	return ""
}

// extractor returns the first place in which a strategy looks for its token.
func (s signature) extractor(class graph.Symbol) (endpoint.Security, bool) {
	source, f := class.Source, class.Source.Facts
	for id, end := f.ExprsUnder(class.Decl().Stmt); id < end; id++ {
		x, name := &f.Exprs[id], f.Name(f.NameOf(id))
		if (x.Kind == facts.Member || x.Kind == facts.Index) && f.Name(f.NameOf(x.Operand())) == "cookies" {
			if x.Kind == facts.Index {
				name = s.Text(source, facts.ExprID(x.A))
			}
			return endpoint.Security{In: endpoint.InCookie, Name: name}, name != ""
		} else if x.Kind != facts.Call {
			continue
		}
		switch given := s.Text(source, f.Argument(id, 0, "")); name {
		case "fromAuthHeaderAsBearerToken":
			return endpoint.Bearer(0), true
		case "fromAuthHeaderWithScheme":
			return endpoint.Security{Scheme: given, In: endpoint.InHeader, Name: "Authorization"}, true
		case "fromHeader":
			return endpoint.Security{In: endpoint.InHeader, Name: given}, given != ""
		case "fromUrlQueryParameter":
			return endpoint.Security{In: endpoint.InQuery, Name: given}, given != ""
		}
	}
	return endpoint.Security{}, false
}

var openKey = regexp.MustCompile(`(?i)public|anonymous|unprotected|(skip|no|optional).?(auth|jwt)`)

// isOpen reports whether a route's guards let in a request without credentials:
// its metadata says so, or each of Passport's guards refuses nobody.
func (s signature) isOpen() bool {
	if slices.ContainsFunc(s.decorators, func(d *made) bool {
		return d.name == "SetMetadata" && d.Arg(1, "") == true && openKey.MatchString(d.Text(0, ""))
	}) {
		return true
	}
	guards := slices.DeleteFunc(s.decorators.arguments("UseGuards"), func(v replay.Value) bool { return passportGuard(s.Constants, v) == nil })
	return len(guards) > 0 && !slices.ContainsFunc(guards, func(guard replay.Value) bool { return s.refuses(classOf(guard)) })
}

// refuses reports whether a guard of Passport's may, as it does unless it overrides handleRequest with one that makes no error.
func (s signature) refuses(guard *link.Value) bool {
	handle := s.Member(guard, "handleRequest").Decl
	if !handle.Exists() {
		return true
	}
	f := handle.Source.Facts
	for id, x := range describe.Exprs(handle) {
		if name := f.Name(f.NameOf(id)); x.Kind == facts.Super || x.Kind == facts.Call && (strings.HasSuffix(name, "Exception") || strings.HasSuffix(name, "Error")) {
			return true
		}
	}
	return false
}
