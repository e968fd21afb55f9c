package fastify

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
)

const pluginLibrary = "fastify-plugin"

// scope is what an instance has of its own, and the one that it inherits the rest from.
type scope struct {
	parent      *replay.Router
	decorations map[string]replay.Value
}

func scopeOf(r *replay.Router) *scope {
	if r.State == nil {
		r.State = &scope{decorations: map[string]replay.Value{}}
	}
	return r.State.(*scope)
}

func enclose(r *replay.Router, c *replay.Call, prefix string) *replay.Router {
	child := r.Branch(c, replay.Colons(prefix), nil)
	scopeOf(child).parent = r
	return child
}

// shared is a plugin that works on the instance that registers it, and so takes no prefix.
type shared struct{ plugin replay.Value }

func replayCall(callee *link.Value, c *replay.Call) replay.Value {
	if !isFrom(callee, pluginLibrary) {
		return nil
	}
	if c.Keep(c.Arg(0, "")); c.Option(c.Arg(1, ""), "encapsulate") == true {
		return c.Arg(0, "")
	}
	return &shared{c.Arg(0, "")}
}

func register(r *replay.Router, c *replay.Call) replay.Value {
	options := c.Arg(1, "")
	if isAutoload(c.Arg(0, "")) {
		autoload(r, c, options)
	} else {
		load(r, c, c.Arg(0, ""), prefixIn(c, options), options)
	}
	return r.Object
}

func prefixIn(c *replay.Call, options replay.Value) string {
	if prefix := c.Option(options, "prefix"); prefix != replay.None {
		return replay.Text(prefix)
	}
	return ""
}

func load(r *replay.Router, c *replay.Call, plugin replay.Value, prefix string, options replay.Value) {
	for _, plugin := range replay.Alternatives(exported(c, plugin)) {
		if s, isShared := plugin.(*shared); isShared {
			c.Invoke(s.plugin, r.Object, options)
		} else if replay.IsFunction(plugin) || replay.Making(plugin) != nil {
			c.Invoke(plugin, enclose(r, c, prefix).Object, options)
		}
	}
}

// exported returns what a module exports by default, and anything else as it is.
func exported(c *replay.Call, v replay.Value) replay.Value {
	if module, ok := v.(*link.Value); ok && module.Is(link.Module) {
		return c.Member(module, c.Protocol().Default)
	}
	return v
}

// addHook covers all the routes of an instance and of those within it, whichever came first.
func addHook(r *replay.Router, c *replay.Call) replay.Value {
	if slices.Contains(hooks, c.Text(0, "")) {
		r.Guards = append(r.Guards, c.Code(c.Arg(1, ""))...)
	} else if c.Text(0, "") == "onError" {
		r.Catches = append(r.Catches, c.Catches(nil, c.Arg(1, ""))...)
	}
	return r.Object
}

func setErrorHandler(r *replay.Router, c *replay.Call) replay.Value {
	r.Catches = append(r.Catches, c.Catches(nil, c.Arg(0, ""))...)
	return r.Object
}

func decorate(r *replay.Router, c *replay.Call) replay.Value {
	scopeOf(r).decorations[c.Text(0, "")] = c.Arg(1, "")
	return r.Object
}

func decoration(r *replay.Router, name string) replay.Value {
	for ; r != nil; r = scopeOf(r).parent {
		if v, found := scopeOf(r).decorations[name]; found {
			return v
		}
	}
	return nil
}
