package lsp

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/ops"
)

// across runs an operation in some folders. One folder's result is returned as
// it is. Several are merged, and their paths are then absolute.
func across[Result any](folders []*folder, merge func(all, part *Result, from *folder), run func(*folder) (*Result, error)) (*Result, error) {
	if len(folders) == 1 {
		return run(folders[0])
	}
	all := new(Result)
	for _, f := range folders {
		part, err := run(f)
		if err != nil {
			return nil, fmt.Errorf("in %s: %w", f.root, err)
		}
		merge(all, part, f)
	}
	return all, nil
}

// absolute takes a path or a symbol id. Commands accept either form as a target.
func (f *folder) absolute(path string) string {
	if path == "" {
		return ""
	}
	return strings.TrimSuffix(filepath.ToSlash(f.root), "/") + "/" + path
}

func (f *folder) absoluteDeclaration(d ops.Declaration) ops.Declaration {
	d.ID, d.File = f.absolute(d.ID), f.absolute(d.File)
	return d
}

func (f *folder) absoluteSteps(steps []ops.Step) []ops.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].File = f.absolute(steps[i].File)
	}
	return steps
}

func mergeCheck(all, part *ops.CheckResult, f *folder) {
	all.Changes = union(all.Changes, part.Changes, func(c *ops.Change) {
		if c.Kind == impact.Rerouted || c.Kind == impact.Contract {
			c.File, c.Fields = f.absolute(c.File), f.absoluteSteps(c.Fields)
		} else {
			c.Declaration, c.Now = f.absoluteDeclaration(c.Declaration), f.absolute(c.Now)
		}
	})
	mergeRepairs(all, part, f)
	place := func(x *ops.Finding) {
		x.Owner = f.absolute(x.Owner)
		x.File, x.Cause, x.Steps = f.absolute(x.File), f.absolute(x.Cause), f.absoluteSteps(x.Steps)
		if x.Fix != nil {
			for i, e := range x.Fix.Edits {
				x.Fix.Edits[i].File = f.absolute(e.File)
			}
		}
	}
	all.Findings, all.Silenced = union(all.Findings, part.Findings, place), union(all.Silenced, part.Silenced, place)
	all.NewCycles = union(all.NewCycles, part.NewCycles, func(c *ops.NewCycle) { c.File = f.absolute(c.File) })
	all.Notes = union(all.Notes, part.Notes, func(n *ops.ReachedNote) { n.File = f.absolute(n.File) })
	all.BrokenRules = union(all.BrokenRules, part.BrokenRules, func(r *ops.BrokenRule) { r.File = f.absolute(r.File) })
	all.Bounded = union(all.Bounded, part.Bounded, func(id *string) { *id = f.absolute(*id) })
	all.Routes = union(all.Routes, part.Routes, func(*ops.ScoredRoute) {})
	mergeReach(all, part, f)
	all.Unparsed = union(all.Unparsed, part.Unparsed, func(file *string) { *file = f.absolute(*file) })
	all.Skipped = union(all.Skipped, part.Skipped, func(s *ops.Skipped) { s.File = f.absolute(s.File) })
	all.Unresolved += part.Unresolved
	if all.Base == "" {
		all.Base = part.Base
	} else if !slices.Contains(strings.Split(all.Base, ", "), part.Base) {
		all.Base += ", " + part.Base
	}
}

// mergeRepairs puts a folder's repairs after those so far. It drops the findings
// that a folder around it gave, where they may be in other clusters.
func mergeRepairs(all, part *ops.CheckResult, f *folder) {
	known := map[string]bool{}
	last := 0
	for _, x := range all.Findings {
		known[fmt.Sprint(x.File, ":", x.Line, x.Column)], last = true, max(last, x.Order)
	}
	part.Findings = slices.DeleteFunc(part.Findings, func(x ops.Finding) bool { return known[fmt.Sprint(f.absolute(x.File), ":", x.Line, x.Column)] })
	for i := range part.Findings {
		part.Findings[i].Order += last
	}
	if all.Clusters = union(all.Clusters, nil, nil); len(part.Findings) > 0 {
		all.Clusters = append(all.Clusters, part.Clusters...)
	}
	all.Crosses, all.Stale = len(all.Clusters) > 1, all.Stale || part.Stale
}

func mergeRoutes(all, part *ops.RoutesResult, f *folder) {
	all.Routes = union(all.Routes, part.Routes, func(r *ops.HandledRoute) { r.Handler = f.absoluteDeclaration(r.Handler) })
	all.Remarks = union(all.Remarks, part.Remarks, func(r *ops.Remark) { r.File = f.absolute(r.File) })
	all.Skipped = union(all.Skipped, part.Skipped, func(s *ops.Skipped) { s.File = f.absolute(s.File) })
}

// union adds what all does not have yet, which it may from a folder around this one. It never returns nil.
func union[T any](all, more []T, adjust func(*T)) []T {
	known := make(map[string]bool, len(all))
	for _, item := range all {
		known[fmt.Sprint(item)] = true
	}
	all = append([]T{}, all...)
	for _, item := range more {
		if adjust(&item); !known[fmt.Sprint(item)] {
			all = append(all, item)
		}
	}
	return all
}
