package ops

import (
	"context"
	"fmt"
	"strings"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/slice"
)

// SliceRequest asks for the lines that a subject needs. With no subject, that is the pending change.
type SliceRequest struct {
	Subject
	Mode   string `json:"mode"`
	Budget int    `json:"budget"` // in tokens; zero for the default
	Base   string `json:"base"`
}

// SliceResult is a slice, and what went into it.
type SliceResult struct {
	Text        string       `json:"text"`
	Tokens      int          `json:"tokens"`
	WholeTokens int          `json:"whole_tokens"` // of the whole files that it draws on
	Files       []SlicedFile `json:"files"`
	Omitted     []string     `json:"omitted"`
}

// SlicedFile lists the first and last line of each run that a slice keeps of a file.
type SlicedFile struct {
	File string   `json:"file"`
	Kept [][2]int `json:"kept"`
}

// Slice returns the lines that a subject needs.
func (s *Service) Slice(ctx context.Context, request SliceRequest) (*SliceResult, error) {
	var snapshot *index.Snapshot
	var symbols []graph.Symbol
	if request.Given() {
		var err error
		if snapshot, err = s.Workspace.Snapshot(ctx); err != nil {
			return nil, err
		}
		target, err := s.Resolve(snapshot.Graph(), request.Subject)
		if err != nil {
			return nil, err
		}
		symbols = append(symbols, target.Symbol)
	} else {
		report, err := s.Report(ctx, request.Base)
		if err != nil {
			return nil, err
		}
		snapshot = report.Now
		for _, change := range report.Changes {
			if change.After.Exists() {
				symbols = append(symbols, change.After)
			}
		}
	}
	result := &SliceResult{Files: []SlicedFile{}, Omitted: []string{}}
	for _, symbol := range symbols {
		text, err := snapshot.Text(ctx, symbol.Source.Path)
		if err != nil {
			return nil, err
		}
		layout, span := &symbol.Source.Facts.Layout, symbol.Decl().Span
		first, last := layout.Line(span.Start), layout.Line(max(span.End, 1)-1)
		result.Text += symbol.Source.Path + "\n"
		for i, line := range strings.Split(string(text), "\n")[first-1 : last] {
			result.Text += fmt.Sprintf("%d %s\n", first+i, line)
		}
		whole, err := slice.Tokens(string(text))
		if err != nil {
			return nil, err
		}
		result.WholeTokens += whole
		result.Files = append(result.Files, SlicedFile{symbol.Source.Path, [][2]int{{first, last}}})
	}
	var err error
	result.Tokens, err = slice.Tokens(result.Text)
	return result, err
}
