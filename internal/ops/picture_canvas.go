package ops

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/cluster"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/picture"
	"github.com/faultline/faultline/internal/words"
)

// canvas is a picture in the making. It has each node and edge once, with the highest score that it was given.
type canvas struct {
	*picture.Picture
	graph    *graph.Graph
	clusters *cluster.Map

	nodes     map[string]int
	edges     map[link]int
	users     map[graph.Key]map[graph.Key][]graph.Use // by what is used, then by its user
	mountings map[graph.Key][]mounting
}

type link struct {
	from, to int
	kind     string
}

func newCanvas(g *graph.Graph, clusters *cluster.Map) *canvas {
	return &canvas{
		Picture: &picture.Picture{Nodes: []picture.Node{}, Edges: []picture.Edge{}, Cut: []string{}}, graph: g, clusters: clusters,
		nodes: map[string]int{}, edges: map[link]int{}, users: map[graph.Key]map[graph.Key][]graph.Use{}, mountings: map[graph.Key][]mounting{},
	}
}

// node adds a node that stands at a symbol, which may be none, and returns its position.
func (c *canvas) node(id, name, kind string, at graph.Symbol, score impact.Score) int {
	i, drawn := c.nodes[id]
	if !drawn {
		n := picture.Node{ID: id, Name: name, Kind: kind}
		if at.Exists() {
			n.Place, n.Cluster = picture.Place{File: at.Source.Path, Line: at.Line()}, nameOf(c.clusters.Around(at))
			if at.Source.Kind == graph.TestCode {
				n.Cluster = "tests"
			}
		}
		i, c.nodes[id], c.Nodes = len(c.Nodes), len(c.Nodes), append(c.Nodes, n)
	}
	c.Nodes[i].Score = max(c.Nodes[i].Score, score)
	return i
}

func (c *canvas) symbol(s graph.Symbol, score impact.Score) int {
	return c.node(s.ID(), s.QualifiedName(), s.Decl().Kind.String(), s, score)
}

func (c *canvas) route(route graph.Route, score impact.Score) int {
	return c.node(route.String(), route.String(), picture.Route, c.graph.Symbol(route.Handler), score)
}

func (c *canvas) table(name string) int {
	i := c.node("table "+name, name, picture.Table, c.graph.Symbol(graph.StoreKey(name, "")), 0)
	c.Nodes[i].Cluster = "database"
	return i
}

// edge adds an edge, or more sites to it. Each line is one site, with its gravest finding.
func (c *canvas) edge(from, to int, kind string, score impact.Score, sites ...picture.Site) *picture.Edge {
	i, drawn := c.edges[link{from, to, kind}]
	if !drawn {
		i, c.edges[link{from, to, kind}] = len(c.Edges), len(c.Edges)
		c.Edges = append(c.Edges, picture.Edge{From: from, To: to, Kind: kind, Sites: []picture.Site{}})
	}
	e := &c.Edges[i]
	e.Score = max(e.Score, score)
	for _, site := range sites {
		switch j := slices.IndexFunc(e.Sites, func(s picture.Site) bool { return s.Place == site.Place }); {
		case j < 0:
			e.Sites = append(e.Sites, site)
		case site.Score > e.Sites[j].Score:
			e.Sites[j] = site
		}
	}
	return e
}

// chain draws symbols of which each uses the next, and returns the node of the first.
func (c *canvas) chain(chain []graph.Symbol, score impact.Score) int {
	for i, user := range chain[:len(chain)-1] {
		uses := c.usesOf(chain[i+1], user)
		c.edge(c.symbol(user, score), c.symbol(chain[i+1], score), verbOf(uses), score, sitesOf(uses)...)
	}
	return c.symbol(chain[0], score)
}

func (c *canvas) usesOf(used, user graph.Symbol) []graph.Use {
	if c.users[used.Key()] == nil {
		uses := c.graph.Dependents(used.Key())
		for _, store := range c.graph.Stores(used.Key()) {
			uses = append(uses, c.graph.Dependents(store.Key())...)
		}
		c.users[used.Key()] = map[graph.Key][]graph.Use{}
		for _, use := range uses {
			c.users[used.Key()][use.User().Key()] = append(c.users[used.Key()][use.User().Key()], use)
		}
	}
	return c.users[used.Key()][user.Key()]
}

