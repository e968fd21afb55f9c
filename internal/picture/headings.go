package picture

import (
	"cmp"
	"strings"
)

// A box of routes is split by their next segment if it has more than mostPaths. A part with less than fewestPaths stays.
const mostPaths, fewestPaths = 40, 3

// headings returns the heading of each node's box: its cluster. Clusters are too coarse for
// hundreds of routes, and people know those by their paths, so they go by how these begin.
func (p *Picture) headings() []string {
	headings, paths := make([]string, len(p.Nodes)), map[int][]string{}
	for i, n := range p.Nodes {
		if headings[i] = n.Cluster; n.Kind == Route && !n.Subject {
			_, path, _ := strings.Cut(n.Name, " ")
			paths[i] = strings.Split(path, "/")
		} else if n.Subject && strings.HasPrefix(n.Name, p.Title+".") {
			headings[i] = "members of " + p.Title
		}
	}
	if len(paths) > mostPaths {
		headByPath(paths, 0, headings)
	}
	return headings
}

// headByPath takes the segments of some nodes' paths, of which they share the first.
func headByPath(paths map[int][]string, shared int, headings []string) {
	branches := map[string]map[int][]string{}
	for node, segments := range paths {
		headings[node] = cmp.Or(strings.Join(segments[:shared], "/"), "/")
		if shared < len(segments) && len(paths) > mostPaths {
			if branches[segments[shared]] == nil {
				branches[segments[shared]] = map[int][]string{}
			}
			branches[segments[shared]][node] = segments
		}
	}
	for _, branch := range branches {
		if len(branch) >= fewestPaths {
			headByPath(branch, shared+1, headings)
		}
	}
}
