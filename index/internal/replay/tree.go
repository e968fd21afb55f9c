package replay

import (
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/graph"
)

// RouterKind says whether a router can be served by itself.
type RouterKind uint8

// The kinds of router.
const (
	Group RouterKind = iota
	Application
)

// Router is a node of the tree of mounts.
type Router struct {
	Kind   RouterKind
	Object *Object
	Prefix string
	// Guards run before its own routes and those that it includes, whenever they
	// were registered. Middleware also covers what is mounted on it, and
	// HTTPMiddleware does but for sockets.
	Guards, Middleware, HTTPMiddleware []graph.Key
	// Catches handle the errors of its own routes and of those under it, but for other applications.
	Catches []graph.Catch
	// Loaders run before those of its own entries whose path has a parameter.
	Loaders map[string][]graph.Key
	// State is for the framework's rules.
	State any

	framework *Framework
	tree      *tree
	entries   []entry
	attached  bool
	adrift    bool // only its type is known, not where it came from
}

// entry is a route, another router, middleware for the entries after it, or handlers of errors for those before it.
type entry struct {
	path   string
	before []graph.Key
	moment moment
	place  graph.Place

	method  string
	handler graph.Key

	child *Router
	tie   Tie

	scope   *Scope
	catches []graph.Catch
}

// Tie says how one router is put under another.
type Tie uint8

// The ways to tie routers. Without any, the child has all its routes and the parent's guards.
const (
	// Copied takes only the routes that the child has so far.
	Copied Tie = 1 << iota
	// Unguarded hands requests over before the parent's guards.
	Unguarded
	// Reprefixed puts the prefix in place of the child's own.
	Reprefixed
	// Passing lets requests go on from the child, whose middleware so covers the parent's later entries too.
	Passing
	// Rooted lets the child see the whole path, whatever the parent is under.
	Rooted
)

// moment is when something was registered.
type moment struct {
	module *frame // nil within a function
	clock  int
}

type tree struct {
	routers []*Router
	clock   int
	// lost is set once something unknown was included, which may be any router.
	lost bool
}

func (t *tree) plant(object *Object, framework *Framework, kind RouterKind) *Router {
	object.router = &Router{Kind: kind, Object: object, framework: framework, tree: t}
	t.routers = append(t.routers, object.router)
	return object.router
}

// NewRouter returns one of the framework with a name, for which no code has an object.
func (p *Program) NewRouter(framework string, kind RouterKind) *Router {
	for i := range p.frameworks {
		if p.frameworks[i].Name == framework {
			return p.tree.plant(p.newObject(new(link.Value)), &p.frameworks[i], kind)
		}
	}
	panic("no framework is called " + framework)
}

// RoutersOf returns those of a framework so far, in the order in which they were made.
func (p *Program) RoutersOf(framework string) (routers []*Router) {
	for _, r := range p.tree.routers {
		if r.framework.Name == framework {
			routers = append(routers, r)
		}
	}
	return routers
}

// Shared returns the one application that a framework has by itself.
func (p *Program) Shared(framework string) *Router {
	if p.shared[framework] == nil {
		p.shared[framework] = p.NewRouter(framework, Application)
	}
	return p.shared[framework]
}

// Framework returns the name of the framework that r is of.
func (r *Router) Framework() string { return r.framework.Name }

// Branch returns a new router under r.
func (r *Router) Branch(c *Call, prefix string, before []graph.Key) *Router {
	child := c.NewRouter(r.framework.Name, Group)
	r.Attach(c, child.Object, prefix, before, 0)
	return child
}

func (c *Call) place() graph.Place {
	if c == nil || c.frame == nil {
		return graph.Place{}
	}
	return graph.Place{Path: c.frame.source.Path, Site: c.site}
}

// add takes a nil call for what no call registers.
func (r *Router) add(c *Call, e entry) {
	r.tree.clock++
	if e.place, e.moment.clock = c.place(), r.tree.clock; e.place.Path != "" && c.frame.parent == nil {
		e.moment.module = c.frame
	}
	r.entries = append(r.entries, e)
}

// Handle registers a route.
func (r *Router) Handle(c *Call, method, path string, handler graph.Key, before []graph.Key) {
	r.add(c, entry{path: path, before: before, method: strings.ToUpper(method), handler: handler})
}

// Serve registers a route whose handler is the last of a chain. Methods names
// those by which an object serves.
func (r *Router) Serve(c *Call, method, path string, chain []Value, methods ...string) {
	if chain = Flatten(chain); len(chain) == 0 {
		chain = []Value{nil}
	}
	last := len(chain) - 1
	handler, wrappers := c.Handler(chain[last], methods...)
	r.Handle(c, method, path, handler, append(c.CodeOf(chain[:last], methods...), wrappers...))
}

// Use adds middleware that covers only what is registered after it.
func (r *Router) Use(c *Call, scope Scope, code []graph.Key) {
	r.add(c, entry{scope: &scope, before: code})
}

// Recover adds handlers of errors that cover only what was registered before them.
func (r *Router) Recover(c *Call, scope Scope, catches []graph.Catch) {
	if len(catches) > 0 {
		r.add(c, entry{scope: &scope, catches: catches})
	}
}

// Attach puts the routers that a value may be under r.
func (r *Router) Attach(c *Call, other Value, prefix string, before []graph.Key, tie Tie) {
	for _, child := range Routers(other) {
		child.attached, r.tree.lost = true, r.tree.lost || child.adrift
		r.add(c, entry{path: prefix, before: before, child: child, tie: tie})
	}
}

// Include is Attach for a value that must be a router. If it is unknown, it may be any.
func (r *Router) Include(c *Call, other Value, prefix string, before []graph.Key, tie Tie) {
	r.tree.lost = r.tree.lost || IsUnknown(other)
	r.Attach(c, other, prefix, before, tie)
}

// Absorb marks a router whose routes the rules have registered elsewhere.
func (r *Router) Absorb() { r.attached = true }
