package nest

import (
	"slices"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// made is what a call of one of Nest's functions gives: mostly a decorator.
type made struct {
	name string
	*replay.Call
}

// verbs has the method of each decorator that makes a route.
var verbs = map[string]string{
	"Get": "GET", "Post": "POST", "Put": "PUT", "Patch": "PATCH", "Delete": "DELETE",
	"Head": "HEAD", "Options": "OPTIONS", "Search": "SEARCH", "All": "ANY", "Sse": "GET",
}

var enhancers = lang.Words("UseGuards UseInterceptors UsePipes UseFilters")

func replayCall(callee *link.Value, c *replay.Call) replay.Value {
	switch name := nameOf(callee); name {
	case "":
		return nil
	case "NestFactory.create":
		return newApplication(c)
	case "applyDecorators":
		return replay.ListOf(c.Rest(0)...)
	case "forwardRef":
		return c.Invoke(c.Arg(0, ""))
	case "mixin", "ConditionalModule.registerWhen":
		return c.Arg(0, "")
	default:
		return &made{name, c}
	}
}

// decorators are those of Nest's on one declaration, composed ones taken apart. The outermost is first.
type decorators []*made

func decoratorsIn(p *replay.Program, source *graph.Source, list facts.ListID) (all decorators) {
	for _, id := range source.Facts.List(list) {
		for _, v := range each(p.At(source, facts.ExprID(id))) {
			if decorator, ok := v.(*made); ok {
				all = append(all, decorator)
			}
		}
	}
	return all
}

// decoratorsOf returns those of a class and then of its bases, as their metadata is inherited.
func decoratorsOf(p *replay.Program, class *link.Value) (all decorators) {
	for _, base := range p.Lineage(class) {
		if base.Is(link.Class) {
			p.Consult(base.Symbol.Source)
			all = append(all, decoratorsIn(p, base.Symbol.Source, base.Symbol.Decl().Decorators)...)
		}
	}
	return all
}

// find returns the one of a name that takes effect, or nil.
func (d decorators) find(name string) *made {
	if i := slices.IndexFunc(d, func(m *made) bool { return m.name == name }); i >= 0 {
		return d[i]
	}
	return nil
}

// arguments returns those of all that have a name, in the order in which they are applied.
func (d decorators) arguments(name string) (all []replay.Value) {
	for _, decorator := range slices.Backward(d) {
		if decorator.name == name {
			all = append(all, each(decorator.Rest(0)...)...)
		}
	}
	return all
}

// each returns all that some values may be or list, however deep.
func each(values ...replay.Value) (all []replay.Value) {
	const deepest = 8
	var add func(values []replay.Value, depth int)
	add = func(values []replay.Value, depth int) {
		for _, value := range values {
			for _, v := range replay.Alternatives(value) {
				if replay.IsList(v) && depth < deepest {
					add(replay.Items(v), depth+1)
				} else if v != replay.None {
					all = append(all, v)
				}
			}
		}
	}
	add(values, 0)
	return all
}

// classOf returns the class of the workspace that v is or is an instance of, or nil.
func classOf(v replay.Value) *link.Value {
	if object, ok := v.(*replay.Object); ok && object.Class.Is(link.Instance) && !object.Class.Symbol.Decl().Transparent() {
		return link.ClassOf(object.Class)
	}
	if class, _ := v.(*link.Value); class.Is(link.Class) {
		return class
	}
	return nil
}

// externalName is nameOf for a value of the replay.
func externalName(v replay.Value) string {
	external, _ := v.(*link.Value)
	return nameOf(external)
}
