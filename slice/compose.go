package slice

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/tokens"
	"github.com/faultline/faultline/internal/words"
)

// listShare is the part of a budget that may go on listing what was left out.
const listShare = 8

// compose writes the draft out. The list of what it lacks may take some tokens.
func (c *cutter) compose(listTokens int) *Slice {
	s := new(Slice)
	lines := slices.Clone(c.notes)
	for _, p := range c.shown {
		runs, _ := p.layout()
		lines = append(append(lines, ""), p.render()...)
		s.Files = append(s.Files, File{p.Path, runs})
	}
	if len(c.footer) > 0 {
		lines = append(append(lines, ""), c.footer...)
	}
	lost := c.losses()
	if len(c.dropped) > 0 {
		summary, list := summarise(lost, c.dropped), c.list(lost, listTokens)
		if len(list) > 0 {
			summary += "; or slice any of these"
		}
		lines = append(append(lines, "", "["+summary+"]"), list...)
	}
	seen := map[string]bool{}
	for _, p := range slices.Concat(c.listed, lost) {
		if id := cmp.Or(p.id, p.of.ID()); !seen[id] {
			seen[id], s.Omitted = true, append(s.Omitted, id)
		}
	}
	s.Text = fenced(strings.Join(lines, "\n"))
	s.Tokens = tokens.Count(s.Text)
	return s
}

// fenced returns a block of Markdown that nothing in the text can end.
func fenced(text string) string {
	longest, streak := 2, 0
	for i := range len(text) {
		if streak++; text[i] != '`' {
			streak = 0
		}
		longest = max(longest, streak)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + text + "\n" + fence + "\n"
}

// losses returns the dropped pieces that have a name, the most missed first.
func (c *cutter) losses() (lost []piece) {
	type name struct {
		visit
		id   string
		site facts.ExprID
	}
	seen := map[name]bool{}
	for _, p := range c.dropped {
		if n := (name{visit{p.of.Key(), p.role}, p.id, p.site}); p.of.Exists() && !seen[n] {
			seen[n], lost = true, append(lost, p)
		}
	}
	slices.SortStableFunc(lost, func(a, b piece) int { return cmp.Compare(a.rank, b.rank) })
	return lost
}

func summarise(lost, dropped []piece) string {
	var parts []string
	for _, group := range groupBy(lost, func(p piece) role { return p.role }) {
		if p := group[0]; p.role == someLines {
			parts = append(parts, "the rest of the selection")
		} else if p.role == aRemainder && len(group) == 1 {
			parts = append(parts, "the rest of "+p.of.QualifiedName())
		} else if p.role == aRemainder {
			parts = append(parts, "the rest of "+words.Count(len(group), "declaration"))
		} else {
			parts = append(parts, words.Count(len(group), string(p.role)))
		}
	}
	for _, r := range []role{someFlow, someContext} {
		if slices.ContainsFunc(dropped, func(p piece) bool { return p.role == r }) {
			parts = append(parts, string(r))
		}
	}
	return "a larger budget adds: " + strings.Join(parts, ", ")
}

// list names what was lost, by file and as targets to slice next.
func (c *cutter) list(lost []piece, tokens int) (lines []string) {
	if len(lost) == 1 && (lost[0].role == aRemainder || lost[0].role == someLines) {
		return nil
	}
	type shelf struct {
		path            string
		findings, whole bool // a file's own id cannot stand before the names in it
	}
	seen := map[string]bool{} // subjects may share a piece
	lost = slices.DeleteFunc(slices.Clone(lost), func(p piece) (again bool) {
		again, seen[p.fullName()] = seen[p.fullName()], true
		return again
	})
	listed := 0
	for _, group := range groupBy(lost, func(p piece) shelf {
		return shelf{p.of.Source.Path, p.role == aFinding, p.fullName() == p.of.Source.Path}
	}) {
		line, names := "", 0
		for _, p := range group {
			longer := line + ", " + p.shortName()
			if names == 0 {
				longer = p.fullName()
			}
			if c.meter.line(longer) > tokens {
				break
			}
			line, names = longer, names+1
		}
		if names > 0 {
			lines, listed, tokens = append(lines, line), listed+names, tokens-c.meter.line(line)
		}
		if names < len(group) {
			break
		}
	}
	if listed > 0 && listed < len(lost) {
		lines = append(lines, fmt.Sprintf("and %d more", len(lost)-listed))
	}
	return lines
}

func (p piece) fullName() string {
	if p.role == aFinding {
		return p.of.Source.Path + ":" + p.shortName()
	}
	return cmp.Or(p.id, p.of.ID())
}

func (p piece) shortName() string {
	if p.role == aFinding && p.site == 0 {
		return strconv.Itoa(p.of.Line())
	} else if p.role == aFinding {
		return strconv.Itoa(p.of.Source.Line(p.site))
	}
	return strings.TrimPrefix(p.fullName(), p.of.Source.Path+"::")
}

// groupBy keeps the order of the items, and of the groups by their first.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, ok := index[k]; !ok {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}
