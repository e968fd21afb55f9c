package fastify

import (
	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/request"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
)

func describeRoute(r *describe.Reader, contract *endpoint.Contract) {
	if r.Route.Framework != title {
		return
	}
	t, req := request.Begin(r, contract, replay.Framework{Call: typeBox}), request.Plain()
	req.Members["jwtVerify"] = replay.Native(func(c *replay.Call) replay.Value {
		contract.Ask(endpoint.Bearer(c.Owner().Key()))
		return nil
	})
	t.Arguments = []replay.Value{req, t.Response(), nil, nil}
	for _, types := range t.TypeArguments() {
		for key, part := range map[string]request.Part{"Body": request.Body, "Querystring": request.Query, "Params": request.Path, "Headers": request.Headers} {
			if len(types) > 0 && types[0].Field(key) != nil {
				t.Expects(part, types[0].Field(key).Schema)
			}
		}
	}
	if r.Handler.Exists() {
		for _, returned := range r.Handler.Source.Facts.List(r.Handler.Decl().Returns) {
			t.Replies(r.Handler.Source, facts.ExprID(returned))
		}
	}
	var chain []replay.Value
	if c := t.CallAt(r.Route.Registered); c != nil {
		options, handler := shorthandArguments(c)
		if len(c.Rest(0)) == 1 {
			options, handler = c.Arg(0, ""), c.Option(c.Arg(0, ""), "handler")
		}
		declaredSchemas(t, c, c.Option(options, "schema"))
		chain = append(ownHooks(c, options), handler)
	}
	t.Finish(chain...)
}

func declaredSchemas(t *request.Trace, c *replay.Call, schemas replay.Value) {
	for _, name := range []string{"body", "querystring", "query", "params", "headers"} {
		if given := c.Option(schemas, name); given != replay.None && schemas != nil {
			t.Validated(request.Named[name], jsonSchema(c, given, 0))
		}
	}
	for _, status := range []string{"2xx", "201", "200"} {
		if schema := jsonSchema(c, c.Option(c.Option(schemas, "response"), status), 0); schema.Type != endpoint.Unknown {
			t.Contract.Response = &schema
		}
	}
}
