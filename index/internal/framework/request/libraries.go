package request

import (
	"strings"

	"github.com/faultline/faultline/index/internal/framework/zod"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
)

// schemes has the word that the middleware of each library wants before its credential.
var schemes = map[string]string{
	"express-jwt": "Bearer", "express-oauth2-jwt-bearer": "Bearer", "hono/jwt": "Bearer", "hono/jwk": "Bearer", "hono/bearer-auth": "Bearer",
	"express-basic-auth": "Basic", "hono/basic-auth": "Basic",
}

// library reads a call that made middleware outside the workspace, and reports whether it knew the kind.
func (t *Trace) library(made *replay.Call) bool {
	library, name := made.Callee().Origin()
	switch first := made.Arg(0, ""); {
	case schemes[library] != "":
		t.ask(made, schemes[library], made.Option(first, "credentialsRequired") == false)
	case library == "passport" && name == "authenticate":
		t.passport(made)
	case library == "hono/validator":
		made.Invoke(made.Arg(1, ""), t.target(replay.Text(first)), t.Arguments[0])
	default:
		return t.upload(made) || t.validator(made, name)
	}
	return true
}

func (t *Trace) ask(made *replay.Call, scheme string, optional bool) {
	credential := endpoint.Bearer(made.Owner().Key())
	credential.Scheme, credential.Optional = scheme, optional
	if cookie, ok := made.Option(made.Arg(0, ""), "cookie").(string); ok {
		credential.Scheme, credential.In, credential.Name = "", endpoint.InCookie, cookie
	}
	t.Contract.Ask(credential)
}

// passport knows strategies by the names that they have by default.
func (t *Trace) passport(made *replay.Call) {
	for _, strategy := range replay.Flatten([]replay.Value{made.Arg(0, "")}) {
		switch strategy {
		case "jwt", "bearer":
			t.ask(made, "Bearer", false)
		case "basic":
			t.ask(made, "Basic", false)
		}
	}
}

// target returns the part that a validator names, or nil.
func (t *Trace) target(name string) replay.Value {
	part, known := Named[name]
	if !known {
		return nil
	}
	if name == "form" {
		t.Contract.Encoding = endpoint.Form
	}
	return part
}

// validator reads middleware that is given a schema. Which part it is for is
// said by an argument before it, by its key among options, or by the function's name.
func (t *Trace) validator(made *replay.Call, name string) (found bool) {
	check := func(target string, v replay.Value) {
		if schema := zod.Of(v); schema != nil {
			if part, ok := t.target(target).(Part); ok {
				t.Validated(part, *schema)
				found = true
			}
		}
	}
	first := made.Arg(0, "")
	check(replay.Text(first), made.Arg(1, ""))
	for _, target := range []string{"body", "query", "params", "headers"} {
		if check(target, made.Option(first, target)); strings.HasSuffix(strings.ToLower(name), target) {
			check(target, first)
		}
	}
	return found
}

// upload reads the middleware of multer that takes files under one name.
func (t *Trace) upload(made *replay.Call) bool {
	source, site := made.Site()
	f := source.Facts
	method := &f.Exprs[f.Exprs[site].B]
	if method.Kind != facts.Member {
		return false
	}
	uploader := replay.Making(made.Value(method.Operand()))
	if uploader == nil {
		return false
	}
	if library, _ := uploader.Callee().Origin(); library != "multer" {
		return false
	}
	t.Contract.Encoding = endpoint.Multipart
	if field, named := made.Arg(0, "").(string); named {
		if part, ok := Body.Member(field).(Part); ok {
			t.Validated(part, endpoint.Schema{Type: endpoint.File})
		}
	}
	return true
}
