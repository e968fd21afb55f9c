package lsp

import (
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/faultline/faultline/internal/ops"
)

func TestCommandsWaitForTheIndexAndForEdits(t *testing.T) {
	e := connect(t, repository(t, app), Options{})
	e.initialize(nil)
	e.breakFind("store.py")
	e.replace("api.py", "/v1", "/v2")

	var routes ops.RoutesResult
	must(t, e.Command(e.ctx, "faultline.routes", nil, &routes))
	equal(t, "route", routes.Routes[0].Path, "/v2/items/{key}")

	for _, subject := range []object{{"target": "find"}, {"uri": e.URI("api.py"), "position": e.at("api.py", "find(db")}} {
		var impact ops.ImpactResult
		must(t, e.Command(e.ctx, "faultline.impact", subject, &impact))
		equal(t, "target", impact.Target, "store.py::find")
		equal(t, "chain", impact.Routes[0].Via, []string{"api.py::read", "store.py::find"})
	}

	var slice ops.SliceResult
	must(t, e.Command(e.ctx, "faultline.slice", nil, &slice))
	contains(t, slice.Text, "key, tenant):", "assert find(None, 1)")
}

func TestBadCommandsAreRefusedWithAReason(t *testing.T) {
	e := start(t, repository(t, app), nil)
	command := func(name string, argument object) error { return e.Command(e.ctx, name, argument, nil) }
	refused(t, command("faultline.nothing", nil), jsonrpc2.CodeInvalidParams, "faultline.nothing")
	refused(t, command("faultline.slice", object{"budget": "many"}), jsonrpc2.CodeInvalidParams, "budget")
	refused(t, command("faultline.slice", object{"position": span(0, 0, 0).Start}), jsonrpc2.CodeInvalidParams, "uri")
	refused(t, command("faultline.slice", object{"ranges": []any{span(0, 0, 1)}}), jsonrpc2.CodeInvalidParams, "uri")
	refused(t, command("faultline.slice", object{"uri": e.URI("api.py"), "ranges": []any{span(99, 0, 1)}}), codeRequestFailed, "no line 100")
	refused(t, command("faultline.slice", object{"target": "find", "direction": "left"}), codeRequestFailed, "no direction")
	refused(t, command("faultline.slice", object{"target": "find", "depth": 11}), codeRequestFailed, "from 1 to 10")
	refused(t, command("faultline.impact", nil), codeRequestFailed, "name a symbol")
	refused(t, command("faultline.impact", object{"target": "fnid"}), codeRequestFailed, "store.py::find")
	refused(t, command("faultline.impact", object{"uri": e.URI("../other.py")}), codeRequestFailed, "in no folder")
	refused(t, command("faultline.check", object{"base": "nowhere"}), codeRequestFailed, "nowhere")
	refused(t, e.Call(e.ctx, "workspace/executeCommand", object{"command": "faultline.impact", "arguments": []string{"find"}}, nil),
		jsonrpc2.CodeInvalidParams, "an object")
	must(t, e.Call(e.ctx, "workspace/executeCommand", object{"command": "faultline.check"}, nil))
}
