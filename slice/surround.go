package slice

import (
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// A function is kept whole if it is shorter than this, and that much of it is kept anyway.
const (
	shortFunction = 50
	mostOfIt      = 0.7
)

// surround proposes the lines near some anchors, and the rest of their functions.
func (c *cutter) surround(anchors []statement) {
	for _, group := range groupBy(anchors, statement.runner) {
		function := group[0].runner()
		if function.Index == facts.Module || c.Mode == Skeleton {
			continue
		}
		if c.Mode == Full {
			c.keepWhole(function, body)
			continue
		}
		p := c.page(c.now, function.Source)
		var near []run
		for _, s := range append(group, declaring(function)) {
			near = append(near, p.above(s, function), p.below(s, function))
		}
		c.complete(surroundings, near...)
		c.propose(deferred(rounding, func() {
			if all := extent(function); all.size() < shortFunction && float64(p.count(all)) > mostOfIt*float64(all.size()) {
				c.complete(rounding, all)
			}
		}))
	}
}

// complete proposes lines that only ease the reading.
func (c *cutter) complete(r rank, runs ...run) {
	c.propose(piece{rank: r, role: someContext, cut: func(e *excerpt) { e.keep(runs...) }})
}

// above returns the lines of the margin over s. A margin takes no part of a
// statement, and none whose header it would leave out: both would mislead.
func (p *page) above(s statement, function graph.Symbol) run {
	r := s.lines()
	if s == declaring(function) || s.stmt().Kind == facts.Resume {
		return run{s.source, r.first, r.first - 1}
	}
	top := max(r.first-margin, s.at(s.id-1).lines().last+1)
	outermost := s.id // the earliest header that is needed and does not govern s
	for earlier := s.at(s.id - 1); earlier.id > function.Decl().Stmt && earlier.lines().first >= r.first-margin; earlier.id-- {
		if parent := earlier.parent(); parent.stmt().After <= s.id {
			outermost = min(outermost, parent.id)
		}
		if earlier.id <= outermost {
			top = max(r.first-margin, s.at(earlier.id-1).lines().last+1)
		}
	}
	for top < r.first && (strings.TrimSpace(p.line(top)) == "" || p.closes(top)) {
		top++
	}
	return run{s.source, top, r.first - 1}
}

// below returns the lines of the margin under s, which does not end on a header.
func (p *page) below(s statement, function graph.Symbol) run {
	end := s.lines().last
	r := run{s.source, end + 1, end}
	if s.lines().size() > longStatement && s.resumption(s.id+1).exists() {
		return r // its first callback is far from what is shown of it
	}
	for later := s.at(s.id + 1); later.id < declaring(function).stmt().After && later.lines().last <= end+margin; later.id++ {
		if later.stmt().After == later.id+1 {
			r.last = later.lines().last
		}
	}
	return r
}
