package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/syntax"
)

// MaxSteps bounds the work on one tree. A step is about one look at a node.
const MaxSteps = 20_000_000

const (
	bytesPerStep = 32
	// Keeping a capture is charged so that the steps bound memory too.
	stepsToKeep = 20
	// The context is asked this seldom.
	stepsPerLook = 1 << 16
)

// ErrTooCostly ends a search that has used up its steps.
var ErrTooCostly = fmt.Errorf("the query needs more than %d million steps here", MaxSteps/1_000_000)

// Match is one way in which a pattern matched. It spans what was captured as
// @match, or else all that the pattern did.
type Match struct {
	First, Last syntax.Node
	// Captures leaves out @match, and those whose names begin with "_".
	Captures []Capture
}

// Capture is a node with the name that a pattern gave it.
type Capture struct {
	Name string
	Node syntax.Node
}

type taken struct {
	capture capture
	node    syntax.Node
}

type search struct {
	*Query
	ctx   context.Context
	tree  *syntax.Concrete
	nodes []syntax.ConcreteNode

	steps, nextLook int
	err             error

	taken []taken
	// earlier has the ways in which the present rule matched among the present siblings, by each of their captures.
	earlier map[taken][][]taken
	matches []Match
	listed  map[uint64]bool
}

// Search returns the matches in a tree of the query's language, in order. If it
// is cut short, by ErrTooCostly or by the context, it returns those found so far.
func (q *Query) Search(ctx context.Context, tree *syntax.Concrete) ([]Match, error) {
	s := &search{Query: q, ctx: ctx, tree: tree, nodes: tree.Nodes, listed: map[uint64]bool{}}
	s.among(siblings{syntax.Root, tree.Nodes[syntax.Root].After})
	for n := syntax.Root; int(n) < len(s.nodes) && s.err == nil; n++ {
		if after := s.nodes[n].After; after > n+1 {
			s.among(siblings{n + 1, after})
		}
	}
	slices.SortStableFunc(s.matches, func(a, b Match) int { return cmp.Compare(a.First, b.First) })
	return s.matches, s.err
}

// spend counts steps, and reports whether the search may go on.
func (s *search) spend(steps int) bool {
	if s.steps += steps; s.steps >= s.nextLook && s.err == nil {
		if s.nextLook, s.err = s.steps+stepsPerLook, s.ctx.Err(); s.steps > MaxSteps {
			s.err = ErrTooCostly
		}
	}
	return s.err == nil
}

func (s *search) among(all siblings) {
	for _, r := range s.rules {
		s.earlier = nil
		s.seek(r.pattern, all, anything, func(syntax.Node) bool {
			fails := func(p *predicate) bool { return !p.holds(s) }
			// A predicate that ran out of steps has no answer.
			if len(s.taken) > 0 && s.isNew() && !slices.ContainsFunc(r.predicates, fails) && s.err == nil {
				s.list()
			}
			return true
		})
	}
}

// isNew reports whether a way to match captures more than each earlier one did.
// As in tree-sitter, only the longest counts, whatever its predicates then say.
func (s *search) isNew() bool {
	if !s.spend(stepsToKeep * len(s.taken)) {
		return false
	}
	written := slices.DeleteFunc(slices.Clone(s.taken), func(t taken) bool { return t.capture == outermost })
	if len(written) == 0 {
		written = s.taken
	}
	rarest := slices.MinFunc(written, func(a, b taken) int { return len(s.earlier[a]) - len(s.earlier[b]) })
	for _, other := range s.earlier[rarest] {
		if !s.spend(len(other)) || isSubsequence(written, other) {
			return false
		}
	}
	if s.earlier == nil {
		s.earlier = map[taken][][]taken{}
	}
	kept := slices.Clone(s.taken)
	for _, t := range kept {
		s.earlier[t] = append(s.earlier[t], kept)
	}
	return true
}

func isSubsequence(part, whole []taken) bool {
	for _, t := range whole {
		if len(part) > 0 && part[0] == t {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// list adds the present match, unless it would look like another.
func (s *search) list() {
	var m Match
	var marked, whole []syntax.Node
	var identity uint64
	for _, t := range s.taken {
		switch name := s.names[t.capture]; {
		case t.capture == outermost:
			whole = append(whole, t.node)
		case name == "match":
			marked = append(marked, t.node)
		case !strings.HasPrefix(name, "_"):
			m.Captures = append(m.Captures, Capture{name, t.node})
			identity = fingerprint.Mix(identity, uint64(t.capture)<<32|uint64(t.node))
		}
	}
	if len(marked) == 0 {
		marked = whole
	}
	m.First, m.Last = marked[0], slices.MaxFunc(marked, func(a, b syntax.Node) int { return cmp.Compare(s.nodes[a].End, s.nodes[b].End) })
	if identity = fingerprint.Mix(identity, uint64(m.First)<<32|uint64(m.Last)); !s.listed[identity] {
		s.listed[identity], s.matches = true, append(s.matches, m)
	}
}
