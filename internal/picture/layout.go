package picture

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/faultline/faultline/impact"
)

// A layout has columns, so that each edge runs from one to a later one. It says nothing of
// sizes: a page stacks the slots anew after each fold, and none ever changes its turn.
type layout [][]*slot

// slot is a box with the nodes of one cluster, or a lane that keeps
// room for the edges that pass its column from one earlier node.
type slot struct {
	Heading string `json:"heading"`
	Nodes   []int  `json:"nodes"`
	Noun    string `json:"noun"` // what each of them is
	Lane    bool   `json:"lane"`
	Folded  bool   `json:"folded"`
}

// tallest is the number of rows and headings past which a column's boxes begin folded.
// A crowded picture has half as many, to begin as an overview.
const tallest, crowded = 24, 100

// stop is a node in its own column, or its lane in a later one.
type stop struct{ node, column int }

func (p *Picture) layOut() layout {
	if len(p.Nodes) == 0 {
		return layout{}
	}
	columns := p.rank()
	l := p.boxes(columns)
	before, after := map[stop][]stop{}, map[stop][]stop{}
	for _, e := range p.Edges {
		left, right := e.From, e.To
		if columns[left] > columns[right] {
			left, right = right, left
		}
		for c := columns[left] + 1; c <= columns[right]; c++ {
			from, to := stop{left, c - 1}, stop{left, c}
			if c == columns[right] {
				to.node = right
			} else if before[to] != nil {
				continue
			} else {
				l[c] = append(l[c], &slot{Nodes: []int{left}, Lane: true})
			}
			before[to], after[from] = append(before[to], from), append(after[from], to)
		}
	}
	l.untangle(before, after)
	if !p.Unfolded {
		for _, column := range l {
			p.fold(column)
		}
	}
	return l
}

// rank returns the column of each node: the longest chain to it, with the ends of chains last.
func (p *Picture) rank() []int {
	g := simple.NewDirectedGraph()
	for i := range p.Nodes {
		g.AddNode(simple.Node(i))
	}
	for _, e := range p.Edges {
		left, right := simple.Node(e.To), simple.Node(e.From)
		if p.Downward {
			left, right = right, left
		}
		if left != right {
			g.SetEdge(simple.Edge{F: left, T: right})
		}
	}
	columns, ranked := make([]int, len(p.Nodes)), make([]bool, len(p.Nodes))
	for _, cycle := range slices.Backward(topo.TarjanSCC(g)) {
		slices.SortFunc(cycle, func(a, b graph.Node) int { return cmp.Compare(a.ID(), b.ID()) })
		for _, n := range cycle {
			// An edge that closes a cycle counts as turned round.
			for _, other := range append(graph.NodesOf(g.To(n.ID())), graph.NodesOf(g.From(n.ID()))...) {
				if ranked[other.ID()] {
					columns[n.ID()] = max(columns[n.ID()], columns[other.ID()]+1)
				}
			}
			ranked[n.ID()] = true
		}
	}
	var ends []int
	last := 0
	for i, n := range p.Nodes {
		if n.isEnd() && g.From(int64(i)).Len() == 0 {
			ends, last = append(ends, i), max(last, columns[i])
		} else {
			last = max(last, columns[i]+1)
		}
	}
	for _, i := range ends {
		columns[i] = last
	}
	return columns
}

// boxes puts the nodes of each column together by heading, the gravest first.
func (p *Picture) boxes(columns []int) layout {
	type key struct {
		column        int
		heading, noun string
		subject       bool
	}
	order := make([]int, len(p.Nodes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(p.Nodes[b].Score, p.Nodes[a].Score) })
	l, boxes, headings := make(layout, slices.Max(columns)+1), map[key]*slot{}, p.headings()
	for _, i := range order {
		k := key{columns[i], headings[i], p.Nodes[i].noun(), p.Nodes[i].Subject}
		if boxes[k] == nil {
			boxes[k] = &slot{Heading: k.heading, Noun: k.noun}
			l[k.column] = append(l[k.column], boxes[k])
		}
		boxes[k].Nodes = append(boxes[k].Nodes, i)
	}
	return l
}

// untangle sorts each column by where its neighbours are, there and back and there again.
func (l layout) untangle(before, after map[stop][]stop) {
	heights := map[stop]float64{} // from 0 at the top of a column to 1
	measure := func(c int) {
		var nodes []int
		for _, s := range l[c] {
			nodes = append(nodes, s.Nodes...)
		}
		for row, n := range nodes {
			heights[stop{n, c}] = (float64(row) + 0.5) / float64(len(nodes))
		}
	}
	sort := func(c int, neighbours map[stop][]stop) {
		measure(c)
		pull := func(nodes ...int) float64 {
			sum, count := 0.0, 0
			for _, n := range nodes {
				for _, other := range neighbours[stop{n, c}] {
					sum, count = sum+heights[other], count+1
				}
			}
			if count == 0 {
				return heights[stop{nodes[0], c}]
			}
			return float64(float32(sum / float64(count))) // so that rounding breaks no tie
		}
		for _, s := range l[c] {
			slices.SortStableFunc(s.Nodes, func(a, b int) int { return cmp.Compare(pull(a), pull(b)) })
		}
		slices.SortStableFunc(l[c], func(a, b *slot) int { return cmp.Compare(pull(a.Nodes...), pull(b.Nodes...)) })
		measure(c)
	}
	for c := range l {
		sort(c, before)
	}
	for c := range slices.Backward(l) {
		sort(c, after)
	}
	for c := range l {
		sort(c, before)
	}
}

// fold closes boxes until a column is short enough: the least grave first, and of those the largest.
func (p *Picture) fold(column []*slot) {
	boxes := slices.DeleteFunc(slices.Clone(column), func(s *slot) bool { return s.Lane })
	rows, room := len(boxes), tallest
	if len(p.Nodes) > crowded {
		room /= 2
	}
	for _, box := range boxes {
		rows += len(box.Nodes)
	}
	slices.SortStableFunc(boxes, func(a, b *slot) int {
		return cmp.Or(cmp.Compare(p.gravest(a.Nodes), p.gravest(b.Nodes)), len(b.Nodes)-len(a.Nodes))
	})
	if len(boxes) == 1 {
		room = 2 * tallest // nothing else would be left to read
	}
	for _, box := range boxes {
		if rows > room && len(box.Nodes) > 1 {
			box.Folded, rows = true, rows-len(box.Nodes)
		}
	}
}

func (p *Picture) gravest(nodes []int) (score impact.Score) {
	for _, n := range nodes {
		score = max(score, p.Nodes[n].Score)
	}
	return score
}
