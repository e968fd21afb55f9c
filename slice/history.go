package slice

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// history says what happened to a declaration, with its old signature if that is gone.
func (c *cutter) history(change *impact.Change) []string {
	name, what := change.ID, string(change.Kind)+" changed"
	if change.After.Exists() {
		name = cmp.Or(change.Before, change.After).QualifiedName() // its file is shown below
	}
	switch change.Kind {
	case impact.Added, impact.Removed, impact.Moved, impact.Redeclared:
		what = string(change.Kind)
	case impact.Renamed:
		what = "renamed to " + change.After.Name()
	}
	old := formerSignature(change)
	if change.After.Exists() && change.After.Index != facts.Module && len(old) > 0 {
		was, is := declaring(change.Before), declaring(change.After)
		if c.words(c.before, was) == c.words(c.now, is) {
			old = nil
		} else if was.lines().size() > shortSignature {
			return c.difference(name+": "+what+".", was, is)
		}
	}
	if len(old) == 0 {
		return []string{name + ": " + what + "."}
	}
	return append([]string{name + ": " + what + ". It was:"}, c.quote(old)...)
}

// shortSignature is the number of lines up to which an old signature is quoted whole.
const shortSignature = 4

// difference gives a long signature of the baseline by how it differs from the new one, which is shown.
func (c *cutter) difference(head string, was, is statement) []string {
	lost, gained := c.linesOnlyIn(c.before, was, c.now, is), c.linesOnlyIn(c.now, is, c.before, was)
	if len(lost)+len(gained) == 0 { // its lines have changed places
		return append([]string{head + " It was:"}, c.quote(was.abridged())...)
	}
	var numbers []string
	for _, r := range gained {
		numbers = append(numbers, strconv.Itoa(r.first))
	}
	place := "line " + strings.Join(numbers, ", ")
	if len(numbers) > 1 {
		place = "lines " + strings.Join(numbers, ", ")
	}
	switch {
	case len(lost) == 0:
		return []string{head + " It was the same without " + place + "."}
	case len(gained) == 0:
		head += " It also had:"
	default:
		head += " In place of " + place + " it had:"
	}
	return append([]string{head}, c.quote(lost)...)
}

// linesOnlyIn returns the lines of one snapshot's statement that another's does not have.
func (c *cutter) linesOnlyIn(here *index.Snapshot, s statement, there *index.Snapshot, other statement) []run {
	known := map[string]bool{}
	for _, r := range other.lines().each() {
		known[strings.TrimSpace(c.page(there, r.source).line(r.first))] = true
	}
	return slices.DeleteFunc(s.lines().each(), func(r run) bool { return known[strings.TrimSpace(c.page(here, r.source).line(r.first))] })
}

func formerSignature(change *impact.Change) []run {
	was := change.Before
	if !was.Exists() {
		return nil
	}
	if was.Index != facts.Module {
		return declaring(was).abridged()
	}
	// The id of an import that was dropped is that of its name in the module.
	if b := was.Source.Facts.Binding(facts.Module, strings.TrimPrefix(change.ID, was.ID()+"::")); b != nil {
		for _, id := range origins(was.Source.Facts, b.Def) {
			line := definitionLine(was.Source, id)
			return statement{was.Source, was.Source.Facts.Defs[id].Stmt}.around(line, line)
		}
	}
	return nil
}

// quote returns lines of the baseline, marked as in a diff.
func (c *cutter) quote(runs []run) (lines []string) {
	last := 0
	for _, r := range runs {
		if last > 0 && r.first > last+1 {
			lines = append(lines, "-\t...")
		}
		for n := max(r.first, last+1); n <= r.last; n++ {
			lines, last = append(lines, "-\t"+c.page(c.before, r.source).line(n)), n
		}
	}
	return lines
}

// words returns a statement without its layout.
func (c *cutter) words(snapshot *index.Snapshot, s statement) string {
	span := s.stmt().Span
	return strings.Join(strings.Fields(c.page(snapshot, s.source).text[span.Start:max(span.Start, span.End)]), "")
}

// proposeEdits proposes the statements that a declaration has gained and lost.
func (c *cutter) proposeEdits(change *impact.Change) {
	if c.Mode == Skeleton || !change.Before.Exists() && change.After.Index != facts.Module {
		return
	}
	old, fresh := ownStatements(change.Before), ownStatements(change.After)
	var gained excerpt
	for _, s := range c.missing(c.now, fresh, c.before, old) {
		gained.keep(s.headers()...)
		gained.keep(s.lines())
	}
	c.gradually(piece{rank: edits, role: aRemainder, of: change.After}, gained.runs, len(gained.runs))

	var lost []run
	for _, s := range c.missing(c.before, old, c.now, fresh) {
		lost = append(lost, s.abridged()...)
	}
	if len(lost) > 0 {
		c.propose(piece{rank: body, role: someFlow, cut: func(e *excerpt) {
			e.note("%s no longer has:", change.After.QualifiedName())
			e.notes = append(e.notes, c.quote(lost)...)
		}})
	}
}

func ownStatements(s graph.Symbol) []statement {
	if !s.Exists() {
		return nil
	}
	return slices.DeleteFunc(inside(s), func(part statement) bool { return part.owner() != s || part.stmt().Kind == facts.Doc })
}

// missing returns the statements of one snapshot that have no match among those of another.
func (c *cutter) missing(here *index.Snapshot, these []statement, there *index.Snapshot, those []statement) (unmatched []statement) {
	matches := map[string]int{}
	for _, s := range those {
		matches[c.words(there, s)]++
	}
	for _, s := range these {
		words := c.words(here, s)
		if matches[words]--; matches[words] < 0 {
			unmatched = append(unmatched, s)
		}
	}
	return unmatched
}
