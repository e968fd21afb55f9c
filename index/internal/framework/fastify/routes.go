package fastify

import (
	"strings"

	"github.com/faultline/faultline/index/internal/replay"
)

var (
	verbs = map[string]string{
		"get": "GET", "post": "POST", "put": "PUT", "patch": "PATCH", "delete": "DELETE", "head": "HEAD", "options": "OPTIONS", "all": "ANY",
	}
	// hooks lists those that a request runs if all goes well.
	hooks = []string{"onRequest", "preParsing", "preValidation", "preHandler", "preSerialization", "onSend", "onResponse"}
)

var methods = func() map[string]replay.Method {
	all := map[string]replay.Method{"route": route, "register": register, "addHook": addHook, "decorate": decorate, "setErrorHandler": setErrorHandler}
	for name, method := range verbs {
		all[name] = shorthand(method)
	}
	for _, name := range strings.Fields(`withTypeProvider setNotFoundHandler setValidatorCompiler setSerializerCompiler
		decorateRequest decorateReply addSchema after`) {
		all[name] = func(r *replay.Router, _ *replay.Call) replay.Value { return r.Object }
	}
	return all
}()

// join gives "/" the prefix itself, where it is served with a last slash and without.
func join(prefix, path string) string {
	return replay.Join(prefix, strings.TrimPrefix(path, "/"))
}

// shorthandArguments returns the options and the handler, which may be among them.
func shorthandArguments(c *replay.Call) (options, handler replay.Value) {
	options, handler = c.Arg(1, ""), c.Arg(2, "")
	switch {
	case handler != replay.None:
		return options, handler
	case replay.IsFunction(options) || replay.IsUnknown(options):
		return replay.None, options
	}
	return options, c.Option(options, "handler")
}

func shorthand(method string) replay.Method {
	return func(r *replay.Router, c *replay.Call) replay.Value {
		options, handler := shorthandArguments(c)
		serve(r, c, method, c.Text(0, ""), options, handler)
		return r.Object
	}
}

func route(r *replay.Router, c *replay.Call) replay.Value {
	options := c.Arg(0, "")
	path := c.Option(options, "url")
	if path == replay.None {
		path = c.Option(options, "path")
	}
	for _, method := range replay.Flatten([]replay.Value{c.Option(options, "method")}) {
		name, known := method.(string)
		if !known || strings.Contains(name, replay.Hole) {
			name = "ANY"
		}
		serve(r, c, name, replay.Text(path), options, c.Option(options, "handler"))
	}
	return r.Object
}

func serve(r *replay.Router, c *replay.Call, method, path string, options, handler replay.Value) {
	if c.Option(options, "websocket") == true {
		method = "WS"
	}
	// Two colons are one that starts no parameter.
	parts := strings.Split(path, "::")
	for i, part := range parts {
		parts[i] = replay.Colons(part)
	}
	r.Serve(c, method, strings.Join(parts, ":"), append(ownHooks(c, options), handler))
}

func ownHooks(c *replay.Call, options replay.Value) (chain []replay.Value) {
	for _, hook := range hooks {
		chain = append(chain, c.Option(options, hook))
	}
	return chain
}
