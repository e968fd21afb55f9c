package impact

import (
	"fmt"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Mistakes returns the new sites that fail against code which did not change: calls that do not
// bind, and calls and imports that name nothing. They are no findings, and have no Cause.
func (r *Report) Mistakes() (all []*Finding) {
	type site struct {
		file *graph.File
		line int
	}
	found := map[site]bool{}
	for _, f := range slices.Concat(r.Findings, r.Silenced) {
		found[site{f.File, f.Line()}] = true
	}
	// By words alone, so that a mistake is not new for having moved.
	had := map[string]int{}
	var fresh []*Finding
	for was, is := range graph.Differences(r.Before.Graph(), r.Now.Graph()) {
		if was != nil && is != nil && (was.Hash == is.Hash || is.Unparsed || was.Skipped != "") {
			continue
		}
		for _, m := range mistakesIn(r.Before.Graph(), was) {
			had[m.Message]++
		}
		fresh = append(fresh, mistakesIn(r.Now.Graph(), is)...)
	}
	for _, m := range fresh {
		if had[m.Message] == 0 && !found[site{m.File, m.Line()}] {
			found[site{m.File, m.Line()}], all = true, append(all, m)
		}
	}
	return all
}

func mistakesIn(g *graph.Graph, file *graph.File) (all []*Finding) {
	if file == nil || !file.IsCode() || file.Unparsed {
		return nil
	}
	for _, e := range file.Edges {
		c := call{graph.Use{File: file, Edge: e}, g.Symbol(e.To)}
		if !isChecked(e) || !c.callee.Exists() || e.Flags&graph.Loose != 0 {
			continue
		}
		if fault, fails := c.bind(); fails && !c.maySpreadResults(fault) && !fitsNamesake(g, c, file.Edges) {
			m := &Finding{File: file, Site: e.Site, Score: Hard, Code: fault.code, Message: fault.describe(c, false)}
			if c.lenient() || mayBeRuledOut(file, e.Site) {
				m.Score = Medium
			}
			all = append(all, m)
		}
	}
	for _, miss := range file.Misses {
		if m := namesNothing(g, file, miss); m != nil {
			all = append(all, m)
		}
	}
	return all
}

func namesNothing(g *graph.Graph, file *graph.File, miss graph.Miss) *Finding {
	f := file.Facts
	x, name, holder := &f.Exprs[miss.Site], miss.Sought(f), holderIn(g, file, miss)
	// An import of a module that is not here may be of one that is installed.
	isImport := x.Kind == facts.ImportOf && holder.Exists() && f.Imports[x.A].Member != 0
	if !miss.Proven || miss.Name != "" || x.Flags&facts.Called == 0 && !isImport || testsForName(f, miss.Site, name) {
		return nil
	}
	m := &Finding{File: file, Site: miss.Site, Part: miss.Part, Score: Hard, Code: "missing-name", Message: name + " is not defined"}
	switch {
	case x.Kind == facts.Name:
	case !holder.Exists():
		m.Message = name + " is not in its package"
	case holder.Index == facts.Module:
		m.Message = fmt.Sprintf("%s has no %s", holder.Name(), name)
	default:
		m.Code, m.Message = "missing-member", fmt.Sprintf("%s has no %s", holder.QualifiedName(), name)
	}
	if mayBeSupplied(g, file, miss, holder, name) {
		m.Score = Medium
	}
	return m
}

// mayBeSupplied reports whether a name can come from where look-ups do not go. With a baseline in which
// it was found, these are ruled out. Here nothing shows that our picture of its holder is whole.
func mayBeSupplied(g *graph.Graph, file *graph.File, miss graph.Miss, holder graph.Symbol, name string) bool {
	f := file.Facts
	if f.Dialect&facts.Lenient != 0 || mayBeRuledOut(file, miss.Site) {
		return true
	}
	if !holder.Exists() || holder.Index == facts.Module {
		return false
	}
	// A mixin calls what its subclasses have, and anyone may assign a member.
	return holder.Source.Facts.Dialect&facts.Lenient != 0 || holder.Decl().Form == facts.Literal ||
		slices.ContainsFunc(g.Subclasses(holder), func(class graph.Symbol) bool {
			return class.Source.Facts.Binding(class.Index, name) != nil || len(class.Source.Facts.List(class.Decl().Bases)) > 1
		}) ||
		slices.ContainsFunc(file.Misses, func(m graph.Miss) bool { return f.Exprs[m.Site].Flags&facts.Stored != 0 && m.Sought(f) == name })
}
