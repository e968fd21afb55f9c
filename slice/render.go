package slice

import (
	"slices"
	"strconv"

	"github.com/faultline/faultline/internal/tokens"
)

// rows yields what stands for the page in a slice: the number of a line that is kept, or else zero and a text.
func (p *page) rows(yield func(int, string) bool) {
	runs, ghosts := p.layout()
	all := func(texts []string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !yield(0, text) })
	}
	if !yield(0, p.Path) {
		return
	}
	next := 1
	for _, r := range runs {
		if !all(p.gap(next, r[0]-1, ghosts)) {
			return
		}
		for n := r[0]; n <= r[1]; n++ {
			if !all(p.remarks(next, n)) || !yield(n, "") {
				return
			}
			next = n + 1
		}
	}
	all(p.gap(next, len(p.wanted)-1, ghosts))
}

func (p *page) numbered(n int) string { return strconv.Itoa(n) + "\t" + p.line(n) }

// remarks returns the labels for line n, given the first of the pruned lines before it.
func (p *page) remarks(pruned, n int) (lines []string) {
	for _, labels := range [][]label{p.labels, p.broken} {
		for _, l := range labels {
			if pruned <= l.first && l.first <= n && n <= l.last && !slices.Contains(lines, "["+l.text+"]") {
				lines = append(lines, "["+l.text+"]")
			}
		}
	}
	return lines
}

// gap returns what stands in for a range of pruned lines.
func (p *page) gap(first, last int, ghosts []ghost) []string {
	if first > last {
		return nil
	}
	return append([]string{"[" + lineRange(first, last) + " pruned]"}, p.haunt(first, last, ghosts)...)
}

func lineRange(first, last int) string {
	if first == last {
		return "line " + strconv.Itoa(first)
	}
	return "lines " + strconv.Itoa(first) + "-" + strconv.Itoa(last)
}

func (p *page) render() (lines []string) {
	for n, text := range p.rows {
		if n > 0 {
			text = p.numbered(n)
		}
		lines = append(lines, text)
	}
	return lines
}

// measure counts the page's tokens, and may stop once they pass a limit.
func (p *page) measure(m meter, limit int) (total int) {
	for n, text := range p.rows {
		if n == 0 {
			total += m.line(text)
		} else if p.costs[n] == 0 {
			p.costs[n] = int32(tokens.Count(p.numbered(n) + "\n"))
		}
		if total += int(p.costs[n]); total > limit {
			break
		}
	}
	return total
}
