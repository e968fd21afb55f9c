package ops

import (
	"context"
	"errors"
	"fmt"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/picture"
	"github.com/faultline/faultline/internal/words"
)

// PictureRequest asks for the blast radius of a subject, or with none of the pending change.
type PictureRequest struct {
	ImpactRequest
	Base string `json:"base"`
	// Route asks instead for a route's way to its tables, and Trace for a trace.
	Route *Subject      `json:"route,omitempty"`
	Trace *TraceRequest `json:"trace,omitempty"`
}

// Picture returns an answer as nodes and edges, with the scores that the pending change gives them.
func (s *Service) Picture(ctx context.Context, request PictureRequest) (*picture.Picture, error) {
	if request.Depth < 0 || request.Limit < 0 {
		return nil, errors.New("depth and limit cannot be negative")
	}
	report, err := s.Report(ctx, request.Base)
	if errors.Is(err, index.ErrNoBaseline) && (request.Given() || request.Route != nil || request.Trace != nil) {
		report = &impact.Report{}
		report.Now, err = s.Workspace.Snapshot(ctx)
	}
	if err != nil {
		return nil, err
	}
	g := report.Now.Graph()
	clusters, _, err := s.clustersFor(ctx, g)
	if err != nil {
		return nil, err
	}
	c := newCanvas(g, clusters)
	if err := s.draw(ctx, c, request, report); err != nil {
		return nil, err
	}
	c.tellApart()
	c.cut(len(SkippedIn(g)), "file", "Not analysed: %s.")
	c.cut(len(report.Unparsed), "file", "Not checked: %s with a syntax error.")
	return c.Picture, c.quote(ctx, report.Now)
}

func (s *Service) draw(ctx context.Context, c *canvas, request PictureRequest, report *impact.Report) error {
	switch {
	case request.Trace != nil:
		trace, result, err := s.traceIn(report.Now, *request.Trace)
		if err == nil {
			c.drawTrace(trace, result, report)
		}
		return err
	case request.Route != nil:
		route, err := s.routeOf(c.graph, *request.Route)
		if err == nil {
			c.drawRoute(route, s.Dossiers(report.Now).Accesses(route), report)
		}
		return err
	case request.Given():
		target, err := s.resolveInside(c.graph, request.Subject)
		if err == nil {
			c.drawTarget(target.Symbol, report, request.ImpactRequest)
		}
		return err
	}
	return c.drawPendingChange(ctx, report, request.ImpactRequest)
}

func (c *canvas) doubt(u Unknown) {
	for _, gap := range u.Gaps() {
		c.Cut = append(c.Cut, "Not followed: "+gap+".")
	}
}

// cut notes that some things are missing from the picture, if any are.
func (c *canvas) cut(count int, noun, format string) {
	if count > 0 {
		c.Cut = append(c.Cut, fmt.Sprintf(format, words.Count(count, noun)))
	}
}
