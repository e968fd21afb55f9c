package lsp

import (
	"cmp"
	"context"
	"slices"

	"github.com/faultline/faultline/internal/ops"
)

func (s *server) tests(ctx context.Context, a argument) (any, error) {
	v, subject, err := s.subject(ctx, a)
	if err != nil {
		return nil, err
	}
	return v.folder.Tests(ctx, ops.TestsRequest{Subject: subject, Base: a.Base})
}

// mergeReach adds a folder's entry points and tests to those of a check.
func mergeReach(all, part *ops.CheckResult, f *folder) {
	all.Entries = union(all.Entries, part.Entries, func(e *ops.EntryPoint) {
		e.Declaration, e.Via = f.absoluteDeclaration(e.Declaration), slices.Clone(e.Via)
		for i, id := range e.Via {
			e.Via[i] = f.absolute(id)
		}
	})
	if part.Coverage == nil {
		return
	}
	sum := cmp.Or(all.Coverage, new(ops.Coverage))
	sum.Tests += part.Coverage.Tests
	sum.Untested = union(sum.Untested, part.Coverage.Untested, func(r *ops.HandledRoute) { r.Handler = f.absoluteDeclaration(r.Handler) })
	sum.UnknownRequests = union(sum.UnknownRequests, part.Coverage.UnknownRequests, func(p *ops.Place) { p.File = f.absolute(p.File) })
	all.Coverage = sum
}
