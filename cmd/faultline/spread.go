package main

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/words"
)

const (
	// longList is the most distant dependents that are listed one by one without being asked for.
	longList = 20
	// examples is how many of a cluster's dependents are named in its summary.
	examples = 3
)

// extent says which clusters the dependents of a target are in.
func (p *printer) extent(s ops.Spread) {
	own := slices.IndexFunc(s.Clusters, func(c ops.AffectedCluster) bool { return c.Own })
	switch {
	case !slices.ContainsFunc(s.Clusters, func(c ops.AffectedCluster) bool { return c.Affected > 0 }):
	case !s.Crosses:
		p.linef(plain, "Its impact %s, %q.", s.Extent(), s.Clusters[0].Name)
	case own >= 0:
		p.linef(plain, "Its impact %s, from %q.", s.Extent(), s.Clusters[own].Name)
	default:
		p.linef(plain, "Its impact %s.", s.Extent())
	}
}

// dependentsByCluster lists the direct dependents, and sums up the others.
func (p *printer) dependentsByCluster(r *ops.ImpactResult, direct int) {
	p.section(words.Count(direct, "direct dependent"), p.reached(r.Functions[:direct]))

	distant := map[string][]ops.Reached{}
	for _, f := range r.Functions[direct:] {
		distant[f.Cluster] = append(distant[f.Cluster], f)
	}
	var rows [][]cell
	summarise := func(label cell, all []ops.Reached) {
		if len(all) == 0 {
			return
		}
		var names []string
		for _, f := range all[:min(len(all), examples)] {
			names = append(names, briefName(f.ID))
		}
		if len(all) > examples {
			names = append(names, "…")
		}
		steps := fmt.Sprintf("%d steps", all[0].Depth)
		if last := all[len(all)-1].Depth; last > all[0].Depth {
			steps = fmt.Sprintf("%d-%d steps", all[0].Depth, last)
		}
		rows = append(rows, []cell{label, {plain, fmt.Sprint(len(all))}, {dim, steps}, {dim, strings.Join(names, ", ")}})
	}
	for _, c := range r.Clusters {
		summarise(cell{bold, c.Name}, distant[c.Name])
	}
	summarise(cell{plain, "in no cluster"}, distant[""])
	p.section(words.Count(len(r.Functions)-direct, "distant dependent")+", by cluster", rows)
	p.linef(dim, "  --all lists each one")
}

// briefName is a name that needs no place beside it. A module and its default export go by their file.
func briefName(id string) string {
	file, name, _ := strings.Cut(id, "::")
	if name == "" || name == "default" {
		return path.Base(file)
	}
	return name
}
