package graph

import "github.com/faultline/faultline/internal/facts"

// Hole stands for the part of a path that cannot be known.
const Hole = "{?}"

// Route is one method on one path, as it is served.
type Route struct {
	Method, Path string
	Handler      Key
	// Before lists the middleware and dependencies that it gets from its routers.
	Before []Key
	// Catches lists the handlers of errors that cover it.
	Catches []Catch
	// Framework names what serves it, and Registered is the call that said so, if one did.
	Framework  string
	Registered Place
	// Through lists the calls that put middleware before it, which may be a library's and so have no key.
	Through []Place
}

func (r Route) String() string { return r.Method + " " + r.Path }

// Place is an expression in a file.
type Place struct {
	Path string
	Site facts.ExprID
}

// Remark is something amiss with a router.
type Remark struct {
	Place
	Kind RemarkKind
}

// RemarkKind says what is amiss.
type RemarkKind string

// The kinds of remark.
const (
	Unmounted  RemarkKind = "unmounted-router"
	MountCycle RemarkKind = "mount-cycle"
)

// Routing is all that replaying the set-up code found.
type Routing struct {
	Routes  []Route // sorted by path and method
	Remarks []Remark
}

// Routing returns the routes, and what is amiss with their routers.
func (g *Graph) Routing() Routing { return g.routing }

// Routes returns all routes, sorted by path and method.
func (g *Graph) Routes() []Route { return g.routing.Routes }

// Request is one that test code makes.
type Request struct {
	Place
	// By is the declaration that it is made for: the one that it is in, or a caller that gives it its path.
	By Key
	// Routes has the positions of those that it fits best. There are none if it is not known where it goes.
	Routes []int
}
