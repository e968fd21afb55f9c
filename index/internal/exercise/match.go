package exercise

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// namedPrefix begins the stand-in for the address of a route that is asked for by its name.
const namedPrefix = "{route "

// Named returns such a stand-in.
func Named(name string) string { return namedPrefix + name + "}" }

// table has the routes of one language.
type table struct {
	routes []route
	// unprefixed has those whose prefix is not known, as they are served where it is empty.
	unprefixed []route
	names      func() map[string][]route
}

type route struct {
	graph.Route
	position int
	segments []string
	file     string // of its handler
	// mount is what a test uses to put the route on an application of its own: the function that registers it, or else its router.
	mount graph.Key
	own   int // the segments that it is registered with
}

func mountOf(g *graph.Graph, p *replay.Program, registered graph.Place) (mount graph.Key, own int) {
	file := g.File(registered.Path)
	if file == nil || file.Facts.Exprs[registered.Site].Kind != facts.Call {
		return 0, 0
	}
	f := file.Facts
	path := f.Argument(registered.Site, 0, "path")
	if f.Exprs[path].Kind != facts.String {
		return 0, 0
	}
	if function := (call{file.Source, registered.Site}).runner(); function.Index != facts.Module {
		mount = function.Key()
	} else if callee := &f.Exprs[f.Exprs[registered.Site].B]; callee.Kind == facts.Member {
		mount = p.Resolve(file.Source, callee.Operand()).Decl.Key()
	}
	return mount, len(segments(f.Literal(path)))
}

func newTable(g *graph.Graph, p *replay.Program, rules *Rules) *table {
	t := new(table)
	for i, r := range g.Routes() {
		if handler := g.Symbol(r.Handler); handler.Exists() && p.Layout().Module(handler.Source.Path) != nil {
			mount, own := mountOf(g, p, r.Registered)
			t.routes = append(t.routes, route{r, i, segments(r.Path), handler.Source.Path, mount, own})
		}
	}
	for _, r := range t.routes {
		if rest, unknown := strings.CutPrefix(r.Path, graph.Hole); unknown {
			r.segments = segments(rest)
			t.unprefixed = append(t.unprefixed, r)
		}
	}
	var names map[string][]route
	t.names = func() map[string][]route {
		if names == nil {
			names = map[string][]route{}
			for _, r := range t.routes {
				for _, name := range rules.Names(p, g, r.Route) {
					names[name] = append(names[name], r)
				}
			}
		}
		return names
	}
	return t
}

func segments(path string) []string { return strings.Split(strings.Trim(path, "/"), "/") }

var origin = regexp.MustCompile(`^[a-z]+://[^/]*`)

// pathOf leaves out the host, the query and the fragment of a URL.
func pathOf(url string) string {
	parts := strings.Split(origin.ReplaceAllString(url, ""), graph.Hole)
	for i, part := range parts {
		if end := strings.IndexAny(part, "?#"); end >= 0 {
			parts = append(parts[:i], part[:end])
			break
		}
	}
	return strings.Join(parts, graph.Hole)
}

// match returns the positions of the routes that fit a request best.
func (t *table) match(r Request, file *graph.File) (positions []int) {
	if r.Doubtful || strings.Contains(r.Method, graph.Hole) {
		return nil
	}
	var best []route
	if path := pathOf(r.URL); strings.HasPrefix(path, namedPrefix) {
		best = t.byName(r.Method, strings.TrimSuffix(path[len(namedPrefix):], "}"))
	} else if path != graph.Hole {
		if best = byPath(t.routes, r.Method, path); best == nil {
			best = byPath(slices.Concat(t.unprefixed, t.mountedIn(file)), r.Method, path)
		}
	}
	from := file.Path
	// Of several applications that have the same route, a test is of the one that it is nearest to.
	nearest := 0
	for _, r := range best {
		nearest = max(nearest, project(r.file, from))
	}
	for _, r := range best {
		if project(r.file, from) == nearest || !slices.ContainsFunc(best, func(other route) bool { return other.Path == r.Path && project(other.file, from) == nearest }) {
			positions = append(positions, r.position)
		}
	}
	return positions
}

