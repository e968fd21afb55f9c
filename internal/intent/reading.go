package intent

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/explore"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Reading is a book held against the code of a snapshot, which need not be its own. It is for one goroutine.
type Reading struct {
	*Book
	Snapshot *index.Snapshot

	graph     *graph.Graph
	routes    map[string]graph.Route // by address, once one is needed
	describe  func(graph.Route) *endpoint.Contract
	contracts map[string]string // by the key of a target
}

// Against returns the reading of a book against a snapshot.
func (b *Book) Against(s *index.Snapshot) *Reading {
	return &Reading{Book: b, Snapshot: s, graph: s.Graph(), describe: s.Describer(), contracts: map[string]string{}}
}

// Code is what some targets stand for.
type Code struct {
	Symbols []graph.Symbol // the module of each file of a place
	Routes  []graph.Route
}

// Empty reports whether there is none.
func (c Code) Empty() bool { return len(c.Symbols)+len(c.Routes) == 0 }

// Keys returns those of the symbols with all that is in them, and of the handlers of the routes.
func (c Code) Keys() (keys []graph.Key) {
	for _, s := range c.Symbols {
		keys = append(keys, explore.Keys(s)...)
	}
	for _, route := range c.Routes {
		keys = append(keys, route.Handler)
	}
	return keys
}

// CodeOf returns what a note covers, and what those that serve it do.
func (r *Reading) CodeOf(n *Note) (all Code) {
	for _, serving := range r.Downward(n) {
		for _, t := range serving.Covers {
			code := r.find(t)
			all.Symbols, all.Routes = append(all.Symbols, code.Symbols...), append(all.Routes, code.Routes...)
		}
	}
	slices.SortFunc(all.Symbols, graph.Symbol.Compare)
	slices.SortFunc(all.Routes, func(a, b graph.Route) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Method, b.Method))
	})
	return Code{slices.Compact(all.Symbols), slices.CompactFunc(all.Routes, func(a, b graph.Route) bool { return a.String() == b.String() })}
}

func (r *Reading) find(t Target) (code Code) {
	var s graph.Symbol
	switch t.form {
	case routeForm:
		if route, served := r.route(t.key); served {
			code.Routes = []graph.Route{route}
		}
	case tableForm:
		table, column, _ := strings.Cut(strings.TrimPrefix(t.key, tablePrefix), ".")
		s = r.graph.Symbol(graph.StoreKey(table, column))
	case symbolForm:
		s = r.symbol(t.key)
	default:
		for file := range r.filesOf(t) {
			code.Symbols = append(code.Symbols, file.Symbol(facts.Module))
		}
	}
	if s.Exists() {
		code.Symbols = []graph.Symbol{s}
	}
	return code
}

func (r *Reading) route(key string) (graph.Route, bool) {
	if r.routes == nil {
		r.routes = map[string]graph.Route{}
		for _, route := range slices.Backward(r.graph.Routes()) {
			r.routes[address(route.Method, route.Path)] = route
		}
	}
	route, served := r.routes[key]
	if _, path, _ := strings.Cut(key, " "); !served {
		route, served = r.routes["ANY "+path]
	}
	return route, served
}

func (r *Reading) file(path string) *graph.File {
	return cmp.Or(r.graph.File(path), r.graph.File(norm.NFD.String(path)))
}

func (r *Reading) symbol(id string) graph.Symbol {
	path, name, _ := strings.Cut(id, "::")
	file := r.file(path)
	if file == nil {
		return graph.Symbol{}
	}
	key := file.Keys[facts.Module]
	for part := range strings.SplitSeq(name, ".") {
		key = key.Child(part)
	}
	if s := r.graph.Symbol(key); s.Exists() {
		return s
	}
	// A name that is made up may have dots of its own.
	for i := 1; i < len(file.Keys); i++ {
		if s := file.Symbol(facts.DeclID(i)); norm.NFC.String(s.QualifiedName()) == name {
			return s
		}
	}
	return graph.Symbol{}
}

// filesOf yields the source files of a place.
func (r *Reading) filesOf(t Target) func(yield func(*graph.File) bool) {
	return func(yield func(*graph.File) bool) {
		folder := t.folder()
		if folder == "." {
			folder = ""
		}
		files := r.graph.Files()
		for _, prefix := range slices.Compact([]string{folder, norm.NFD.String(folder)}) {
			i, _ := slices.BinarySearchFunc(files, prefix, func(f *graph.File, p string) int { return strings.Compare(f.Path, p) })
			for ; i < len(files) && strings.HasPrefix(files[i].Path, prefix); i++ {
				if files[i].IsCode() && t.matches(norm.NFC.String(files[i].Path)) && !yield(files[i]) {
					return
				}
			}
		}
	}
}

// Exists reports whether a target stands for anything.
func (r *Reading) Exists(t Target) bool { return !r.isGone(t) }

// isGone reports whether a target is proven to stand for nothing. A note may also cover what is not indexed.
func (r *Reading) isGone(t Target) bool {
	switch path, _, _ := strings.Cut(t.key, "::"); {
	case t.IsPlace():
		for range r.filesOf(t) {
			return false
		}
		return !r.Snapshot.Has(t.folder())
	case t.form != symbolForm:
	case r.file(path) == nil:
		return !r.Snapshot.Has(path)
	case r.file(path).Skipped != "":
		return false
	}
	return r.find(t).Empty()
}
