package lsp

import (
	"context"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/picture"
)

// page is a picture as HTML, with the folder that its paths begin at.
type page struct {
	Title  string `json:"title"`
	HTML   string `json:"html"`
	Folder string `json:"folder"`
}

func (s *server) picture(ctx context.Context, a argument) (any, error) {
	v, subject, err := s.subject(ctx, a)
	if err != nil {
		return nil, err
	}
	p, err := v.folder.Picture(ctx, ops.PictureRequest{ImpactRequest: ops.ImpactRequest{Subject: subject, Depth: a.Depth, Limit: a.Limit}, Base: a.Base})
	if err != nil {
		return nil, err
	}
	return page{p.Title, picture.HTML(p), v.folder.uri}, nil
}
