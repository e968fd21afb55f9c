package ops

import (
	"context"
	"errors"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/slice"
)

// SliceRequest asks for the lines that a subject needs. With no subject, that is the pending change.
type SliceRequest struct {
	Subject
	Mode   string `json:"mode"`   // auto, full or skeleton; empty for auto
	Budget int    `json:"budget"` // in tokens; zero for the default
	Base   string `json:"base"`   // empty for the configured one
}

// SliceResult is a slice, and what went into it.
type SliceResult struct {
	Text        string       `json:"text"` // one fenced block of Markdown
	Tokens      int          `json:"tokens"`
	WholeTokens int          `json:"whole_tokens"` // of the whole files that it draws on
	Files       []SlicedFile `json:"files"`
	Omitted     []string     `json:"omitted"` // the ids of what the budget left out or cut short
}

// SlicedFile lists the first and last line of each run that a slice keeps of a file.
type SlicedFile struct {
	File string   `json:"file"`
	Kept [][2]int `json:"kept"`
}

// Slice returns the lines that a subject needs. A place that has a finding
// stands for that finding.
func (s *Service) Slice(ctx context.Context, request SliceRequest) (*SliceResult, error) {
	options := slice.Options{Mode: slice.Mode(request.Mode), Budget: request.Budget}
	if err := options.Validate(); err != nil {
		return nil, err
	}
	cut, err := s.cut(ctx, request, options)
	if err != nil {
		return nil, err
	}
	result := &SliceResult{cut.Text, cut.Tokens, cut.WholeTokens, []SlicedFile{}, append([]string{}, cut.Omitted...)}
	for _, file := range cut.Files {
		result.Files = append(result.Files, SlicedFile{file.Path, file.Kept})
	}
	return result, nil
}

func (s *Service) cut(ctx context.Context, request SliceRequest, options slice.Options) (*slice.Slice, error) {
	if !request.Given() {
		report, err := s.Report(ctx, request.Base)
		if err != nil {
			return nil, err
		}
		return slice.OfChange(ctx, report, options)
	}

	snapshot, err := s.Workspace.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	target, err := s.Resolve(snapshot.Graph(), request.Subject)
	switch {
	case err != nil:
		return nil, err
	case target.Route != nil:
		return slice.OfRoute(ctx, snapshot, *target.Route, options)
	case target.File != nil:
		// Only a place can have a finding, so only a place pays for the baseline.
		if cut, err := s.cutFindings(ctx, request, options); cut != nil || err != nil {
			return cut, err
		}
	}
	return slice.OfSymbol(ctx, snapshot, target.Symbol, target.place(), options)
}

// cutFindings returns nil if the subject has no finding.
func (s *Service) cutFindings(ctx context.Context, request SliceRequest, options slice.Options) (*slice.Slice, error) {
	report, err := s.Report(ctx, request.Base)
	if errors.Is(err, index.ErrNoBaseline) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	target, err := s.Resolve(report.Now.Graph(), request.Subject)
	if err != nil {
		return nil, err
	}
	findings := slice.FindingsAt(report, target.place())
	if len(findings) == 0 {
		return nil, nil
	}
	return slice.OfFindings(ctx, report, findings, options)
}

func (t Target) place() slice.Place { return slice.Place{File: t.File, Line: t.Line} }
