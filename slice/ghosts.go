package slice

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// ghost is a definition of a name that kept lines use. It shows only if it falls in a gap.
type ghost struct {
	line     int
	name     string
	imported bool // by the module as a whole
	update   bool // it builds on the name's earlier value, as in n += 1
}

// mention is a line that calls for a ghost.
type mention struct {
	ghost
	at int
}

// proposeImports proposes the ghosts of a file's imports, once a piece of some rank has brought the file.
func (c *cutter) proposeImports(source *graph.Source, brought rank) {
	r := surroundings
	if brought <= outline {
		r = details
	}
	c.propose(piece{rank: r, role: someContext, cut: func(e *excerpt) { e.imports = source }})
}

// ghosts returns those that some runs of lines call for, by line.
func (p *page) ghosts(runs [][2]int) (ghosts []ghost) {
	layout := &p.Facts.Layout
	for _, r := range runs {
		start, end := layout.LineSpan(r[0]).Start, layout.LineSpan(r[1]).End
		for s := statementFrom(p.Source, start); s.exists() && s.stmt().Span.Start <= end; s.id++ {
			for _, m := range p.mentionsIn(s) {
				if r[0] <= m.at && m.at <= r[1] && (m.line < r[0] || m.line > r[1]) && (p.imports || !m.imported) {
					ghosts = append(ghosts, m.ghost)
				}
			}
		}
	}
	for _, s := range p.failing {
		for _, m := range p.mentionsIn(s) {
			ghosts = append(ghosts, m.ghost)
		}
	}
	slices.SortFunc(ghosts, func(a, b ghost) int { return cmp.Or(cmp.Compare(a.line, b.line), strings.Compare(a.name, b.name)) })
	return ghosts
}

func (p *page) mentionsIn(s statement) []mention {
	all, known := p.mentions[s.id]
	if known {
		return all
	}
	for _, x := range s.exprs() {
		if x.Kind != facts.Name {
			continue
		}
		at, ghosts := p.Facts.Layout.Line(x.Pos), p.ghostsOf(x.Def())
		// A later definition reaches a use only by way of a loop, and says less than an earlier one.
		defined := slices.ContainsFunc(ghosts, func(g ghost) bool { return g.line <= at })
		for _, g := range ghosts {
			if g.line <= at || !defined {
				all = append(all, mention{g, at})
			}
		}
	}
	p.mentions[s.id] = all
	return all
}

// ghostsOf returns those of the origins of a definition, and of the values that they update.
func (p *page) ghostsOf(def facts.DefID) (ghosts []ghost) {
	f := p.Facts
	for all, i := origins(f, def), 0; i < min(len(all), maxOrigins); i++ {
		d, earlier := &f.Defs[all[i]], updated(p.Source, all[i])
		imported := d.Kind == facts.Imported && f.Runner(d.Stmt) == facts.Module
		ghosts = append(ghosts, ghost{definitionLine(p.Source, all[i]), f.Name(d.Name), imported, len(earlier) > 0})
		all = append(all, slices.DeleteFunc(earlier, func(id facts.DefID) bool { return slices.Contains(all, id) })...)
	}
	return ghosts
}

// updated returns the definitions of the same name that the value of one is made from.
func updated(source *graph.Source, id facts.DefID) []facts.DefID {
	f, d := source.Facts, &source.Facts.Defs[id]
	if !assigns(d) {
		return nil
	}
	for _, x := range (statement{source, d.Stmt}).exprs() {
		if x.Kind == facts.Name && facts.NameID(x.A) == d.Name && x.Def() != id {
			return origins(f, x.Def())
		}
	}
	return nil
}

// haunt writes the ghosts of one gap, each name once: at its last definition that is no mere
// update, if it has one there. Imported names are many and say little, so they share a line.
func (p *page) haunt(first, last int, ghosts []ghost) (lines []string) {
	var imported []string
	var others []ghost
	for _, g := range ghosts {
		namesake := func(earlier ghost) bool { return earlier.name == g.name }
		switch {
		case g.line < first || g.line > last:
		case g.imported:
			if !slices.Contains(imported, g.name) {
				imported = append(imported, g.name)
			}
		case !g.update || !slices.ContainsFunc(others, namesake):
			others = append(slices.DeleteFunc(others, namesake), g)
		}
	}
	if len(imported) > 0 {
		lines = append(lines, "\t"+strings.Join(imported, ", ")+" = ...  "+p.commentMark()+" imported, pruned")
	}
	for _, g := range others {
		line := p.line(g.line)
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		lines = append(lines, "\t"+indent+g.name+" = ...  "+p.commentMark()+" "+lineRange(g.line, g.line)+", pruned")
	}
	return lines
}

func (p *page) commentMark() string {
	if p.Language == "python" {
		return "#"
	}
	return "//"
}
