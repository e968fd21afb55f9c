package fix

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// renameKeywords mends a call whose keywords name parameters that have other names now.
func (p *Planner) renameKeywords(f *impact.Finding) *plan {
	file := f.File.Facts
	var callees []graph.Symbol
	var titles []string
	var edits []Edit
	for _, id := range file.Parts(&file.Exprs[f.Site]) {
		keyword := facts.ExprID(id)
		if file.Exprs[keyword].Kind != facts.Keyword {
			continue
		}
		if callees == nil {
			if callees = p.calleesOf(f); callees == nil {
				break
			}
		}
		old := file.Name(file.NameOf(keyword))
		name := p.NewParameterName(callees[0], old)
		if name == "" || slices.ContainsFunc(callees, func(s graph.Symbol) bool { return p.NewParameterName(s, old) != name }) {
			continue
		}
		if d := p.open(f.File.Path); d != nil && d.textAt(file.SpanOf(keyword)) == old && !d.hasSibling(keyword, name) {
			titles, edits = append(titles, old+" to "+name), append(edits, d.replace(file.SpanOf(keyword), name))
			edits = append(edits, p.renameInBody(callees[0], old, name)...)
		}
	}
	return &plan{title: "Change " + strings.Join(titles, ", "), edits: edits}
}

func (p *Planner) calleesOf(f *impact.Finding) (callees []graph.Symbol) {
	for _, e := range f.File.Edges {
		if e.Site != f.Site || e.Kind != graph.Calls {
			continue
		}
		if s := p.now.Symbol(e.To); s.Exists() && s.Decl().Kind.Callable() {
			callees = append(callees, s)
		}
	}
	return callees
}

// renameInBody returns the edits of a function that still uses the old name of a parameter.
func (p *Planner) renameInBody(function graph.Symbol, old, name string) (edits []Edit) {
	d := p.open(function.Source.Path)
	if d == nil {
		return nil
	}
	_, first := d.Facts.ExprsOf(function.Decl().Stmt)
	_, end := d.Facts.ExprsUnder(function.Decl().Stmt)
	for id := first; id < end; id++ {
		if x := &d.Facts.Exprs[id]; x.Kind != facts.Name || d.nameOf(id) != old {
			continue
		} else if x.Def() != 0 || d.Facts.Runner(d.Facts.StmtOf(id)) != function.Index || d.hasLocal(function, name) {
			return nil
		}
		spelled, _ := d.spellName(id, name)
		edits = append(edits, spelled...)
	}
	return edits
}

// hasSibling reports whether the call that has a keyword has one of another name too.
func (d *document) hasSibling(keyword facts.ExprID, name string) bool {
	f := d.Facts
	if f.Exprs[keyword].Kind != facts.Keyword {
		return false
	}
	for id := keyword + 1; int(id) < len(f.Exprs); id++ {
		if x := &f.Exprs[id]; x.Kind == facts.Call && slices.Contains(f.Parts(x), int32(keyword)) {
			return f.Argument(id, -1, name) != 0
		}
	}
	return false
}
