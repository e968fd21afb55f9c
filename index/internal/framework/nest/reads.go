package nest

import (
	"slices"

	"github.com/faultline/faultline/index/internal/framework/request"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// trace begins one in which only some of a route's code runs.
func (s signature) trace(before []graph.Key, handler graph.Key) (*request.Trace, *request.Object) {
	part := *s.Reader
	part.Route.Before, part.Route.Handler, part.Route.Through = before, handler, nil
	req := request.Plain()
	req.Members["get"], req.Members["header"] = request.Headers.Reading(), request.Headers.Reading()
	return request.Begin(&part, s.Contract), req
}

// traceGuards finds what middleware and guards read. Middleware is given the request
// and a guard a context that leads to it, so one object stands for both.
func (s signature) traceGuards() {
	t, req := s.trace(slices.DeleteFunc(slices.Clone(s.Route.Before), func(key graph.Key) bool {
		code := s.Graph.Symbol(key)
		return !code.Exists() || code.Decl().Kind == facts.Method && code.Name() != "use" && code.Name() != "canActivate"
	}), 0)
	itself := replay.Native(func(*replay.Call) replay.Value { return req })
	req.Members["switchToHttp"], req.Members["getRequest"] = itself, itself
	t.Arguments = []replay.Value{req, nil, nil}
	t.Finish()
}

// traceHandler finds what a handler reads of the parameters that no type describes.
func (s signature) traceHandler() {
	t, req := s.trace(nil, s.Handler.Key())
	for _, param := range s.Handler.Params() {
		var given replay.Value
		for _, d := range decoratorsIn(s.Constants, s.Handler.Source, param.Decorators) {
			switch in := places[d.name]; {
			case d.name == "Req", d.name == "Request":
				given = req
			case d.name == "Res", d.name == "Response":
				given = t.Response()
			case in != "" && !isText(d.Arg(0, "")) && !isDescribed(s.Annotated(s.Handler.Source, param.Type)):
				given = request.Part{In: in}
			}
		}
		t.Arguments = append(t.Arguments, given)
	}
	t.Finish()
}
