package slice

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// page is one file, and what a draft keeps of it.
type page struct {
	*graph.Source
	text string
	// exact is set where no line may be added to those that are wanted.
	exact bool
	// broken labels the findings of the pending change, so that no piece shows one as if it were sound.
	broken []label

	wanted  []int32 // by line, how many runs have it
	labels  []label
	failing []statement // all of whose names have ghosts, kept or not
	imports bool        // whether the other imports of the module have ghosts
	tokens  int         // zero while nothing is kept

	// A page is measured again for each piece, so it remembers what no draft changes.
	costs    []int32 // by line; zero until it is counted
	mentions map[facts.StmtID][]mention
}

func newPage(source *graph.Source, text string) *page {
	lines := lastLine(source) + 1
	return &page{Source: source, text: text, wanted: make([]int32, lines), costs: make([]int32, lines), mentions: map[facts.StmtID][]mention{}}
}

func (p *page) clear() {
	clear(p.wanted)
	p.labels, p.failing, p.imports, p.tokens = nil, nil, false, 0
}

// mark reports whether any line of the run was not wanted before.
func (p *page) mark(r run, by int32) (grown bool) {
	for n := max(r.first, 1); n <= min(r.last, len(p.wanted)-1); n++ {
		grown = grown || p.wanted[n] == 0
		p.wanted[n] += by
	}
	return grown
}

// stack adds an item, or takes back the last.
func stack[T any](items []T, item T, by int32) []T {
	if by < 0 {
		return items[:len(items)-1]
	}
	return append(items, item)
}

// count returns how many lines of a run are kept.
func (p *page) count(r run) (kept int) {
	for _, have := range p.runs() {
		kept += max(min(have[1], r.last)-max(have[0], r.first)+1, 0)
	}
	return kept
}

// shows reports whether all of a run is kept.
func (p *page) shows(r run) bool {
	wanted := r.size() <= 0 || r.first > 0 && r.last < len(p.wanted) && !slices.Contains(p.wanted[r.first:r.last+1], 0)
	return wanted || p.count(r) == r.size()
}

func (p *page) line(n int) string {
	span := p.Facts.Layout.LineSpan(n)
	return p.text[span.Start:span.End]
}

// The lengths up to which a line, or two lines of comment, cost about as much as the mark that would stand in for them.
const (
	shortLine    = 60
	shortComment = 40
)

// bridges reports whether a gap is too small to be worth pruning.
func (p *page) bridges(first, last int) bool {
	if first > last || p.exact || last > first+1 {
		return first > last
	}
	if first == last {
		return len(strings.TrimSpace(p.line(first))) <= shortLine
	}
	length := 0
	for n := first; n <= last; n++ {
		line := strings.TrimSpace(p.line(n))
		if length += len(line); line != "" && !strings.HasPrefix(line, p.commentMark()) {
			return false
		}
	}
	return length <= shortComment
}

// closes reports whether a line does nothing but end what others began.
func (p *page) closes(n int) bool {
	line := strings.TrimSpace(p.line(n))
	return line != "" && strings.Trim(line, ")]};,") == ""
}

// runs returns the kept lines, with those merged that touch. A run takes the
// brackets that close it, without which a block would seem to go on in the gap.
func (p *page) runs() (runs [][2]int) {
	for n := 1; n < len(p.wanted); n++ {
		if p.wanted[n] == 0 {
			continue
		}
		first := n
		for n+1 < len(p.wanted) && (p.wanted[n+1] > 0 || !p.exact && p.closes(n+1)) {
			n++
		}
		if last := len(runs) - 1; last >= 0 && p.bridges(runs[last][1]+1, first-1) {
			runs[last][1] = n
		} else {
			runs = append(runs, [2]int{first, n})
		}
	}
	return runs
}

// layout returns the runs that are shown, and their ghosts. A ghost that would have a gap to itself gives way to its line.
func (p *page) layout() (runs [][2]int, ghosts []ghost) {
	runs = p.runs()
	ghosts = p.ghosts(runs)
	for i := 1; i < len(runs) && !p.exact; i++ {
		lone := runs[i][0] - 1
		if runs[i-1][1]+1 == lone && len(p.line(lone)) <= 2*shortLine && slices.ContainsFunc(ghosts, func(g ghost) bool { return g.line == lone }) {
			runs[i-1][1] = runs[i][1]
			runs, i = slices.Delete(runs, i, i+1), i-1
			ghosts = p.ghosts(runs)
		}
	}
	return runs, ghosts
}
