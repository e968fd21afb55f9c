package slice

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/internal/graph"
)

// page is one file, and what a draft keeps of it.
type page struct {
	*graph.Source
	text string
	// exact is set where no line may be added to those that are wanted.
	exact bool

	wanted  []int32 // by line, how many runs have it
	labels  map[int][]string
	imports bool // whether the imports of the module have ghosts
	tokens  int  // zero while nothing is kept
}

func newPage(source *graph.Source, text string) *page {
	return &page{Source: source, text: text, wanted: make([]int32, lastLine(source)+1), labels: map[int][]string{}}
}

func (p *page) clear() {
	clear(p.wanted)
	clear(p.labels)
	p.imports, p.tokens = false, 0
}

func (p *page) mark(r run, by int32) {
	for n := max(r.first, 1); n <= min(r.last, len(p.wanted)-1); n++ {
		p.wanted[n] += by
	}
}

func (p *page) label(l label, by int32) {
	if labels := p.labels[l.line]; by > 0 {
		p.labels[l.line] = append(labels, l.text)
	} else {
		p.labels[l.line] = labels[:len(labels)-1]
	}
}

// count returns how many lines of a run are kept.
func (p *page) count(r run) (kept int) {
	for _, have := range p.runs() {
		kept += max(min(have[1], r.last)-max(have[0], r.first)+1, 0)
	}
	return kept
}

func (p *page) line(n int) string {
	span := p.Facts.Layout.LineSpan(n)
	return p.text[span.Start:span.End]
}

// shortLine is the length up to which a line costs about as much as the mark
// and the ghost that would stand in for it.
const shortLine = 60

// bridges reports whether a gap is too small to be worth pruning.
func (p *page) bridges(first, last int) bool {
	length := func(n int) int { return len(strings.TrimSpace(p.line(n))) }
	return first > last || !p.exact && (first == last && length(first) <= shortLine || first+1 == last && length(first)+length(last) == 0)
}

// runs returns the kept lines, with those merged that touch.
func (p *page) runs() (runs [][2]int) {
	for n, wanted := range p.wanted {
		switch last := len(runs) - 1; {
		case wanted == 0:
		case last >= 0 && p.bridges(runs[last][1]+1, n-1):
			runs[last][1] = n
		default:
			runs = append(runs, [2]int{n, n})
		}
	}
	return runs
}

// render yields the lines that stand for the page in a slice.
func (p *page) render(yield func(string) bool) {
	runs := p.runs()
	ghosts, next := p.ghosts(runs), 1
	all := func(lines []string) bool {
		return !slices.ContainsFunc(lines, func(line string) bool { return !yield(line) })
	}
	if !yield(p.Path) {
		return
	}
	for _, r := range runs {
		if !all(p.gap(next, r[0]-1, ghosts)) {
			return
		}
		for next = r[0]; next <= r[1]; next++ {
			if !all(p.remarks(next)) || !yield(strconv.Itoa(next)+"\t"+p.line(next)) {
				return
			}
		}
	}
	all(p.gap(next, len(p.wanted)-1, ghosts))
}

func (p *page) remarks(n int) (lines []string) {
	for _, text := range p.labels[n] {
		if line := "[" + text + "]"; !slices.Contains(lines, line) {
			lines = append(lines, line)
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
		return fmt.Sprintf("line %d", first)
	}
	return fmt.Sprintf("lines %d-%d", first, last)
}

// measure counts the page's tokens, and may stop once they pass a limit.
func (p *page) measure(m meter, limit int) (tokens int) {
	for line := range p.render {
		if tokens += m.line(line); tokens > limit {
			break
		}
	}
	return tokens
}
