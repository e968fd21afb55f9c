package impact

import (
	"slices"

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
			if c.lenient() || mayBeRuledOut(file, e.Site) || c.fitsAnOverride(g) {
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

// fitsAnOverride reports whether a call that no compiler checks may only ever reach a method that takes it.
func (c call) fitsAnOverride(g *graph.Graph) bool {
	return c.File.Language == "python" && c.Flags&graph.Exact == 0 &&
		slices.ContainsFunc(g.UsesWhere(c.To, graph.Overrides.Is), func(override graph.Use) bool {
			_, fails := call{c.Use, override.User()}.bind()
			return !fails
		})
}
