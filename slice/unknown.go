package slice

import (
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// noteUnknownUsers says what may use a symbol beyond the graph, and reports whether anything may.
func (c *cutter) noteUnknownUsers(e *excerpt, s graph.Symbol) bool {
	var doubts []string
	if n := c.graph.Unresolved(s.Name()); n > 0 {
		doubts = append(doubts, words.Count(n, "unresolved call")+" named "+s.Name())
	}
	if n := c.graph.Mentions(s.Name()); n > 0 {
		doubts = append(doubts, words.Count(n, "mention")+" of "+s.Name()+" in templates")
	}
	if len(doubts) > 0 {
		e.note("Not followed: %s.", strings.Join(doubts, " and "))
	}
	return len(doubts) > 0
}

// noteSkipped says how many files could not be read, and reports whether any could not.
func (c *cutter) noteSkipped(e *excerpt) bool {
	skipped := 0
	for _, file := range c.graph.Files() {
		if file.Skipped != "" && file.IsCode() {
			skipped++
		}
	}
	if skipped > 0 {
		e.note("%s could not be read.", words.Count(skipped, "file"))
	}
	return skipped > 0
}

// maxNamedLines bounds a note, which no budget can shorten.
const maxNamedLines = 5

// admitDispatch says where a subject's file hides a call's target, and
// proposes all of that file, where the target most often is.
func (c *cutter) admitDispatch(s graph.Symbol) {
	var lines []int
	for _, site := range c.graph.File(s.Source.Path).Unresolved {
		f := s.Source.Facts
		outgoing := isComputed(f, site) && contains(s, statementOf(s.Source, site).owner())
		if incoming := s.Decl().Kind == facts.Method && f.NameOf(site) == s.Decl().Name; outgoing || incoming {
			lines = append(lines, s.Source.Line(site))
		}
	}
	if slices.Sort(lines); len(lines) == 0 || c.Mode == Skeleton || s.Index == facts.Module {
		return
	}
	var named []string
	for i, line := range slices.Compact(lines) {
		if i == maxNamedLines {
			named = append(named, "...")
			break
		}
		named = append(named, strconv.Itoa(line))
	}
	c.propose(piece{cut: func(e *excerpt) {
		e.note("Dynamic dispatch hides what is called at %s:%s.", s.Source.Path, strings.Join(named, ", "))
	}})
	module := s.Source.Symbol(facts.Module)
	c.propose(piece{rank: wholeFile, role: aRemainder, of: module, cut: func(e *excerpt) { e.keep(extent(module)) }})
}

// isComputed reports whether a call is of a value that was looked up or chosen.
func isComputed(f *facts.File, call facts.ExprID) bool {
	switch callee := &f.Exprs[f.Exprs[call].B]; callee.Kind {
	case facts.Member:
		return false // it has a name, though its receiver is not known
	case facts.Lambda:
		return false // it is written in place
	case facts.Name:
		return slices.ContainsFunc(origins(f, callee.Def()), func(id facts.DefID) bool { return assigns(&f.Defs[id]) })
	}
	return true
}
