package request

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Part is a place in the request, or a value within one.
type Part struct {
	In   endpoint.Place
	path string // each name after a separator
}

const separator = "\x00"

// Member returns a value within p. Only a body has several levels.
func (p Part) Member(name string) replay.Value {
	if p.path != "" && (p.In != endpoint.InBody || name == "length") || strings.Contains(name, replay.Hole) {
		return nil
	}
	return Part{p.In, p.path + separator + name}
}

func (p Part) names() []string { return strings.Split(p.path, separator)[1:] }

// header returns the name of one in lower case, and "" for any other part.
func (p Part) header() string {
	if p.In != endpoint.InHeader {
		return ""
	}
	return strings.ToLower(strings.TrimPrefix(p.path, separator))
}

// Reading returns a method that gives one value of p by its name, or all without one.
func (p Part) Reading() replay.Native {
	return func(c *replay.Call) replay.Value {
		if c.Arg(0, "") == replay.None {
			return p
		}
		return p.Member(c.Text(0, ""))
	}
}

// Object is one that a framework gives its handlers.
type Object struct{ Members map[string]replay.Value }

// Member returns one that says something of the request or the response.
func (o *Object) Member(name string) replay.Value { return o.Members[name] }

// The parts that a request is made of.
var (
	Body    = Part{In: endpoint.InBody}
	Query   = Part{In: endpoint.InQuery}
	Path    = Part{In: endpoint.InPath}
	Headers = Part{In: endpoint.InHeader}
	Cookies = Part{In: endpoint.InCookie}
)

// Named has them by the names that libraries use.
var Named = map[string]Part{
	"body": Body, "json": Body, "form": Body, "query": Query, "querystring": Query, "params": Path, "param": Path,
	"headers": Headers, "header": Headers, "cookies": Cookies, "cookie": Cookies,
}

// Plain returns a request that has its parts as members, as those of Express and Fastify do.
func Plain() *Object {
	return &Object{map[string]replay.Value{
		"body": Body, "query": Query, "params": Path, "headers": Headers, "cookies": Cookies, "signedCookies": Cookies,
	}}
}

// evidence is how a note is known, the best first.
type evidence uint8

const (
	validated evidence = iota
	typed
	read
	converted
)

type note struct {
	Part
	schema   endpoint.Schema
	evidence evidence
	optional bool
}

// Validated notes that a part is checked against a schema.
func (t *Trace) Validated(part Part, schema endpoint.Schema) {
	t.notes = append(t.notes, note{Part: part, schema: schema, evidence: validated})
}

// Typed notes the annotation of a part, which may be none.
func (t *Trace) Typed(part Part, source *graph.Source, annotation facts.ExprID) {
	if annotation != 0 {
		t.Expects(part, t.Annotated(source, annotation))
	}
}

// Expects is Typed for an annotation that is already read.
func (t *Trace) Expects(part Part, schema endpoint.Schema) {
	if schema.Type != endpoint.Unknown && (schema.Type != endpoint.Object || len(schema.Fields) > 0) {
		t.notes = append(t.notes, note{Part: part, schema: schema, evidence: typed, optional: part.In != endpoint.InBody})
	}
}

// automatic lists the headers that a client or a proxy sends by itself.
var automatic = lang.Words(`accept accept-encoding accept-language connection content-length content-type cookie host origin referer referrer
	user-agent x-forwarded-for x-forwarded-host x-forwarded-proto x-real-ip`)

func (t *Trace) read(part Part, c *replay.Call) {
	if part.header() == "authorization" {
		t.Contract.Ask(endpoint.Bearer(c.Owner().Key()))
	}
	t.notes = append(t.notes, note{part, describe.Unknown, read, part.In != endpoint.InBody || hasFallback(c)})
}

// hasFallback reports whether an expression is followed by a value to use in its place.
func hasFallback(c *replay.Call) bool {
	source, site := c.Site()
	_, end := source.Facts.ExprsOf(source.Facts.StmtOf(site))
	return slices.ContainsFunc(source.Facts.Exprs[site:end], func(x facts.Expr) bool { return x.Kind == facts.Otherwise && x.A == int32(site) })
}

// settle writes the notes into the contract. What a schema or a type describes, plain reads do not add to.
func (t *Trace) settle() {
	slices.SortStableFunc(t.notes, func(a, b note) int { return cmp.Compare(a.evidence, b.evidence) })
	places, described := map[endpoint.Place]*endpoint.Schema{}, map[Part]bool{}
	for _, n := range t.notes {
		if header := n.header(); header == "authorization" || automatic[header] {
			continue
		}
		if places[n.In] == nil {
			places[n.In] = new(describe.Unknown)
		}
		n.apply(places[n.In], described)
	}
	if body := places[endpoint.InBody]; body != nil && t.Route.Method != "GET" && t.Route.Method != "HEAD" {
		t.Contract.Body = body
	}
	for _, in := range []endpoint.Place{endpoint.InPath, endpoint.InQuery, endpoint.InHeader, endpoint.InCookie} {
		for _, field := range cmp.Or(places[in], &describe.Unknown).Fields {
			if in == endpoint.InHeader && strings.EqualFold(field.Name, "authorization") {
				t.Contract.Ask(endpoint.Bearer(t.Route.Handler))
			} else if in != endpoint.InPath || t.InPath(field.Name) {
				t.Contract.Take(in, field)
			}
		}
	}
	t.settleResponse()
}

func (n note) apply(schema *endpoint.Schema, described map[Part]bool) {
	at := Part{In: n.In}
	for _, name := range n.names() {
		if described[at] && n.evidence != validated || schema.Type != endpoint.Unknown && schema.Type != endpoint.Object {
			return
		}
		// A schema's fields may be shared with others.
		schema.Type, schema.Fields = endpoint.Object, slices.Clone(schema.Fields)
		if at.path += separator + name; schema.Field(name) == nil {
			schema.Add(endpoint.Field{Name: name, Required: !n.optional || at != n.Part, Schema: describe.Unknown, Evidence: endpoint.Assumed})
		}
		schema = &schema.Field(name).Schema
	}
	switch {
	case schema.Type == endpoint.Unknown:
		*schema = n.schema
	case n.evidence == validated:
		schema.Fields = slices.Clone(schema.Fields)
		for _, field := range n.schema.Fields {
			schema.Add(field)
		}
	}
	// A type of the query is often that of one helper, and not of all who read it.
	described[at] = described[at] || len(n.schema.Fields) > 0 && (n.evidence == validated || n.In == endpoint.InBody)
}