func verbOf(uses []graph.Use) string {
	switch {
	case len(uses) == 0:
		return "uses" // as a method does the override that runs in its place, or a finding what is gone
	case uses[0].Kind == graph.RunsBefore:
		return "runs"
	}
	return uses[0].Kind.String()
}

func sitesOf(uses []graph.Use) (sites []picture.Site) {
	for _, use := range uses {
		sites = append(sites, siteAt(use.File.Source, use.File.Facts.Layout.Line(use.Span().Start)))
	}
	return sites
}

func siteAt(file *graph.Source, line int) picture.Site {
	return picture.Site{Place: picture.Place{File: file.Path, Line: line}}
}

// finding draws the edge from the code that has a finding to a node for its cause.
func (c *canvas) finding(f *impact.Finding, cause int) {
	site, kind := siteAt(f.File.Source, f.Line()), verbOf(nil)
	site.Message, site.Score = f.Message, f.Score
	if f.Cause.After.Exists() {
		kind = verbOf(c.usesOf(f.Cause.After, f.Owner()))
	}
	c.edge(c.symbol(f.Owner(), f.Score), cause, kind, f.Score, site)
	if f.Origin() != f.Owner() {
		if chain := c.graph.Reach(0, f.Owner().Key()).ChainFrom(f.Origin().Key()); chain != nil {
			c.chain(chain, f.Score)
		}
	}
}

// change draws a change, at what is left of it.
func (c *canvas) change(change *impact.Change) int {
	subject := change.Subject()
	id, name, kind := change.ID, strings.TrimPrefix(change.ID, subject.Source.Path+"::"), subject.Decl().Kind.String()
	detail := string(change.Kind)
	switch change.Kind {
	case impact.Rerouted:
		if kind, detail = picture.Route, "removed"; change.Successor != "" {
			detail = "now " + change.Successor
		}
	case impact.Renamed, impact.Moved:
		if change.Heir.Exists() {
			detail += " to " + strings.TrimPrefix(change.Heir.ID(), subject.Source.Path+"::")
		}
	case impact.Added, impact.Removed, impact.Redeclared:
	default:
		detail += " changed"
	}
	i := c.node(id, name, kind, cmp.Or(change.Heir, change.At), impact.Soft)
	if change.Kind == impact.Rerouted {
		c.Nodes[i].Score = change.Score
	}
	c.Nodes[i].Subject, c.Nodes[i].Detail = true, cmp.Or(change.Detail, detail)
	return i
}

// tellApart names the file of the subject, and of declarations that share a name.
func (c *canvas) tellApart() {
	bearers := map[string]int{}
	for _, n := range c.Nodes {
		bearers[n.Name]++
	}
	for i, n := range c.Nodes {
		if n.Detail == "" && n.File != "" && n.Name != n.File && (i == 0 || bearers[n.Name] > 1) {
			c.Nodes[i].Detail = path.Join(path.Base(path.Dir(n.File)), path.Base(n.File))
		}
	}
}

// summarise counts the nodes other than the subject, after some first words.
func (c *canvas) summarise(lead, declarations string) {
	counts := map[string]int{}
	for _, n := range c.Nodes {
		if !n.Subject {
			counts[n.Kind]++
			counts[declarations]++
		}
	}
	counts[declarations] -= counts[picture.Route] + counts[picture.Entry] + counts[picture.Table]
	var parts []string
	for _, noun := range []string{declarations, picture.Route, picture.Entry, picture.Table} {
		if counts[noun] > 0 {
			parts = append(parts, words.Count(counts[noun], noun))
		}
	}
	c.Summary = lead + ": " + cmp.Or(strings.Join(parts, ", "), "nothing else")
}

// longestQuote is in characters. A line of generated code can be a whole file.
const longestQuote = 160

// quote gives each site its line of source.
func (c *canvas) quote(ctx context.Context, snapshot *index.Snapshot) error {
	texts := map[string][]byte{}
	for _, e := range c.Edges {
		for i, site := range e.Sites {
			if texts[site.File] == nil {
				text, err := snapshot.Text(ctx, site.File)
				if err != nil {
					return err
				}
				texts[site.File] = text
			}
			span := c.graph.File(site.File).Facts.Layout.LineSpan(site.Line)
			line := []rune(strings.TrimSpace(string(texts[site.File][span.Start:min(span.End, span.Start+8*longestQuote)])))
			if len(line) > longestQuote {
				line = append(line[:longestQuote], '…')
			}
			e.Sites[i].Source = string(line)
		}
	}
	return nil
}
