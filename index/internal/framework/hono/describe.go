package hono

import (
	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/request"
	"github.com/faultline/faultline/index/internal/framework/zod"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
)

func describeRoute(r *describe.Reader, contract *endpoint.Contract) {
	if r.Route.Framework != title {
		return
	}
	t := request.Begin(r, contract)
	t.Arguments = []replay.Value{newContext(t), nil}
	var chain []replay.Value
	if registered := t.CallAt(r.Route.Registered); registered != nil {
		chain = append(registered.Rest(0), declaredRoute(t, registered))
	}
	t.Finish(chain...)
}

func newContext(t *request.Trace) *request.Object {
	form := replay.Native(func(*replay.Call) replay.Value {
		t.Contract.Encoding = endpoint.Form
		return request.Body
	})
	req := &request.Object{Members: map[string]replay.Value{
		"query": request.Query.Reading(), "queries": request.Query.Reading(), "param": request.Path.Reading(), "header": request.Headers.Reading(),
		"json": request.Body.Reading(), "parseBody": form,
	}}
	json := replay.Native(func(c *replay.Call) replay.Value {
		if !request.Fails(c, 1) {
			t.Sends(c)
		}
		return nil
	})
	return &request.Object{Members: map[string]replay.Value{"req": req, "json": json}}
}

// declaredRoute reads the schemas of a route that createRoute made, and returns its middleware.
func declaredRoute(t *request.Trace, c *replay.Call) replay.Value {
	under := func(v replay.Value, keys ...string) replay.Value {
		for _, key := range keys {
			v = c.Option(v, key)
		}
		return v
	}
	config := c.Arg(0, "")
	for _, name := range []string{"params", "query", "headers", "cookies"} {
		if schema := zod.Of(under(config, "request", name)); schema != nil {
			t.Validated(request.Named[name], *schema)
		}
	}
	for _, encoding := range []endpoint.Encoding{endpoint.JSON, endpoint.Form, endpoint.Multipart} {
		if schema := zod.Of(under(config, "request", "body", "content", string(encoding), "schema")); schema != nil {
			t.Validated(request.Body, *schema)
			t.Contract.Encoding = encoding
			break
		}
	}
	for _, status := range []string{"201", "200"} {
		if schema := zod.Of(under(config, "responses", status, "content", string(endpoint.JSON), "schema")); schema != nil {
			t.Contract.Response = schema
		}
	}
	return under(config, "middleware")
}
