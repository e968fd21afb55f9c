package express

import (
	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/request"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
)

func describeRoute(r *describe.Reader, contract *endpoint.Contract) {
	if r.Route.Framework != title {
		return
	}
	t, req := request.Begin(r, contract), request.Plain()
	req.Members["get"], req.Members["header"] = request.Headers.Reading(), request.Headers.Reading()
	t.Arguments = []replay.Value{req, t.Response(), nil}
	// A registration and a request are both given the types of the path, the response, the body and the query.
	for _, types := range t.TypeArguments() {
		for position, part := range map[int]request.Part{0: request.Path, 2: request.Body, 3: request.Query} {
			if position < len(types) {
				t.Expects(part, types[position])
			}
		}
	}
	var chain []replay.Value
	if registered := t.CallAt(r.Route.Registered); registered != nil {
		chain = registered.Rest(0)
	}
	t.Finish(chain...)
}
