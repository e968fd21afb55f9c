package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A verdict says how an edge compares with the answers.
type verdict string

const (
	right      verdict = "right"
	wrong      verdict = "false"
	missed     verdict = "missed"
	outOfScope verdict = "out of scope"
)

func (s *snippet) verdicts() map[edge]verdict {
	verdicts := map[edge]verdict{}
	for e := range s.got {
		verdicts[e] = wrong
	}
	for e := range s.want {
		switch {
		case s.got[e]:
			verdicts[e] = right
		case s.inScope(e):
			verdicts[e] = missed
		default:
			verdicts[e] = outOfScope
		}
	}
	return verdicts
}

type tally map[verdict]int

func table(snippets []*snippet) string {
	all, categories := tally{}, map[string]tally{}
	for _, s := range snippets {
		if categories[s.category] == nil {
			categories[s.category] = tally{}
		}
		for _, v := range s.verdicts() {
			categories[s.category][v]++
			all[v]++
		}
	}
	var b strings.Builder
	b.WriteString("| Category | Right | False | Missed | Out of scope | Precision | Recall | Recall in scope |\n")
	b.WriteString("|---|--:|--:|--:|--:|--:|--:|--:|\n")
	for _, name := range slices.Sorted(maps.Keys(categories)) {
		b.WriteString(categories[name].row(name))
	}
	b.WriteString(all.row(fmt.Sprintf("**All %d snippets**", len(snippets))))
	return b.String()
}

func (t tally) row(name string) string {
	return fmt.Sprintf("| %s | %d | %d | %d | %d | %s | %s | %s |\n", name, t[right], t[wrong], t[missed], t[outOfScope],
		share(t[right], t[wrong]), share(t[right], t[missed]+t[outOfScope]), share(t[right], t[missed]))
}

func share(part, rest int) string {
	if part+rest == 0 {
		return "n/a"
	}
	return fmt.Sprintf("%.3f", float64(part)/float64(part+rest))
}

func differences(snippets []*snippet) string {
	var lines []string
	for _, s := range snippets {
		for e, v := range s.verdicts() {
			if v != right {
				lines = append(lines, fmt.Sprintf("- %s/%s, %s: `%s` calls `%s`\n", s.category, s.name, v, e.from, e.to))
			}
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}
