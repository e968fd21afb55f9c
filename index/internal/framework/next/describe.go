package next

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/request"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

func object(members map[string]replay.Value) *request.Object {
	return &request.Object{Members: members}
}

func giving(v replay.Value) replay.Native { return func(*replay.Call) replay.Value { return v } }

// readable returns an object whose methods give the values of a part by name.
func readable(part request.Part) *request.Object {
	return object(map[string]replay.Value{"get": part.Reading(), "getAll": part.Reading(), "has": part.Reading()})
}

var address = object(map[string]replay.Value{"searchParams": readable(request.Query)})

// replayCall gives the parts of a request that functions lead to.
func replayCall(callee *link.Value, c *replay.Call) replay.Value {
	switch callee.Text {
	case "next/headers.headers":
		return readable(request.Headers)
	case "next/headers.cookies":
		return readable(request.Cookies)
	case "globalThis.URL":
		if c.Arg(0, "") == replay.Value(address) {
			return address
		}
	}
	return nil
}

func describeRoute(r *describe.Reader, contract *endpoint.Contract) {
	if r.Route.Framework != title {
		return
	}
	t := request.Begin(r, contract)
	if r.Route.Method == "ANY" {
		// Its query also has the parameters of the path. Middleware reads headers by their method.
		req := request.Plain()
		req.Members["query"], req.Members["headers"] = query{r}, headers{}
		t.Arguments = []replay.Value{req, t.Response()}
	} else {
		form := replay.Native(func(*replay.Call) replay.Value {
			contract.Encoding = endpoint.Multipart
			return readable(request.Body)
		})
		t.Arguments = []replay.Value{
			object(map[string]replay.Value{
				"json": giving(request.Body), "formData": form, "url": address, "nextUrl": address,
				"headers": readable(request.Headers), "cookies": readable(request.Cookies),
			}),
			object(map[string]replay.Value{"params": request.Path}),
		}
	}
	var chain []replay.Value
	for _, key := range append(slices.Clip(r.Route.Before), r.Route.Handler) {
		if s := r.Graph.Symbol(key); s.Exists() && s.Decl().Kind == facts.Variable {
			chain = append(chain, t.CallAt(graph.Place{Path: s.Source.Path}).Declaration(s))
		}
	}
	t.Finish(chain...)
}

type query struct{ *describe.Reader }

func (q query) Member(name string) replay.Value {
	if q.InPath(name) {
		return request.Path.Member(name)
	}
	return request.Query.Member(name)
}

type headers struct{}

func (headers) Member(name string) replay.Value {
	if name == "get" || name == "has" {
		return request.Headers.Reading()
	}
	return request.Headers.Member(name)
}

// describeResponse takes the body of which most is known, of those that are sent with a status of success.
func describeResponse(r *describe.Reader, c link.Call, contract *endpoint.Contract) {
	if r.Route.Framework != title || !c.Callee.Is(link.External) {
		return
	}
	f, body := c.Source.Facts, c.Arg(0, "")
	maker, isJSON := strings.CutSuffix(c.Callee.Text, ".json")
	if maker != "globalThis.Response" && maker != "next/server.NextResponse" {
		return
	}
	if !isJSON {
		if f.Exprs[body].Kind != facts.Call || f.Name(f.NameOf(body)) != "stringify" {
			return
		}
		body = f.Argument(body, 0, "")
	}
	if given := f.Entry(c.Arg(1, ""), "status"); given != 0 {
		if status := r.Number(c.Source, given); status == nil || *status >= 300 {
			return
		}
	}
	if schema := r.Value(c.Source, body); schema.Type != endpoint.Unknown && (contract.Response == nil || len(schema.Fields) > len(contract.Response.Fields)) {
		contract.Response = &schema
	}
}
