package picture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/words"
)

// diagram is a picture that cannot be unfolded: each folded box is one shape. Shapes and arrows go from left to right.
type diagram struct {
	shapes []shape
	frames []frame
	arrows []arrow
}

type shape struct {
	lines           []string
	kind            string
	subject, folded bool
	score           impact.Score
	column          int
}

// frame has the shapes from first up to end, which are of one box.
type frame struct {
	heading    string
	first, end int
}

type arrow struct {
	from, to int
	edges    []Edge
	score    impact.Score
}

func (p *Picture) diagram() (d diagram) {
	shapeOf := make([]int, len(p.Nodes))
	for c, column := range p.layOut() {
		for _, box := range slices.DeleteFunc(column, func(s *slot) bool { return s.Lane }) {
			first := len(d.shapes)
			for _, n := range box.Nodes {
				if !box.Folded {
					d.shapes = append(d.shapes, p.shapeOf(n, c))
				} else if len(d.shapes) == first {
					d.shapes = append(d.shapes, p.foldedShapeOf(box, c))
				}
				shapeOf[n] = len(d.shapes) - 1
			}
			if box.Heading != "" && len(d.shapes)-first > 1 {
				d.frames = append(d.frames, frame{box.Heading, first, len(d.shapes)})
			}
		}
	}
	arrowOf := map[[2]int]int{}
	for _, e := range p.Edges {
		ends := [2]int{shapeOf[e.From], shapeOf[e.To]}
		if _, drawn := arrowOf[ends]; !drawn {
			arrowOf[ends], d.arrows = len(d.arrows), append(d.arrows, arrow{from: ends[0], to: ends[1]})
		}
		a := &d.arrows[arrowOf[ends]]
		a.edges, a.score = append(a.edges, e), max(a.score, e.Score)
	}
	slices.SortStableFunc(d.arrows, func(a, b arrow) int { return max(a.from, a.to) - max(b.from, b.to) })
	return d
}

func (p *Picture) shapeOf(node, column int) shape {
	n := p.Nodes[node]
	return shape{lines: filled(n.Name, n.Detail, looks[n.Score].words), kind: n.Kind, subject: n.Subject, score: n.Score, column: column}
}

func (p *Picture) foldedShapeOf(box *slot, column int) shape {
	nodes := box.Nodes
	first, score := p.Nodes[nodes[0]], p.gravest(nodes)
	s := shape{subject: first.Subject, folded: true, score: score, column: column}
	grave := 0
	for _, n := range nodes {
		if p.Nodes[n].Score == score {
			grave++
		}
	}
	s.lines = filled(words.Count(len(nodes), box.Noun), box.Heading)
	if verdict := looks[score].words; verdict != "" {
		s.lines = append(s.lines, fmt.Sprintf("%s: %d", verdict, grave))
	}
	return s
}

// lines returns the label of an arrow. That of a finding has its source.
func (a arrow) lines() []string {
	var kinds []string
	var sites []Site
	for _, e := range a.edges {
		kinds, sites = append(kinds, e.Kind), append(sites, e.Sites...)
	}
	slices.Sort(kinds)
	kind := strings.Join(slices.Compact(kinds), ", ")
	slices.SortStableFunc(sites, func(a, b Site) int { return cmp.Compare(b.Score, a.Score) })
	switch {
	case len(sites) == 0:
		return []string{kind}
	case slices.ContainsFunc(a.edges, func(e Edge) bool { return e.From != a.edges[0].From || e.To != a.edges[0].To }):
		return []string{words.Count(len(a.edges), "use")}
	case a.edges[0].Either:
		return []string{kind}
	case sites[0].Message != "":
		return filled(kind+" · "+sites[0].short(), sites[0].Source)
	}
	return []string{kind + " · " + sites[0].short()}
}

func filled(lines ...string) []string {
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

func (p *Picture) caption() []string {
	return filled(append([]string{p.Title, p.Summary}, p.Cut...)...)
}

func (p *Picture) direction() string {
	if p.Downward {
		return "LR"
	}
	return "RL"
}

func joined(lines []string, escape func(string) string, separator string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = escape(printable(line))
	}
	return strings.Join(escaped, separator)
}
