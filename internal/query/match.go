package query

import (
	"slices"

	"github.com/faultline/faultline/internal/syntax"
)

// The functions here try each way in which a pattern matches, the longest
// first. For each they call rest, with the sibling that follows and with the
// captures in search.taken. They report whether any call of rest did.
type rest func(next syntax.Node) bool

// siblings is what is left of the children of one node.
type siblings struct{ next, end syntax.Node }

// gap says what may be passed over on the way to a pattern.
type gap uint8

const (
	anything gap = iota
	tokens
	nothing
)

// sequence matches the parts of p from the i-th on. The gap applies until one of them takes a node.
func (s *search) sequence(p *pattern, i int, left siblings, g gap, then rest) bool {
	if i == len(p.parts) {
		return (!p.closed || s.onlyTokens(left)) && then(left.next)
	}
	own := g
	if p.parts[i].anchored {
		own = max(g, tokens)
	}
	return s.seek(p.parts[i], left, own, func(next syntax.Node) bool {
		if next == left.next {
			return s.sequence(p, i+1, left, g, then)
		}
		return s.sequence(p, i+1, siblings{next, left.end}, anything, then)
	})
}

func (s *search) onlyTokens(left siblings) bool {
	for n := left.next; n < left.end; n = s.nodes[n].After {
		if s.nodes[n].Named || !s.spend(1) {
			return false
		}
	}
	return true
}

// seek matches p, with its quantifier, at each sibling that the gap allows.
func (s *search) seek(p *pattern, left siblings, g gap, then rest) (found bool) {
	for n := left.next; n < left.end && s.spend(1); {
		var matched bool
		next := s.nodes[n].After
		if p.repeats {
			matched, next = s.run(p, siblings{n, left.end}, then)
		} else {
			matched = s.once(p, siblings{n, left.end}, then)
		}
		if found = found || matched; found && p.settles() {
			return true
		}
		if g == nothing || g == tokens && s.nodes[n].Named {
			break
		}
		n = next
	}
	if p.optional && (!found || p.followed) && s.spend(1) {
		return then(left.next) || found
	}
	return found
}

// settles reports whether any other way to match p would capture the same as the first.
func (p *pattern) settles() bool { return !p.binds && !p.followed }

// run matches p at neighbours for as long as it can, and then gives them back one at a
// time. It also returns where to go on: a run that begins within this one is a part of it.
func (s *search) run(p *pattern, left siblings, then rest) (found bool, after syntax.Node) {
	type stop struct {
		next  syntax.Node
		taken int
	}
	var stops []stop
	before := len(s.taken)
	for n := left.next; n < left.end; {
		next, ok := s.first(p, siblings{n, left.end})
		if !ok {
			break
		}
		n, stops = next, append(stops, stop{next, len(s.taken)})
	}
	if len(stops) == 0 {
		return false, s.nodes[left.next].After
	}
	for _, stop := range slices.Backward(stops) {
		s.taken = s.taken[:stop.taken]
		if found = then(stop.next) || found; found && !p.followed || !s.spend(1) {
			break
		}
	}
	s.taken = s.taken[:before]
	return found, stops[len(stops)-1].next
}

// first matches p in the first way that it can, and keeps the captures. A run
// that went through rest instead would need a stack as deep as the file is long.
func (s *search) first(p *pattern, left siblings) (next syntax.Node, ok bool) {
	var kept []taken
	before := len(s.taken)
	s.once(p, left, func(after syntax.Node) bool {
		if !ok && after != left.next && s.spend(len(s.taken)-before) {
			next, ok, kept = after, true, slices.Clone(s.taken[before:])
		}
		return ok
	})
	s.taken = append(s.taken, kept...)
	return next, ok
}

// once matches p, without its quantifier, at the very next sibling.
func (s *search) once(p *pattern, left siblings, then rest) (found bool) {
	switch p.form {
	case sequence:
		return s.sequence(p, 0, left, nothing, func(next syntax.Node) bool { return next != left.next && then(next) })
	case choice:
		for _, part := range p.parts {
			found = s.seek(part, left, nothing, func(next syntax.Node) bool { return next != left.next && then(next) }) || found
		}
		return found
	}
	n := left.next
	if !s.fits(p, n) {
		return false
	}
	before, after := len(s.taken), s.nodes[n].After
	for _, c := range p.captures {
		s.taken = append(s.taken, taken{c, n})
	}
	if children := (siblings{n + 1, after}); slices.ContainsFunc(p.parts, func(part *pattern) bool { return part.binds }) {
		found = s.sequence(p, 0, children, anything, func(syntax.Node) bool { return then(after) })
	} else {
		found = s.sequence(p, 0, children, anything, func(syntax.Node) bool { return true }) && then(after)
	}
	s.taken = s.taken[:before]
	return found
}

// fits looks at a node itself, and at the fields that it must lack.
func (s *search) fits(p *pattern, n syntax.Node) bool {
	node := &s.nodes[n]
	switch {
	case p.symbol != 0 && p.symbol != node.Symbol,
		p.symbol == 0 && node.Symbol == syntax.ErrorSymbol,
		p.role != 0 && p.role != node.Role,
		p.named && !node.Named,
		p.missing && !node.Missing,
		p.supertype != 0 && !slices.Contains(node.Supertypes[:], p.supertype):
		return false
	}
	for child := n + 1; len(p.lacks) > 0 && child < node.After; child = s.nodes[child].After {
		if slices.Contains(p.lacks, s.nodes[child].Role) || !s.spend(len(p.lacks)) {
			return false
		}
	}
	return s.spend(len(p.captures) + len(p.parts))
}
