package lsp

import (
	"cmp"
	"context"

	"github.com/faultline/faultline/internal/ops"
)

func (s *server) slice(ctx context.Context, a argument) (*ops.SliceResult, error) {
	if a.Target == "" && a.Position == nil && len(a.Ranges) == 0 && len(a.Targets) > 0 {
		a.Target, a.Targets = a.Targets[0], a.Targets[1:] // it chooses the folder
	}
	v, subject, err := s.subject(ctx, a)
	if err != nil {
		return nil, err
	}
	return v.folder.Slice(ctx, ops.SliceRequest{
		Subject: subject, Targets: a.Targets, Base: a.Base,
		Mode: a.Mode, Direction: a.Direction, Depth: a.Depth, Budget: cmp.Or(a.Budget, v.settings.SliceBudget),
	})
}
