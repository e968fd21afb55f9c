package nethttp

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
)

var accessors = lang.Words("Get Values Has Cookie BasicAuth FormValue PostFormValue FormFile PathValue Decode Unmarshal Encode Write ParseFromRequest")

func describeCall(r *describe.Reader, c link.Call, contract *endpoint.Contract) {
	name := c.Source.Facts.Name(c.Source.Facts.NameOf(c.Site))
	if !accessors[name] || c.Callee.Is(link.Function) {
		return
	}
	for _, call := range Calls(r, c) {
		switch receiver := call.receiver().Origin(); {
		case receiver.isRequest():
			describeRequest(call, contract)
		case name == "Get" || name == "Values" || name == "Has":
			describeValues(call, receiver, contract)
		case name == "Decode" && receiver.isJSON("NewDecoder") && receiver.readsBody(0):
			call.Arg(0).BindJSON(contract)
		case call.isJSON("Unmarshal") && call.Arg(0).readsBody(0):
			call.Arg(1).BindJSON(contract)
		case name == "Encode" && receiver.isJSON("NewEncoder") && receiver.Arg(0).isWriter() && call.HasSucceeded():
			call.Arg(0).Respond(contract)
		case name == "Write" && call.receiver().isWriter() && call.HasSucceeded():
			call.Arg(0).marshalled().Respond(contract)
		case name == "ParseFromRequest" && call.Arg(0).Origin().isRequest() && strings.Contains(c.Callee.Text, "jwt"):
			call.Authorize(contract)
		}
	}
}

func describeRequest(call Operand, c *endpoint.Contract) {
	switch call.Name() {
	case "PathValue":
		call.Read(c, endpoint.InPath, 0)
	case "Cookie":
		call.Read(c, endpoint.InCookie, 0)
	case "FormValue":
		call.ReadValue(c)
	case "PostFormValue":
		call.Read(c, endpoint.InBody, 0)
	case "FormFile":
		call.ReadFile(c)
	case "BasicAuth":
		c.Ask(endpoint.Security{Scheme: "Basic", In: endpoint.InHeader, Name: "Authorization", Reader: call.function().Key()})
	}
}

// describeValues reads a look-up in a request's headers, query or form.
func describeValues(call, values Operand, c *endpoint.Contract) {
	holder := values.receiver().Origin()
	switch name := values.Name(); {
	case name == "Query" && holder.Name() == "URL" && holder.receiver().Origin().isRequest():
		call.Read(c, endpoint.InQuery, 0)
	case !holder.isRequest():
	case name == "Header":
		call.Read(c, endpoint.InHeader, 0)
	case name == "Form":
		call.ReadValue(c)
	case name == "PostForm":
		call.Read(c, endpoint.InBody, 0)
	}
}

// isRequest reports whether it is the one being served, which a framework's context has as a member.
func (o Operand) isRequest() bool {
	if t := o.receiver().Type(); o.Name() == "Request" && t.Is(link.Foreign) {
		return strings.HasSuffix(t.Text, ".Context")
	}
	return o.expr().Kind == facts.Name && nameOf(o.Type()) == "Request"
}

func (o Operand) isWriter() bool { return nameOf(o.Type()) == "ResponseWriter" }

// isJSON reports whether it calls a function of encoding/json, or of a package that stands in for that.
func (o Operand) isJSON(function string) bool {
	library := o.r.Eval(o.source, o.receiver().id)
	return o.source.Facts.IsCall(o.id) && strings.HasPrefix(o.Name(), function) && library.Is(link.External) && strings.Contains(library.Text, "json")
}

// readsBody reports whether it is the request's body, or is made from that by calls.
func (o Operand) readsBody(depth int) bool {
	if o = o.Origin(); o.expr().Kind != facts.Call || depth == longestAlias {
		return o.Name() == "Body" && o.receiver().Origin().isRequest()
	}
	return slices.ContainsFunc(o.source.Facts.Parts(o.expr()), func(arg int32) bool { return o.at(facts.ExprID(arg)).readsBody(depth + 1) })
}

// marshalled returns the value whose JSON some bytes are, or none.
func (o Operand) marshalled() Operand {
	if o = o.Origin(); o.Name() == "append" {
		o = o.Arg(0).Origin()
	}
	if !o.isJSON("Marshal") {
		return o.at(0)
	}
	return o.Arg(0)
}

// HasSucceeded reports whether the status that was set on the way to a call, if any, is 2xx.
func (o Operand) HasSucceeded() bool {
	f := o.source.Facts
	for id := o.id; id > f.Stmts[o.function().Decl().Stmt].First; id-- {
		block := f.Stmts[f.StmtOf(id)].Parent
		if !f.IsCall(id) || f.Stmts[block].After <= f.StmtOf(o.id) {
			continue // it is in a block that has ended
		}
		if setter := o.at(id); setter.Name() == "WriteHeader" {
			return setter.Arg(0).IsSuccess()
		} else if setter.Name() == "Status" && setter.Arg(0).Origin().isRequest() {
			return setter.Arg(1).IsSuccess()
		}
	}
	return o.caller == nil || o.caller.HasSucceeded()
}
