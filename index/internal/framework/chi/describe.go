package chi

import (
	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/nethttp"
	"github.com/faultline/faultline/index/internal/lang/golang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/endpoint"
)

// describeCall knows chi's parameters, and its package render.
func describeCall(r *describe.Reader, c link.Call, contract *endpoint.Contract) {
	render := golang.NameIn("github.com/go-chi/render", c.Callee)
	if render == "" && golang.NameIn(importPath, c.Callee) != "URLParam" {
		return
	}
	for _, call := range nethttp.Calls(r, c) {
		switch render {
		case "":
			call.Read(contract, endpoint.InPath, 1)
		case "Bind", "Decode", "DecodeJSON":
			call.Arg(1).BindJSON(contract)
		case "JSON", "Respond":
			if call.HasSucceeded() {
				call.Arg(2).Respond(contract)
			}
		}
	}
}
