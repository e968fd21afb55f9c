package slice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
)

// ghost is a definition of a name that kept lines use. It shows only if it falls in a gap.
type ghost struct {
	line     int
	name     string
	imported bool // by the module as a whole
}

// ghosts returns those that some runs of lines call for, by line.
func (p *page) ghosts(runs [][2]int) (ghosts []ghost) {
	f, seen := p.Facts, map[facts.DefID]bool{}
	for _, r := range runs {
		start, end := f.Layout.LineSpan(r[0]).Start, f.Layout.LineSpan(r[1]).End
		for s := statementFrom(p.Source, start); s.exists() && s.stmt().Span.Start <= end; s.id++ {
			for _, x := range s.exprs() {
				if x.Kind != facts.Name || x.Pos < start || x.Pos > end || seen[x.Def()] {
					continue
				}
				seen[x.Def()] = true
				for _, id := range origins(f, x.Def()) {
					if g := p.ghostOf(id); p.imports || !g.imported {
						ghosts = append(ghosts, g)
					}
				}
			}
		}
	}
	slices.SortFunc(ghosts, func(a, b ghost) int { return cmp.Or(cmp.Compare(a.line, b.line), strings.Compare(a.name, b.name)) })
	return ghosts
}

func (p *page) ghostOf(id facts.DefID) ghost {
	d := &p.Facts.Defs[id]
	return ghost{definitionLine(p.Source, id), p.Facts.Name(d.Name), d.Kind == facts.Imported && p.Facts.Runner(d.Stmt) == facts.Module}
}

// haunt writes the ghosts of one gap, each name once. Imported names are many
// and say little, so they share a line.
func (p *page) haunt(first, last int, ghosts []ghost) (lines []string) {
	var imported []string
	var others []ghost
	for _, g := range ghosts {
		switch {
		case g.line < first || g.line > last:
		case !g.imported:
			others = append(slices.DeleteFunc(others, func(earlier ghost) bool { return earlier.name == g.name }), g)
		case !slices.Contains(imported, g.name):
			imported = append(imported, g.name)
		}
	}
	if len(imported) > 0 {
		lines = append(lines, fmt.Sprintf("\t%s = ...  %s imported, pruned", strings.Join(imported, ", "), p.commentMark()))
	}
	for _, g := range others {
		line := p.line(g.line)
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		lines = append(lines, fmt.Sprintf("\t%s%s = ...  %s line %d, pruned", indent, g.name, p.commentMark(), g.line))
	}
	return lines
}

func (p *page) commentMark() string {
	if p.Language == "python" {
		return "#"
	}
	return "//"
}
