package request

import (
	"github.com/faultline/faultline/index/internal/framework/zod"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Response returns one whose methods send its body or are chained, as those of Express and Fastify are.
func (t *Trace) Response() *Object {
	response := &Object{map[string]replay.Value{}}
	status := replay.Native(func(c *replay.Call) replay.Value {
		if Fails(c, 0) {
			return nil
		}
		return response
	})
	send := replay.Native(func(c *replay.Call) replay.Value {
		t.Sends(c)
		return nil
	})
	for name := range lang.Words("set header headers setHeader type cookie setCookie clearCookie location") {
		response.Members[name] = replay.Native(func(*replay.Call) replay.Value { return response })
	}
	response.Members["status"], response.Members["code"] = status, status
	response.Members["json"], response.Members["send"] = send, send
	return response
}

var successes = lang.Words("OK CREATED ACCEPTED Ok Created Accepted")

// Fails reports whether an argument is a status that is not known to be one of success.
func Fails(c *replay.Call, position int) bool {
	if status := zod.Number(c.Arg(position, "")); status != nil {
		return *status >= 300
	}
	source, site := c.Site()
	f := source.Facts
	given := f.Argument(site, position, "")
	return given != 0 && !successes[f.Name(f.NameOf(given))]
}

// Sends notes that the first argument of a call is the body of a response.
func (t *Trace) Sends(c *replay.Call) {
	source, site := c.Site()
	t.Replies(source, source.Facts.Argument(site, 0, ""))
}

// Replies notes that an expression is the body of a response.
func (t *Trace) Replies(source *graph.Source, id facts.ExprID) {
	if id != 0 {
		t.replies = append(t.replies, graph.Place{Path: source.Path, Site: id})
	}
}

// settleResponse takes the reply of which most is known.
func (t *Trace) settleResponse() {
	if t.Contract.Response != nil {
		return
	}
	for _, reply := range t.replies {
		schema := t.Value(t.Graph.File(reply.Path).Source, reply.Site)
		if best := t.Contract.Response; schema.Type != endpoint.Unknown && (best == nil || size(schema) > size(*best)) {
			t.Contract.Response = &schema
		}
	}
}

func size(schema endpoint.Schema) int {
	if schema.Items != nil {
		return 1 + size(*schema.Items)
	}
	return len(schema.Fields)
}
