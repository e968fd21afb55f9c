package echo

import (
	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/nethttp"
	"github.com/faultline/faultline/index/internal/framework/structtags"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/lang/golang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/endpoint"
)

var (
	places    = map[string]endpoint.Place{"Param": endpoint.InPath, "QueryParam": endpoint.InQuery, "Cookie": endpoint.InCookie}
	accessors = lang.Words("Bind FormValue FormFile JSON JSONPretty")
)

func describeCall(r *describe.Reader, c link.Call, contract *endpoint.Contract) {
	name := golang.MethodOf(c, func(class string) bool { return golang.Within(importPath, class) == "Context" })
	if places[name] == "" && !accessors[name] {
		return
	}
	for _, call := range nethttp.Calls(r, c) {
		switch {
		case places[name] != "":
			call.Read(contract, places[name], 0)
		case name == "Bind":
			bind(call.Arg(0), contract)
		case name == "FormValue":
			call.ReadValue(contract)
		case name == "FormFile":
			call.ReadFile(contract)
		case call.Arg(0).IsSuccess():
			call.Arg(1).Respond(contract)
		}
	}
}

// bind takes only tagged fields from anywhere but JSON, and reads the query only where there is no body.
func bind(target nethttp.Operand, c *endpoint.Contract) {
	if target.Bind(c, endpoint.InPath, structtags.Codec{Key: "param", Strict: true}); target.HasBody() {
		target.BindBody(c, structtags.Codec{Key: "form", Strict: true})
	} else {
		target.Bind(c, endpoint.InQuery, structtags.Codec{Key: "query", Strict: true})
	}
}
