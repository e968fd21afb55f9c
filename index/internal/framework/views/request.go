package views

import (
	"cmp"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Part is a dictionary in a request. Only one in the body has an encoding.
type Part struct {
	In       endpoint.Place
	Encoding endpoint.Encoding
	// Header turns a key into the name of a header, or into "". It may be nil.
	Header func(key string) string
}

// The parts that all frameworks have.
var (
	Query   = Part{In: endpoint.InQuery}
	Headers = Part{In: endpoint.InHeader}
	Cookies = Part{In: endpoint.InCookie}
	JSON    = Part{In: endpoint.InBody, Encoding: endpoint.JSON}
	Form    = Part{In: endpoint.InBody, Encoding: endpoint.Form}
	Files   = Part{In: endpoint.InBody, Encoding: endpoint.Multipart}
)

// Reads adds to a contract the keys that a route's code takes from its request.
type Reads struct {
	*describe.Reader
	*endpoint.Contract
	// Part returns the one that a member or a call is, or the zero Part.
	Part func(x Expr) Part
}

// Read goes through all the code of the route.
func (r Reads) Read() {
	for _, code := range r.Code() {
		if code.Decl().Kind.Callable() {
			r.readFunction(code)
		}
	}
}

// PartAt returns the part that an expression holds, through variables and fallbacks.
func (r Reads) PartAt(x Expr) Part {
	for range maxWrappers {
		if x.Source == nil {
			break
		}
		x.Source, x.ID = r.Written(x.Source, x.ID)
		switch e := &x.Source.Facts.Exprs[x.ID]; e.Kind {
		case facts.Otherwise:
			x.ID = facts.ExprID(e.A)
		case facts.Await:
			x.ID = e.Operand()
		default:
			return r.Part(x)
		}
	}
	return Part{}
}

// read is one use of a key.
type read struct {
	part  Part
	field endpoint.Field
	// allows is set where the code copes without the key, and demands where it turns the request away.
	allows, demands bool
}

func (r Reads) readFunction(function graph.Symbol) {
	var reads []read
	for id, x := range describe.Exprs(function) {
		if x.Kind == facts.Member || x.Kind == facts.Call {
			r.noteBody(r.Part(Expr{function.Source, id}))
		}
		if found := r.readAt(Expr{function.Source, id}); found.part.In != "" && found.field.Name != "" {
			reads = append(reads, found)
		}
	}
	for _, first := range reads {
		allowed := false
		for _, other := range reads {
			if other.part.In == first.part.In && other.field.Name == first.field.Name {
				allowed, first.demands = allowed || other.allows, first.demands || other.demands
			}
		}
		first.field.Required, first.field.Evidence = first.demands || !allowed, endpoint.Observed
		r.take(function, first.part, first.field)
	}
}

// noteBody says that a body is read, though its keys may stay unknown.
func (r Reads) noteBody(part Part) {
	if part.In != endpoint.InBody || r.Route.Method == "GET" {
		return
	}
	if r.Body == nil {
		r.Body = &endpoint.Schema{Type: endpoint.Unknown}
	}
	if r.Encoding == "" || part.Encoding == endpoint.Multipart {
		r.Encoding = part.Encoding
	}
}

func (r Reads) readAt(at Expr) (found read) {
	f := at.Source.Facts
	switch x := &f.Exprs[at.ID]; {
	case x.Kind == facts.Index && x.Flags&facts.Stored == 0:
		if found.part = r.PartAt(Expr{at.Source, x.Operand()}); found.part.In != "" {
			found.field.Name = r.Text(at.Source, facts.ExprID(x.A))
		}
	case x.Kind == facts.Call && f.Exprs[x.B].Kind == facts.Member:
		if method := f.Name(f.NameOf(at.ID)); method == "get" || method == "getlist" {
			if found.part = r.PartAt(Expr{at.Source, f.Exprs[x.B].Operand()}); found.part.In != "" {
				found.field, found.allows = r.got(at, method), true
			}
		}
	case x.Kind == facts.String:
		return r.tested(at)
	}
	if next := at.ID + 1; int(next) < len(f.Exprs) && f.Exprs[next].Kind == facts.Call && f.Argument(next, 0, "") == at.ID {
		found.field.Schema.Type = cmp.Or(conversions[f.Name(f.NameOf(next))], found.field.Schema.Type)
	}
	return found
}

var conversions = map[string]endpoint.Type{"int": endpoint.Integer, "float": endpoint.Number}

func (r Reads) got(call Expr, method string) endpoint.Field {
	f := call.Source.Facts
	field := endpoint.Field{Name: r.Text(call.Source, f.Argument(call.ID, 0, "key"))}
	field.Schema.Type = conversions[f.Name(f.NameOf(f.Argument(call.ID, 2, "type")))]
	if method == "getlist" {
		field.Schema = endpoint.Schema{Type: endpoint.Array, Items: &endpoint.Schema{Type: cmp.Or(field.Schema.Type, endpoint.String)}}
	} else if value := r.Constant(call.Source, f.Argument(call.ID, 1, "default")); value != "" {
		field.Schema.Default = value
	}
	return field
}

// tested reads a comparison of a string with a part, which can only ask whether it is a key.
func (r Reads) tested(key Expr) read {
	f, stmt := key.Source.Facts, key.Source.Facts.StmtOf(key.ID)
	_, end := f.ExprsOf(stmt)
	last := key.ID + 1
	for last+1 < end && f.Exprs[last+1].Kind == facts.Member && f.Exprs[last+1].Operand() == last {
		last++
	}
	if last+1 >= end || f.Exprs[last+1].Kind != facts.Opaque {
		return read{}
	}
	// A guard that leaves without it is for a key that must be there.
	leaves := f.Stmts[stmt].Kind == facts.Branch && f.Stmts[stmt].After == stmt+2 && f.Stmts[stmt+1].Kind == facts.Return
	demands := leaves && f.Exprs[last+1].Flags&facts.Equates == 0
	return read{r.PartAt(Expr{key.Source, last}), endpoint.Field{Name: f.Literal(key.ID)}, true, demands}
}

func (r Reads) take(reader graph.Symbol, part Part, field endpoint.Field) {
	if part.Header != nil {
		field.Name = part.Header(field.Name)
	}
	switch {
	case field.Name == "", part.In == endpoint.InBody && r.Route.Method == "GET":
	case part.In == endpoint.InHeader && strings.EqualFold(field.Name, "Authorization"):
		// A backend that only says who is calling turns nobody away.
		if reader.Name() != "authenticate" {
			r.Ask(endpoint.Bearer(reader.Key()))
		}
	default:
		if part.Encoding == endpoint.Multipart {
			field.Schema = endpoint.Schema{Type: endpoint.File}
		} else if part.Encoding == endpoint.Form {
			field.Schema.Type = cmp.Or(field.Schema.Type, endpoint.String)
		}
		r.Take(part.In, field)
	}
}

// Session returns the cookie of someone who has logged in.
func Session(name string, reader graph.Symbol) endpoint.Security {
	return endpoint.Security{In: endpoint.InCookie, Name: name, Reader: reader.Key()}
}

// Convert types a path's parameter by the name of its converter.
func Convert(r *describe.Reader, c *endpoint.Contract, name, converter string) {
	if schema, known := converters[converter]; known && r.InPath(name) {
		c.Take(endpoint.InPath, endpoint.Field{Name: name, Schema: schema})
	}
}

var converters = map[string]endpoint.Schema{
	"int": {Type: endpoint.Integer}, "float": {Type: endpoint.Number, Example: 1.5}, "uuid": {Type: endpoint.String, Format: "uuid"},
}
