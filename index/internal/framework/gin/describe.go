package gin

import (
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/nethttp"
	"github.com/faultline/faultline/index/internal/framework/structtags"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/lang/golang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/endpoint"
)

var (
	places = map[string]endpoint.Place{
		"Param": endpoint.InPath, "GetHeader": endpoint.InHeader, "Cookie": endpoint.InCookie,
		"Query": endpoint.InQuery, "DefaultQuery": endpoint.InQuery, "GetQuery": endpoint.InQuery, "QueryArray": endpoint.InQuery,
		"PostForm": endpoint.InBody, "DefaultPostForm": endpoint.InBody, "GetPostForm": endpoint.InBody,
	}
	responders = lang.Words("JSON IndentedJSON PureJSON SecureJSON AsciiJSON")
	form       = structtags.Codec{Key: "form"}
)

func describeCall(r *describe.Reader, c link.Call, contract *endpoint.Contract) {
	name := golang.MethodOf(c, func(class string) bool { return golang.Within(importPath, class) == "Context" })
	_, binding, binds := strings.Cut(name, "Bind")
	if !binds && places[name] == "" && !responders[name] && name != "FormFile" {
		return
	}
	for _, call := range nethttp.Calls(r, c) {
		switch {
		case binds:
			bind(call, r.Route.Method, binding, contract)
		case places[name] != "":
			call.Read(contract, places[name], 0)
		case name == "FormFile":
			call.ReadFile(contract)
		case call.Arg(0).IsSuccess():
			call.Arg(1).Respond(contract)
		}
	}
}

func bind(call nethttp.Operand, method, binding string, c *endpoint.Contract) {
	if strings.HasSuffix(binding, "With") {
		binding = call.Arg(1).Origin().Name()
	}
	switch target := call.Arg(0); strings.TrimPrefix(binding, "BodyWith") {
	case "JSON":
		target.BindJSON(c)
	case "Query":
		target.Bind(c, endpoint.InQuery, form)
	case "Uri":
		target.Bind(c, endpoint.InPath, structtags.Codec{Key: "uri"})
	case "Header":
		target.Bind(c, endpoint.InHeader, structtags.Codec{Key: "header"})
	case "FormPost", "FormMultipart":
		target.Bind(c, endpoint.InBody, form)
	case "", "Default", "Form":
		if method == "GET" {
			target.Bind(c, endpoint.InQuery, form)
		} else if binding == "Form" {
			target.Bind(c, endpoint.InBody, form)
		} else {
			target.BindBody(c, form)
		}
	}
}