// mountedIn returns the routes that a file of tests mounts by itself, each without any number of the prefixes that it is served under.
func (t *table) mountedIn(file *graph.File) (routes []route) {
	used := map[graph.Key]bool{}
	for _, e := range file.Edges {
		used[e.To] = used[e.To] || e.Kind.Spreads()
	}
	for _, r := range t.routes {
		for used[r.mount] && len(r.segments) > r.own {
			r.segments = r.segments[1:]
			routes = append(routes, r)
		}
	}
	return routes
}

// project returns the length of the folder that has both files.
func project(a, b string) int {
	for folder := path.Dir(a); folder != "."; folder = path.Dir(folder) {
		if strings.HasPrefix(b, folder+"/") {
			return len(folder)
		}
	}
	return 0
}

func (r route) takes(method string) bool {
	return r.Method == method || r.Method == "ANY" && method != "WS" || r.Method == "GET" && method == "HEAD"
}

// byName takes a name with namespaces by its last part, where the routes of that name have one handler or one path.
func (t *table) byName(method, name string) []route {
	routes, exact := t.names()[name]
	if !exact {
		routes = t.names()[name[strings.LastIndexByte(name, ':')+1:]]
	}
	routes = slices.DeleteFunc(slices.Clone(routes), func(r route) bool { return !r.takes(method) })
	if slices.ContainsFunc(routes, func(r route) bool { return r.Handler != routes[0].Handler && r.Path != routes[0].Path }) {
		return nil
	}
	return routes
}

// byPath prefers, from the left, what is spelled out to a parameter, and then the same last slash.
// Routes do not keep the patterns of their parameters, so several may fit equally well.
func byPath(routes []route, method, path string) (best []route) {
	asked := segments(path)
	var bestFit []int
	for _, r := range routes {
		if !r.takes(method) {
			continue
		}
		fit := r.fit(asked)
		if fit == nil {
			continue
		}
		fit = append(fit, rank(strings.HasSuffix(r.Path, "/") == strings.HasSuffix(path, "/")), rank(r.Method == method))
		if order := slices.Compare(fit, bestFit); order > 0 {
			best, bestFit = []route{r}, fit
		} else if order == 0 {
			best = append(best, r)
		}
	}
	return best
}

func rank(better bool) int {
	if better {
		return 1
	}
	return 0
}

// How well a segment of a route fits one of a request.
const (
	asRest = iota
	asParameter
	inPart
	exactly
)

// fit returns how well each segment of a path fits, or nil if it does not.
func (r route) fit(asked []string) (fit []int) {
	isOpen := r.segments[len(r.segments)-1] == "{*}"
	if len(asked) < len(r.segments) || len(asked) > len(r.segments) && !isOpen {
		return nil
	}
	for i, segment := range asked {
		switch own := r.segments[min(i, len(r.segments)-1)]; {
		case own == segment:
			fit = append(fit, exactly)
		case i == 0 && strings.HasPrefix(segment, graph.Hole):
			return nil // it may be a host, or any number of segments
		case own == "{*}":
			fit = append(fit, asRest)
		case !fills(segment, own):
			return nil
		case parameter.FindString(own) == own:
			fit = append(fit, asParameter)
		default:
			fit = append(fit, inPart)
		}
	}
	return fit
}

var parameter = regexp.MustCompile(`\{[^{}?]+\}`)

// fills reports whether a segment is one such as "{name}.{format}" with its parameters filled in.
func fills(segment, pattern string) bool {
	if !strings.Contains(pattern, "{") || segment == "" {
		return false
	}
	literals := parameter.Split(pattern, -1)
	rest, ok := strings.CutPrefix(segment, literals[0])
	for i := 1; ok && i < len(literals)-1; i++ {
		_, rest, ok = strings.Cut(rest, literals[i])
	}
	return ok && len(literals) > 1 && strings.HasSuffix(rest, literals[len(literals)-1])
}
