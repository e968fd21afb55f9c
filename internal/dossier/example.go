package dossier

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/graph"
)

// Example is a request that passes validation, once it has what it takes from earlier ones.
type Example struct {
	Method string `json:"method"`
	// URL is the path with its values and query, without a host.
	URL        string            `json:"url"`
	Parameters map[string]any    `json:"path_parameters"`
	Query      map[string]any    `json:"query"`
	Headers    map[string]any    `json:"headers"`
	Cookies    map[string]any    `json:"cookies"`
	Encoding   endpoint.Encoding `json:"encoding,omitempty"`
	// Body has a File where one is uploaded. It is null if there is none, or nothing is known of it.
	Body  any    `json:"body"`
	Takes []Take `json:"takes"`
	// Curl is a line for a POSIX shell, which reads $BASE_URL and $TOKEN. A socket has none.
	Curl string `json:"curl"`

	path string
	// account is the user and password that the Authorization header encodes, if it does.
	account string
}

// Take is a value that comes from the response of a route that was called first.
type Take struct {
	Route string `json:"route"`
	// From and Into are the names that lead to it, with "0" for the first item of an array.
	From []string       `json:"from"`
	In   endpoint.Place `json:"in"`
	Into []string       `json:"into"`
	// Scheme goes before a token, with a space.
	Scheme string `json:"scheme,omitempty"`
}

// File stands for one to upload.
type File struct {
	Name string `json:"file"`
}

// token stands for a credential until one is issued.
const token = "$TOKEN"

const authorization, basic = "Authorization", "Basic "

func newExample(route graph.Route, contract *endpoint.Contract) *Example {
	e := &Example{
		Method: route.Method, path: route.Path, Encoding: contract.Encoding, Takes: []Take{},
		Parameters: map[string]any{}, Query: map[string]any{}, Headers: map[string]any{}, Cookies: map[string]any{},
	}
	if e.Method == "ANY" {
		if e.Method = "GET"; contract.Body != nil {
			e.Method = "POST"
		}
	}
	for _, p := range contract.Parameters {
		if p.Required {
			e.values(p.In)[p.Name] = sample(p.Name, &p.Schema)
		}
	}
	for _, s := range contract.Security {
		if !s.Optional && e.values(s.In) != nil {
			e.values(s.In)[s.Name] = strings.TrimSpace(s.Scheme + " " + token)
		}
	}
	if contract.Body != nil && contract.Body.Type != endpoint.Unknown {
		e.Body = sample("", contract.Body)
	}
	return e
}

func (e *Example) values(in endpoint.Place) map[string]any {
	return map[endpoint.Place]map[string]any{
		endpoint.InPath: e.Parameters, endpoint.InQuery: e.Query, endpoint.InHeader: e.Headers, endpoint.InCookie: e.Cookies,
	}[in]
}

func (e *Example) set(s slot, value any) {
	holder := e.Body
	if s.in != endpoint.InBody {
		holder = e.values(s.in)
	}
	put(holder, s.path, value)
}

func put(holder any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	switch h := holder.(type) {
	case map[string]any:
		h[path[0]] = put(h[path[0]], path[1:], value)
	case []any:
		for i := range h {
			h[i] = put(h[i], path[1:], value)
		}
	}
	return holder
}

// eachField visits the strings and numbers in the objects of a body, in order, and may replace them.
func eachField(body any, visit func(name string, value any) any) {
	object, _ := body.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if _, nested := object[name].(map[string]any); nested {
			eachField(object[name], visit)
		} else {
			object[name] = visit(name, object[name])
		}
	}
}

// find returns the first value in the body whose name matches, or nil.
func (e *Example) find(match func(name string) bool) (found any) {
	eachField(e.Body, func(name string, value any) any {
		if found == nil && match(name) {
			found = value
		}
		return value
	})
	return found
}

// copyCredentials logs in as whoever an earlier request signed up.
func (e *Example) copyCredentials(signUp *Example) {
	if e.Headers[authorization] == basic+token {
		user := cmp.Or(signUp.find(func(name string) bool { return sameWord(name, "username") }), signUp.find(isEmail))
		if password := signUp.find(isPassword); user != nil && password != nil {
			e.account = text(user) + ":" + text(password)
			e.Headers[authorization] = basic + base64.StdEncoding.EncodeToString([]byte(e.account))
		}
	}
	eachField(e.Body, func(name string, value any) any {
		if same := signUp.find(func(other string) bool { return sameWord(other, name) }); same != nil {
			return same
		}
		switch word(name) {
		case "username", "login", "user", "identifier":
			if email := signUp.find(isEmail); email != nil {
				return email
			}
		}
		return value
	})
}

func (e *Example) finish() {
	e.URL = parameter.ReplaceAllStringFunc(e.path, func(name string) string {
		return url.PathEscape(text(e.Parameters[name[1:len(name)-1]]))
	})
	if query := formOf(e.Query).Encode(); query != "" {
		e.URL += "?" + query
	}
	if e.Method != "WS" {
		e.Curl = e.curl()
	}
}

func formOf(fields map[string]any) url.Values {
	form := url.Values{}
	for name, value := range fields {
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		for _, item := range items {
			form.Add(name, text(item))
		}
	}
	return form
}

func text(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case File:
		return v.Name
	}
	return encode(value)
}
